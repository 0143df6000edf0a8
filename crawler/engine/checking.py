"""Single requests outside the queue. They are paced and counted, but their answers not stored."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from crawler.config import Config
from crawler.engine.session import Session, open_sessions
from crawler.errors import BandkinError
from crawler.sources.base import AnySource
from crawler.sources.faults import Fault
from crawler.store.answers import Answer
from crawler.store.queries import Query, State


class Check(NamedTuple):
    source: str
    ok: bool
    verdict: str


async def ask(config: Config, source: AnySource, queries: Sequence[Query]) -> list[Answer]:
    """Send each query once, in a request of its own."""
    async with open_sessions(config, [source]) as ((session,), _):
        try:
            return [await _ask_once(session, query) for query in queries]
        except Fault as fault:
            raise BandkinError(f"{source.service.title}: {fault}.") from None


async def check(config: Config, sources: Sequence[AnySource]) -> list[Check]:
    """Send each source its known query."""
    async with open_sessions(config, sources) as (sessions, _):
        return await asyncio.gather(*map(_check, sessions))


async def _check(session: Session) -> Check:
    name, probe = session.source.name, session.source.probe()
    try:
        answer = await _ask_once(session, probe)
    except Fault as fault:
        return Check(name, False, str(fault))
    if answer.state is State.DONE:
        key = "the key, " if session.source.api_key else ""
        return Check(name, True, f"{key}the address and the reply's shape are as expected")
    if answer.state in (State.EMPTY, State.NOT_FOUND):
        # A mirror or a small corpus need not know the probe; the service itself must.
        ok = not session.source.service.is_official(session.source.settings.url)
        return Check(name, ok, f"it answers in the expected shape, but has no {probe.key!r}")
    return Check(name, False, answer.note or "the known query was not answered")


async def _ask_once(session: Session, query: Query) -> Answer:
    (answer,), _ = await session.retrying(
        lambda: session.ask([query]), attempts=len(session.source.endpoints()), longest_pause=0
    )
    return answer
