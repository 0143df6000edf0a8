"""Whether a source may send now: its pace, its quotas and any block, in one place."""

import asyncio
import sqlite3
import time

from crawler.engine.checkpoints import Checkpoints
from crawler.engine.pace import Pace
from crawler.engine.quota import DAY, Pause, Quotas, pause
from crawler.sources.base import AnySource
from crawler.store.throttles import (
    Throttle,
    read_quota_use,
    read_throttle,
    save_quota_use,
    save_throttle,
)

# A request sent just before a reset could be counted after it by the server.
RESET_EDGE_SECONDS = 0.5
LONGEST_BLOCK_SECONDS = 35 * DAY


class GateClosed(Exception):
    """A block or the end of a quota came between starting a request and sending it."""


class Gate:
    def __init__(
        self, source: str, pace: Pace, quotas: Quotas, throttle: Throttle, checkpoints: Checkpoints
    ) -> None:
        self.pace = pace
        self.quotas = quotas
        self.sent = 0
        self._source = source
        self._checkpoints = checkpoints
        self._last_sent = time.time() if throttle.last_sent is None else throttle.last_sent
        self._throttle = throttle._replace(last_sent=None)
        pace.resume_after(self._last_sent)

    @classmethod
    async def open(cls, source: AnySource, pace: Pace, checkpoints: Checkpoints) -> "Gate":
        quotas = Quotas(source.settings, await checkpoints.run(read_quota_use, source.name))
        throttle = await checkpoints.run(read_throttle, source.name)
        gate = cls(source.name, pace, quotas, throttle, checkpoints)
        await checkpoints.apply(gate._save)
        return gate

    async def close(self) -> None:
        self._throttle = self._throttle._replace(last_sent=self._last_sent)
        await self._checkpoints.apply(self._save)

    def pause(self) -> Pause | None:
        now = time.time()
        self._throttle = self._throttle.as_of(now)
        return pause(self.quotas, self._throttle, now)

    async def block(self, seconds: float, reason: str) -> None:
        now = time.time()
        until = now + min(seconds, LONGEST_BLOCK_SECONDS)
        if until > self._throttle.blocked_until:
            self._throttle = Throttle(None, until, reason, now)
            await self._checkpoints.apply(self._save)

    async def admit(self) -> None:
        """Return at the moment when one request may leave; it has been counted on disk by then."""
        if self.quotas:
            await self._admit_within_quota()
        else:
            await self.pace.before_send()
            if time.time() < self._throttle.blocked_until:
                raise GateClosed
        self.sent += 1
        self._last_sent = time.time()

    async def _admit_within_quota(self) -> None:
        while True:
            if self.pause():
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
            if now < self._throttle.blocked_until:
                if now < reset:
                    self.quotas.count(now, -1)
                raise GateClosed
            if reset - now >= RESET_EDGE_SECONDS:
                return

    def _save(self, db: sqlite3.Connection) -> None:
        save_quota_use(db, self._source, self.quotas.use())
        save_throttle(db, self._source, self._throttle)
