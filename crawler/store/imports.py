"""Storing an import: in chunks under a hidden origin, which replaces the old one at the end."""

import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice, repeat
from pathlib import Path

from filelock import FileLock

from crawler.records import Credit, Document, Listens, Playlist, Similar, Tags, Track
from crawler.store.database import mark_changed, transaction, writing
from crawler.store.origins import delete_hidden, new_origin
from crawler.store.packing import PACKERS, Row
from crawler.store.writer import execute_values

CHUNK_RECORDS = 10_000
CHUNK_BYTES = 4 << 20
CHUNK_CREDITS = 50_000
CACHE_KB = 64_000  # holds the index of credits, which fills in no order
RESERVED_IDS = 10_000
_MARKER = "reserved"  # in place of a MusicBrainz id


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
    credit: str = "",
    private: bool = False,
    named: bool = False,
    replaces: Collection[int] = (),
) -> int:
    """Store `records` whole or not at all, and return their origin.

    They replace any import of this kind that has this name or came from this location,
    and the origins in `replaces`.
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
                db.executemany("UPDATE origins SET live = 0 WHERE id = ?", zip(replaces))
                db.execute(
                    "UPDATE origins SET (live, checksum, credit, private, named) = (1, ?, ?, ?, ?)"
                    " WHERE id = ?",
                    (checksum, credit, private, named, origin),
                )
                mark_changed(db, origin)
        finally:
            with suppress(sqlite3.OperationalError):  # on a full disk, leave it to the next import
                delete_hidden_origins(db)
    return origin


def delete_hidden_origins(db: sqlite3.Connection) -> None:
    """Delete every hidden origin. Hold the import lock."""
    for (origin,) in db.execute("SELECT id FROM origins WHERE NOT live").fetchall():
        delete_hidden(db, origin)


def credit_names(db: sqlite3.Connection, origin: int) -> Iterator[str]:
    rows = db.execute("SELECT DISTINCT name FROM credits WHERE origin = ?", (origin,))
    return (name for (name,) in rows)


def count_records(db: sqlite3.Connection, origin: int) -> int:
    return sum(
        db.execute(f"SELECT count(*) FROM {table} WHERE origin = ?", (origin,)).fetchone()[0]
        for table in (
            PACKERS[kind].table for kind in (Tags, Similar, Playlist, Listens, Document, Track)
        )
    )


def _write(db: sqlite3.Connection, origin: int, records: Iterable[object]) -> None:
    """Reading and packing happen between transactions, which gives a running harvest its turns."""
    db.execute(f"PRAGMA cache_size = -{CACHE_KB}")
    # A credit gets its id at once and its row at the end: nobody sees the origin before that.
    ids: defaultdict[Credit, int] = defaultdict(_reserved_ids(db, origin).__next__)
    for kind, run in groupby(records, type):
        table, columns, pack = PACKERS[kind]
        insert = f"INSERT INTO {table} (origin, {columns}) SELECT {origin}, * FROM ({{values}})"
        for chunk in _chunks(map(pack, run, repeat(ids))):
            with transaction(db):
                execute_values(db, insert, chunk)

    with_ids = (
        (id_, origin, credit, "") if isinstance(credit, str) else (id_, origin, *credit)
        for credit, id_ in ids.items()
    )
    while credits := list(islice(with_ids, CHUNK_CREDITS)):
        with transaction(db):
            execute_values(db, "INSERT INTO credits {values}", credits)
    with transaction(db):
        db.execute("DELETE FROM credits WHERE (origin, mbid) = (?, ?)", (origin, _MARKER))


def _reserved_ids(db: sqlite3.Connection, origin: int) -> Iterator[int]:
    """Credit ids that no other writer will take, because a marker row stands above them."""
    while True:
        with transaction(db):
            (last,) = db.execute("SELECT coalesce(max(id), 0) FROM credits").fetchone()
            marker = last + RESERVED_IDS
            db.execute("INSERT INTO credits VALUES (?, ?, ?, ?)", (marker, origin, marker, _MARKER))
        yield from range(last + 1, marker)


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    size = 0
    for row in rows:
        chunk.append(row)
        size += len(marshal.dumps(row))  # quicker than asking each value for its length
        if len(chunk) == CHUNK_RECORDS or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
