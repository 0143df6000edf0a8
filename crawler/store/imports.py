"""Storing an import: in chunks under a hidden origin, which replaces the old one at the end."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from filelock import FileLock

from crawler.store.database import mark_changed, transaction, writing
from crawler.store.origins import delete_hidden, new_origin
from crawler.store.writer import RecordWriter

CHUNK_RECORDS = 1_000
REMEMBERED_CREDITS = 2_000_000


def import_lock(state: Path) -> FileLock:
    """Imports take turns, so whatever hidden origin its holder finds is a crash's leftover."""
    return FileLock(state / "import.lock")


def store_import(
    state: Path, name: str, kind: str, records: Iterable[object], *, location: str = ""
) -> None:
    """Store `records` whole or not at all, in place of any import of this name and kind."""
    with writing(state) as db, import_lock(state):
        with transaction(db):
            origin = new_origin(db, name, kind, location, "", live=False)
        try:
            _write(db, origin, records)
            with transaction(db):
                db.execute("UPDATE origins SET live = 0 WHERE (name, kind) = (?, ?)", (name, kind))
                db.execute("UPDATE origins SET live = 1 WHERE id = ?", (origin,))
                mark_changed(db, origin)
        finally:
            with suppress(sqlite3.OperationalError):  # on a full disk, leave it to the next import
                sweep(db)


def sweep(db: sqlite3.Connection) -> None:
    """Delete every hidden origin. Hold the import lock."""
    for (origin,) in db.execute("SELECT id FROM origins WHERE NOT live").fetchall():
        delete_hidden(db, origin)


def _write(db: sqlite3.Connection, origin: int, records: Iterable[object]) -> None:
    writer = RecordWriter(db, origin, REMEMBERED_CREDITS)
    remaining = iter(records)
    # Reading happens between transactions, which gives a running harvest its turns.
    while chunk := list(islice(remaining, CHUNK_RECORDS)):
        with transaction(db):
            writer.add(chunk)
            writer.flush()
