"""What `retag` proposes, what it leaves alone, and the sheet."""

import csv
import shutil
from pathlib import Path

import mutagen
import pytest

import bandkin
from analysis.retagging.spelling import capitalised
from crawler.errors import BandkinError
from crawler.files.music import read_song
from crawler.records import Artist, Tags
from tests.support.files import MBIDS, music_file

TAGS = {
    "Trio": {"jazz": 100, "hard bop": 90, "bebop": 80, "cool jazz": 70, "modal jazz": 60},
    "Riff": {"rock": 100, "hard rock": 90, "classic rock": 80, "blues rock": 50},
    "Mixed": {"metal": 100, "hip hop": 90, "country": 80, "reggae": 80},
    "Fusion": {"jazz": 100, "hard bop": 90, "bebop": 90, "funk": 40},
}


@pytest.fixture(autouse=True)
def _collection(stock):
    tags = [Tags(artist, list(each), list(each.values())) for artist, each in TAGS.items()]
    stock([*TAGS, "Nobody"], tags=tags)
    stock(name="more", tags=tags)


def album(artist, title="Album", genre="", folder=None, **tags):
    tags |= {"artist": artist, "album": title} | ({"genre": genre} if genre else {})
    return music_file(f"music/{folder or title}/{artist}.flac", **tags)


def only_row(**options):
    (row,) = bandkin.retag("music", **options)
    return row


def test_an_untagged_album_gets_a_genre_and_styles_but_only_on_request(cli):
    file = album("Trio")
    data = file.read_bytes()
    shown = cli("retag", "music")
    assert "Jazz; " in shown.stdout
    assert "No file was changed" in shown.stderr
    assert file.read_bytes() == data

    assert only_row(write=True).result == "written"
    genre, *styles = mutagen.File(file)["genre"]
    assert (genre, len(styles), "Hard Bop" in styles) == ("Jazz", 3, True)
    assert only_row().change == "keep"
    assert bandkin.retag("music", undo=True)["result"] == ["restored"]
    assert only_row(styles=0, genres=["Jazz/Swing", "Rock"]).proposed_genre == "Jazz/Swing"
    with pytest.raises(BandkinError, match="nothing to undo"):
        bandkin.retag("music", undo=True)


@pytest.mark.parametrize(
    ("artist", "present", "change"),
    [
        ("Trio", "Death Metal", "replace"),
        ("Trio", "Other", "replace"),
        ("Trio", "Bebop", "keep"),
        ("Trio", "Pop/Jazz", "keep"),
        ("Trio", "Metal;Jazz", "keep"),
        ("Trio", "Dinner Party", "keep"),
        ("Trio", "Soundtrack", "keep"),
        ("Trio", "Holiday", "keep"),
        ("Riff", "Hard Rock;Blues Rock", "keep"),
        ("Riff", "Metal", "keep"),
        ("Mixed", "Zydeco", "keep"),
        ("Fusion", "Funk", "keep"),
        ("Nobody", "Techno", "keep"),
        ("Stranger", "", "keep"),
    ],
)
def test_a_present_tag_stays_unless_it_is_clearly_wrong(artist, present, change):
    album(artist, genre=present)
    assert only_row().change == change


@pytest.mark.parametrize(("present", "change"), [("Punk", "replace"), ("Doom Metal", "keep")])
def test_the_users_label_beats_a_sibling_but_not_a_subgenre(present, change):
    album("Riff", genre=present)
    bandkin.correct("Riff", genre="Metal")
    assert only_row().change == change


def test_a_tag_that_the_list_does_not_cover_stays():
    album("Trio", genre="Zydeco")
    assert only_row(genres=["Jazz", "Rock"]).change == "keep"


def test_styles_can_follow_a_right_tag():
    album("Riff", genre="Rock")
    row = only_row(add_styles=True)
    assert (row.change, row.proposed_genre.startswith("Rock; Hard Rock")) == ("extend", True)


@pytest.mark.parametrize(
    ("title", "tags", "untagged"),
    [
        ("A Trio Christmas", {}, "keep"),
        ("Heist (Original Motion Picture Soundtrack)", {}, "keep"),
        ("Talks", {"releasetype": "spokenword"}, "keep"),
        ("Live at Leeds", {}, "add"),
        ("Tokyo", {"releasetype": "album; live"}, "add"),
        ("Hits", {"album_artist": "Various Artists"}, "add"),
        ("Hits", {"compilation": "1"}, "add"),
    ],
)
def test_special_albums_keep_what_is_theirs(title, tags, untagged):
    album("Trio", title, "Death Metal", **tags)
    assert only_row().change == "keep"
    album("Trio", title, **tags)
    assert only_row().change == untagged


def test_a_guest_follows_the_album_and_a_namesake_gets_nothing(stock):
    stock([Artist("Riff", MBIDS[0])])
    (
        album("Riff", "Duets", album_artist="Trio"),
        album("Trio feat. Riff", "Duets", album_artist="Trio"),
    )
    album("Riff", "Other", musicbrainz_artistid=MBIDS[1])
    rows = [(r.artist, r.tracks, r.change) for r in bandkin.retag("music")]
    assert rows == [("Trio", 2, "add"), ("Riff", 1, "keep")]


def test_links_and_read_only_files_are_reported():
    album("Trio", "Locked").chmod(0o444)
    Path("music/again.flac").symlink_to(album("Trio", "Free").resolve())
    results = bandkin.retag("music", write=True)["result"]
    assert results == ["written", "1 of 1 left: it is read-only"]
    assert Path("music/again.flac").is_symlink()


def edit(changes):
    """Write a sheet, and give it back reversed, with semicolons and these cells changed."""
    bandkin.retag("music").save("sheet.csv")
    with Path("sheet.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with Path("sheet.csv").open("w", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        kept = (row for row in rows[::-1] if changes.get(row["album"], {}) is not None)
        writer.writerows(row | changes.get(row["album"], {}) for row in kept)


def test_a_sheet_is_followed_and_its_edits_are_remembered():
    files = {
        "Typed": album("Riff", "Typed", "Rock"),
        "Xmas": album("Trio", "Xmas", "Pop"),
        "Refused": album("Trio", "Refused", "Death Metal"),
        "Accepted": album("Trio", "Accepted"),
        "Deleted": album("Trio", "Deleted"),
    }
    edit(
        {
            "Typed": {"proposed_genre": "Blues; Électrique"},
            "Xmas": {"proposed_genre": "Christmas"},
            "Refused": {"change": "Keep"},
            "Deleted": None,
        }
    )
    for _ in range(2):
        bandkin.retag("music", from_file="sheet.csv", write=True)
        assert {
            title: read_song(file).genres[:2][: 1 + (title == "Typed")]
            for title, file in files.items()
        } == {
            "Typed": ["Blues", "Électrique"],
            "Xmas": ["Christmas"],
            "Refused": ["Death Metal"],
            "Accepted": ["Jazz"],
            "Deleted": [],
        }
    answers = {
        row.artist: (row.genre.lower(), row.status) for row in bandkin.classify() if row.genre
    }
    assert (answers["Riff"], answers["Trio"]) == (("blues", "your label"), ("jazz", "classified"))
    album("Riff", "Typed", "Polka")
    shutil.move("music/Refused", "music/moved")
    assert [row.album for row in bandkin.retag("music") if row.change != "keep"] == ["Deleted"]


def test_a_sheet_does_not_overwrite_what_was_tagged_since():
    album("Trio", "A"), album("Trio", "B")
    edit({})
    mine = album("Trio", "A", "Mine")
    assert bandkin.retag("music", from_file="sheet.csv", write=True)["album"] == ["B"]
    assert read_song(mine).genres == ["Mine"]


def test_a_mistake_in_a_sheet_changes_nothing():
    file = album("Trio", "A")
    edit({"A": {"change": "maybe"}})
    with pytest.raises(BandkinError, match=r"line 2: `change` must be keep"):
        bandkin.retag("music", from_file="sheet.csv", write=True)
    assert read_song(file).genres == []


def test_genres_are_capitalised_as_players_show_them():
    names = [
        "Drum and Bass",
        "R&B",
        "Post-Punk",
        "UK Garage",
        "Children's Music",
        "Hi-NRG",
        "J-Pop",
    ]
    assert [capitalised(name.lower()) for name in names] == names
    assert capitalised("eXperimental") == "eXperimental"


def test_the_shared_case_with_two_genres(shared):
    case = shared / "cases/multi-genre-tags"
    bandkin.add(case / "music")
    bandkin.import_audio(case / "music", workers=1)
    bandkin.import_tags(case / "tags.csv")
    rows = [(row.present_genre, row.change) for row in bandkin.audio_propose()]
    assert rows == [("Metal; Punk", "keep")] * 2


def test_an_artists_film_scores_are_no_style_of_its_other_albums(stock):
    tags = [Tags("Duo", ["electronic", "house", "techno", "film score"], [100, 90, 80, 70])]
    stock(["Duo"], name="duo", tags=tags)
    album("Duo")
    assert "film score" in bandkin.styles("Duo")["style"]
    assert sorted(only_row().proposed_genre.split("; ")) == ["Electronic", "House", "Techno"]


def test_an_edit_of_one_album_in_two_does_not_correct_the_artist():
    album("Trio", "Usual"), album("Trio", "Odd")
    edit({"Odd": {"proposed_genre": "Country"}})
    bandkin.retag("music", from_file="sheet.csv")
    assert not len(bandkin.correct())
    assert bandkin.retag("music", styles=0)["proposed_genre"] == ["Country", "Jazz"]


def test_a_model_without_imported_tracks_is_pointed_out(caplog):
    album("Trio")
    only_row(model="mine.npz")
    assert "--model is not used" in caplog.text
