"""The origins of evidence: listing them and deleting their rows."""

import sqlite3
from typing import NamedTuple

from crawler.store.database import transaction

SOURCE = "source"
DELETE_CHUNK = 20_000


class Origin(NamedTuple):
    id: int
    name: str
    kind: str
    location: str
    checksum: str
    licence: str
    updated_at: float
    revision: int
    bytes: int
    credit: str
    private: bool
    named: bool  # by the user; otherwise an import is named after its path


def live_origins(db: sqlite3.Connection) -> list[Origin]:
    """Every source and finished import, by name, so that the order of importing is invisible."""
    rows = db.execute(
        f"SELECT {', '.join(Origin._fields)} FROM origins WHERE live ORDER BY name, kind"
    )
    return [Origin(*row) for row in rows]


def origins_by_content(db: sqlite3.Connection) -> list[Origin]:
    """The sources, then the imports by checksum, so that no answer depends on a set's name."""
    return sorted(live_origins(db), key=lambda origin: origin.checksum)


def find_origin(db: sqlite3.Connection, origin: int) -> Origin:
    query = f"SELECT {', '.join(Origin._fields)} FROM origins WHERE id = ?"
    return Origin(*db.execute(query, (origin,)).fetchone())


def origin_names(db: sqlite3.Connection) -> list[str]:
    """Those of hidden origins too, whose rows are still in the file."""
    return [name for (name,) in db.execute("SELECT DISTINCT name FROM origins ORDER BY name")]


def source_origin(db: sqlite3.Connection, name: str, location: str, licence: str) -> int:
    """The origin of a source's rows, made on first use. Call it inside a transaction."""
    row = db.execute(
        "SELECT id FROM origins WHERE live AND (name, kind) = (?, ?)", (name, SOURCE)
    ).fetchone()
    if row:
        db.execute("UPDATE origins SET location = ? WHERE id = ?", (location, row[0]))
        return int(row[0])
    return new_origin(db, name, SOURCE, location, licence, live=True)


def stored_bytes(db: sqlite3.Connection, source: str) -> int:
    query = "SELECT total(bytes) FROM origins WHERE live AND (name, kind) = (?, ?)"
    return int(db.execute(query, (source, SOURCE)).fetchone()[0])


def new_origin(
    db: sqlite3.Connection, name: str, kind: str, location: str, licence: str, *, live: bool
) -> int:
    cursor = db.execute(
        "INSERT INTO origins (name, kind, location, licence, updated_at, live)"
        " VALUES (?, ?, ?, ?, strftime('%s'), ?)",
        (name, kind, location, licence, live),
    )
    return cursor.lastrowid or 0


def tables_with(db: sqlite3.Connection, column: str) -> list[str]:
    rows = db.execute(
        "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c"
        " WHERE m.type = 'table' AND c.name = ?",
        (column,),
    )
    return [name for (name,) in rows]


def delete_hidden(db: sqlite3.Connection, origin: int) -> None:
    """Delete a hidden origin and its rows, in transactions short enough to share the database."""
    for table in tables_with(db, "origin"):
        deleted = DELETE_CHUNK
        while deleted == DELETE_CHUNK:
            with transaction(db):
                deleted = db.execute(
                    f"DELETE FROM {table} WHERE rowid IN"
                    f" (SELECT rowid FROM {table} WHERE origin = ? LIMIT {DELETE_CHUNK})",
                    (origin,),
                ).rowcount
    with transaction(db):
        db.execute("DELETE FROM origins WHERE id = ?", (origin,))
