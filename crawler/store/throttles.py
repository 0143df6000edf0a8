"""Quota counts and pauses, which outlive a restart."""

import sqlite3
import time
from typing import NamedTuple

Db = sqlite3.Connection


class QuotaUse(NamedTuple):
    period: str
    counted_at: float
    used: int


class Throttle(NamedTuple):
    """A source's last request and its pause, by the wall clock."""

    last_sent: float | None = 0  # None while a harvest runs, so also after a crash
    blocked_until: float = 0
    reason: str = ""
    blocked_at: float = 0

    def as_of(self, now: float) -> "Throttle":
        """A pause that began in the future, by a clock since corrected, begins now."""
        if self.blocked_at <= now:
            return self
        return self._replace(
            blocked_at=now, blocked_until=now + self.blocked_until - self.blocked_at
        )


def read_quota_use(db: Db, source: str) -> list[QuotaUse]:
    rows = db.execute("SELECT period, counted_at, used FROM quotas WHERE source = ?", (source,))
    return [QuotaUse(*row) for row in rows]


def save_quota_use(db: Db, source: str, uses: list[QuotaUse]) -> None:
    db.executemany("REPLACE INTO quotas VALUES (?, ?, ?, ?)", [(source, *use) for use in uses])


def read_throttle(db: Db, source: str) -> Throttle:
    query = f"SELECT {', '.join(Throttle._fields)} FROM throttles WHERE source = ?"
    return Throttle(*db.execute(query, (source,)).fetchone() or ()).as_of(time.time())


def save_throttle(db: Db, source: str, throttle: Throttle) -> None:
    db.execute("REPLACE INTO throttles VALUES (?, ?, ?, ?, ?)", (source, *throttle))
