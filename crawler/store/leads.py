"""Leads: what answers point at, before anyone decides whether it is worth a request."""

import sqlite3
from collections import Counter
from typing import Any, NamedTuple

import orjson

from crawler.store.packing import CreditIds, Row, pack_json, packs, packs_plainly

Db = sqlite3.Connection


class Lead(NamedTuple):
    kind: str
    key: str
    args: Any = None


@packs_plainly("omissions")
class Omission(NamedTuple):
    reason: str
    count: int  # type: ignore[assignment]


@packs(Lead, "leads", "kind, key, args")
def _lead(record: Lead, _: CreditIds) -> Row:
    return record.kind, record.key, None if record.args is None else pack_json(record.args)


def leads_of_query(db: Db, source: str, kind: str, key: str) -> list[str]:
    """The keys of one query's leads, in the order of its answer."""
    rows = db.execute(
        "SELECT l.key FROM queries q, origins o JOIN leads l ON (l.origin, l.query) = (o.id, q.id)"
        " WHERE (q.source, q.kind, q.key) = (?, ?, ?) AND o.name = q.source ORDER BY l.rowid",
        (source, kind, key),
    )
    return [key for (key,) in rows]


def open_leads(db: Db, source: str, kind: str) -> list[Lead]:
    """The leads of a kind that are not queries yet, those that most answers point at first."""
    rows = db.execute(
        "SELECT l.key, max(l.args) FROM leads l JOIN queries parent ON parent.id = l.query"
        " WHERE l.kind = :kind AND NOT EXISTS"
        " (SELECT 1 FROM queries q WHERE (q.source, q.kind, q.key) = (:source, :kind, l.key))"
        " GROUP BY l.key ORDER BY count(*) DESC, min(parent.id), l.key",
        {"source": source, "kind": kind},
    )
    return [Lead(kind, key, args and orjson.loads(args)) for key, args in rows]


def count_leads(db: Db, kind: str) -> int:
    query = "SELECT count(DISTINCT key) FROM leads WHERE kind = ?"
    return int(db.execute(query, (kind,)).fetchone()[0])


def omissions(db: Db) -> Counter[str]:
    return Counter(dict(db.execute("SELECT reason, sum(count) FROM omissions GROUP BY reason")))
