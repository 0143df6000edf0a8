"""Playlists that point to files: M3U, PLS, WPL and Serato's crates; and cue sheets.

An entry's artist comes from its file's tags, else from the list, else from "Artist - Title".
"""
# ruff: noqa: PTH113, PTH118, PTH120, PTH122

import html
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from crawler.errors import BandkinError
from crawler.files.captions import captioned_songs, file_captions, without_numbers
from crawler.files.inputs import Input
from crawler.files.markup import elements
from crawler.files.music import AUDIO_SUFFIXES, read_song
from crawler.files.songs import Contents, Song, SongList
from crawler.files.values import split_values
from crawler.names import is_placeholder, name_key

_INFO = re.compile(r'(?:[^,"]|"[^"]*")*+,(.*)')  # the duration and attributes, then the caption
_VIRTUAL_DJ = re.compile(r"<(artist|title)>([^<]*)</")
_PLS_LINE = re.compile(r"(file|title|length)(\d{1,9})\s*=(.*)", re.I)
_CUE_LINE = re.compile(r'(?:REM\s+)?(\w+)\s+"?(.*?)"?')
_FILE_URI = re.compile(r"file:(?://(?:localhost)?)?(?=/(?!/))(?:/(?=\w:))?", re.I)
_ESCAPE = re.compile(r"%(20|[2-7][A-F]|[C-F][0-9A-F]%[89AB])", re.I)
# A station's address, whose caption names no track: a port, or a word, as Icecast and HLS have.
_RADIO = re.compile(
    r"(https?|mms)://([^/]+:\d{4}/?[^.?]*$|[^?]*(radio|stream|live|\bice\w*\.|\.m3u8))", re.I
)
_UNNAMED = 'entries that are not "Artist - Title" and have no tagged file'


class _Item(NamedTuple):
    location: str
    caption: str = ""
    artist: str = ""
    endless: bool = False  # the list gives it no length


_Parsed: TypeAlias = tuple[str, list[_Item]]  # the list's title, if it has one


def _m3u(source: Input) -> _Parsed:
    title, caption, artist, endless, items = "", "", "", False, []
    for line in filter(None, map(str.strip, source.lines())):
        directive, _, value = line.partition(":")
        match directive.upper():
            case "#PLAYLIST":
                title = value.strip()
            case "#EXTINF":
                caption = info[1].strip() if (info := _INFO.match(value)) else ""
                endless = value.lstrip().startswith("-1")
            case "#EXTART":
                artist = value.strip()
            case "#EXTVDJ":
                named = {key: html.unescape(text) for key, text in _VIRTUAL_DJ.findall(value)}
                artist, caption = named.get("artist", ""), named.get("title", "")
            case _ if not line.startswith("#"):
                items.append(_Item(line, caption, artist, endless))
                caption, artist, endless = "", "", False
    return title, items


def _pls(source: Input) -> _Parsed:
    lines = filter(None, map(_PLS_LINE.match, map(str.strip, source.lines())))
    values = {(int(line[2]), line[1].lower()): line[3].strip() for line in lines}
    items = []
    for number in sorted({number for number, _ in values}):
        file, title, length = (values.get((number, key), "") for key in ("file", "title", "length"))
        items.append(_Item(file, title, endless=length == "-1"))
    return "", items


def _wpl(source: Input) -> _Parsed:
    title, items = "", []
    for _, element in elements(source):
        if element.tag == "title":
            title = (element.text or "").strip()
        elif element.tag == "media":
            file, song, artist = (element.get(k, "") for k in ("src", "trackTitle", "trackArtist"))
            items.append(_Item(file, song, artist))
    return title, items


def _crate(source: Input) -> _Parsed:
    """A run of chunks, each a name, a 32-bit size and data. A track's holds its path in UTF-16."""
    data, at, items = source.read_bytes(), 0, []
    if not data.startswith(b"vrsn"):
        raise source.error("it is not a crate of Serato's.")
    while at < len(data):
        name, size, at = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8]), at + 8
        if name == b"ptrk":  # from the root of the drive
            items.append(_Item("/" + data[at : at + size].decode("utf-16-be", "replace")))
        at += 0 if name == b"otrk" else size
    return source.stem.rpartition("%%")[2], items


PARSERS: dict[str, Callable[[Input], _Parsed]] = {
    ".m3u": _m3u,
    ".m3u8": _m3u,
    ".pls": _pls,
    ".wpl": _wpl,
    ".zpl": _wpl,
    ".crate": _crate,
}


def read_path_list(suffix: str, source: Input) -> Contents:
    title, items = PARSERS[suffix](source)
    locations = [_decoded(item.location) for item in items]
    names = iter(
        file_captions([at for at, i in zip(locations, items, strict=True) if not i.caption])
    )
    captions = [item.caption or next(names) for item in items]
    songs = captioned_songs(captions, locations)
    for place, (item, caption) in enumerate(zip(items, without_numbers(captions), strict=True)):
        file = _local_file(source, item.location)
        if item.endless and _RADIO.match(item.location):
            songs[place] = Song()
        elif file and (tagged := read_song(file, source)).artists:
            songs[place] = tagged
        elif item.artist and not is_placeholder(name_key(item.artist)):
            song = caption.removeprefix(f"{item.artist} - ")
            songs[place] = Song(split_values([item.artist]), song)
    return Contents.of_list(SongList(source.stem, title or source.stem, songs, _UNNAMED))


def linked_files(source: Input) -> Iterator[Path]:
    """The music files whose tags go into reading this file."""
    with suppress(BandkinError):  # reading it will say what is wrong
        parse = PARSERS.get(path_list_suffix(source))
        for item in parse(source.unmetered())[1] if parse else ():
            if file := _local_file(source, item.location):
                yield file


def path_list_suffix(source: Input) -> str:
    """The usual extension of its format if it is such a list, whatever it is called."""
    if source.suffix in PARSERS:
        return source.suffix
    lines = [line.strip().lower() for line in source.head.splitlines()[:20] if line.strip()]
    if lines[:1] == ["[playlist]"]:
        return ".pls"
    if any(line.startswith(("#extm3u", "#extinf:", "#extvdj:")) for line in lines[:2]):
        return ".m3u"
    suffixes = tuple(AUDIO_SUFFIXES)
    return ".m3u" if lines and all(line.endswith(suffixes) for line in lines[:5]) else ""


def read_cue_sheet(source: Input) -> Contents:
    """A sheet of one artist is an album, which in a folder is not taken for a playlist."""
    album: dict[str, str] = {}
    tracks: list[dict[str, str]] = []
    for line in filter(None, map(_CUE_LINE.fullmatch, map(str.strip, source.lines()))):
        if line[1].upper() == "TRACK":
            tracks.append({})
        (tracks[-1] if tracks else album)[line[1].upper()] = line[2].strip()
    owner, title = album.get("PERFORMER", ""), album.get("TITLE", "")
    captioned = captioned_songs([track.get("TITLE", "") for track in tracks])
    songs = []
    for track, song in zip(tracks, captioned, strict=True):
        if not is_placeholder(name_key(artist := track.get("PERFORMER") or owner)):
            song = Song(split_values([artist]), track.get("TITLE", ""))
        genres = split_values([album.get("GENRE", "")])
        songs.append(song._replace(album=title, album_artist=owner, genres=genres))
    if source.found and len({song.artist for song in songs}) < 2:
        return Contents(songs)
    return Contents.of_list(SongList(source.stem, title or source.stem, songs))


def _decoded(location: str) -> str:
    return unquote(location) if "://" in location or _ESCAPE.search(location) else location


def _local_file(source: Input, location: str) -> Path | None:
    """An entry's file, if it is on this machine. Nothing is fetched."""
    if uri := _FILE_URI.match(location):
        location = location[uri.end() :]
    folder = os.path.dirname(source.path)
    # A crate lies in _Serato_/Subcrates, and its paths start from the root of that drive.
    roots = ["", f"{folder or '.'}/../.."] if source.suffix == ".crate" else [""]
    for spelling in dict.fromkeys((location, unquote(location))):
        spelling = spelling.replace("\\", "/")
        if "://" in spelling or spelling.startswith("//"):
            return None
        for root in roots:
            # pathlib would take most of the time that a list of absent files needs.
            path = root + spelling if root else os.path.join(folder, spelling)
            if os.path.splitext(path)[1].lower() in AUDIO_SUFFIXES and os.path.isfile(path):
                return Path(path)
    return None
