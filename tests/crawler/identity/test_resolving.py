"""From names to the right artists, through MusicBrainz and the user's review."""

import csv
import os
import pty
from pathlib import Path

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.matrices import raw_tags
from bandkin.sandbox import Artist, Sandbox, World
from crawler.records import Tags
from tests.support.command import start_bandkin
from tests.support.harvesting import configure, rows

RETIRED = "00000000-0000-4000-8000-000000000001"
US = Artist("Nirvana", disambiguation="grunge", country="US", popularity=9000, tags={"grunge": 3})
UK = Artist("Nirvana", disambiguation="60s", country="GB", popularity=90, tags={"baroque pop": 2})
TWINS = [
    Artist("Eden", disambiguation=place, popularity=50, tags={place: 1})
    for place in ("north", "south")
]
WORLD = [
    US,
    UK,
    *TWINS,
    Artist("The Beatles", aliases=["Beatles"]),
    Artist("Sigur Rós"),
    Artist("Simon & Garfunkel"),
    Artist("宇多田ヒカル", aliases=["Hikaru Utada"]),
    Artist("Кино"),
    Artist("Unlisted", absent_from={"musicbrainz"}, tags={"drone": 1}),
]


def harvest(listing, *sources):
    Path("list.csv").write_text(listing, "utf-8")
    with Sandbox(World(WORLD, merged={RETIRED: US.mbid})) as sandbox:
        configure(sandbox, "musicbrainz", *sources, add=[Path("list.csv")])
        assert bandkin.harvest().complete


def collection():
    """Each artist's name, id, status and tags."""
    with open_evidence() as evidence:
        artists, tags = evidence.artists, raw_tags(evidence)
        return [
            (
                artists.names[row],
                artists.mbids[row],
                artists.statuses[row],
                {found.tags[column] for found in tags for column in found.weights[[row]].indices},
            )
            for row in range(artists.size)
        ]


def test_spellings_join_when_the_source_confirms_them_and_the_first_is_shown():
    names = ["Beatles", "The Beatles", '"Beatles, The"', "Sigur Rós", "Sigur Ros", "宇多田ヒカル",
             "Hikaru Utada", "Кино", "Simon and Garfunkel"]  # fmt: skip
    harvest("\n".join(["artist", *names]))
    shown = {name: mbid for name, mbid, _, _ in collection()}
    assert list(shown) == ["Beatles", "Sigur Rós", "Simon and Garfunkel", "Кино", "宇多田ヒカル"]
    assert all(shown.values())


def test_a_dominant_namesake_is_chosen_and_shown_and_a_close_race_is_not():
    harvest("artist\nNirvana\nEden\nUnlisted", "listenbrainz", "lastfm")
    eden, nirvana, unlisted = collection()
    assert nirvana == ("Nirvana", US.mbid, "chosen", {"grunge"})
    assert eden[1:3] == ("", "ambiguous")
    assert len(eden[3]) == 1  # Last.fm's, by name; neither candidate's own
    assert unlisted == ("Unlisted", "", "not found", {"drone"})
    review = [(row.artist, row.choose, row.listeners) for row in bandkin.resolve()]
    assert review == [("Eden", None, 50)] * 2 + [
        ("Nirvana", "current", 9000),
        ("Nirvana", None, 90),
    ]
    with open_evidence() as evidence:
        assert evidence.artists.namesakes == {0, 1}


def test_hints_tell_namesakes_apart():
    harvest("artist,hint\nNirvana,UK band\nNirvana,grunge\nEden,from the moon", "listenbrainz")
    assert [row[1:3] for row in collection()] == [
        ("", "ambiguous"),
        (UK.mbid, "chosen"),
        (US.mbid, "chosen"),
    ]
    with open_evidence() as evidence:
        assert len(set(evidence.artists.ids)) == len(evidence.artists)


def test_namesakes_in_the_list_stay_apart_and_the_bare_one_is_settled_for_good(stock):
    listing = f"artist,mbid\nNirvana,{US.mbid}\nNirvana,{UK.mbid}\nNirvana,"
    harvest(listing, "listenbrainz")
    stock(tags=[Tags("Nirvana", ["by name"])])
    assert {row[1:3]: row[3] for row in collection()} == {
        ("", "ambiguous"): {"by name"},
        (US.mbid, "given"): {"grunge"},
        (UK.mbid, "given"): {"baroque pop"},
    }
    bandkin.resolve({"nirvana": f"https://musicbrainz.org/artist/{UK.mbid}"})
    harvest(listing, "listenbrainz")
    assert {row[1]: row[3] for row in collection()} == {
        US.mbid: {"grunge"},
        UK.mbid: {"baroque pop", "by name"},
    }
    bandkin.resolve({"Nirvana": "none"})
    assert len(collection()) == 3


def test_a_given_id_is_trusted_and_its_merge_followed():
    harvest(f"artist,mbid\nKurt's band,{RETIRED}", "listenbrainz")
    assert collection() == [("Kurt's band", US.mbid, "given", {"grunge"})]
    assert (US.mbid, 9000) in rows("SELECT mbid, listeners FROM popularity")


def test_an_id_in_exports_does_not_change_when_the_name_is_resolved():
    bandkin.add("Nirvana")
    with open_evidence() as evidence:
        before = evidence.artists.ids[0]
    harvest("artist\nNirvana", "listenbrainz")
    with open_evidence() as evidence:
        assert (evidence.artists.ids[0], evidence.artists.mbids[0]) == (before, US.mbid)


def test_purging_musicbrainz_undoes_its_resolutions_but_not_the_users():
    harvest("artist\nКино\nEden")
    bandkin.resolve({"Eden": TWINS[0].mbid})
    bandkin.purge("musicbrainz")
    assert [row[1:3] for row in collection()] == [(TWINS[0].mbid, "settled"), ("", "unresolved")]


def edit_review(cli, mark):
    cli("resolve", "-o", "review.csv")
    with Path("review.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    with Path("review.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, table[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"choose": mark(row) or row["choose"]} for row in table)


def test_the_edited_table_settles_and_overrules(cli):
    harvest("artist\nNirvana\nEden", "listenbrainz")
    edit_review(cli, lambda row: "X" * (row["mbid"] in (UK.mbid, TWINS[1].mbid)))
    assert "Settled 2 names" in cli("resolve", "--from", "review.csv").stderr
    assert [row[1:] for row in collection()] == [
        (TWINS[1].mbid, "settled", {"south"}),
        (UK.mbid, "settled", {"baroque pop"}),
    ]


@pytest.mark.parametrize(
    ("mark", "problem"), [("x", "line 3: 'Eden' has two choices"), ("maybe", "line 2: cannot tell")]
)
def test_an_unclear_table_changes_nothing(cli, mark, problem):
    harvest("artist\nEden")
    edit_review(cli, lambda row: mark)
    assert problem in cli("resolve", "--from", "review.csv", expect=1).stderr
    assert collection()[0][2] == "ambiguous"


def test_the_prompt(tmp_path):
    harvest("artist\nEden")
    second = bandkin.resolve()["mbid"][1]
    keyboard, terminal = pty.openpty()
    with start_bandkin("resolve", cwd=tmp_path, stdin=terminal) as process:
        os.write(keyboard, b"7\n2\n")
        shown, _ = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert "north" in shown
    assert collection()[0][1:3] == (second, "settled")


def test_adding_ones_own_export_adds_nobody_and_costs_no_request():
    with Sandbox(World(WORLD)) as sandbox:
        names = ["Nirvana", "Eden", "Beatles", "The Beatles"]
        configure(sandbox, "musicbrainz", "listenbrainz", "lastfm", add=names)
        bandkin.harvest()
        exported = bandkin.export("artists", "artists.csv")
        added = bandkin.add("artists.csv")
        assert not any(bandkin.harvest().requests.values())
    assert (added.new, added.total, bandkin.status().artists, len(exported)) == (0, 3, 3, 3)
    assert bandkin.export("artists")["artist_id"] == exported["artist_id"]


def test_a_choice_is_shown_and_can_be_handed_back():
    harvest("Nirvana\n", "musicbrainz", "listenbrainz")
    assert set(bandkin.resolve({"Nirvana": "none"})["choose"]) == {"currently none"}
    bandkin.resolve({"Nirvana": "auto"})
    assert rows("SELECT mbid, status FROM members") == [(US.mbid, "chosen")]


def test_a_review_is_not_written_over_marks_that_were_not_taken():
    harvest("Eden\n", "musicbrainz")
    review = Path("review.csv")
    bandkin.resolve(output=review)
    bandkin.resolve(output=review)
    review.write_text(marked := review.read_text().replace("ambiguous,,", "ambiguous,x,", 1))
    with pytest.raises(bandkin.BandkinError, match="marks that would be lost"):
        bandkin.resolve(output=review)
    assert review.read_text() == marked
    assert set(bandkin.resolve(review, output=review)["status"]) == {"settled"}
