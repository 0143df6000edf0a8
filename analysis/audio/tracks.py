"""Imported tracks: which file belongs to which artist."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from crawler.files.inputs import Input, shown
from crawler.files.music import AUDIO_SUFFIXES, read_song
from crawler.files.table import TableReader
from crawler.names import find_mbid
from crawler.records import Track, credit
from crawler.store import reading
from crawler.store.origins import Origin

_URI = "file://"


class StoredTrack(NamedTuple):
    file: Path
    credit: int
    title: str
    genre: str  # the file's own tag: never evidence


def read_tracks(sources: Sequence[Input]) -> Iterator[Track]:
    """From music files' tags, and from tables of file and artist."""
    for source in sources:
        if source.suffix in AUDIO_SUFFIXES:
            song = read_song(on_disk(source), source)
            source.task.done += source.path.stat().st_size
            if not song.artist:
                source.tally.note("Files with no artist tag are kept, but join no artist.")
            yield Track(_as_text(source.path), song.credit, song.title, song.genre)
            continue
        table = TableReader(source, ("file", "artist"), ("title", "genre", "mbid"))
        for file, artist, title, genre, mbid in table:
            path = _as_text(listed_file(source, file))
            yield Track(path, credit(artist, find_mbid(mbid)), title, genre)


def on_disk(source: Input) -> Path:
    """Workers open a file by its path, and seek in it."""
    if source.member or source.spool:
        raise source.error("music cannot be read from an archive or a pipe. Save it as a file.")
    return source.path


def stored_tracks(db: sqlite3.Connection, origins: Iterable[Origin]) -> list[StoredTrack]:
    """Each file once, sorted. If several sets hold it, the latest import says whose it is."""
    rows = {
        path: StoredTrack(_as_path(path), credit_id, title, genre)
        for origin in sorted(origins)
        for path, credit_id, title, genre in reading.tracks(db, origin.id)
    }
    return [rows[path] for path in sorted(rows)]


def listed_file(table: Input, name: str) -> Path:
    """A path in a table is relative to the table, or else to the working folder."""
    path = _as_path(name).expanduser()
    choices = [table.path.parent / path, path, table.path.parent / name.replace("\\", "/")]
    return next(filter(os.path.exists, choices), choices[0])


def _as_text(file: Path) -> str:
    """The absolute path; as a URI if its bytes are not UTF-8, which the database needs."""
    path = file.resolve()
    return str(path) if shown(path) == str(path) else path.as_uri()


def _as_path(text: str) -> Path:
    if text.startswith(_URI):
        return Path(os.fsdecode(unquote_to_bytes(text.removeprefix(_URI))))
    return Path(text)
