"""Single requests outside the queue. They are paced and counted, but their answers not stored."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from crawler.config import Config
from crawler.engine.gate import GateClosed
from crawler.engine.line import Line, open_lines
from crawler.errors import BandkinError
from crawler.sources.base import AnySource
from crawler.sources.faults import Fault
from crawler.store.answers import Answer
from crawler.store.queries import Query, State
from crawler.wording import moment


class Check(NamedTuple):
    source: str
    ok: bool
    verdict: str


async def ask(config: Config, source: AnySource, queries: Sequence[Query]) -> list[Answer]:
    """Send each query once, in a request of its own."""
    async with open_lines(config, [source]) as ((line,), _):
        try:
            return [await _ask_once(line, query) for query in queries]
        except Fault as fault:
            raise BandkinError(f"{source.service.title}: {fault}.") from None


async def check(config: Config, sources: Sequence[AnySource]) -> list[Check]:
    """Send each source its known query."""
    async with open_lines(config, sources) as (lines, _):
        return await asyncio.gather(*map(_check, lines))


async def _check(line: Line) -> Check:
    name, probe = line.source.name, line.source.probe()
    try:
        answer = await _ask_once(line, probe)
    except Fault as fault:
        return Check(name, False, str(fault))
    if answer.state is State.DONE:
        key = "the key, " if line.source.api_key else ""
        return Check(name, True, f"{key}the address and the reply's shape are as expected")
    if answer.state in (State.EMPTY, State.NOT_FOUND):
        # A mirror or a small corpus need not know the probe; the service itself must.
        ok = not line.source.service.is_official(line.source.settings.url)
        return Check(name, ok, f"it answers in the expected shape, but has no {probe.key!r}")
    return Check(name, False, answer.note or "the known query was not answered")


async def _ask_once(line: Line, query: Query) -> Answer:
    if closure := line.gate.closure():
        raise Fault(f"not asked: {closure.reason}; it can go on at {moment(closure.until)}")
    await line.gate.pace.before_start()
    try:
        (answer,), _ = await line.ask([query])
    except GateClosed:
        raise Fault("not asked again after a redirect: the quota is spent") from None
    return answer
