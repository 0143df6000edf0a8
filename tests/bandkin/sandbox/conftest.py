import pytest

from bandkin.sandbox import Sandbox
from tests.support.sandbox import small_world


@pytest.fixture
def sandbox():
    with Sandbox(small_world()) as sandbox:
        yield sandbox


@pytest.fixture
def nirvana(sandbox):
    return sandbox.world.artist("Nirvana").mbid
