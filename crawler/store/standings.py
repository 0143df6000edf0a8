"""Quota counts and blocks, which outlive a restart."""

import sqlite3
from typing import NamedTuple

Db = sqlite3.Connection


class QuotaUse(NamedTuple):
    period: str
    counted_at: float
    used: int


class Standing(NamedTuple):
    last_sent: float | None = 0
    blocked_until: float = 0
    reason: str = ""


def read_quota_use(db: Db, source: str) -> list[QuotaUse]:
    rows = db.execute("SELECT period, counted_at, used FROM quotas WHERE source = ?", (source,))
    return [QuotaUse(*row) for row in rows]


def save_quota_use(db: Db, source: str, uses: list[QuotaUse]) -> None:
    db.executemany("REPLACE INTO quotas VALUES (?, ?, ?, ?)", [(source, *use) for use in uses])


def read_standing(db: Db, source: str) -> Standing:
    row = db.execute(
        "SELECT last_sent, blocked_until, reason FROM standings WHERE source = ?", (source,)
    ).fetchone()
    return Standing(*row or ())


def save_standing(db: Db, source: str, standing: Standing) -> None:
    db.execute("REPLACE INTO standings VALUES (?, ?, ?, ?)", (source, *standing))
