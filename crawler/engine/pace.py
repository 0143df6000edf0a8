"""Even spacing of requests, which keeps every sliding window within the rate."""

import asyncio
import time

from aiolimiter import AsyncLimiter

# Requests take uneven times to arrive, so the spacing is a little wider than the rate allows.
MARGIN = 1.02
# Timers fire late. This much lateness is made up for; it must stay well under the margin.
SEND_SLACK_SECONDS = 0.005
START_SLACK_SECONDS = 0.02

SLOWING, MAX_SLOWDOWN, RECOVERY = 2, 8, 0.99


class Pace:
    """Two limiters at one rate. Sources that share an allowance share a Pace.

    `before_start` keeps workers from holding connections that they cannot use yet. Only
    `before_send` is a guarantee: it runs as the bytes leave, also for redirects and resends.
    """

    def __init__(self, rate: float) -> None:
        self.interval = MARGIN / rate
        self._starts = self._limiter(START_SLACK_SECONDS)
        self._sends = self._limiter(SEND_SLACK_SECONDS)
        self._slowdown = 1.0
        self._first_start = 0.0

    def resume_after(self, last_sent: float) -> None:
        """Keep the spacing across a restart; `last_sent` is by the wall clock."""
        rest = min(last_sent + self.interval - time.time(), self.interval)
        self._first_start = max(self._first_start, time.monotonic() + rest)

    async def before_start(self) -> None:
        if (rest := self._first_start - time.monotonic()) > 0:
            await asyncio.sleep(rest)
        await self._starts.acquire()
        if self._slowdown > 1:
            await asyncio.sleep(self.interval * self._slowdown)

    async def before_send(self) -> None:
        await self._sends.acquire()

    def slow_down(self) -> None:
        self._slowdown = min(self._slowdown * SLOWING, MAX_SLOWDOWN)

    def recover(self) -> None:
        self._slowdown = max(self._slowdown * RECOVERY, 1)

    def _limiter(self, slack: float) -> AsyncLimiter:
        # A bucket that holds one request: a fuller one would let a burst of twice the rate through.
        return AsyncLimiter(1 + slack / self.interval, self.interval + slack)
