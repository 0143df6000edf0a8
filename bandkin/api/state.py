"""Looking at the store and clearing parts of it. Nothing here sends a request."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass

from crawler.config import ConfigLike, load_config
from crawler.engine.status import SourcePlan, SourceStatus, source_status
from crawler.errors import BandkinError, did_you_mean
from crawler.identity.decide import decide_identities
from crawler.identity.review import count_open_corrections
from crawler.jobs.routes import plan_harvest
from crawler.sources.configured import active_sources, configured_source
from crawler.sources.listenbrainz.fan_crawl import fan_crawl_yield
from crawler.sources.registry import SOURCES
from crawler.store.database import snapshot
from crawler.store.dumps import Dump, read_dumps
from crawler.store.locks import harvest_lock
from crawler.store.members import count_statuses
from crawler.store.origins import SOURCE, live_origins, origin_names
from crawler.store.purging import purge_name


@dataclass(frozen=True)
class Status:
    artists: int
    identities: dict[str, int]  # artists by how they came by an id; these add up to `artists`
    corrections: int  # names that a service corrected to another
    sources: dict[str, SourceStatus]
    inactive_sources: dict[str, str]  # and why
    fan_route: dict[str, int]
    imports: list[dict[str, str]]
    dumps: list[Dump]


def status(*, config: ConfigLike = None) -> Status:
    """How far the harvest is. It can be asked while one runs."""
    settings = load_config(config)
    sources, inactive = {}, {}
    with snapshot(settings.state) as db:
        origins = live_origins(db)
        harvested = {origin.name for origin in origins if origin.kind == SOURCE}
        for name in SOURCES:
            source = configured_source(settings, name)
            obstacle = source.missing_setting() if source.settings.enabled else "not enabled"
            if obstacle:
                inactive[name] = obstacle
            if not obstacle or name in harvested:
                sources[name] = source_status(db, source)
        identities = count_statuses(db)
        return Status(
            artists=sum(identities.values()),
            identities=identities,
            corrections=count_open_corrections(db),
            sources=sources,
            inactive_sources=inactive,
            fan_route=fan_crawl_yield(db),
            imports=[{"name": o.name, "kind": o.kind} for o in origins if o.kind != SOURCE],
            dumps=read_dumps(db),
        )


def plan(
    *, sources: Iterable[str] | None = None, dumps: bool = False, config: ConfigLike = None
) -> dict[str, SourcePlan]:
    """The requests, hours and days that a harvest would take from here, by source.

    With `dumps`, those of `harvest(dumps=True)`; each download is then an entry too.
    """
    settings = load_config(config)
    return plan_harvest(settings, active_sources(settings, sources), dumps=dumps)


def purge(name: str, *, config: ConfigLike = None) -> list[str]:
    """Delete the data of a source, or of the imports with this name; returns what kinds went.

    What was derived from it goes too. The collection and the choices made in `resolve` stay.
    """
    state = load_config(config).state
    with snapshot(state) as db:
        names = origin_names(db)
    if name not in names:
        if name in SOURCES:
            return []
        stored = f" Stored: {', '.join(names)}." if names else " Nothing is stored."
        raise BandkinError(
            f"No source or import is named {name!r}.{did_you_mean(name, names) or stored}"
        )
    with harvest_lock(state) if name in SOURCES else nullcontext():
        return purge_name(state, name, then=decide_identities)
