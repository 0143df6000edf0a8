"""What the dumps and the facts give to `add --top` and to what is exported."""

import json
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Artist, Sandbox, World, dumps, sample_names, sample_world
from tests.support.dumps import hard_world, saved
from tests.support.harvesting import configure, rows

FACTS = ("type", "country", "begin", "end", "listeners")


@pytest.fixture
def _dumps_are_in():
    world = hard_world()
    bandkin.import_dump(
        saved("a", dumps.artist_dump(world)), saved("s", dumps.statistics_dump(world, 0))
    )


def members():
    return [name for (name,) in rows("SELECT name FROM members ORDER BY id")]


@pytest.mark.usefixtures("_dumps_are_in")
def test_the_top_artists_are_added_with_their_ids(cli):
    cli("add", "--top", "4")
    assert members() == ["Nirvana", "Low", "Twin", "Twin"]
    assert bandkin.status().identities == {"given": 4}
    bandkin.remove("Low")
    added = bandkin.add(top=5)
    assert (added.new, added.known, added.skipped) == (1, 3, {"that you removed": 1})


@pytest.mark.usefixtures("_dumps_are_in")
def test_the_top_artists_can_be_filtered_before_any_is_listed():
    bandkin.add(top=9, genre="slowcore", country="US", active="1985-1990")
    assert members() == ["Codeine"]
    with pytest.raises(bandkin.UsageError, match="give --top"):
        bandkin.add("Low", country="US")


def test_the_top_artists_leave_a_listed_namesake_as_it_is():
    bandkin.add("Nirvana")
    world = hard_world()
    bandkin.import_dump(
        saved("a", dumps.artist_dump(world)), saved("s", dumps.statistics_dump(world, 0))
    )
    assert bandkin.add(top=99).skipped == {"namesakes of an artist of yours": 1}
    assert rows("SELECT status FROM members WHERE name = 'Nirvana'") == [("chosen",)]


def test_facts_are_in_the_table_of_artists_and_in_collections():
    low = Artist("Low", type="Group", country="US", begin="1993", end="2022", tags={"slowcore": 1})
    low.similar = {"Codeine": 1, "Ida": 0.5}
    with Sandbox(World([low, Artist("Codeine", popularity=0), Artist("Ida")])) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", add=["Low"])
        bandkin.grow(3)
        bandkin.add("Ida")
        bandkin.harvest()
    assert list(map(tuple, bandkin.export("artists").select(*FACTS, "added"))) == [
        (None, None, None, None, 0, "grown"),
        (None, None, None, None, 100, "listed"),
        ("Group", "US", 1993, 2022, 100, "listed"),
    ]
    bandkin.export("tags", "tags.json")
    collection = json.loads(Path("tags.json").read_bytes())
    *_, item = collection["items"].values()
    assert [item[fact] for fact in FACTS] == ["Group", "US", 1993, 2022, 100]
    assert item.keys() == collection["properties"].keys()


def test_a_data_set_dates_its_dumps_and_has_no_listener_of_theirs():
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", add=False, listenbrainz={"fan_budget": 0})
        assert bandkin.run(sample_names()[:30], dumps=True).complete
    manifest = json.loads(Path("results/manifest.json").read_bytes())
    assert [(dump["name"], dump["date"], dump["licence"][:3]) for dump in manifest["dumps"]] == [
        ("listenbrainz-statistics", "2026-12-30", "CC0"),
        ("musicbrainz-artists", "2026-12-30", "CC0"),
    ]
    assert "artists" in manifest["withheld"][0]["affects"]
    bandkin.export("listens", "results/mine.tsv")
    written = b"".join(file.read_bytes() for file in Path("results").iterdir())
    hashes = [name for (name,) in rows("SELECT listener FROM listens LIMIT 20")]
    assert not any(name.encode() in written for name in [*hashes, "1000001"])
    assert not Path("results/listens.tsv").exists()
    assert "2026-12-30" in Path("results/report.html").read_text("utf-8")
