"""A harvest: all sources at once, each at its own pace."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from crawler.config import Config
from crawler.engine.checkpoints import Checkpoints
from crawler.engine.offline import consult_catalogue
from crawler.engine.outsiders import OUTSIDER_KINDS, queue_outsiders
from crawler.engine.planner import open_writer
from crawler.engine.runner import ENDLESS, Patience, Runner
from crawler.engine.session import Session, open_sessions
from crawler.engine.status import SourceStatus, source_status
from crawler.identity.decide import decide_identities
from crawler.identity.review import count_open_corrections
from crawler.progress import log
from crawler.sources.base import AnySource
from crawler.sources.listenbrainz.fan_crawl import fan_crawl_yield
from crawler.store import queries
from crawler.store.members import count_statuses
from crawler.wording import counted


@dataclass(frozen=True)
class Harvest:
    """How a harvest ended. If it is not `complete`, running it again will go on."""

    sources: dict[str, SourceStatus]
    requests: dict[str, int]  # sent in this run, by source
    problems: dict[str, list[str]]  # why a source stopped early
    identities: dict[str, int]  # artists by how they came by an id
    fan_route: dict[str, int]
    corrections: int  # names that a service corrected to another
    missing_dumps: tuple[str, ...] = ()  # those whose download stopped early

    @property
    def complete(self) -> bool:
        return not (self.missing_dumps or any(s.work_remains for s in self.sources.values()))


async def harvest(
    config: Config,
    sources: Sequence[AnySource],
    *,
    patience: Patience = ENDLESS,
    retry_failed: bool = False,
    older_than: float | None = None,
) -> Harvest:
    """Do what is pending, and retry what failed for a passing reason."""
    async with open_sessions(config, sources) as (sessions, checkpoints):
        for source in sources:
            await _requeue(checkpoints, source, retry_failed, older_than)
        await _consult_catalogue(config)
        problems = await _run(config, sessions, checkpoints, patience)
        able = [s for s in sessions if s.source.name in OUTSIDER_KINDS.keys() - problems.keys()]
        if await checkpoints.run(queue_outsiders, config.state, [s.source for s in able]):
            await _consult_catalogue(config)
            problems |= await _run(config, able, checkpoints, patience)
        if any(session.gate.sent for session in sessions):
            await _consult_catalogue(config)  # the answers name more artists
        await checkpoints.run(decide_identities)
        return Harvest(
            sources={
                s.name: await checkpoints.run(source_status, s, planned=True) for s in sources
            },
            requests={session.source.name: session.gate.sent for session in sessions},
            problems=problems,
            identities=await checkpoints.run(count_statuses),
            fan_route=await checkpoints.run(fan_crawl_yield),
            corrections=await checkpoints.run(count_open_corrections),
        )


async def _run(
    config: Config, sessions: Sequence[Session], checkpoints: Checkpoints, patience: Patience
) -> dict[str, list[str]]:
    """Until each source has nothing left to ask, or has stopped. Returns why any did."""
    runners = {}
    for session in sessions:
        writer = await checkpoints.run(open_writer, session.source)
        runners[session.source.name] = Runner(session, checkpoints, writer, config.state, patience)
    for runner in runners.values():
        runner.upstream = [runners[name] for name in runner.source.follows if name in runners]
        for earlier in runner.upstream:
            earlier.downstream.append(runner)
    try:
        async with asyncio.TaskGroup() as group:
            for runner in runners.values():
                group.create_task(runner.run())
    except ExceptionGroup as failures:
        raise _first(failures) from None
    return {name: runner.problems for name, runner in runners.items() if runner.problems}


async def _consult_catalogue(config: Config) -> None:
    with closing(consult_catalogue(config)) as commits:
        for _ in commits:
            await asyncio.sleep(0)  # so that it can be cancelled


async def _requeue(
    checkpoints: Checkpoints, source: AnySource, retry_failed: bool, older_than: float | None
) -> None:
    kinds = source.kinds().keys()
    askable = kinds - source.personal_kinds  # the others' names are erased once they finish
    await checkpoints.run(queries.requeue_failed, source.name, kinds, permanent_too=False)
    if retry_failed:
        await checkpoints.run(queries.requeue_failed, source.name, askable, permanent_too=True)
    if older_than is not None:
        now = time.time()
        kept = await checkpoints.run(
            queries.requeue_stale, source.name, askable, before=now - older_than, now=now
        )
        if kept:
            answers = counted(kept, "answer")
            log.info("%s: %s kept, as its caching rules ask.", source.service.title, answers)


def _first(failure: Exception) -> Exception:
    """Every worker fails alike on a full disk; the user needs to hear it once."""
    return _first(failure.exceptions[0]) if isinstance(failure, ExceptionGroup) else failure
