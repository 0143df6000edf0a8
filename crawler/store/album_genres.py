"""The genres that the user chose for single albums."""

import sqlite3
from collections.abc import Sequence

import orjson

from crawler.store.database import transaction
from crawler.store.packing import pack_json

AlbumKey = tuple[str, str]  # the name keys of an artist and an album
# For each album: the genres that some of its tracks had, and those chosen in their place.
Choices = dict[AlbumKey, dict[tuple[str, ...], Sequence[str]]]


def album_genres(db: sqlite3.Connection) -> Choices:
    """An empty list says to leave the tags as they are."""
    choices: Choices = {}
    rows = db.execute("SELECT artist, album, had, genres FROM album_genres")
    for artist, album, had, genres in rows:
        choices.setdefault((artist, album), {})[tuple(orjson.loads(had))] = orjson.loads(genres)
    return choices


def store_album_genres(db: sqlite3.Connection, choices: Choices) -> None:
    with transaction(db):
        db.executemany(
            "REPLACE INTO album_genres VALUES (?, ?, ?, ?)",
            (
                (*key, pack_json(had), pack_json(genres))
                for key, chosen in choices.items()
                for had, genres in chosen.items()
            ),
        )
