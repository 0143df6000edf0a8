import csv
import io
from pathlib import Path

import pytest

import bandkin
from crawler.errors import BandkinError
from crawler.files.collector import is_file_name
from crawler.records import Artist
from tests.support.files import (
    MBIDS,
    artists_in,
    itunes_library,
    music_file,
    names_in,
    workbook,
    write,
)

AWKWARD = {
    "slashes": ["AC/DC", "Au/Ra", "Phantom/Ghost"],
    "symbols": ["!!!", "+/-", "†††"],
    "commas": [
        "10,000 Maniacs",
        "Tyler, The Creator",
        "Crosby, Stills, Nash & Young",
        '"Weird Al" Yankovic',
    ],
    "brackets": ["Sunn O)))", "(hed) p.e."],
    "other types": ["311", "1349", "NaN", "None", "Yes", "-M-", "#1 Dads"],
    "no guests": ["Simon & Garfunkel", "Little Feat", "Between the Buried and Me"],
    "like headings": ["Low", "Band", "Name", "Total"],
}


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize("header", [[], ["Artist"]])
@pytest.mark.parametrize("kind", AWKWARD)
def test_names_stay_whole_one_to_a_line(kind, header, suffix):
    text = "\r\n".join([*header, *AWKWARD[kind], "", " "])
    assert names_in(write("a" + suffix, text, "utf-8-sig")) == AWKWARD[kind]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("header", [[], ["artist"]])
def test_names_stay_whole_as_quoted_csv(header, quoting, name):
    names = [name for names in AWKWARD.values() for name in names]
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows([name] for name in header + names)
    assert names_in(write(name, text.getvalue())) == names


def test_lists_in_workbooks_and_json():
    assert names_in(write("a.xlsx", workbook(a=[[311], [], ["Low"]]))) == ["311", "Low"]
    assert names_in(write("a.json", '[311, "Low"]')) == ["311", "Low"]


def test_equal_spellings_are_one_artist_but_a_lost_accent_is_not():
    text = "Sigur Ro\u0301s\nSigur Rós\nSIGUR  RÓS\nSigur Ros\n"
    assert names_in(write("a.txt", text)) == ["Sigur Rós", "Sigur Ros"]


def test_guests_placeholders_comments_and_synonyms():
    text = (
        "# mine\nDaft Punk feat. Pharrell Williams\nVarious Artists\nVA\n[unknown]\n"
        "Unknown Artist\nCharles Mingus <SYNONYM> Charlie Mingus\n"
    )
    assert [(a.name, list(a.aliases)) for a in artists_in(write("a.txt", text))] == [
        ("Daft Punk", []),
        ("Pharrell Williams", []),
        ("Charles Mingus", ["Charlie Mingus"]),
    ]


def test_ids_aliases_and_hints_tell_artists_apart():
    text = (
        f"name,MBID,aliases,hint\nNirvana,{MBIDS[0]},,\n"
        f"Nirvana,https://musicbrainz.org/artist/{MBIDS[1]},,\nNirvana,,,\n"
        f"Prince,,TAFKAP; The Artist,\nPrince,{MBIDS[2]},,\nLow,,,Duluth\nLow,,,Tokyo\n"
    )
    assert artists_in(write("a.csv", text)) == [
        Artist("Nirvana", MBIDS[0], []),
        Artist("Nirvana", MBIDS[1], []),
        Artist("Nirvana", "", []),
        Artist("Prince", MBIDS[2], ["TAFKAP", "The Artist"]),
        Artist("Low", "", [], "Duluth"),
        Artist("Low", "", [], "Tokyo"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "Low,slow\nCan,kraut\n"), ("a.txt", "Low,slow\nCan,kraut\n"), ("a.txt", "Low\t3\n")],
)
def test_a_table_without_a_header_is_not_taken_for_a_list(name, text):
    with pytest.raises(BandkinError, match="--column artist=NUMBER"):
        names_in(write(name, text))
    assert names_in(name, columns={"artist": 1})[0] == "Low"


def test_each_field_of_a_library():
    song = {"Artist": "A", "Name": "T", "Album": "L", "Composer": "C", "Genre": "Pop + Soul"}
    path = write("Library.xml", itunes_library([song, {"Artist": "Host", "Podcast": True}]))
    fields = ("artist", "title", "album", "composer", "genre")
    assert [names_in(path, field) for field in fields] == [
        ["A"],
        ["T"],
        ["L"],
        ["C"],
        ["Pop", "Soul"],
    ]


def test_a_music_folder_gives_track_artists_and_their_ids():
    music_file("music/a/1.flac", artist="Low", musicbrainz_artistid=MBIDS[0])
    music_file("music/a/2.m4a", artist="Low")
    music_file("music/b/1.mp3", artist="Can", **{"MusicBrainz Artist Id": MBIDS[1]})
    music_file("music/b/2.flac", artist="X & Y", musicbrainz_artistid="/".join(MBIDS[1:]))
    music_file("music/c/1.mp3", artist="Hum", album_artist="Various Artists")
    write("music/c/empty.mp3", b"")
    write("music/c/notes.txt", "Not an artist")
    assert [artist[:2] for artist in artists_in("music")] == [
        ("Low", MBIDS[0]),
        ("Can", MBIDS[1]),
        ("X & Y", ""),
        ("Hum", ""),
    ]


def test_a_file_name_is_told_from_an_artist():
    write("lists/mine.txt", "")
    write("bands.txt", "")
    files = [
        "a.txt",
        "A.CSV",
        "a.tsv.gz",
        "./a",
        "/a/b",
        "~/Musc",
        "a/",
        "lists",
        "lists/x",
        "bands.tx",
        "-",
    ]
    names = ["AC/DC", "+/-", "will.i.am", "Dinosaur Jr.", "fun.", "...And You", "x" * 300]
    assert [text for text in files + names if is_file_name(text)] == files


def test_a_sparse_table_without_artists_is_not_taken_for_a_list():
    Path("ids.csv").write_text("mbid,hint\n,UK\n,\nabc,\n")
    with pytest.raises(BandkinError, match="no column is named 'artist'"):
        bandkin.add("ids.csv")


def test_an_error_offers_no_option_that_the_command_lacks():
    Path("labels.csv").write_text("who,what\nLow,rock\n")
    with pytest.raises(BandkinError, match=r"Give it a header row with artist, genre\.$"):
        bandkin.classify(train="labels.csv")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("list.txt", "Low\nCan\nPixies\n\nArtists\nQueen\n", "line 5: this looks like a heading"),
        ("list.txt", "{\\rtf1\\ansi Low\\\nCan}", "rich text"),
        ("a.m3u", "#EXTINF:1,01 - Intro\na.mp3\n#EXTINF:1,02 - Words\nb.mp3\n", "no artists"),
        ("a.m3u", "#EXTINF:1,Song 2 - 2012 Remaster\na.mp3\n", "no artists"),
    ],
)
def test_what_would_be_misread_is_refused(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(BandkinError, match=cause):
        bandkin.add(name)


def test_a_disc_and_track_number_is_no_part_of_a_name():
    Path("a.m3u").write_text("1-02 Queen - Bo.mp3\n#EXTINF:1,10 Years - Wasteland\nb.mp3\n")
    bandkin.add("a.m3u")
    assert bandkin.export("artists")["artist"] == ["10 Years", "Queen"]
