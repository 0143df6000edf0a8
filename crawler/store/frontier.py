"""The crawl frontier: what answers link to, before it is chosen for a request."""

import sqlite3
from typing import Any, NamedTuple

import orjson

from crawler.store.database import transaction
from crawler.store.packing import CreditIds, Row, pack_json, packs, packs_plainly

Db = sqlite3.Connection

_IS_ASKED = """EXISTS (SELECT 1 FROM queries asked
    WHERE (asked.source, asked.kind, asked.key) = (:source, :asked_as, leads.key))"""


class FrontierEntry(NamedTuple):
    kind: str
    key: str
    args: Any = None


@packs_plainly("omissions")
class Omission(NamedTuple):
    reason: str
    amount: int


@packs(FrontierEntry, "leads", "kind, key, args")
def _entry(record: FrontierEntry, _: CreditIds) -> Row:
    return record.kind, record.key, None if record.args is None else pack_json(record.args)


def entries_of_query(db: Db, source: str, kind: str, key: str) -> list[FrontierEntry]:
    """One query's entries, in the order of its answer."""
    rows = db.execute(
        "SELECT l.kind, l.key, l.args FROM queries q, origins o"
        " JOIN leads l ON (l.origin, l.query) = (o.id, q.id)"
        " WHERE (q.source, q.kind, q.key) = (?, ?, ?) AND o.name = q.source ORDER BY l.rowid",
        (source, kind, key),
    )
    return [_unpacked(*row) for row in rows]


def unvisited(db: Db, source: str, kind: str, *, asked_as: str) -> list[FrontierEntry]:
    """The entries that are not yet queries of the kind `asked_as`, by in-degree.

    Ties go by the order of the answers. A key may be salted, so its order would differ by database.
    """
    rows = db.execute(
        f"SELECT kind, key, max(args) FROM leads WHERE kind = :kind AND NOT {_IS_ASKED}"
        " GROUP BY key ORDER BY count(*) DESC, min((query << 32) + rowid)",
        {"source": source, "kind": kind, "asked_as": asked_as},
    )
    return [_unpacked(*row) for row in rows]


class EraseArgs(NamedTuple):
    """Erase the arguments of the entries that have become queries, or with None of all."""

    kind: str
    asked_as: str | None

    def apply(self, db: Db, source: str) -> None:
        with transaction(db):
            db.execute(
                "UPDATE leads SET args = NULL"
                f" WHERE kind = :kind AND args IS NOT NULL AND (:asked_as IS NULL OR {_IS_ASKED})",
                {"source": source, **self._asdict()},
            )


class RefetchArgs(NamedTuple):
    """Queue again the queries whose unvisited entries have had their arguments erased."""

    kind: str
    asked_as: str

    def apply(self, db: Db, source: str) -> None:
        with transaction(db):
            db.execute(
                "UPDATE queries SET state = 'pending' WHERE state = 'done' AND id IN (SELECT query"
                f" FROM leads WHERE kind = :kind AND args IS NULL AND NOT {_IS_ASKED})",
                {"source": source, **self._asdict()},
            )


def count_entries(db: Db, kind: str) -> int:
    query = "SELECT count(DISTINCT key) FROM leads WHERE kind = ?"
    return int(db.execute(query, (kind,)).fetchone()[0])


def omissions(db: Db) -> dict[str, int]:
    return dict(db.execute("SELECT reason, sum(amount) FROM omissions GROUP BY reason"))


def _unpacked(kind: str, key: str, args: str | None) -> FrontierEntry:
    return FrontierEntry(kind, key, args and orjson.loads(args))
