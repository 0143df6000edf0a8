"""The genres that music files had before `retag` wrote to them.

It is a database of its own, so that restoring a backup of the main one does not rewind it.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from crawler.errors import BandkinError
from crawler.store.database import transaction

JOURNAL_NAME = "retag.db"
VERSION = 1
_SCHEMA = (
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, folder BLOB NOT NULL, finished INTEGER NOT NULL)",
    """CREATE TABLE files (
        run INTEGER NOT NULL,
        path BLOB NOT NULL,
        old TEXT NOT NULL,                  -- JSON: the genre's values in each block of tags
        before TEXT,                        -- the SHA-256 of the file as it was
        written TEXT NOT NULL DEFAULT '{}', -- JSON: digest and size of each form that bandkin left
        closed INTEGER NOT NULL DEFAULT 0,  -- restored, or found edited
        PRIMARY KEY (run, path)
    )""",
    "CREATE INDEX files_by_path ON files (path)",
    f"PRAGMA user_version = {VERSION}",
)


@dataclass(frozen=True, eq=False)
class Entry:
    run: int
    file: Path
    old: dict[str, Any]
    before: str
    written: dict[str, int]

    @property
    def sizes(self) -> set[int]:
        return set(self.written.values())


class Journal:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def start(self, folder: Path, old: Mapping[Path, object]) -> int:
        """Record old values. A run that was interrupted goes on, so that one undo serves both."""
        with transaction(self.db):
            last = "SELECT id, finished FROM runs WHERE folder = ? ORDER BY id DESC LIMIT 1"
            run, finished = self.db.execute(last, (bytes(folder),)).fetchone() or (0, True)
            if finished:
                new = "INSERT INTO runs VALUES (NULL, ?, 0)"
                run = self.db.execute(new, (bytes(folder),)).lastrowid
            self.db.executemany(
                "INSERT INTO files (run, path, old) VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
                " SET (old, before, written, closed) = (excluded.old, NULL, '{}', 0)"
                " WHERE closed OR before IS NULL",
                ((run, bytes(file), orjson.dumps(field).decode()) for file, field in old.items()),
            )
        return int(run)

    def writing(self, run: int, file: Path, before: str, after: str, size: int) -> None:
        self.db.execute(
            "UPDATE files SET before = coalesce(before, ?), written = json_set(written, ?, ?)"
            " WHERE (run, path) = (?, ?)",
            (before, f'$."{after}"', size, run, bytes(file)),
        )

    def finish(self, run: int) -> None:
        self.db.execute("UPDATE runs SET finished = 1 WHERE id = ?", (run,))

    def entries(self) -> list[Entry]:
        """The files that were written and can be restored, oldest first."""
        rows = self.db.execute(
            "SELECT run, path, old, before, written FROM files"
            " WHERE before IS NOT NULL AND NOT closed ORDER BY run, path"
        )
        return [
            Entry(run, Path(os.fsdecode(path)), orjson.loads(old), before, orjson.loads(written))
            for run, path, old, before, written in rows
        ]

    def restoring(self, entry: Entry, digest: str, size: int) -> None:
        """Padding may differ after an undo; to an earlier run the file is still unedited."""
        self.db.execute(
            "UPDATE files SET written = json_set(written, ?, ?)"
            " WHERE path = ? AND run < ? AND json_extract(written, ?) IS NOT NULL",
            (f'$."{digest}"', size, bytes(entry.file), entry.run, f'$."{entry.before}"'),
        )

    def close(self, entry: Entry) -> None:
        with transaction(self.db):
            where = (entry.run, bytes(entry.file))
            self.db.execute("UPDATE files SET closed = 1 WHERE (run, path) = (?, ?)", where)
            self.finish(entry.run)


@contextmanager
def open_journal(state: Path) -> Iterator[Journal]:
    """Each change is on the disk when its call returns. One `retag` writes at a time."""
    state.mkdir(parents=True, exist_ok=True)
    path = state / JOURNAL_NAME
    try:
        with (
            FileLock(state / "retag.lock", timeout=0),
            closing(sqlite3.connect(path, isolation_level=None)) as db,
        ):
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise BandkinError(f"{path} was written by a newer bandkin. Upgrade to use it.")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            with transaction(db):
                for statement in () if version else _SCHEMA:
                    db.execute(statement)
            yield Journal(db)
    except Timeout:
        raise BandkinError("Another `retag` is writing. Wait until it has finished.") from None
    except sqlite3.DatabaseError as error:
        raise BandkinError(
            f"{path}: {error}. No music file is changed before its old genre is recorded there."
            " If the disk is full, free some space and run the command again."
        ) from error
