"""The spellings that the user declared to be one artist."""

import sqlite3
from collections.abc import Iterable

from crawler.names import name_key
from crawler.store.database import mark_changed, transaction


def same_as(db: sqlite3.Connection) -> dict[str, str]:
    """For each such name, the spelling that stands for it. That one is never itself a key."""
    return dict(db.execute("SELECT name, artist FROM same_as ORDER BY key"))


def join_names(db: sqlite3.Connection, name: str, artist: str) -> None:
    """From now on `name`, and whatever was joined to it or is one artist with it, is `artist`."""
    with transaction(db):
        standing_for = {name_key(spelling): main for spelling, main in same_as(db).items()}
        old, new = (standing_for.get(name_key(each), each) for each in (name, artist))
        if name_key(old) == name_key(new):  # joined already: the user only swaps the two
            new = artist
        joined = [key for key, main in standing_for.items() if name_key(main) == name_key(old)]
        db.executemany("UPDATE same_as SET artist = ? WHERE key = ?", ((new, k) for k in joined))
        db.execute("REPLACE INTO same_as VALUES (?, ?, ?)", (name_key(old), old, new))
        db.execute("DELETE FROM same_as WHERE key = ?", (name_key(new),))
        mark_changed(db)


def part_names(db: sqlite3.Connection, names: Iterable[str]) -> None:
    with transaction(db):
        db.executemany("DELETE FROM same_as WHERE key = ?", zip(map(name_key, names)))
        mark_changed(db)
