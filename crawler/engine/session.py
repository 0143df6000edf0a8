"""A session with one service: queries in, answers or a Fault out, within the service's rules."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TypeVar
from urllib.parse import quote, quote_plus

from crawler.config import Config
from crawler.engine.checkpoints import Checkpoints, open_checkpoints
from crawler.engine.client import Client, Receiver, allow_connections
from crawler.engine.gate import Gate, GateClosed
from crawler.engine.pace import Pace
from crawler.engine.terms import check_terms, is_official, user_agent
from crawler.sources.base import AnySource
from crawler.sources.faults import Denied, Fault, Retry, Shed, Throttled
from crawler.sources.messages import Reply, Request
from crawler.store.answers import Answer
from crawler.store.locks import harvest_lock
from crawler.store.queries import Query
from crawler.wording import moment

T = TypeVar("T")

MAX_ATTEMPTS = 6
MAX_DOUBLINGS = 9
# With half of all requests shed, so many in a row happen once in a billion: this is an outage.
MAX_SHED_IN_A_ROW = 30
MAX_REASON_LENGTH = 300
LONGEST_GUESSED_PAUSE = 3_600
SHAPE_ERRORS = (AttributeError, LookupError, TypeError, ValueError, OverflowError)


class Session:
    def __init__(self, source: AnySource, gate: Gate, client: Client) -> None:
        self.source = source
        self.gate = gate
        self._client = client
        self._endpoints = deque(source.endpoints())
        self._refusals = 0
        self._shed_in_a_row = 0
        self._shortest_cache_life = source.service.shortest_cache_life if is_official(source) else 0

    async def ask(self, queries: Sequence[Query]) -> tuple[Sequence[Answer], float]:
        """The answers, and for how many seconds they must be kept before a refresh."""
        source = self._endpoints[0]
        request, parse = partial(source.request, queries), partial(source.parse, queries)
        try:
            answers, reply = await self.exchange(request, parse)
        except (Retry, Denied) as fault:
            if len(self._endpoints) == 1:
                raise
            self._fail_over(source, for_good=isinstance(fault, Denied))
            raise fault if isinstance(fault, Retry) else Retry(str(fault)) from None
        answers = [a._replace(note=self._redacted(a.note)) if a.note else a for a in answers]
        return answers, max(reply.cache_life(), self._shortest_cache_life)

    async def exchange(
        self,
        request: Callable[[], Request],
        parse: Callable[[Reply], T],
        receive: Receiver | None = None,
    ) -> tuple[T, Reply]:
        """Send one request and parse its reply. A refusal pauses the whole source."""
        while True:
            reply = None
            try:
                reply = await self._client.fetch(request(), receive)
                parsed = await self._parsed(reply, parse)
            except Fault as fault:
                fault.args = (self._redacted(str(fault)),)
                if reply and isinstance(fault, Shed) and self._shed_in_a_row < MAX_SHED_IN_A_ROW:
                    await self._await_next_slot(reply.retry_after(), fault)
                    continue
                if isinstance(fault, Throttled):
                    await self._back_off(fault, reply)
                raise
            self._refusals = self._shed_in_a_row = 0
            self.gate.pace.recover()
            return parsed, reply

    async def retrying(
        self,
        send: Callable[[], Awaitable[T]],
        *,
        attempts: float = MAX_ATTEMPTS,
        longest_pause: float,
    ) -> T:
        """Send a request outside the queue, at the source's pace; raise the last Fault."""
        failures = 0
        while True:
            if pause := self.gate.pause():
                seconds = pause.until - time.time()
                if pause.by_quota or seconds > longest_pause:
                    raise Fault(f"{pause.reason}; it can go on at {moment(pause.until)}")
                await asyncio.sleep(seconds)
            await self.gate.pace.before_start()
            try:
                return await send()
            except GateClosed:
                continue
            except (Retry, Throttled):
                failures += 1
                if failures == attempts:
                    raise
                await asyncio.sleep(self.backoff(failures))

    def backoff(self, failures: float) -> float:
        """Exponential, with jitter."""
        doublings = min(failures - 1, MAX_DOUBLINGS)
        return float(self.source.settings.backoff * 2**doublings * random.uniform(0.5, 1))

    async def _parsed(self, reply: Reply, parse: Callable[[Reply], T]) -> T:
        try:
            if pause := self.source.pause_after(reply):
                await self.gate.block(pause, "the service's rules ask for a pause")
            return parse(reply)
        except SHAPE_ERRORS:
            reply.check_status()
            raise Retry("a reply of an unknown shape") from None

    def _fail_over(self, failed: AnySource, *, for_good: bool) -> None:
        if failed is self._endpoints[0]:  # else a request that was in flight with it has done so
            self._endpoints.rotate(-1)
            if for_good:
                self._endpoints.pop()

    async def _await_next_slot(self, retry_after: float, fault: Shed) -> None:
        self._shed_in_a_row += 1
        if retry_after > 1:
            await self.gate.block(retry_after, f"the service asked for a pause ({fault})")
            raise GateClosed
        # One second is the header's least value, and at the official rate it is one slot.
        await asyncio.sleep(min(retry_after, self.gate.pace.interval))
        await self.gate.pace.before_start()

    async def _back_off(self, fault: Throttled, reply: Reply | None) -> None:
        if not self.gate.pause():  # requests that were in flight together are one refusal
            self._refusals += 1
            self.gate.pace.slow_down()
        directed = (reply.retry_after() if reply else 0) or fault.seconds
        first_pause = self.source.settings.backoff * (1 if directed else fault.at_least)
        guessed = min(first_pause * 2 ** min(self._refusals - 1, 20), LONGEST_GUESSED_PAUSE)
        await self.gate.block(max(directed, guessed), f"the service asked for a pause ({fault})")

    def _redacted(self, text: str) -> str:
        if key := self.source.api_key:
            for spelling in (key, quote(key, safe=""), quote_plus(key)):
                text = text.replace(spelling, "[key]")
        return text[:MAX_REASON_LENGTH]


@asynccontextmanager
async def open_sessions(
    config: Config, sources: Sequence[AnySource]
) -> AsyncIterator[tuple[list[Session], Checkpoints]]:
    for source in sources:
        check_terms(config, source)
    allow_connections(sum(source.settings.concurrency for source in sources))
    async with AsyncExitStack() as stack:
        stack.enter_context(harvest_lock(config.state))
        checkpoints = await stack.enter_async_context(open_checkpoints(config.state))
        sessions = []
        for source, pace in zip(sources, _paces(sources), strict=True):
            gate = await Gate.open(source, pace, checkpoints)
            stack.push_async_callback(gate.close)
            client = Client(gate, user_agent(config.contact), source.settings.timeout)
            stack.push_async_callback(client.close)
            sessions.append(Session(source, gate, client))
        yield sessions, checkpoints


def _paces(sources: Sequence[AnySource]) -> list[Pace]:
    """Sources that name the same allowance share the pace of the slowest of them."""
    shared: dict[str, Pace] = {}
    for source in sorted(sources, key=lambda source: source.settings.rate):
        shared.setdefault(source.settings.allowance or source.name, Pace(source.settings.rate))
    return [shared[source.settings.allowance or source.name] for source in sources]
