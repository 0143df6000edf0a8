from datetime import UTC, datetime, timedelta

import pytest

import bandkin
from bandkin.sandbox import Artist, Sandbox, World, sample_names, sample_world
from tests.support.harvesting import configure, rows

SOURCES = ("musicbrainz", "listenbrainz", "lastfm")


def members(state="state"):
    return [name for (name,) in rows("SELECT name FROM members ORDER BY id", state)]


def test_those_near_several_seeds_come_first_and_growth_stops_with_the_graph(cli):
    world = World(
        [
            Artist("A", similar={"Near A": 1.0, "Near both": 0.6, "B": 0.5}),
            Artist("B", similar={"Near B": 1.0, "Near both": 0.7, "Various Artists": 0.9}),
            Artist("Near A", similar={"Far": 1.0}),
            *map(Artist, ["Near B", "Near both", "Far", "Various Artists"]),
        ]
    )
    with Sandbox(world) as sandbox:
        configure(sandbox, "lastfm", add=["A", "B"])
        assert bandkin.grow(3).added == ["Near both"]
        assert "stops at 6" in cli("grow", "--to", "50").stderr
    assert members() == ["A", "B", "Near both", "Near A", "Near B", "Far"]
    assert {request.params["method"] for request in sandbox.requests} == {"artist.getSimilar"}


def test_an_interrupted_growth_picks_the_same_artists():
    seeds, resets = (
        sample_names()[:3],
        (datetime.now(UTC) + timedelta(hours=12)).strftime("%H:%M:%S"),
    )
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, *SOURCES, add=seeds, state="unbroken")
        assert bandkin.grow(60).size == 60
        sandbox.fault_rate, stops = 0.1, 0
        for quota in range(4, 200, 9):
            configure(sandbox, *SOURCES, add=seeds, daily_quota=quota, quota_resets=resets)
            if bandkin.grow(60, wait=False).complete:
                break
            stops += 1
    assert stops >= 3
    assert members() == members("unbroken")


@pytest.mark.parametrize("source", ["lastfm", "musicbrainz"])
def test_growing_from_tags_takes_turns_and_pages(source):
    artists = [
        Artist(f"{tag} {n}", tags={tag: 999 - n}, popularity=999 - n)
        for tag in ("dub", "ska")
        for n in range(120)
    ]
    with Sandbox(World(artists)) as sandbox:
        configure(sandbox, source, add=False)
        assert bandkin.grow(210, tags=["dub", "ska"]).size == 210
    assert members() == [f"{tag} {n}" for n in range(105) for tag in ("dub", "ska")]
    assert len(sandbox.requests) == 4


def test_nothing_to_grow_from():
    with (
        Sandbox(World()) as sandbox,
        pytest.raises(bandkin.BandkinError, match="no one to grow from"),
    ):
        bandkin.grow(5, config=sandbox.config("lastfm"))


def test_a_removed_artist_is_not_brought_back():
    world = World([Artist("A", similar={"B": 1.0, "C": 0.5}), Artist("B"), Artist("C")])
    with Sandbox(world) as sandbox:
        configure(sandbox, "lastfm", add=["A"])
        assert bandkin.remove(bandkin.grow(2).added) == ["B"]
        assert bandkin.grow(2).added == ["C"]
    assert bandkin.add("B").new == 1
