"""The genres that the user chose for single albums."""

import sqlite3
from collections.abc import Mapping, Sequence

import orjson

from crawler.store.database import transaction
from crawler.store.packing import pack_json

AlbumKey = tuple[str, str]  # the name keys of an artist and an album


def album_genres(db: sqlite3.Connection) -> dict[AlbumKey, list[str]]:
    """An empty list says to leave the album's tags as they are."""
    rows = db.execute("SELECT artist, album, genres FROM album_genres")
    return {(artist, album): orjson.loads(genres) for artist, album, genres in rows}


def store_album_genres(db: sqlite3.Connection, chosen: Mapping[AlbumKey, Sequence[str]]) -> None:
    with transaction(db):
        rows = ((*key, pack_json(genres)) for key, genres in chosen.items())
        db.executemany("REPLACE INTO album_genres VALUES (?, ?, ?)", rows)
