"""The usual names of columns and JSON keys, by the role that they play. Earlier names win."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

_ARTIST = (
    "artist, artist name, artist names, artists, main artist, track artist, artist credit,"
    " artist credit name, master metadata album artist name"
)
_COUNTS = "count, tag count, votes, frequency, plays, play count, listens, listen count, scrobbles"
_NAMES = {
    "artist": f"{_ARTIST}, band, bands, band name, act, acts, performer, performers, musician,"
    " musicians, interpret, artiste, artista,"
    " künstler, artiest, artysta, esittäjä, исполнитель, アーティスト, creator, album artist",
    "mbid": "mbid, artist mbid, musicbrainz id, musicbrainz artist id, mb artist id, artist mbids,"
    " mb artist ids, musicbrainz artist ids",
    "aliases": "aliases, alias, aka, also known as, synonyms",
    "hint": "hint, disambiguation",
    "album_artist": "album artist, album artist name",
    "composer": "composer",
    "album": "album, album name, album title, release, release name",
    "title": "track name, track title, song title, song name, song, songs, title, titles, track",
    "genre": "genre, genres, genre name, main genre, label, class, style, category, tag",
    "tag": "tag, tags, tag name, tag value, top tags, keyword, keywords",
    "weight": f"weight, weights, tag weight, {_COUNTS}, score, value",
    "rank": "rank, tag rank, position, order",
    "artist_uris": "artist uris",
    "uri": "track uri, spotify uri, uri",
    "user": "user id, listener id, user, user name, listener, uid, user sha1, customer id",
    "plays": f"plays, play count, {_COUNTS}, total plays, streams, times played, weight",
    "listening_time": "listening time",
    "isrc": "isrc",
    "playlist": "playlist id, pid, playlist, playlists, playlist name, playlist title, list id,"
    " list, session id",
    "playlist_title": "playlist name, playlist title, playlist",
    "position": "position, positions, pos, track position, order",
    "length": "length, playlist length",
    "similar": "similar, similar artist, similar artists, neighbour, neighbor, neighbours,"
    " related, related artist, related artists, neighbors, similar artist name, similar name,"
    " similar items, target, other, artist 2, artist b",
    "similar_mbid": "similar mbid, similar artist mbid, neighbour mbid, neighbor mbid,"
    " neighbour id, neighbor id, similar id",
    "score": "score, similarity, match, similarity score, weight, strength, value",
    "file": "file, path, file name, file path, location",
    "id": "id, key, url",
    "text": "text, body, content, article, document",
}
_NOT_A_LETTER = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """A heading without case, spaces or punctuation: "Artist Name(s)" is "artistnames"."""
    return _NOT_A_LETTER.sub("", heading.casefold())


def headings(names: str) -> tuple[str, ...]:
    return tuple(plain(name) for name in names.split(","))


HEADINGS = {role: headings(names) for role, names in _NAMES.items()}
KNOWN = frozenset(name for names in HEADINGS.values() for name in names)
ARTIST = headings(_ARTIST)  # these are never the name of a band
COUNTS = headings(f"{_COUNTS}, total plays, streams")  # these hold whole numbers
# Where nothing better is there, one of these names the artist.
HEADINGS["artist"] += headings("artist 1, artist a, name, names, source")


def match_headings(cells: Iterable[str], wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The column of each role that `cells` names. No column plays two roles."""
    free: dict[str, int] = {}
    for column, cell in enumerate(cells):
        free.setdefault(plain(cell), column)
    found = {}
    for role, names in wanted.items():
        if name := next((name for name in names if name in free), None):
            found[role] = free.pop(name)
    # In bandkin's own exports, which have both, `artist_id` is a MusicBrainz id if one was given.
    if "mbid" in wanted and "artistid" in free and "source" in free:
        found.setdefault("mbid", free["artistid"])
    return found
