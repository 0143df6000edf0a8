"""The queue: every query that a harvest wants is a row with one state."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

import orjson

from crawler.store.database import transaction
from crawler.store.packing import pack_json

Db = sqlite3.Connection

CHUNK_QUERIES = 5_000
# Added to the rank of a failed query, so that a few bad ones never hold up the rest.
BACK_OF_THE_QUEUE = 1 << 40
FROM_A_DUMP = "from the dump "  # the start of such an answer's note
_UNDATED = "answered_at > :now + 86400"  # stored while the clock was ahead, so of unknown age


class State(StrEnum):
    DONE = "done"
    EMPTY = "empty"
    NOT_FOUND = "not found"
    FAILED = "failed"
    PENDING = "pending"


class Query(NamedTuple):
    """One question to a source. `key` is stable, and unique within the source and kind.

    `args` is any JSON that the request needs. Low ranks go first: giving all of an artist's
    queries its member id finishes whole artists. The store fills in the last two fields.
    """

    kind: str
    key: str
    args: Any = None
    rank: int = 0
    id: int = 0
    answered_before: bool = False


def enqueue(db: Db, source: str, queries: Iterable[Query]) -> int:
    """Add the queries that are new, and count them. Call it inside a transaction."""
    rows = [
        (
            source,
            query.kind,
            query.key,
            None if query.args is None else pack_json(query.args),
            query.rank,
        )
        for query in queries
    ]
    return db.executemany(
        "INSERT OR IGNORE INTO queries (source, kind, key, args, rank) VALUES (?, ?, ?, ?, ?)", rows
    ).rowcount


def enqueue_in_chunks(db: Db, source: str, queries: Iterable[Query]) -> int:
    remaining, added = iter(queries), 0
    while chunk := list(islice(remaining, CHUNK_QUERIES)):
        with transaction(db):
            added += enqueue(db, source, chunk)
    return added


def count_new(db: Db, source: str, queries: Iterable[Query]) -> Counter[str]:
    """How many of each kind `enqueue` would add."""
    find = "SELECT 1 FROM queries WHERE (source, kind, key) = (?, ?, ?)"
    asked = {(query.kind, query.key) for query in queries}
    return Counter(
        kind for kind, key in asked if not db.execute(find, (source, kind, key)).fetchone()
    )


def count_pending(db: Db, source: str, kinds: Iterable[str]) -> int:
    count = "SELECT count(*) FROM queries WHERE (source, kind, state) = (?, ?, 'pending')"
    return sum(db.execute(count, (source, kind)).fetchone()[0] for kind in kinds)


def pending(db: Db, source: str, kind: str, limit: int) -> list[Query]:
    """The first pending queries of a kind, in order."""
    # One JSON text crosses from SQLite instead of a row a query, each of which would let go
    # of the interpreter lock and wait for it again.
    (rows,) = db.execute(
        "SELECT json_group_array(json_array(key, json(args), rank, id, answered_at IS NOT NULL))"
        " FROM (SELECT * FROM queries WHERE (source, kind, state) = (?, ?, 'pending')"
        " ORDER BY rank, id LIMIT ?)",
        (source, kind, limit),
    ).fetchone()
    return [Query(kind, *row) for row in orjson.loads(rows)]


def states(db: Db, source: str, kind: str) -> dict[str, State]:
    """The state of each key."""
    rows = db.execute(
        "SELECT key, state FROM queries WHERE (source, kind) = (?, ?)", (source, kind)
    )
    return {key: State(state) for key, state in rows}


def outdated_by_dump(db: Db, source: str, note: str, made_at: float) -> list[Query]:
    """The queries that are open, were answered before a dump was made, or by another dump."""
    rows = db.execute(
        "SELECT kind, key, args, rank, id, answered_at IS NOT NULL FROM queries"
        " WHERE source = :source AND (state IN ('pending', 'failed')"
        f" OR iif(note LIKE '{FROM_A_DUMP}%', note != :note, answered_at < :made_at))",
        {"source": source, "note": note, "made_at": made_at},
    )
    return [Query(kind, key, args and orjson.loads(args), *rest) for kind, key, args, *rest in rows]


def with_id(db: Db, source: str, query: Query) -> Query:
    """Queue the query unless it has an id already. Call it inside a transaction."""
    if query.id:
        return query
    enqueue(db, source, [query])
    find = "SELECT id FROM queries WHERE (source, kind, key) = (?, ?, ?)"
    return query._replace(id=db.execute(find, (source, query.kind, query.key)).fetchone()[0])


class DropPending(NamedTuple):
    """Take queries of a kind out of the queue; any that has an older answer keeps it."""

    kind: str
    keys: Collection[str] | None = None  # None for all

    def apply(self, db: Db, source: str) -> None:
        chosen = (
            "(source, kind) = (?1, ?2) AND state IN ('pending', 'failed')"
            " AND (?3 IS NULL OR key IN (SELECT value FROM json_each(?3)))"
        )
        values = source, self.kind, None if self.keys is None else pack_json(list(self.keys))
        with transaction(db):
            db.execute(f"DELETE FROM queries WHERE {chosen} AND answered_at IS NULL", values)
            db.execute(
                f"UPDATE queries SET state = iif(bytes, 'done', 'empty') WHERE {chosen}", values
            )


def asked_keys(db: Db, source: str, kind: str) -> set[str]:
    rows = db.execute("SELECT key FROM queries WHERE (source, kind) = (?, ?)", (source, kind))
    return {key for (key,) in rows}


def tally(db: Db, source: str | None = None) -> dict[str, dict[str, Counter[State]]]:
    """The number of queries by source, kind and state."""
    counts: defaultdict[str, dict[str, Counter[State]]] = defaultdict(dict)
    where = "" if source is None else "WHERE source = :source"
    for name, kind, state, count in db.execute(
        f"SELECT source, kind, state, count(*) FROM queries {where} GROUP BY source, kind, state",
        {"source": source},
    ):
        counts[name].setdefault(kind, Counter())[State(state)] = count
    return dict(counts)


@dataclass(frozen=True)
class Failure:
    kind: str
    reason: str
    permanent: bool
    queries: int
    example: str


def failures(db: Db, source: str, kinds: Iterable[str]) -> Iterator[Failure]:
    """Why queries failed, the commonest reason of each kind first."""
    for kind in kinds:
        for reason, permanent, count, example in db.execute(
            "SELECT note, permanent, count(*), min(key) FROM queries"
            " WHERE (source, kind, state) = (?, ?, 'failed') GROUP BY 1, 2 ORDER BY 3 DESC",
            (source, kind),
        ):
            yield Failure(kind, reason, bool(permanent), count, example)


def requeue_failed(db: Db, source: str, kinds: Collection[str], *, permanent_too: bool) -> None:
    with transaction(db):
        db.executemany(
            f"UPDATE queries SET state = 'pending', rank = rank | {BACK_OF_THE_QUEUE}"
            " WHERE (source, kind, state) = (?, ?, 'failed') AND (? OR NOT permanent)",
            [(source, kind, permanent_too) for kind in kinds],
        )


def requeue_stale(db: Db, source: str, kinds: Collection[str], *, before: float, now: float) -> int:
    """Ask again what was answered before a time; returns how many must stay cached longer."""
    stale = (
        "source = :source AND kind IN (SELECT value FROM json_each(:kinds))"
        f" AND state IN ('done', 'empty', 'not found') AND (answered_at <= :before OR {_UNDATED})"
    )
    values = {"source": source, "kinds": pack_json(list(kinds)), "before": before, "now": now}
    with transaction(db):
        db.execute(
            f"UPDATE queries SET state = 'pending' WHERE {stale}"
            f" AND (fresh_until <= :now OR {_UNDATED})",
            values,
        )
        return int(db.execute(f"SELECT count(*) FROM queries WHERE {stale}", values).fetchone()[0])
