"""The map from credits to artists."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.playlists import playlists
from crawler.identity.artists import load_artists
from crawler.names import loose_key, name_key, split_guests
from crawler.records import Artist, Identified, Playlist

ONE, TWO = (f"00000000-0000-4000-8000-00000000000{n}" for n in (1, 2))


def mapped(stock, members, credits):
    """The name of each credit's artist, with a star if it is outside the collection."""
    stock(members, playlists=[Playlist("p", credits)])
    with open_evidence() as evidence:
        artists = evidence.artists
        return [
            artists.names[a] + "*" * (a >= artists.size)
            for a in playlists(evidence).artists.tolist()
        ]


@pytest.mark.parametrize(
    ("members", "credits", "expected"),
    [
        (["Guns N’ Roses", "a‐ha"], ["GUNS N' ROSES", "A-ha"], ["Guns N’ Roses", "a‐ha"]),
        (["The Prodigy", "Björk"], ["Prodigy", "Bjork"], ["The Prodigy", "Björk"]),
        (
            ["Sigur Rós", "Sigur Ros"],
            ["Sigur Ro\u0301s", "sigur ros", "Sigur Ròs"],
            ["Sigur Rós", "Sigur Ros", "Sigur Ròs*"],
        ),
        (
            ["A"],
            ["A feat. B", "A (ft. B)", "Little Feat", "A & B"],
            ["A", "B*", "A", "B*", "Little Feat*", "A & B*"],
        ),
        (["A"], ["Various Artists", "VA", "[unknown]", "-", "A"], ["A"]),
        (["VA"], ["VA"], ["VA"]),
        ([Artist("Prince", aliases=["TAFKAP"])], ["tafkap"], ["Prince"]),
        (
            [Artist("N", ONE)],
            [Identified("Other", ONE), Identified("N", TWO), "N"],
            ["N", "N*", "N"],
        ),
        (["N"], [Identified("N", ONE)], ["N"]),
        (["N"], [Identified("N", ONE), Identified("N", TWO)], ["N*", "N*"]),
        ([], ["LOW", "Low", "low"], ["Low"] * 3),
        ([], ["Bjork", "Björk", "Björk", "BJORK"], ["Björk"] * 4),
        ([], ["Prodigy", "The Prodigy", "Prodigy, The", "Prodigy"], ["Prodigy"] * 4),
        ([], ["Run DMC", "Run-D.M.C.", "Run DMC"], ["Run DMC"] * 3),
        (
            [],
            ["M.I.A.", "Mia", "MØ", "Mo", "!!!", "?!"],
            ["M.I.A.", "Mia", "MØ", "Mo", "!!!", "?!"],
        ),
        ([], ["Dylan, Bob", "Bob Dylan", "Oh, Sleeper"], ["Bob Dylan"] * 2 + ["Oh, Sleeper"]),
        (["Dylan, Bob", "Low"], ["Bob Dylan", "Low - Topic"], ["Dylan, Bob", "Low"]),
        (["Bob Dylan"], ["Dylan, Bob"], ["Bob Dylan"]),
        ([], [Identified("Maná", ONE), "Mana", "Maná"], ["Maná"] * 3),
        ([], [Identified("Maná", ONE), Identified("Mana", TWO), "Mana"], ["Maná", "Mana", "Mana"]),
        ([], [Identified("A & B", ONE), *[Identified("A", ONE)] * 2], ["A"] * 3),
    ],
)
def test_credits_find_their_artists(stock, members, credits, expected):
    assert mapped(stock, members, credits) == expected


@pytest.mark.parametrize(
    "artists",
    [
        *("Maroon 5| ft. |Cardi B", "112| ft. |Ludacris", "A & B| feat |C", "Hal| ft |Ida"),
        *("Jo| Feat.|Kim", "Little Feat| feat. |Jo", "10 Ft. Ganja Plant| ft. |Jo"),
        *("10 Ft. Ganja Plant", "The 60 Ft Dolls", "Little Feat & Friends", "Feat of Clay"),
    ],
)
def test_guests_are_split_and_feet_are_not(artists):
    parts = artists.split("|")
    assert split_guests("".join(parts)) == parts[::2]


def test_a_source_that_writes_in_capitals_does_not_choose_the_spelling(stock):
    stock(name="tv", playlists=[Playlist("p", [*"ABCDEFGHIJ", *["BJORK"] * 50, *["ABBA"] * 2])])
    stock(playlists=[Playlist("p", ["Björk", "ABBA", "ABBA", "Abba"])])
    with open_evidence() as evidence:
        assert {"Björk", "ABBA"} <= set(evidence.artists.names)


def test_one_name_with_and_without_an_id_is_one_artist(stock):
    stock(["Low", Artist("low", ONE)])
    with open_evidence() as evidence:
        assert (evidence.artists.names, evidence.artists.mbids) == (["Low"], [ONE])


def test_finding_an_artist_suggests_or_asks_for_an_id(stock):
    stock(["Radiohead", Artist("N", ONE), Artist("N", TWO)])
    with open_evidence() as evidence:
        find = evidence.artists.find
        assert evidence.artists.mbids[find(TWO)] == TWO
        with pytest.raises(bandkin.BandkinError, match="Did you mean 'Radiohead'"):
            find("Radiohed")
        with pytest.raises(bandkin.BandkinError, match="can mean 2 artists"):
            find("N")


@given(st.text())
def test_names_of_any_kind_have_keys(name):
    key = name_key(name)
    assert name_key(f" {name}\t") == key
    assert bool(loose_key(key)) == bool(key)
    assert name.startswith(split_guests(name)[0])


def test_marks_in_other_scripts_are_not_accents():
    assert loose_key("パン") != loose_key("ハン")
    assert loose_key("й") != loose_key("и")


def test_a_large_map_comes_back_from_the_cache_unchanged_and_is_never_stale(stock):
    credits = [f"Artist {n} feat. Guest {n % 9}" for n in range(6000)]
    stock([Artist("N", ONE, ["Enn"]), Artist("N", TWO)], playlists=[Playlist("p", credits)])
    for newcomers in ([], [], ["Guest 1"]):
        stock(newcomers)
        with open_evidence() as evidence:
            assert evidence.artists == load_artists(evidence.db)


CREDITS = ["TAFKAP", "Tafkáp", "TAFKAP", Identified("TAFKAP", ONE), "Prince", "The Artist"]


@pytest.mark.parametrize(
    ("members", "shown"),
    [
        ([], "Prince"),
        (["Low"], "Prince*"),
        (["Prince"], "Prince"),
        (["TAFKAP"], "TAFKAP"),
        (["TAFKAP", "Prince", "The Artist"], "Prince"),
        ([Artist("TAFKAP", ONE), Artist("Prince", TWO)], "Prince"),
    ],
)
def test_the_user_joins_two_spellings_and_parts_them_again(stock, members, shown):
    before = mapped(stock, members, CREDITS)
    bandkin.resolve("The Artist", same_as="tafkap")
    bandkin.resolve("TAFKAP", same_as="Prince")
    assert mapped(stock, [], CREDITS) == [shown] * len(CREDITS)
    with open_evidence() as evidence:
        found = {tuple(evidence.artists.matches(n, everyone=True)) for n in ("TAFKAP", "Prince")}
        assert [len(rows) for rows in found] == [1]
    bandkin.resolve({"TAFKAP": "auto", "The Artist": "auto"})
    assert mapped(stock, [], CREDITS) == before


def test_joining_needs_a_name_that_means_one_known_artist(stock, cli):
    stock(["Prince", Artist("N", ONE), Artist("N", TWO)])
    with pytest.raises(bandkin.BandkinError, match="can mean 2 artists"):
        bandkin.resolve("Prince", same_as="N")
    with pytest.raises(bandkin.BandkinError, match="Did you mean 'Prince'"):
        bandkin.resolve("TAFKAP", same_as="Prinse")
    assert "TAFKAP and Prince are one" in cli("resolve", "TAFKAP", "--same-as", "prince").stderr
