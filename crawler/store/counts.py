"""Hit counts, and the jobs that call for them."""

import sqlite3
import struct
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import orjson

from crawler.hits.jobs import COUNT_KINDS, SNIPPETS, TOP_PAGES, CountJob, CountQuery
from crawler.store.database import mark_changed, transaction
from crawler.store.origins import SOURCE, tables_with
from crawler.store.packing import CreditIds, Row, pack_ints, pack_json, packs
from crawler.store.queries import State

Db = sqlite3.Connection

_ORIGIN = f"(SELECT id FROM origins WHERE live AND (name, kind) = (:source, '{SOURCE}'))"
_OF_KINDS = "source = :source AND kind IN (SELECT value FROM json_each(:kinds))"
# A count's key is its scope's id, a space and more; "!" follows the space.
_IN_SCOPE = "key > :scope || ' ' AND key < :scope || '!'"
_UNANSWERED = (
    f"(kind IN {(*COUNT_KINDS, SNIPPETS, TOP_PAGES)} AND answered_at IS NULL"
    " AND NOT (state = 'failed' AND permanent))"
)


class HitCounts(NamedTuple):
    """A query's counts, row by row, and the ids of its hits if it listed them."""

    counts: Sequence[int]
    exact: bool
    pages: Sequence[int] | None = None


@packs(HitCounts, "hit_counts", "counts, exact, pages")
def _hit_counts(record: HitCounts, _: CreditIds) -> Row:
    counts = zlib.compress(struct.pack(f"<{len(record.counts)}Q", *record.counts), 1)
    return counts, record.exact, None if record.pages is None else pack_ints(record.pages)


class Entry(NamedTuple):
    """A count's query, with its answer if it has had one."""

    ask: CountQuery
    state: State
    note: str
    permanent: bool
    answered_at: float | None
    packed_counts: bytes | None
    exact: bool
    packed_pages: bytes | None

    @property
    def counts(self) -> memoryview | None:
        packed = self.packed_counts
        return None if packed is None else memoryview(zlib.decompress(packed)).cast("q")

    @property
    def pages(self) -> memoryview:
        return memoryview(self.packed_pages or b"").cast("i")


def entries(db: Db, source: str, scope: str) -> Iterator[Entry]:
    """The queries of a scope, the latest answers last."""
    rows = db.execute(
        "SELECT args, state, note, permanent, answered_at, counts, exact, pages FROM queries q"
        f" LEFT JOIN hit_counts ON (origin, query) = ({_ORIGIN}, q.id)"
        f" WHERE {_OF_KINDS} AND {_IN_SCOPE}",
        {"source": source, "kinds": pack_json(COUNT_KINDS), "scope": scope},
    )
    found = (
        Entry(CountQuery(**orjson.loads(args)), State(state), *rest) for args, state, *rest in rows
    )
    return iter(sorted(found, key=lambda entry: entry.answered_at or 0))


def save_job(db: Db, job: CountJob) -> None:
    """The source must have its origin already."""
    values = {"source": job.source, "key": job.key, "job": job.to_json(), "now": time.time()}
    with transaction(db):
        db.execute(f"REPLACE INTO count_jobs VALUES ({_ORIGIN}, :key, :job, :now, 0)", values)
        mark_changed(db)


def open_jobs(db: Db, source: str) -> list[CountJob]:
    """What a harvest is to continue."""
    rows = db.execute(
        f"SELECT job FROM count_jobs WHERE origin = {_ORIGIN} AND NOT cancelled ORDER BY asked_at",
        {"source": source},
    )
    return [CountJob.from_json(job) for (job,) in rows]


def all_jobs(db: Db) -> list[CountJob]:
    """The latest first."""
    rows = db.execute(
        "SELECT job FROM count_jobs JOIN origins ON id = origin WHERE live ORDER BY asked_at DESC"
    )
    return [CountJob.from_json(job) for (job,) in rows]


def cancel_jobs(db: Db, source: str) -> int:
    with transaction(db):
        cancel = f"UPDATE count_jobs SET cancelled = 1 WHERE origin = {_ORIGIN} AND NOT cancelled"
        return db.execute(cancel, {"source": source}).rowcount


def drop_unanswered(db: Db, source: str) -> None:
    """Take out of the queue what open jobs will ask for again. Hold the harvest's lock."""
    with transaction(db):
        db.execute(f"DELETE FROM queries WHERE source = ? AND {_UNANSWERED}", (source,))


def hide_unanswered(view: Db) -> None:
    """Make a snapshot look as it would after `drop_unanswered`. The database is not changed."""
    view.execute("PRAGMA query_only = OFF")
    view.execute(f"CREATE TEMP VIEW queries AS SELECT * FROM main.queries WHERE NOT {_UNANSWERED}")
    view.execute("PRAGMA query_only = ON")


def forget_counts(db: Db, source: str, scope: str) -> None:
    _forget(db, source, COUNT_KINDS, _IN_SCOPE, scope=scope)


def forget_queries(db: Db, source: str, kind: str, keys: Iterable[str]) -> None:
    among = "key IN (SELECT value FROM json_each(:keys))"
    _forget(db, source, [kind], among, keys=pack_json(list(keys)))


class ForgetQueries(NamedTuple):
    kind: str
    keys: Sequence[str]

    def apply(self, db: Db, source: str) -> None:
        forget_queries(db, source, *self)


def _forget(db: Db, source: str, kinds: Sequence[str], condition: str, **values: str) -> None:
    """Delete queries with all that they fetched."""
    values.update(source=source, kinds=pack_json(kinds))
    chosen = f"FROM queries WHERE {_OF_KINDS} AND {condition}"
    if not db.execute(f"SELECT 1 {chosen} LIMIT 1", values).fetchone():
        return
    with transaction(db):
        (origin,) = db.execute(f"SELECT {_ORIGIN}", values).fetchone()
        for table in tables_with(db, "query"):
            db.execute(
                f"DELETE FROM {table} WHERE origin = {_ORIGIN} AND query IN (SELECT id {chosen})",
                values,
            )
        db.execute(
            f"UPDATE origins SET bytes = bytes - (SELECT sum(bytes) {chosen}) WHERE id = {_ORIGIN}",
            values,
        )
        db.execute(f"DELETE {chosen}", values)
        mark_changed(db, origin)
