"""A store that version 0.1.0 wrote, and what it held. Never record these files again.

It has a harvest of the sandbox's sample that a quota stopped, hit counts, a settled name and one
import of each kind.
"""

import json
import shutil
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Sandbox, sample_world
from tests.support.harvesting import configure

RECORDED = Path(__file__).with_name("database-v1.db")
EXPORTS = ("artists", "tags", "playlists", "listens", "similar-lists")


def contents():
    tables = {what: bandkin.export(what) for what in EXPORTS}
    tables["counts"] = bandkin.export("counts").select("term", "other", "count")
    tables["imports"] = bandkin.imports().select("name", "kind", "records", "licence")
    tables["review"] = bandkin.resolve()
    (mentions,) = bandkin.try_query("Miles Davis", sources=["corpus"], literal=True)
    found = {name: table.to_dict() for name, table in tables.items()}
    return found | {"documents": {"Miles Davis": [mentions.count]}}


@pytest.fixture(autouse=True)
def _recorded_state(_isolated):
    Path("state").mkdir()
    shutil.copy(RECORDED, "state/bandkin.db")


def test_it_opens_whole():
    found = contents()
    for table, columns in json.loads(RECORDED.with_suffix(".json").read_bytes()).items():
        assert {name: found[table][name] for name in columns} == columns


def test_its_harvest_goes_on_where_it_stopped():
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "musicbrainz", "lastfm", add=False)
        assert bandkin.harvest().requests == {"musicbrainz": 0, "lastfm": 4}


def test_it_can_be_analysed():
    assert bandkin.similar("Nirvana")["neighbour"][0] == "Pearl Jam"
    assert bandkin.explain("Miles Davis").genre == "jazz"
