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
NAME_SEARCHES = ("names", "short names")  # the kinds of query that look a name up at MusicBrainz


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


def add_members(db: sqlite3.Connection, artists: Iterable[Artist], *, grown: bool = False) -> int:
    """Add artists, and return how many were new.

    A known one takes new aliases, and a hint if it had none. Another hint makes a namesake.
    The id that a name was resolved to confirms that member.
    """
    before, remaining = count_members(db), iter(artists)
    while chunk := [_row(artist) | {"grown": grown} for artist in islice(remaining, CHUNK_ARTISTS)]:
        with transaction(db):
            changes = db.total_changes
            db.executemany(_TAKE_HINT, (row for row in chunk if row["hint"]))
            db.executemany(_CONFIRM, (row for row in chunk if row["mbid"]))
            if not grown and db.execute("SELECT 1 FROM members WHERE grown").fetchone():
                db.executemany(f"UPDATE members SET grown = 0 WHERE {_SAME} AND grown", chunk)
            db.executemany(_ADD, chunk)
            db.executemany(_TAKE_ALIASES, (row for row in chunk if row["aliases"] != "[]"))
            if db.total_changes != changes:
                db.execute(_MARK_NAMESAKES, (pack_json([row["key"] for row in chunk]),))
                mark_changed(db)
    return count_members(db) - before


def _row(artist: Artist) -> dict[str, object]:
    return {
        "name": artist.name,
        "key": name_key(artist.name),
        "mbid": artist.mbid,
        "aliases": pack_json(artist.aliases),
        "hint": "" if artist.mbid else artist.hint,
        "status": Status.GIVEN if artist.mbid else Status.UNRESOLVED,
    }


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
        f"SELECT key FROM queries WHERE source = 'musicbrainz' AND kind IN {NAME_SEARCHES}"
        " AND answered_at IS NOT NULL"
    )
    return {key for (key,) in rows}


def count_statuses(db: sqlite3.Connection) -> dict[str, int]:
    """Of the artists: members with one id count once, under the first one's status."""
    query = """SELECT status, count(*) FROM (
        SELECT status, id FROM members WHERE mbid = ''
        UNION ALL SELECT status, min(id) FROM members WHERE mbid != '' GROUP BY mbid
    ) GROUP BY status"""
    return dict(db.execute(query))


def removed_keys(db: sqlite3.Connection) -> set[str]:
    """The names that the user took out, which `grow` must not bring back."""
    rows = db.execute("SELECT value FROM meta WHERE key LIKE 'removed %'")
    return {key for (key,) in rows}


def unsettle(db: sqlite3.Connection, members: Sequence[int]) -> None:
    """Forget the user's choice for these members."""
    with transaction(db):
        db.executemany(
            "UPDATE members SET mbid = given_mbid,"
            " status = iif(given_mbid = '', 'unresolved', 'given') WHERE id = ?",
            zip(members),
        )
        mark_changed(db)


def grown_members(db: sqlite3.Connection) -> set[int]:
    return {id_ for (id_,) in db.execute("SELECT id FROM members WHERE grown")}


def count_members(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM members").fetchone()[0])


_SAME = "key = :key AND (given_mbid = :mbid OR mbid = nullif(:mbid, ''))"
_CONFIRM = f"UPDATE members SET status = 'given' WHERE {_SAME} AND status IN ('resolved', 'chosen')"
_TAKE_HINT = f"UPDATE OR IGNORE members SET hint = :hint WHERE {_SAME} AND hint = ''"
_ADD = f"""
INSERT INTO members (name, key, given_mbid, aliases, hint, mbid, status, grown)
SELECT :name, :key, :mbid, '[]', :hint, :mbid, :status, :grown
WHERE NOT EXISTS (SELECT 1 FROM members WHERE {_SAME} AND :hint IN ('', hint))
"""
_TAKE_ALIASES = f"""
UPDATE members SET aliases = (SELECT json_group_array(value) FROM (
    SELECT value FROM json_each(aliases) UNION SELECT value FROM json_each(:aliases)))
WHERE {_SAME} AND :hint IN ('', hint)
AND EXISTS (SELECT value FROM json_each(:aliases) EXCEPT SELECT value FROM json_each(aliases))
"""
_MARK_NAMESAKES = """
UPDATE members SET mbid = '', status = 'ambiguous'
WHERE key IN (SELECT value FROM json_each(?)) AND (given_mbid, hint) = ('', '')
AND status != 'settled'
AND (SELECT count(*) FROM members same WHERE same.key = members.key AND same.given_mbid != '') > 1
"""
