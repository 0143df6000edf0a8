"""Harvesting from the services."""

from collections.abc import Iterable
from datetime import timedelta

from crawler.config import ConfigLike, load_config
from crawler.engine import checking
from crawler.engine.blocking import run_blocking
from crawler.engine.checking import Check
from crawler.engine.harvest import Harvest
from crawler.engine.runner import ENDLESS, NONE
from crawler.errors import BandkinError
from crawler.jobs import harvesting
from crawler.sources.configured import active_sources
from crawler.wording import age_in_seconds


def harvest(
    *,
    sources: Iterable[str] | None = None,
    dumps: bool = False,
    wait: bool = True,
    retry_failed: bool = False,
    older_than: str | timedelta | None = None,
    config: ConfigLike = None,
) -> Harvest:
    """Fetch what is pending from every enabled source, or from `sources` alone.

    `dumps` first downloads the dumps of MusicBrainz and ListenBrainz, about 2.7 GB, and then asks
    only for the rest. A source whose quota is spent sleeps until its reset, unless `wait` is false.
    Failures of a passing kind are always tried again; `retry_failed` adds the permanent ones.
    `older_than` ("30d") also refreshes answers and downloaded dumps of that age. It works inside a
    running event loop too.
    """
    return run_blocking(
        harvest_async(
            sources=sources,
            dumps=dumps,
            wait=wait,
            retry_failed=retry_failed,
            older_than=older_than,
            config=config,
        )
    )


async def harvest_async(
    *,
    sources: Iterable[str] | None = None,
    dumps: bool = False,
    wait: bool = True,
    retry_failed: bool = False,
    older_than: str | timedelta | None = None,
    config: ConfigLike = None,
) -> Harvest:
    """`harvest` as a coroutine. Cancelling it loses nothing but the requests in flight."""
    settings = load_config(config)
    return await harvesting.harvest(
        settings,
        active_sources(settings, sources),
        dumps=dumps,
        patience=ENDLESS if wait else NONE,
        retry_failed=retry_failed,
        older_than=age_in_seconds(older_than),
    )


def check(*, sources: Iterable[str] | None = None, config: ConfigLike = None) -> list[Check]:
    """Send each enabled source one known query, to test its key, address and reply."""
    settings = load_config(config)
    active = active_sources(settings, sources)
    if not active:
        raise BandkinError(f"No source is enabled in {settings.file}.")
    return run_blocking(checking.check(settings, active))
