from pathlib import Path
from xml.etree import ElementTree

import pytest

import bandkin
from analysis.similarity import nearby, paths
from crawler.records import Playlist, Similar
from tests.support.files import music_file

ODD = "#R&B <b>/../x"


@pytest.fixture
def chain(stock):
    """A to E by way of B, C and D, who often play side by side. A and E met once."""
    pairs = ["AB", "BC", "CD", "DE"] * 9 + ["AE", "YZ"]
    lists = [
        Playlist(str(n), list(pair), [f"{'Hit' if n > 3 else 'Rarity'} of {a}" for a in pair])
        for n, pair in enumerate(pairs)
    ]
    stock("AE", playlists=lists)


@pytest.mark.parametrize("measure", ["fused", "cosine"])
def test_gentle_steps_through_outsiders_beat_one_jump(chain, measure):
    table = bandkin.path("A", "E", measure=measure)
    assert list(table.columns) == ["step", "artist", "score", "why", "artist_id"]
    assert table["artist"] == list("ABCDE")
    assert table["why"] == [None] + ["9 playlists"] * 4
    assert bandkin.path("E", "A", measure=measure)["artist"] == list("EDCBA")
    assert bandkin.path("A", "E", measure=measure, among="collection")["artist"] == ["A", "E"]


def test_no_chain_is_an_error_and_one_artist_is_a_chain(chain):
    with pytest.raises(bandkin.BandkinError, match="No chain of similar artists leads from A to Z"):
        bandkin.path("A", "Z", measure="cosine")
    assert bandkin.path("A", "A")["artist"] == ["A"]


def test_a_pool_stands_in_for_many_artists(stock, monkeypatch):
    names = [f"Act {n:03}" for n in range(120)]
    lists = [Similar(name, names[n + 1 : n + 4], [3, 2, 1]) for n, name in enumerate(names[:-3])]
    stock(names[:1], similar=lists)
    monkeypatch.setattr(nearby, "POOL", 10)
    monkeypatch.setattr(nearby, "POOL_PER_ARTIST", 10)
    monkeypatch.setattr(paths, "AROUND_EACH_END", 6)
    monkeypatch.setattr(paths, "BEST_KNOWN", 1)
    found = bandkin.similar("Act 060", among="all", top=2)
    assert set(found["neighbour"]) <= {*names[57:64]}
    assert all("listed by" in why for why in found["why"])
    assert set(bandkin.similar(among="all", top=2)["neighbour"]) <= set(names[1:4])
    chain = bandkin.path("Act 050", "Act 058")["artist"]
    assert chain == sorted(chain)


def test_playlists_hold_own_files_or_else_the_most_played_title(chain, cli):
    music_file("Music/1.flac", artist="B", title="Album Filler")
    own = music_file("Music/2 & more.flac", artist="B", title="hit of b").absolute()
    cli("path", "A", "E", "--measure", "cosine", "--music", "Music", "-o", "mix.m3u")
    entries = [line for line in Path("mix.m3u").read_text().splitlines() if line[0] != "#"]
    assert entries[:3] == ["A - Hit of A", str(own), "C - Hit of C"]
    bandkin.path("A", "E", measure="cosine", music="Music").save("mix.xspf")
    tracks = ElementTree.parse("mix.xspf").findall(".//{http://xspf.org/ns/0/}track")
    assert [part.text for part in tracks[1]] == [own.as_uri(), "hit of b", "B"]
    for name in ("mix.m3u", "mix.xspf"):
        added = bandkin.add(name, config={"state": name + "-state"})
        assert [artist.name for artist in added.artists] == list("ABCDE")


def test_a_strangers_text_stays_text_in_a_playlist(stock):
    stock(playlists=[Playlist("1", ["A", ODD], ["x", "one\n#EXTINF:two"])])
    table = bandkin.recommend("A", tracks=True)
    table.save("mix.m3u")
    *directives, entry = Path("mix.m3u").read_text().splitlines()
    assert len(directives) == 3
    assert entry.startswith("R&B <b>_.._x")
    table.save("mix.xspf")
    assert ElementTree.parse("mix.xspf").findtext(".//{*}creator") == ODD


def test_a_playlist_needs_a_known_track(stock, cli):
    stock(similar=[Similar("A", ["B"], [1])])
    assert (
        "No track of these artists is known"
        in cli("recommend", "A", "-o", "x.m3u", expect=1).stderr
    )
    with pytest.raises(bandkin.BandkinError, match="tracks=True"):
        bandkin.recommend("A").save("x.xspf")
    assert not list(Path().glob("x.*"))
