"""Storing an import: in chunks under a hidden origin, which replaces the old one at the end."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from crawler.records import Document, Listens, Playlist, Tags, Track
from crawler.store.database import mark_changed, transaction, writing
from crawler.store.origins import delete_hidden, new_origin
from crawler.store.packing import PACKERS
from crawler.store.writer import RecordWriter

CHUNK_RECORDS = 1_000
CHUNK_BYTES = 4 << 20
ENTRY_BYTES = 64  # roughly, for a name and a title
REMEMBERED_CREDITS = 2_000_000


def import_lock(state: Path) -> FileLock:
    """Imports take turns, so whatever hidden origin its holder finds is a crash's leftover."""
    return FileLock(state / "import.lock", is_singleton=True)


def store_import(
    state: Path,
    name: str,
    kind: str,
    records: Iterable[object],
    *,
    location: str = "",
    checksum: str = "",
    licence: str = "",
) -> int:
    """Store `records` whole or not at all, and return their origin.

    They replace any import of this kind that has this name or came from this location.
    """
    with writing(state) as db, import_lock(state):
        with transaction(db):
            origin = new_origin(db, name, kind, location, licence, live=False)
        try:
            _write(db, origin, records)
            with transaction(db):
                db.execute(
                    "UPDATE origins SET live = 0"
                    " WHERE kind = ? AND (name = ? OR location = nullif(?, ''))",
                    (kind, name, location),
                )
                db.execute(
                    "UPDATE origins SET live = 1, checksum = ? WHERE id = ?", (checksum, origin)
                )
                mark_changed(db, origin)
        finally:
            with suppress(sqlite3.OperationalError):  # on a full disk, leave it to the next import
                sweep(db)
    return origin


def sweep(db: sqlite3.Connection) -> None:
    """Delete every hidden origin. Hold the import lock."""
    for (origin,) in db.execute("SELECT id FROM origins WHERE NOT live").fetchall():
        delete_hidden(db, origin)


def credit_names(db: sqlite3.Connection, origin: int) -> Iterator[str]:
    rows = db.execute("SELECT DISTINCT name FROM credits WHERE origin = ?", (origin,))
    return (name for (name,) in rows)


def count_records(db: sqlite3.Connection, origin: int) -> int:
    return sum(
        db.execute(f"SELECT count(*) FROM {table} WHERE origin = ?", (origin,)).fetchone()[0]
        for table in (PACKERS[kind].table for kind in (Tags, Playlist, Listens, Document, Track))
    )


def _write(db: sqlite3.Connection, origin: int, records: Iterable[object]) -> None:
    writer = RecordWriter(db, origin, REMEMBERED_CREDITS)
    # Reading happens between transactions, which gives a running harvest its turns.
    for chunk in _chunks(records):
        with transaction(db):
            writer.add(chunk)
            writer.flush()


def _chunks(records: Iterable[object]) -> Iterator[list[object]]:
    chunk: list[object] = []
    size = 0
    for record in records:
        chunk.append(record)
        if type(record) is Document:
            size += len(record.text)
        else:
            size += ENTRY_BYTES * len(getattr(record, "artists", ()))
        if len(chunk) == CHUNK_RECORDS or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
