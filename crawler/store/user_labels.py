"""The genres and styles that the user gave to artists."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from crawler.store.database import mark_changed, transaction
from crawler.store.packing import pack_json


class UserLabels(NamedTuple):
    name: str
    artist_id: str
    genres: list[str]
    styles: list[str]


def read_user_labels(db: sqlite3.Connection) -> list[UserLabels]:
    """Oldest first."""
    rows = db.execute("SELECT name, artist_id, genres, styles FROM user_labels ORDER BY rowid")
    return [UserLabels(name, id_, orjson.loads(g), orjson.loads(s)) for name, id_, g, s in rows]


def replace_user_labels(
    db: sqlite3.Connection, old_ids: Iterable[str], new: Iterable[UserLabels]
) -> None:
    with transaction(db):
        db.executemany("DELETE FROM user_labels WHERE artist_id = ?", zip(old_ids))
        db.executemany(
            "REPLACE INTO user_labels VALUES (?, ?, ?, ?)",
            ((name, id_, pack_json(g), pack_json(s)) for name, id_, g, s in new),
        )
        mark_changed(db)
