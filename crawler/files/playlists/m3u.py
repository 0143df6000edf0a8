"""M3U and M3U8. An artist comes from the file's tags, `#EXTART` or "Artist - Title"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from crawler.errors import BandkinError
from crawler.files.inputs import Input
from crawler.files.music import AUDIO_SUFFIXES, Song, read_song
from crawler.files.playlists.entries import Entry, playlist
from crawler.files.tally import Tally
from crawler.names import is_placeholder, name_key
from crawler.records import Playlist

M3U_SUFFIXES = frozenset({".m3u", ".m3u8"})
_MAGIC = b"#EXTM3U"
_SNIFFED_BYTES = 16
_INFO = re.compile(r'(?:[^,"]|"[^"]*")*+,(.*)')  # the duration and attributes, then the caption
_DASH = re.compile(r"\s[-–—]\s")
_TRACK_NUMBER = re.compile(r"\A\d{1,2}(-\d\d)?(\.\s+|\s[-–]\s)|\A(0\d|\d-\d\d)\s")
_VERSION = re.compile(
    r"(\d{4} )?(digital )?remaster(ed)?( \d{4})?( version)?|(radio|single|album) (edit|version)",
    re.I,
)
_UNNAMED = 'entries that are not "Artist - Title" and have no tagged file'


class _Item(NamedTuple):
    location: str
    caption: str
    artist: str


def is_m3u(source: Input) -> bool:
    return source.suffix in M3U_SUFFIXES or _MAGIC in source.start(_SNIFFED_BYTES)


def m3u_playlists(source: Input) -> Iterator[Playlist]:
    title, caption, artist = source.stem, "", ""
    items = []
    for line in filter(None, map(str.strip, source.lines())):
        directive, _, value = line.partition(":")
        match directive.upper():
            case "#PLAYLIST":
                title = value.strip()
            case "#EXTINF":
                caption = info[1].strip() if (info := _INFO.match(value)) else ""
            case "#EXTART":
                artist = value.strip()
            case _ if not line.startswith("#"):
                caption = _TRACK_NUMBER.sub("", caption or _file_caption(line))
                items.append(_Item(line, caption, artist))
                caption = artist = ""
    # Where few captions have a dash, it is part of a title, as in "Theme - Reprise".
    captioned = 2 * sum(bool(_DASH.search(item.caption)) for item in items) >= len(items)
    songs = (_song(source, item, captioned) for item in items)
    entries = (Entry(position, song.credits, song.title) for position, song in enumerate(songs))
    yield playlist(source.stem, title, entries, source.tally, unnamed=_UNNAMED)


def _file_caption(location: str) -> str:
    return PureWindowsPath(unquote(location) if "://" in location else location).stem


def _song(source: Input, item: _Item, captioned: bool) -> Song:
    if (file := _local_file(source, item.location)) and (tagged := read_song(file)).artist:
        return tagged
    if item.artist and not is_placeholder(name_key(item.artist)):
        return Song(item.artist, item.caption.removeprefix(f"{item.artist} - "))
    parts = _DASH.split(item.caption, maxsplit=1)
    if len(parts) == 1 or not captioned or _VERSION.fullmatch(parts[1]):
        return Song()
    artist, title = parts
    if is_placeholder(name_key(artist.replace("_", " "))):
        # The caption of a compilation's track may go on to name the real artist.
        parts = re.split(rf"{_DASH.pattern}|:\s", title, maxsplit=1)
        artist, title = parts if len(parts) > 1 else ("", title)
    return Song(artist.strip(), title.strip())


def linked_files(source: Input) -> Iterator[Path]:
    """The music files whose tags go into reading this file."""
    if source.suffix in M3U_SUFFIXES:
        with suppress(BandkinError):  # reading it will say what is wrong
            lines = replace(source, tally=Tally()).lines()
            yield from filter(None, (_local_file(source, line.strip()) for line in lines))


def _local_file(source: Input, location: str) -> Path | None:
    """An entry's file, if it is on this machine. Nothing is fetched."""
    if location.startswith("file:///"):
        location = unquote(location.removeprefix("file://"))
    location = location.replace("\\", "/")
    if "://" not in location and not location.startswith(("//", "#")):
        path = source.path.parent / location
        with suppress(OSError):
            if path.suffix.lower() in AUDIO_SUFFIXES and path.is_file():
                return path
    return None
