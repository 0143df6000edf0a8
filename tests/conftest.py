import functools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from crawler.config import load_config
from crawler.records import Artist
from crawler.store.database import writing
from crawler.store.imports import store_import
from crawler.store.members import add_members
from tests.support import loopback_only
from tests.support.command import ROOT, run_bandkin

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test runs in its own folder, without the developer's keys or proxies."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    loopback_only.refused.clear()
    yield
    assert not loopback_only.refused, "the test tried to reach beyond loopback"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and recorded replies, which is not part of the repository."""
    folder = Path(os.environ.get("BANDKIN_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip("needs the real data: set BANDKIN_SHARED to its folder")
    return folder


@pytest.fixture
def cli(tmp_path):
    """`cli("status", expect=0)` runs the real command in the test's folder."""
    return functools.partial(run_bandkin, cwd=tmp_path)


@pytest.fixture
def stock():
    """Fill the test's store: `stock(["A", "B"], tags=[Tags(…)], playlists=[Playlist(…)])`."""

    def stock(artists=(), *, name="test", **records_by_kind):
        config = load_config()
        with writing(config.state) as db:
            add_members(db, (Artist(a) if isinstance(a, str) else a for a in artists))
        for kind, records in records_by_kind.items():
            store_import(config.state, name, kind, records)
        return config

    return stock
