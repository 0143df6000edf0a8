"""The exports of other programs give the same artists to every command that takes them."""

import zipfile

import orjson
import pytest

import bandkin
from crawler.errors import BandkinError
from crawler.files.finding import find_inputs
from crawler.files.listens import SUFFIXES, read_listens
from crawler.files.songs import name_of
from crawler.records import Identified
from tests.support.files import MBIDS, artists_in, names_in, playlists_in, workbook, write

ONE, TWO, _ = MBIDS


def json(value):
    return orjson.dumps(value, option=orjson.OPT_INDENT_2)


def json_lines(values):
    return b"\n".join(map(orjson.dumps, values))


def plays_in(path):
    return {
        listener: dict(zip(map(name_of, artists), plays, strict=True))
        for listener, artists, plays in read_listens(find_inputs(path, SUFFIXES))
    }


def stream(artist, ms=200_000):
    return {"endTime": "2024-01-01 10:00", "artistName": artist, "trackName": "t", "msPlayed": ms}


def long_stream(artist, ms=200_000, episode=None):
    names = {"master_metadata_album_artist_name": artist, "episode_name": episode}
    return {"ts": "2024-01-01T00:00:00Z", "username": "me", "ms_played": ms, **names}


def scrobble(artist, **more):
    date = {"uts": "1", "#text": "01 Jan 2024, 10:00"}
    return {"artist": {"mbid": "", "#text": artist}, "name": "t", "date": date, **more}


def listen(credit, *artists, **more):
    mapped = [{"artist_credit_name": name, "artist_mbid": mbid} for name, mbid in artists]
    mapping = {"artists": mapped} if artists else None
    return {"track_metadata": {"artist_name": credit, "mbid_mapping": mapping}, **more}


def watched(channel, header="YouTube Music", **more):
    return {"header": header, "title": "Watched t", "subtitles": [{"name": channel}], **more}


PLAYED = ["Low", "Can", "Low"]
APPLE_ACTIVITY = (
    "Artist Name,Container Artist Name,End Reason Type,Event Type,Media Type,"
    "Play Duration Milliseconds,Song Name\n"
    "Low,,,PLAY_START,AUDIO,,a\nLow,,NATURAL_END_OF_TRACK,PLAY_END,AUDIO,200000,a\n"
    "Low,,SCRUB_BEGIN,PLAY_END,AUDIO,90000,b\nLow,,NATURAL_END_OF_TRACK,PLAY_END,AUDIO,50000,b\n"
    "Can,,,LYRIC_DISPLAY,AUDIO,60000,c\nCan,,TRACK_SKIPPED_FORWARDS,PLAY_END,AUDIO,-4,c\n"
    "Can,,NATURAL_END_OF_TRACK,PLAY_END,AUDIO,99000,c\nHost,,,PLAY_END,VIDEO,99000,v\n"
)
APPLE_DAYS = (
    "Media type,Date Played,Play Duration Milliseconds,Play Count,Skip Count,Track Description\n"
    "AUDIO,20240101,400000,2,0,Low - Words - Live\nAUDIO,20240101,1,1,0,Can - Vitamin C\n"
    "AUDIO,20240102,900,0,1,Can - Vitamin C\nN/A,20240102,900,1,0,N/A\n"
)
REKORDBOX = """<?xml version="1.0"?><DJ_PLAYLISTS><COLLECTION>
<TRACK TrackID="1" Name="Words" Artist="Low" PlayCount="2" Genre="Slowcore"><TEMPO/></TRACK>
<TRACK TrackID="2" Name="Vitamin C" Artist="Can" PlayCount="1" Location="file://localhost/c.mp3"/>
</COLLECTION><PLAYLISTS><NODE Type="0" Name="ROOT"><NODE Type="0" Name="Gigs">
<NODE Name="Set" Type="1"><TRACK Key="1"/><TRACK Key="file://localhost/c.mp3"/></NODE>
</NODE></NODE></PLAYLISTS></DJ_PLAYLISTS>"""
TRAKTOR = """<?xml version="1.0"?><NML VERSION="19"><COLLECTION>
<ENTRY TITLE="Words" ARTIST="Low"><LOCATION DIR="/:m/:" FILE="a.mp3" VOLUME="HD"/>
<INFO PLAYCOUNT="2"/></ENTRY><ENTRY TITLE="Vitamin C" ARTIST="Can ">
<LOCATION DIR="/:m/:" FILE="b.mp3" VOLUME="HD"/><INFO PLAYCOUNT="1"/></ENTRY></COLLECTION>
<PLAYLISTS><NODE TYPE="FOLDER" NAME="$ROOT"><SUBNODES><NODE TYPE="PLAYLIST" NAME="Set"><PLAYLIST>
<ENTRY><PRIMARYKEY KEY="HD/:m/:a.mp3"/></ENTRY><ENTRY><PRIMARYKEY KEY="HD/:m/:b.mp3"/></ENTRY>
</PLAYLIST></NODE><NODE TYPE="PLAYLIST" NAME="_LOOPS"><PLAYLIST><ENTRY>
<PRIMARYKEY KEY="HD/:m/:a.mp3"/></ENTRY></PLAYLIST></NODE></SUBNODES></NODE></PLAYLISTS></NML>"""

# In each, Low was played twice and Can once.
HISTORIES = {
    "StreamingHistory0.json": json([*map(stream, PLAYED), stream("Can", 29_999)]),
    "Streaming_History_Audio_2024.json": json(
        [*map(long_stream, PLAYED), long_stream("Can", 0), long_stream(None, episode="News")]
    ),
    "spotify.csv": "ts,ms_played,Artist\n1,90000,Low\n2,40000,Can\n3,5,Can\n4,90000,Low\n",
    "Apple Music Play Activity.csv": APPLE_ACTIVITY,
    "Apple Music - Play History Daily Tracks.csv": APPLE_DAYS,
    "Apple Music Library Tracks.json": json(
        [
            {"Content Type": kind, "Track Identifier": 1, "Title": "t"}
            | {"Artist": artist, "Track Play Count": plays}
            for kind, artist, plays in [("Song", "Low", 2), ("Song", "Can", 1), ("Movie", "X", 1)]
        ]
    ),
    "watch-history.json": json(
        [
            *(watched(f"{artist} - Topic") for artist in PLAYED),
            watched("Cats", "YouTube"),
            watched("Shop", details=[{"name": "From Google Ads"}]),
        ]
    ),
    "listens.jsonl": json_lines(map(listen, PLAYED)),
    "pages.json": json([{"track": [*map(scrobble, PLAYED)], "@attr": {"page": "1"}}]),
    "page lists.json": json([[scrobble("Low"), scrobble("Can")], [scrobble("Low")]]),
    "reply.json": json(
        {
            "recenttracks": {
                "track": [
                    scrobble("Can", **{"@attr": {"nowplaying": "true"}}),
                    *map(scrobble, PLAYED),
                ]
            }
        }
    ),
    "top.json": json(
        {
            "topartists": {
                "artist": [{"name": a, "playcount": n} for a, n in [("Low", "2"), ("Can", "1")]]
            }
        }
    ),
    "scrobbles.csv": "uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n"
    + "".join(f'1,"01 Jan 2024, 10:04",{artist},,x,,t,\n' for artist in PLAYED),
    "no header.csv": "".join(f'{a},,"One, Two",15 Jun 2017 22:30\n' for a in PLAYED),
    ".scrobbler.log": "#AUDIOSCROBBLER/1.1\n#TZ/UNKNOWN\n#CLIENT/Rockbox\n"
    + "".join(
        f'{a}\tx\t"t\t1\t300\t{r}\t15\t\n' for a, r in zip([*PLAYED, "Can"], "LLLS", strict=True)
    ),
    "maloja.json": json(
        {
            "maloja": {"export_time": 1},
            "scrobbles": [{"time": 1, "track": {"artists": [a], "title": "t"}} for a in PLAYED],
        }
    ),
    "rekordbox.xml": REKORDBOX,
    "collection.nml": TRAKTOR,
    "database.xml": '<VirtualDJ_Database><Song><Tags Author="Low"/><Infos PlayCount="2"/></Song>'
    '<Song><Tags Author="Can"/><Infos PlayCount="1"/></Song></VirtualDJ_Database>',
    "rhythmdb.xml": "<rhythmdb>"
    + "".join(
        f'<entry type="{kind}"><artist>{artist}</artist><play-count>{n}</play-count></entry>'
        for kind, artist, n in [("song", "Low", 2), ("song", "Can", 1), ("podcast-post", "X", 1)]
    )
    + "</rhythmdb>",
}


@pytest.mark.parametrize("name", HISTORIES)
def test_a_history_gives_its_artists_and_real_plays(name):
    path = write(name, HISTORIES[name])
    assert sorted(names_in(path)) == ["Can", "Low"]
    assert list(plays_in(path).values()) == [{"Low": 2, "Can": 1}]


@pytest.mark.parametrize("name", [name for name in HISTORIES if not name.endswith("ml")])
def test_a_history_is_no_playlist(name):
    with pytest.raises(BandkinError, match=r"with no playlists.*import listens"):
        playlists_in(write(name, HISTORIES[name]))


def crate(*paths):
    def chunk(name, data):
        return name + len(data).to_bytes(4) + data

    tracks = (chunk(b"otrk", chunk(b"ptrk", path.encode("utf-16-be"))) for path in paths)
    return chunk(b"vrsn", "1.0/Serato ScratchLive Crate".encode("utf-16-be")) + b"".join(tracks)


PLAYLISTS = {
    "rekordbox.xml": REKORDBOX,
    "collection.nml": TRAKTOR,
    "Gigs%%Set.crate": crate("Music/Low - Words.mp3", "Music/Can - Vitamin C.mp3"),
    "Set.csv": 'name,artist,start time,deck\n"16/10/2021",,"9:57 PM",\n'
    '"Words","Low","9:57 PM",1\n"Vitamin C","Can","10:02 PM",2\n',
    "Set.txt": "name         artist   start time   deck\n" + "-" * 40 + "\n"
    "16/10/2021            21:57:46\n" + "-" * 40 + "\n"
    "Words        Low      21:57:46     1\nVitamin C    Can      22:02:10     2\n",
    "rekordbox/Set.txt": "#\tTrack Title\tArtist\n1\tWords\tLow\n2\tVitamin C\tCan\n".encode(
        "utf-16"
    ),
    "Set.pls": "[playlist]\nFile2=Can%20-%20Vitamin%20C.mp3\nFile1=a.mp3\nTitle1=Low - Words\n",
    "a.cue": 'PERFORMER "Various Artists"\nTITLE "Set"\nFILE "a.flac" WAVE\n  TRACK 01 AUDIO\n'
    '    TITLE "Words"\n    PERFORMER "Low"\n  TRACK 02 AUDIO\n    TITLE "Can - Vitamin C"\n',
    "a.wpl": '<?wpl version="1.0"?><smil><head><title>Set</title></head><body><seq>'
    '<media src="..\\Low - Words.wma"/><media src="Can - Vitamin C.wma"/></seq></body></smil>',
    "itunes/Set.m3u": "#EXTM3U\r#EXTINF:1,Words - Low\r/M/Low/Hope/01 Words.m4a\r"
    "#EXTINF:1,Vitamin C - Can\r/M/Compilations/Hits/02 Vitamin C.m4a\r",
    "virtualdj/Set.m3u": "#EXTVDJ:<artist>Low</artist><title>Words</title>\na.mp3\n"
    "#EXTVDJ:<time>1</time><artist>Can</artist><title>Vitamin C</title>\nb.mp3\n",
    "numbered/Set.m3u": "01%20Low%20-%20Words.mp3\n02 Can - Vitamin C.mp3\n",
    "paths/Set.txt": "/home/me/Low - Words.flac\n/home/me/Can - Vitamin C.flac\n",
    "beets/Set.txt": "Low - Hope - Words\nCan - Ege Bamyasi - Vitamin C\n",
    "typed/Set.txt": "Tracklist\n\n1. Low – Words\n2. Can – Vitamin C\n",
    "timed/Set.txt": "[00:00] Low - Words\n[04:10] Can - Vitamin C\n",
}


@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_gives_its_artists_and_order(name):
    path = write(name, PLAYLISTS[name])
    (playlist,) = playlists_in(path)
    assert playlist[1:] == (["Low", "Can"], ["Words", "Vitamin C"], "Set", None, 2)
    assert names_in(path) == ["Low", "Can"]


RYM = [
    ["RYM Album", " First Name", "Last Name", "First Name localized", "Title"],
    *(["1", *name, "", "A"] for name in [("The", "Band"), ("", "Low"), ("", "Sam &amp; Dave")]),
]
CATALOGUES = {
    "rym.csv": ("\n".join(map(",".join, RYM)), ["The Band", "Low", "Sam & Dave"]),
    "rym.xlsx": (workbook(a=RYM), ["The Band", "Low", "Sam & Dave"]),
    "escaped.csv": ("RYM Album,First Name,Last Name\n1,,\\u{30cf}\\u{30c1}\n", ["ハチ"]),
    "discogs.csv": (
        "Catalog#,Artist,Title,release_id\nX,Daughter (2),A,1\nX,Prince*,A,1\nX,Various,A,1\n"
        'X,"Hum (3), Low / Can",A,1\nX,"Earth, Wind & Fire",A,1\n',
        ["Daughter", "Prince", "Hum", "Low", "Can", "Earth, Wind & Fire"],
    ),
    "music library songs.csv": (
        "Video ID,Song Title,Album Title,Artist Name 1,Artist Name 2\nv,t,a,Low,\nv,t,a,Can,Neu!\n",
        ["Low", "Can", "Neu!"],
    ),
    "YourLibrary.json": (
        json(
            {
                "tracks": [{"artist": "Hum", "album": "a", "track": "t", "uri": "spotify:track:1"}],
                "albums": [{"artist": "Low", "album": "Hope", "uri": "spotify:album:x"}],
                "shows": [{"name": "News", "publisher": "X", "uri": "spotify:show:x"}],
                "artists": [{"name": "Can", "uri": "spotify:artist:y"}],
                "bannedArtists": [{"name": "Foe", "uri": "spotify:artist:z"}],
            }
        ),
        ["Hum", "Low", "Can"],
    ),
    "following.json": (
        json({"artists": {"items": [{"name": "Low", "uri": "spotify:artist:1"}], "total": 1}}),
        ["Low"],
    ),
    "loved.json": (json({"lovedtracks": {"track": [scrobble("Low")]}}), ["Low"]),
}


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_catalogue_gives_artists_but_no_plays(name):
    content, names = CATALOGUES[name]
    assert names_in(write(name, content)) == names
    with pytest.raises(BandkinError, match="with no plays"):
        plays_in(name)


def test_a_spotify_account_is_read_file_by_file():
    items = [{"track": {"artistName": "Low", "trackName": "t"}}, {"track": None, "episode": {}}]
    for name, content in {
        "Playlist1.json": {"playlists": [{"name": "mix", "items": items}]},
        "StreamingHistory0.json": [stream("Can"), stream("News"), stream("Talk")],
        "StreamingHistory1.json": [stream("Can")],
        "StreamingHistory_podcast_0.json": [{"podcastName": "Talk", "msPlayed": 90_000}],
        "Marquee.json": [{"artistName": "Advertiser", "segment": "Light listeners"}],
        "Family.json": {"name": "Someone", "address": "Somewhere"},
        "Inferences.json": ["1P_Custom_Segment"],
    }.items():
        write(f"MyData/{name}", json(content))
    write("MyData/YourLibrary.json", CATALOGUES["YourLibrary.json"][0])
    assert names_in("MyData") == ["Low", "Can", "Hum"]
    assert plays_in("MyData") == {"spotify": {"Can": 2}}
    assert [playlist.title for playlist in playlists_in("MyData")] == ["mix"]
    parts = bandkin.import_listens("MyData/StreamingHistory0.json", "MyData/StreamingHistory1.json")
    assert [each.read["listener"] for each in parts] == [1]


def test_listenbrainz_is_one_listener_with_ids():
    low, can = ("Low", ONE), ("Can", TWO)
    with zipfile.ZipFile("export.zip", "w") as export:
        export.writestr("user.json", '{"user_id": 1, "username": "someone"}')
        export.writestr("feedback.jsonl", json_lines([listen("Hum", score=-1, created=1)]))
        export.writestr("listens/2024/11.jsonl", json_lines([listen("Low", low)]))
        export.writestr("listens/2025/1.jsonl", json_lines([listen("Low & Can", low, can)]))
    assert [artist[:2] for artist in artists_in("export.zip")] == [low, can]
    (listener,) = read_listens(find_inputs("export.zip", SUFFIXES))
    assert listener == ("listenbrainz", [Identified(*low), Identified(*can)], [2, 1])


def test_apples_reports_of_the_same_plays_count_once_and_two_people_stay_two():
    for person in ("a", "b"):
        write(f"data/{person}/Apple Music Play Activity.csv", APPLE_ACTIVITY)
        write(f"data/{person}/Apple Music - Play History Daily Tracks.csv", APPLE_DAYS)
    assert list(plays_in("data").values()) == [{"Low": 2, "Can": 1}] * 2


@pytest.mark.parametrize("header", ["artist,artist_mbid", "uts,utc_time,artist,artist_mbid"])
def test_an_id_is_shown_under_its_most_used_name(header):
    start = "1,2," * header.startswith("uts")
    names = ["Alpha & Beta", "Alfa", "Alpha", "Alpha"]
    path = write("a.csv", "\n".join([header, *(f"{start}{name},{ONE}" for name in names)]))
    assert [(a.name, a.mbid, list(a.aliases)) for a in artists_in(path)] == [
        ("Alpha", ONE, ["Alfa"])
    ]


def test_discogs_namesakes_stay_two_artists():
    assert bandkin.add(write("a.txt", "Nirvana\nNirvana (2)\nLive (1999)\n")).total == 3
    assert bandkin.export("artists")["artist"] == ["Live (1999)", "Nirvana", "Nirvana"]


def test_the_genres_of_a_library_are_tags_on_request():
    path = write("rekordbox.xml", REKORDBOX)
    with pytest.raises(BandkinError, match="--column tag=genre"):
        bandkin.import_tags(path)
    bandkin.import_tags(path, columns={"tag": "genre"})
    assert bandkin.export("tags", everyone=True)["tag"] == ["Slowcore"]


def test_deezers_history_is_found_in_its_workbook_and_skips_do_not_count():
    header = ["Song Title", "Artist", "ISRC", "Album Title", "Listening Time", "Date"]
    times = {"Low": 200, "Can": 3, "Hum": -1}
    history = [header, *(["t", name, "X", "a", time, "2024"] for name, time in times.items())]
    sheets = {"4_favoriteArtist": [["Artist"], ["Neu!"]], "10_listeningHistory": history}
    assert plays_in(write("deezer.xlsx", workbook(**sheets))) == {"deezer": {"Low": 1}}
