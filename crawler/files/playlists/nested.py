"""Playlists as JSON objects: parallel lists (JSON Lines, Collections) or lists of tracks."""

import reprlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from crawler.files.cells import cell_text
from crawler.files.credits import cell_credit
from crawler.files.headings import ARTIST, HEADINGS, headings, match_headings
from crawler.files.inputs import Input
from crawler.files.jsonfiles import json_objects
from crawler.files.playlists.entries import MAX_POSITION, Entry, playlist
from crawler.files.playlists.tables import table_playlists
from crawler.files.tally import Tally
from crawler.records import Credit, Playlist

_LIST_KEYS = {
    "key": headings("id, pid, playlist id, identifier"),
    "title": headings("name, title, playlist name, playlist"),
    "artists": headings("artists, artist names"),
    "titles": headings("titles, track names"),
    "songs": headings("songs"),
    "positions": headings("positions"),
    "mbids": headings("mbids, artist mbids, artist ids"),
    "length": headings("length"),
    "tracks": headings("tracks, track, items, entries"),
}
_TRACK_KEYS = {
    "artist": (*ARTIST, "creator"),
    "title": (*HEADINGS["title"], "name"),
    "position": HEADINGS["position"],
    "mbid": HEADINGS["mbid"],
}
_SIGNS_OF_A_TRACK = ("album", "artist")
_JSPF_EXTENSION = "https://musicbrainz.org/doc/jspf#track"
_REMEMBERED_SHAPES = 1024


class _Malformed(Exception):
    pass


class _Keys(NamedTuple):
    """The key that holds each part of a playlist object; empty for a part it lacks."""

    key: str = ""
    title: str = ""
    artists: str = ""
    titles: str = ""
    songs: str = ""
    positions: str = ""
    mbids: str = ""
    length: str = ""
    tracks: str = ""


def json_playlists(source: Input) -> Iterator[Playlist]:
    objects = json_objects(source, "playlists")
    first = next(objects, None)
    if first is None:
        return
    if not _holds_a_list(first[1]):
        yield from table_playlists(source)
        return
    for number, (line, item) in enumerate(chain([first], objects), 1):
        try:
            yield _playlist(item, number, source.tally)
        except _Malformed as problem:
            raise source.error(f"playlist {number}: {problem}.", line) from None


def holds_playlists(source: Input) -> bool:
    return _holds_a_list(next(json_objects(source, "playlists"), (0, {}))[1])


def _unwrapped(item: dict[str, Any], wrapper: str) -> dict[str, Any]:
    inner = item.get(wrapper)
    return inner if isinstance(inner, dict) else item


def _holds_a_list(item: dict[str, Any]) -> bool:
    item = _unwrapped(item, "playlist")
    keys = _list_keys(tuple(item))
    if not item.keys().isdisjoint(_SIGNS_OF_A_TRACK) and not isinstance(
        item.get(keys.tracks), list
    ):
        return False
    lists = (item.get(key) for key in (keys.artists, keys.tracks, keys.songs))
    return any(isinstance(v.get("items") if isinstance(v, dict) else v, list) for v in lists)


@lru_cache(_REMEMBERED_SHAPES)
def _list_keys(keys: tuple[str, ...]) -> _Keys:
    return _Keys(**{part: keys[at] for part, at in match_headings(keys, _LIST_KEYS).items()})


@lru_cache(_REMEMBERED_SHAPES)
def _track_keys(keys: tuple[str, ...]) -> list[str]:
    found = match_headings(keys, _TRACK_KEYS)
    return [keys[found[part]] if part in found else "" for part in _TRACK_KEYS]


def _playlist(item: dict[str, Any], number: int, tally: Tally) -> Playlist:
    if "playlist" in item:
        item = _unwrapped(item, "playlist")
    keys = _list_keys(tuple(item))
    key = item.get(keys.key, number)
    key = str(key) if type(key) in (int, str) else cell_text(key)
    title = cell_text(item[keys.title]) if keys.title else ""
    if not keys.artists:
        tracks = _list(item, keys.tracks or keys.songs) or []
        return _regular_tracks(key, title, tracks) or playlist(
            key, title, map(_track, range(len(tracks)), tracks), tally
        )
    artists, titles = item[keys.artists], item.get(keys.titles)
    if not (keys.songs or keys.positions or keys.mbids) and _plain(artists, titles):
        return Playlist(key, artists, titles, title)
    # Beside positions a length counts entries; elsewhere it may be a duration.
    length = _position(item.get(keys.length) or 0) if keys.positions else 0
    return playlist(key, title, _parallel_entries(item, keys), tally, length=length)


def _parallel_entries(item: dict[str, Any], keys: _Keys) -> Iterator[Entry]:
    artists = _list(item, keys.artists) or []
    titles, songs, mbids, positions = (
        _parallel(item, key, artists) or [None] * len(artists)
        for key in (keys.titles, keys.songs, keys.mbids, keys.positions)
    )
    for place, artist in enumerate(artists):
        position = place if positions[place] is None else _position(positions[place])
        song = cell_text(titles[place]) or cell_text(songs[place]).removeprefix(f"{artist} - ")
        yield Entry(position, _credits(artist, mbids[place]), song)


def _plain(artists: Any, titles: Any) -> bool:
    """Whether these are parallel lists of texts with no artist missing, as is usual."""
    try:
        "".join(artists)
        if titles is not None and not ("".join(titles) and type(titles) is list):
            return False
    except TypeError:
        return False
    return type(artists) is list and all(artists) and len(titles or artists) == len(artists)


def _regular_tracks(key: str, title: str, tracks: list[Any]) -> Playlist | None:
    """The quick way through tracks that are all like the first, as in the Million Playlist set."""
    with suppress(LookupError, TypeError):
        artist, name, position, mbid = _track_keys(tuple(tracks[0]))
        artists = [track[artist] for track in tracks]
        titles = [track[name] for track in tracks]
        in_order = [track[position] for track in tracks] == list(range(len(tracks)))
        if in_order and not mbid and _plain(artists, titles):
            return Playlist(key, artists, titles, title)
    return None


def _track(place: int, track: object) -> Entry:
    if not isinstance(track, dict):
        raise _Malformed(f"a track must be an object with an artist, not {reprlib.repr(track)}")
    fields = _unwrapped(track, "track")
    if fields.get("type") == "episode":  # Spotify gives a podcast's name as its artist
        return Entry(place, [], "")
    artist, title, position, mbid = map(fields.get, _track_keys(tuple(fields)))
    return Entry(
        place if position is None else _position(position),
        _jspf_credits(fields) or _credits(artist, mbid),
        cell_text(title),
    )


def _jspf_credits(track: dict[str, Any]) -> list[Credit]:
    """The artists with their ids, from the extension that ListenBrainz writes."""
    with suppress(LookupError, TypeError):
        artists = track["extension"][_JSPF_EXTENSION]["additional_metadata"]["artists"]
        return [
            credit
            for artist in artists
            for credit in _credits(artist["artist_credit_name"], artist["artist_mbid"])
        ]
    with suppress(LookupError, TypeError, ValueError):
        (mbid,) = track["extension"][_JSPF_EXTENSION]["artist_identifiers"]
        return _credits(track["creator"], mbid)
    return []


def _credits(artist: object, mbid: object = None) -> list[Credit]:
    """From a name, an object with a name, or a list of these."""
    names = artist if isinstance(artist, list) else [artist]
    credits = []
    for name in names:
        id_ = mbid if len(names) == 1 else None
        if isinstance(name, dict):
            id_ = name.get("mbid")
            name = name.get("name", name.get("#text"))
        if text := cell_text(name).strip():
            credits.append(cell_credit(text, cell_text(id_)))
    return credits


def _list(item: dict[str, Any], key: str) -> list[Any] | None:
    value = item.get(key)
    if isinstance(value, dict):  # a page of Spotify's API
        value = value.get("items", value)
    if value is not None and not isinstance(value, list):
        raise _Malformed(f"{key!r} must be a list")
    return value


def _parallel(item: dict[str, Any], key: str, artists: list[Any]) -> list[Any] | None:
    values = _list(item, key)
    if values and len(values) != len(artists):
        raise _Malformed(f"{key!r} has {len(values)} values for {len(artists)} artists")
    return values


def _position(value: object) -> int:
    text = cell_text(value)
    if not text.isdecimal() or len(text) >= len(str(MAX_POSITION)):
        raise _Malformed(f"{text[:40]!r} is not a position in a playlist")
    return int(text)
