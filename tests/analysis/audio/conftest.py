import pytest

from tests.support.audio import library


@pytest.fixture(scope="session")
def music(tmp_path_factory):
    """Three genre folders of six songs by three artists each. Tests leave it unchanged."""
    return library(tmp_path_factory.mktemp("music"))


@pytest.fixture(scope="session")
def config(tmp_path_factory):
    """One cache of features for the tests that store nothing else."""
    return {"state": str(tmp_path_factory.mktemp("state"))}
