"""Whether a source may send now: its pace, its quotas and any block, in one place."""

import asyncio
import sqlite3
import time

from crawler.engine.checkpoints import Checkpoints
from crawler.engine.pace import Pace
from crawler.engine.quota import DAY, Closure, Quotas, closure
from crawler.sources.base import AnySource
from crawler.store.standings import (
    Standing,
    read_quota_use,
    read_standing,
    save_quota_use,
    save_standing,
)

# A request sent just before a reset could be counted after it by the server.
RESET_EDGE_SECONDS = 0.5
LONGEST_BLOCK_SECONDS = 35 * DAY


class GateClosed(Exception):
    """A block or the end of a quota came between starting a request and sending it."""


class Gate:
    def __init__(
        self, source: str, pace: Pace, quotas: Quotas, standing: Standing, checkpoints: Checkpoints
    ) -> None:
        self.pace = pace
        self.quotas = quotas
        self.sent = 0
        self._source = source
        self._checkpoints = checkpoints
        self._last_sent = time.time() if standing.last_sent is None else standing.last_sent
        self._standing = standing._replace(last_sent=None)
        pace.resume_after(self._last_sent)

    @classmethod
    async def open(cls, source: AnySource, pace: Pace, checkpoints: Checkpoints) -> "Gate":
        quotas = Quotas(source.settings, await checkpoints.run(read_quota_use, source.name))
        standing = await checkpoints.run(read_standing, source.name)
        gate = cls(source.name, pace, quotas, standing, checkpoints)
        await checkpoints.apply(gate._save)
        return gate

    async def close(self) -> None:
        self._standing = self._standing._replace(last_sent=self._last_sent)
        await self._checkpoints.apply(self._save)

    def closure(self) -> Closure | None:
        return closure(self.quotas, self._standing, time.time())

    async def block(self, seconds: float, reason: str) -> None:
        until = time.time() + min(seconds, LONGEST_BLOCK_SECONDS)
        if until > self._standing.blocked_until:
            self._standing = Standing(None, until, reason)
            await self._checkpoints.apply(self._save)

    async def admit(self) -> None:
        """Return at the moment when one request may leave; it has been counted on disk by then."""
        if self.quotas:
            await self._admit_within_quota()
        else:
            await self.pace.before_send()
            if time.time() < self._standing.blocked_until:
                raise GateClosed
        self.sent += 1
        self._last_sent = time.time()

    async def _admit_within_quota(self) -> None:
        while True:
            if self.closure():
                raise GateClosed
            now = time.time()
            reset = self.quotas.next_reset(now)
            if reset - now < RESET_EDGE_SECONDS:
                await asyncio.sleep(reset - now)
                continue
            self.quotas.count(now)
            await self._checkpoints.apply(self._save)
            await self.pace.before_send()
            now = time.time()
            if now < self._standing.blocked_until:
                if now < reset:
                    self.quotas.count(now, -1)
                raise GateClosed
            if reset - now >= RESET_EDGE_SECONDS:
                return

    def _save(self, db: sqlite3.Connection) -> None:
        save_quota_use(db, self._source, self.quotas.use())
        save_standing(db, self._source, self._standing)
