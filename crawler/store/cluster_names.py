"""The names that the user gave to clusters."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from crawler.store.database import transaction
from crawler.store.packing import pack_json


class ClusterName(NamedTuple):
    name: str
    is_broad: bool
    members: Sequence[Sequence[str]]  # the id and the name of its most typical artists


def read_cluster_names(db: sqlite3.Connection) -> list[ClusterName]:
    """Oldest first."""
    rows = db.execute("SELECT name, is_broad, members FROM cluster_names ORDER BY rowid")
    return [ClusterName(name, bool(broad), orjson.loads(members)) for name, broad, members in rows]


def replace_cluster_names(
    db: sqlite3.Connection, old: Iterable[str], new: Sequence[ClusterName]
) -> None:
    with transaction(db):
        names = [*old, *(row.name for row in new)]
        db.executemany("DELETE FROM cluster_names WHERE name = ?", zip(names))
        db.executemany(
            "INSERT INTO cluster_names VALUES (?, ?, ?)",
            ((name, is_broad, pack_json(members)) for name, is_broad, members in new),
        )
