"""A whole harvest: first any dumps that are due, then the requests."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from crawler.config import Config
from crawler.dumps.archives import stamp_time
from crawler.dumps.publishers import PUBLISHERS
from crawler.engine import harvest as engine
from crawler.engine.blocking import run_blocking
from crawler.engine.harvest import Harvest
from crawler.engine.runner import Patience
from crawler.engine.terms import check_terms
from crawler.errors import BandkinError
from crawler.jobs.dump_download import download_newest, dump_server, take_in
from crawler.jobs.routes import dumps_on_hand, sources_with_dumps, why_use_dumps
from crawler.progress import log
from crawler.sources.base import AnySource
from crawler.store.dumps import Dump
from crawler.wording import day


async def harvest(
    config: Config,
    sources: Sequence[AnySource],
    *,
    dumps: bool,
    patience: Patience,
    retry_failed: bool = False,
    older_than: float | None = None,
) -> Harvest:
    """Without `dumps`, only one that bandkin downloaded before is downloaded, to refresh it."""
    on_hand = dumps_on_hand(config)
    oldest = -1.0 if older_than is None else time.time() - older_than
    due = _due(config, sources, on_hand, dumps, oldest)
    for source in (*sources, *(dump_server(config, source) for source in due)):
        check_terms(config, source)
    requests, problems = {}, {}
    for source in due:
        publisher, name = PUBLISHERS[source.name], f"{source.name} dump"
        present = on_hand.get(publisher.dump)
        made_at = (present.made_at or 0) if present else 0
        # Another project, or an interrupted run, may have left one in the folder.
        archive = next(reversed(publisher.archives(config.dump_folder)), None)
        if not archive or (stamp_time(archive.name) or 0) <= max(made_at, oldest):
            archive, requests[name], problem = await download_newest(
                config, source, patience, made_at
            )
            if problem:
                log.warning("%s stopped: %s.", publisher.title, problem)
                problems[name] = [problem]
        if archive:
            await take_in(config, publisher, archive)
    if problems:  # the others would ask, for days, what the dump answers
        sources = [s for s in sources if not s.follows and s.name not in PUBLISHERS]
    harvested = await engine.harvest(
        config, sources, patience=patience, retry_failed=retry_failed, older_than=older_than
    )
    return replace(
        harvested,
        requests=requests | harvested.requests,
        problems=problems | harvested.problems,
        missing_dumps=tuple(problems),
    )


def _due(
    config: Config,
    sources: Sequence[AnySource],
    on_hand: dict[str, Dump],
    asked: bool,
    oldest: float,
) -> list[AnySource]:
    able = sources_with_dumps(config, sources)
    if asked and not able:
        raise BandkinError("Only musicbrainz and listenbrainz have dumps, and neither is in use.")
    due = []
    for source in able:
        dump = on_hand.get(PUBLISHERS[source.name].dump)
        stale = dump is not None and (dump.made_at or 0) <= oldest
        if (asked and not dump) or (dump and stale and (asked or dump.downloaded)):
            due.append(source)
        elif dump and stale:
            dated = f" of {day(dump.made_at)}" if dump.made_at else ""
            log.warning("%s%s goes on answering; --dumps fetches the newest.", dump.title, dated)
    return due


def harvest_or_offer_dumps(
    config: Config, sources: Sequence[AnySource], patience: Patience, accept: Callable[[str], bool]
) -> Harvest:
    """Offer the dumps once: beforehand if they are quicker, or else if the lists came back thin."""

    def go(*, dumps: bool) -> Harvest:
        return run_blocking(harvest(config, sources, dumps=dumps, patience=patience))

    if reason := why_use_dumps(config, sources):
        return go(dumps=accept(reason))
    harvested = go(dumps=False)
    reason = why_use_dumps(config, sources)
    return go(dumps=True) if reason and accept(reason) else harvested
