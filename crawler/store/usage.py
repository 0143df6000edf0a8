"""How much the evidence uses each credit."""

import sqlite3
from collections.abc import Iterator
from itertools import islice
from typing import Any

ROWS_AT_ONCE = 20_000
# Chosen. A source that writes most names in capitals says next to nothing about their spelling.
WEIGHT_OF_CAPITALS = 1e-6
_LIVE = "origin IN (SELECT id FROM origins WHERE live)"


def credit_uses(db: sqlite3.Connection) -> list[float]:
    """By credit id: its plays, its places in playlists and similar lists, its tags and tracks."""
    import numpy as np

    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM credits").fetchone()
    uses = np.zeros(last + 1)
    for table, credits, weights in (
        ("listens", "credits", "plays"),
        ("playlists", "credits", "NULL"),
        ("similar", "neighbours", "NULL"),
    ):
        for ids, plays in _batches(db, f"SELECT {credits}, {weights} FROM {table} WHERE {_LIVE}"):
            counts = None if plays[0] is None else np.frombuffer(b"".join(plays), "<f4")
            uses += np.bincount(np.frombuffer(b"".join(ids), "<i4"), counts, len(uses))
    for table, amount in (("tags", "json_array_length(tags)"), ("similar", 1), ("tracks", 1)):
        for ids, amounts in _batches(db, f"SELECT credit, {amount} FROM {table} WHERE {_LIVE}"):
            uses += np.bincount(ids, amounts, len(uses))
    for ids, *_ in _batches(db, _IN_CAPITALS):
        uses[list(ids)] *= WEIGHT_OF_CAPITALS
    return uses.tolist()  # type: ignore[no-any-return]


def _batches(db: sqlite3.Connection, query: str) -> Iterator[tuple[tuple[Any, ...], ...]]:
    """The columns of a query, some rows at a time."""
    rows = db.execute(query)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        yield tuple(zip(*batch, strict=True))


_CAPITALS = "name GLOB '*[A-Z]*' AND name NOT GLOB '*[a-z]*'"
_IN_CAPITALS = f"""
SELECT id FROM credits WHERE origin IN (
    SELECT origin FROM credits GROUP BY origin HAVING count(*) > 9 AND avg({_CAPITALS}) > 0.5
) AND {_CAPITALS}
"""
