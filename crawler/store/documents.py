"""Reading documents by their headings and in order."""

import sqlite3
from collections.abc import Iterator

# The order of the index, so it costs no sort.
_ORDER = "ORDER BY query, id"


def headings(db: sqlite3.Connection, origin: int) -> Iterator[tuple[int, str, str, int | None]]:
    """Id, key, title and the credit it is about."""
    return db.execute(
        f"SELECT id, key, title, about FROM documents WHERE origin = ? {_ORDER}", (origin,)
    )


def contents(db: sqlite3.Connection, origin: int) -> Iterator[tuple[str, str]]:
    """Title and text, in the order of `headings`."""
    return db.execute(f"SELECT title, text FROM documents WHERE origin = ? {_ORDER}", (origin,))
