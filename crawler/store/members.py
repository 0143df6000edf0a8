"""The collection: the artists that the user added."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

import orjson

from crawler.names import name_key
from crawler.records import Artist
from crawler.store.database import mark_changed, transaction
from crawler.store.packing import pack_json

CHUNK_ARTISTS = 10_000


class Status(StrEnum):
    """How a member came by its MusicBrainz id, or why it has none."""

    UNRESOLVED = "unresolved"
    GIVEN = "given"
    RESOLVED = "resolved"
    CHOSEN = "chosen"
    SETTLED = "settled"
    AMBIGUOUS = "ambiguous"
    NOT_FOUND = "not found"


class Member(NamedTuple):
    id: int
    name: str
    key: str
    given_mbid: str
    hint: str
    mbid: str
    status: str


def read_members(db: sqlite3.Connection) -> Iterator[Member]:
    """The collection, in the order of adding."""
    rows = db.execute(f"SELECT {', '.join(Member._fields)} FROM members ORDER BY id")
    return map(Member._make, rows)


def user_aliases(db: sqlite3.Connection) -> dict[int, list[str]]:
    """The aliases that the user gave, by member id."""
    rows = db.execute("SELECT id, aliases FROM members WHERE aliases != '[]'")
    return {member: orjson.loads(aliases) for member, aliases in rows}


def add_members(db: sqlite3.Connection, artists: Iterable[Artist]) -> int:
    """Add artists, and return how many were new. A known one takes new aliases and hints."""
    before = count_members(db)
    rows = (
        (
            artist.name,
            name_key(artist.name),
            artist.mbid,
            pack_json(artist.aliases),
            artist.hint,
            artist.mbid,
            Status.GIVEN if artist.mbid else Status.UNRESOLVED,
        )
        for artist in artists
    )
    while chunk := list(islice(rows, CHUNK_ARTISTS)):
        with transaction(db):
            if db.executemany(_ADD, chunk).rowcount:
                mark_changed(db)
    return count_members(db) - before


def set_identities(db: sqlite3.Connection, changes: Sequence[tuple[int, str, Status]]) -> None:
    """Give members, by id, their MusicBrainz id and status. Only the user overrules the user."""
    if changes:
        with transaction(db):
            db.executemany(
                "UPDATE members SET mbid = :mbid, status = :status WHERE id = :id"
                " AND (status != 'settled' OR :status = 'settled')",
                [{"id": id_, "mbid": mbid, "status": status} for id_, mbid, status in changes],
            )
            mark_changed(db)


def searched_keys(db: sqlite3.Connection) -> set[str]:
    """The name keys that MusicBrainz has answered for, with or without candidates."""
    rows = db.execute(
        "SELECT key FROM queries WHERE source = 'musicbrainz' AND kind IN ('names', 'short names')"
        " AND answered_at IS NOT NULL"
    )
    return {key for (key,) in rows}


def count_statuses(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT status, count(*) FROM members GROUP BY status"))


def count_members(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM members").fetchone()[0])


_ADD = """
INSERT INTO members (name, key, given_mbid, aliases, hint, mbid, status)
VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (key, given_mbid) DO UPDATE SET
    aliases = iif(excluded.aliases = '[]', aliases, excluded.aliases),
    hint = iif(excluded.hint = '', hint, excluded.hint)
WHERE excluded.aliases NOT IN ('[]', aliases) OR excluded.hint NOT IN ('', hint)
"""
