"""The exports of other programs, as data: how to know each, and where its fields are.

A path steps down through objects and lists with dots. `|` gives alternatives, `&` takes several,
`+` joins texts with a space, and a closing `*` takes every column that starts so.
"""

import html
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from crawler.files.captions import DASH

SHORTEST_PLAY_MS = 30_000  # from which Spotify counts a stream, and Last.fm takes a scrobble


class Rule(NamedTuple):
    """Records in which `path` matches `pattern`, and what the summary calls them."""

    path: str
    pattern: str
    what: str


class Marks(NamedTuple):
    """Patterns that are all found near the start of such a file, as JSON or as a table."""

    json: tuple[str, ...] = ()
    table: tuple[str, ...] = ()


class Program(NamedTuple):
    title: str
    marks: Marks
    keys: str  # every record has these keys or columns; in JSON it may stand at any depth
    fields: Mapping[str, str]  # artist, artists, mbid, title, album, genre, plays, ms, user
    history: bool = False  # without a number of plays, a record is one
    not_music: tuple[Rule, ...] = ()
    no_play: tuple[Rule, ...] = ()
    service: str = ""  # whose export holds this among other files
    header: str = ""  # of a table that has none
    names: Callable[[str], list[str]] | None = None  # the artists in the artist's text
    shows: str = ""  # the names of podcasts, which the service's other files give as artists


def _keys(*names: str) -> Marks:
    return Marks(json=tuple(rf'"(?:{name})"\s*:' for name in names))


def _headings(*names: str) -> Marks:
    return Marks(table=tuple(rf"(?im)(?:^|[,;\t|])\W{{0,3}}{name}\b" for name in names))


def _rym_names(text: str) -> list[str]:
    text = re.sub(r"\\u\{(1?[0-9a-f]{1,4})\}", lambda found: f"&#x{found[1]};", text)
    return html.unescape(text).split(" / ")


def _discogs_names(text: str) -> list[str]:
    """A star marks a variant of a name. A comma or "&" surely parts two only after a number."""
    text = re.sub(r"\*(?=$|[ ,])", "", text.partition(" = ")[0])
    return re.split(r" / |(?<=\d\))(?:,| &| And| With) ", text)


def _before_dash(text: str) -> list[str]:
    return DASH.split(text)[:-1][:1]


_LISTENBRAINZ = {
    "artist": "track_metadata.artist_name",
    "artists": "track_metadata.mbid_mapping.artists.artist_credit_name"
    "|track_metadata.additional_info.artist_names",
    "mbid": "track_metadata.mbid_mapping.artists.artist_mbid"
    "|track_metadata.mbid_mapping.artist_mbids|track_metadata.additional_info.artist_mbids",
    "title": "track_metadata.track_name",
    "album": "track_metadata.release_name",
    "user": "user_name|user_id",
}
_LASTFM = {
    "artist": "artist.#text|artist.name|artist",
    "mbid": "artist.mbid",
    "title": "name",
    "album": "album.#text",
}
_APPLE_MEDIA = Rule("Media Type", "(?!audio)", "videos")
_LIBRARY_START = r'\A\s*\{\s*"(tracks|albums|shows|episodes|artists|banned\w+|other)"\s*:\s*\['
_SAVED_ITEM = r'\{(?=[^{}\[]*"uri"\s*:)(?=[^{}\[]*"(artist|name)"\s*:)[^{}\[]*\}'
_THREE_CELLS = "|".join(rf'(?:(?: ?"(?:[^"\n]|"")*+"|[^{s}\n]*+){s}){{3}}' for s in ",;\t")
_SCROBBLE = rf'(?m)^(?:{_THREE_CELLS}) ?"?\d\d? \w{{3}} \d{{4}},? \d\d:\d\d"?[,;\t\r ]*$'
_NO_HEADER = r"(?im)\A(?![\s\S]*?^\W*artist(.name)?\W+(album|track|release))"
_CHANNEL = re.compile(r"\s[-–]\s(Topic|Thema|Tema|Thème|Temat|тема)$|VEVO$", re.I)

# Of one service's files in a folder, the first here that has plays is used: they overlap.
PROGRAMS = (
    Program(
        "Spotify's streaming history",
        Marks(_keys("ms_played|msPlayed").json, _headings("ms.?played").table),
        "",
        {
            "artist": "master_metadata_album_artist_name|artistName|artist_name|artist",
            "title": "master_metadata_track_name|trackName|track_name",
            "album": "master_metadata_album_album_name",
            "ms": "ms_played|msPlayed",
            "plays": "plays",
            "user": "user_id|user|listener_id|listener|uid",
        },
        history=True,
        not_music=(
            Rule(
                "episode_name|podcastName|audiobook_title|audiobookName",
                ".",
                "podcasts and audiobooks",
            ),
        ),
        service="spotify",
        shows="podcastName",
    ),
    Program(
        "Spotify's library",
        Marks(json=(_LIBRARY_START, _SAVED_ITEM)),
        "",
        {
            "artist": "tracks.artist&albums.artist&artists.name",
            "album": "tracks.album&albums.album",
        },
        service="spotify",
        shows="shows.name&episodes.show",
    ),
    Program(
        "Spotify's list of advertisers",
        _keys("artistName", "segment"),
        "",
        {},
        service="spotify",
    ),
    Program(
        "Spotify's followed artists",
        Marks(json=(r'\A\s*\{\s*"artists"\s*:\s*\{', '"spotify:artist:')),
        "name uri",
        {"artist": "name", "genre": "genres"},
    ),
    Program(
        "Spotify's recently played tracks",
        _keys("played_at", "track", "artists"),
        "played_at track",
        {"artist": "track.artists.name", "title": "track.name", "album": "track.album.name"},
        history=True,
    ),
    Program(
        "Apple Music's play activity",
        _headings("artist.name", "play.duration.milliseconds"),
        "artistname playdurationmilliseconds",
        {
            "artist": "Artist Name",
            "title": "Song Name|Content Name",
            "album": "Album Name",
            "genre": "Genre",
            "ms": "Play Duration Milliseconds",
        },
        history=True,
        not_music=(_APPLE_MEDIA,),
        no_play=(
            Rule("Event Type", "(?!play_end)", "events that are not plays"),
            Rule("End Reason Type", "scrub|failed", "scrubs and failures"),
        ),
        service="apple music",
    ),
    Program(
        "Apple Music's daily tracks",
        _headings("track.description", "play.count"),
        "trackdescription playcount",
        {"artist": "Track Description", "plays": "Play Count"},
        not_music=(_APPLE_MEDIA,),
        service="apple music",
        names=_before_dash,
    ),
    Program(
        "Apple Music's library",
        _keys("Content Type", "Track Identifier"),
        "Title",
        {"artist": "Artist", "title": "Title", "album": "Album", "genre": "Genre"}
        | {"plays": "Track Play Count"},
        not_music=(Rule("Content Type", "(?!song)", "videos"),),
        service="apple music",
    ),
    Program(
        "YouTube's watch history",
        _keys("header", "titleUrl|subtitles"),
        "header title",
        {"artist": "subtitles.name"},
        history=True,
        not_music=(
            Rule("header", r"(?!youtube\smusic)", "videos that were not played in YouTube Music"),
            Rule("details.name", ".", "advertisements"),
            Rule("subtitles.name", r"(release|music library uploads)( - topic)?$", "uploads"),
        ),
        service="youtube music",
        names=lambda channel: [_CHANNEL.sub("", channel)],
    ),
    Program(
        "YouTube Music's library",
        _headings("song.title", "artist.name.1"),
        "songtitle artistname1",
        {"artist": "Artist Name*", "title": "Song Title", "album": "Album Title"},
        service="youtube music",
    ),
    Program(
        "ListenBrainz's loved and pinned tracks",
        _keys("track_metadata", "score|pinned_until", "created"),
        "track_metadata",
        _LISTENBRAINZ,
        not_music=(Rule("score", "-1", "hated tracks"),),
        service="listenbrainz",
    ),
    Program(
        "ListenBrainz's listens",
        _keys("track_metadata"),
        "track_metadata",
        _LISTENBRAINZ,
        history=True,
        service="listenbrainz",
    ),
    Program(
        "Last.fm's top artists",
        Marks(json=(r'"(topartists|weeklyartistchart|artists)"\s*:\s*\{', '"playcount"')),
        "name playcount",
        {"artist": "name", "mbid": "mbid", "plays": "playcount"},
    ),
    Program(
        "Last.fm's top tracks or albums",
        _keys("toptracks|topalbums|weeklytrackchart|weeklyalbumchart"),
        "artist playcount",
        _LASTFM | {"plays": "playcount"},
    ),
    Program("Last.fm's loved tracks", _keys("lovedtracks"), "artist name", _LASTFM),
    Program(
        "Last.fm's scrobbles",
        _keys("recenttracks|#text", "recenttracks|uts|nowplaying", "name"),
        "artist name",
        _LASTFM,
        history=True,
        no_play=(Rule("@attr.nowplaying", "true", "tracks that were still playing"),),
    ),
    Program(
        "Last.fm's scrobbles",
        _headings("uts", "utc.time", "artist"),
        "uts artist",
        {"artist": "artist", "mbid": "artist_mbid", "title": "track", "album": "album"}
        | {"user": "user"},
        history=True,
    ),
    Program(
        "Last.fm's scrobbles",
        Marks(table=(_SCROBBLE, _NO_HEADER)),
        "",
        {"artist": "artist", "title": "track", "album": "album"},
        history=True,
        header="artist album track date",
    ),
    Program(
        "Last.fm's scrobbles",
        _headings("artist", "albumid", "date#\\w+"),
        "artist track",
        {"artist": "artist", "title": "track", "album": "album"},
        history=True,
    ),
    Program(
        "a portable player's scrobbler log",
        Marks(table=("#AUDIOSCROBBLER/",)),
        "",
        {"artist": "artist", "title": "track", "album": "album"},
        history=True,
        no_play=(Rule("rating", "s$", "skipped tracks"),),
        header="artist album track number length rating time",
    ),
    Program(
        "Maloja's scrobbles",
        Marks(
            json=(
                *_keys("maloja|scrobbles|time", "artists").json,
                r'"track"\s*:\s*\{[^{}]*"(artists|title)"',
            )
        ),
        "track",
        {"artist": "track.artists", "title": "track.title", "album": "track.album.albumtitle"},
        history=True,
    ),
    Program(
        "Last.fm's scrobbles",
        _keys("scrobbles", "track", "artist", "date"),
        "artist track",
        {"artist": "artist", "title": "track", "album": "album"},
        history=True,
    ),
    Program(
        "a Rate Your Music catalogue",
        _headings("rym.album", "last.name"),
        "rymalbum lastname",
        {"artist": "First Name+Last Name", "album": "Title"},
        names=_rym_names,
    ),
    Program(
        "a Discogs collection",
        _headings("catalog", "artist", "release.id"),
        "artist releaseid",
        {"artist": "Artist", "album": "Title"},
        names=_discogs_names,
    ),
)
