import random

import orjson
import pytest

from crawler.errors import BandkinError
from crawler.files import grouping
from crawler.records import Identified
from tests.support.files import MBIDS, itunes_library, music_file, playlists_in, write

TRACKS = [("Björk", "Jóga"), ("", "Untitled"), ("311", "Amber - Live")]


def dumps(value):
    return orjson.dumps(value, option=orjson.OPT_INDENT_2)


FORMS = {
    "a.m3u8": "#EXTM3U\n#PLAYLIST:Mix\n#EXTINF:1,Björk - Jóga\na.mp3\n#EXTINF:2,Untitled\nb.mp3\n"
    '#EXTINF:-1 group="a,b",311 - Amber - Live\nc.mp3\n',
    "Mix.m3u": "C:\\Music\\01 - Björk - Jóga.mp3\n02 - Untitled.mp3\n311 - Amber - Live.flac\n",
    "a.xspf": '<playlist xmlns="http://xspf.org/ns/0/"><title>Mix</title><creator>Me</creator>'
    "<trackList>"
    + "".join(f"<track><creator>{a}</creator><title>{t}</title></track>" for a, t in TRACKS)
    + "</trackList></playlist>",
    "a.jspf": dumps(
        {"playlist": {"title": "Mix", "track": [{"creator": a, "title": t} for a, t in TRACKS]}}
    ),
    "slice.json": dumps(
        {
            "info": {},
            "playlists": [
                {
                    "name": "Mix",
                    "pid": 0,
                    "tracks": [
                        {"pos": n, "artist_name": a, "track_name": t}
                        for n, (a, t) in reversed(list(enumerate(TRACKS)))
                    ],
                }
            ],
        }
    ),
    "spotify.json": dumps(
        {
            "playlists": [
                {
                    "name": "Mix",
                    "items": [
                        {"track": {"artistName": a, "trackName": t} if a else None}
                        for a, t in TRACKS
                    ],
                }
            ]
        }
    ),
    "a.jsonl": '{"name": "Mix", "artists": ["Björk", null, 311],'
    ' "titles": ["Jóga", null, "Amber - Live"]}',
    "collection.json": dumps(
        {
            "properties": {},
            "items": {
                "7": {
                    "name": "Mix",
                    "artists": ["Björk", "311"],
                    "songs": ["Björk - Jóga", "311 - Amber - Live"],
                    "genres": ["Pop", "Rock"],
                    "positions": [0, 2],
                    "length": 3,
                }
            },
        }
    ),
    "rows.csv": "playlist,artist,song\n" + "".join(f"Mix,{a},{t}\n" for a, t in TRACKS),
    "ranked.tsv": "playlist\tpos\tartist\ttitle\nMix\t3\t311\tAmber - Live\nMix\t1\tBjörk\tJóga\n",
    "Mix.txt": ("Name\tArtist\n" + "".join(f"{t}\t{a}\n" for a, t in TRACKS)).encode("utf-16"),
    "Library.xml": itunes_library(
        [
            {"Artist": "Björk", "Name": "Jóga"},
            {"Artist": "Director", "Has Video": True},
            {"Artist": "311", "Name": "Amber - Live"},
        ],
        [
            ({"Name": "Library", "Master": True}, [1, 2, 3]),
            ({"Name": "Music", "Distinguished Kind": 4}, [1, 3]),
            ({"Name": "Mix"}, [1, 2, 3]),
        ],
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_format_keeps_order_titles_and_the_place_of_a_nameless_track(name):
    (playlist,) = playlists_in(write(name, FORMS[name]))
    assert playlist[1:] == (["Björk", "311"], ["Jóga", "Amber - Live"], "Mix", [0, 2], 3)


def test_regular_slices_take_the_quick_way_to_the_same_result():
    tracks = [{"pos": n, "artist_name": a, "track_name": a.lower()} for n, a in enumerate("AB")]
    lists = [{"pid": 0, "tracks": tracks}, {"pid": 0, "tracks": tracks[::-1]}]
    quick, slow = playlists_in(write("a.json", dumps({"playlists": lists})))
    assert quick[:5] == slow[:5] == ("0", ["A", "B"], ["a", "b"], "", None)


def test_exportify_splits_artists_by_their_uris():
    text = (
        '"Track Name","Artist URI(s)","Artist Name(s)"\n"a","u:1","Tyler, The Creator"\n'
        '"b","u:1, u:2","Tyler\\, The Creator, Kali Uchis"\n'
    )
    (playlist,) = playlists_in(write("a.csv", text))
    assert playlist.artists == ["Tyler, The Creator", "Tyler, The Creator", "Kali Uchis"]
    assert playlist.positions == [0, 1, 1]


def test_scattered_rows_are_gathered_even_when_they_do_not_fit_in_memory(monkeypatch):
    monkeypatch.setattr(grouping, "ROWS_IN_MEMORY", 7)
    expected = {f"list {p}": [f"artist {p}.{n}" for n in range(p + 1)] for p in range(12)}
    rows = [f"{key},{n},{a}\n" for key, artists in expected.items() for n, a in enumerate(artists)]
    random.Random(0).shuffle(rows)
    found = playlists_in(write("a.csv", "playlist,position,artist\n" + "".join(rows)))
    assert {playlist.key: playlist.artists for playlist in found} == expected


def test_two_users_lists_of_one_name_stay_apart():
    found = playlists_in(write("a.csv", "user,playlist,artist\n1,Mix,A\n2,Mix,B\n1,Mix,C\n"))
    assert [playlist.artists for playlist in found] == [["A", "C"], ["B"]]


def test_a_music_folder_gives_its_playlists_and_compilations():
    mix = {"album": "Lullabies", "album_artist": "Various Artists"}
    music_file("music/mix/a.flac", artist="Low", track="2", musicbrainz_artistid=MBIDS[0], **mix)
    music_file("music/mix/b.mp3", artist="Can", track="1", **mix)
    for number, artist in enumerate(["Hum", "Hum feat. Low", "Hum feat. Can"]):
        music_file(f"music/hum/{number}.flac", artist=artist, album="Inlet")
    for name, artist in (("a.mp3", "A"), ("b.m4a", "B")):
        music_file(f"music/flag/{name}", artist=artist, album="Hits", compilation="1")
    write("music/mine.m3u", "hum\\0.flac\nmix/b.mp3\n")
    write("music/album.xml", "<album/>")
    assert {playlist.title: playlist.artists for playlist in playlists_in("music")} == {
        "mine": ["Hum", "Can"],
        "Hits": ["A", "B"],
        "Lullabies": ["Can", Identified("Low", MBIDS[0])],
    }


def test_albums_that_only_share_a_title_are_no_compilation():
    hits = {"Album": "Greatest Hits", "Track Number": 1, "Compilation": True}
    assert not playlists_in(write("a.xml", itunes_library([hits | {"Artist": a} for a in "ABC"])))


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ('{"artists": ["A"], "titles": ["a", "b"]}', "line 2: .*'titles' has 2 values for 1"),
        ('{"artists": "AB"}', "line 2: .*'artists' must be a list"),
        ('{"artists": ["A"], "positions": [-1]}', "line 2: .*'-1' is not a position"),
        ('{"artists": ["A"', "line 2: not valid JSON"),
    ],
)
def test_a_malformed_playlist_is_named(second_line, message):
    with pytest.raises(BandkinError, match=message):
        playlists_in(write("a.jsonl", '{"artists": ["A"]}\n' + second_line))
