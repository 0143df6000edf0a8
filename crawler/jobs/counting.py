"""Count jobs: making one for each source, estimating their cost, and running them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from crawler.config import Config
from crawler.config.profiles import named_profile
from crawler.engine.blocking import run_blocking
from crawler.engine.planner import open_writer
from crawler.engine.status import SourcePlan, source_plan
from crawler.engine.terms import check_terms
from crawler.errors import UsageError, choose
from crawler.hits.jobs import CORPUS, CountJob, Method, Site
from crawler.hits.search import Scope
from crawler.progress import log
from crawler.sources.configured import active_sources, configured_source
from crawler.sources.registry import SOURCES
from crawler.sources.searching import SearchSource
from crawler.store.counts import cancel_jobs, drop_unanswered, hide_unanswered, save_job
from crawler.store.database import snapshot, writing
from crawler.store.locks import harvest_lock
from crawler.wording import counted, duration

if TYPE_CHECKING:
    from crawler.engine.harvest import Harvest

AnySearchSource: TypeAlias = SearchSource[Any]

DEFAULT_SOURCE = "wikipedia"
MOST_CELLS = 64_000_000  # of a table from a service; reading it back takes 9 bytes for each
SEARCH_SOURCES = [name for name, source in SOURCES.items() if issubclass(source, SearchSource)]


def source_names(config: Config, names: Iterable[str] | None) -> list[str]:
    if not names and not configured_source(config, DEFAULT_SOURCE).settings.enabled:
        raise UsageError(f"{DEFAULT_SOURCE} is not enabled in {config.file}. Name a --source.")
    known = {name: name for name in (*SEARCH_SOURCES, CORPUS)}
    asked = [names] if isinstance(names, str) else names or [DEFAULT_SOURCE]
    return list(dict.fromkeys(choose("source of counts", name, known) for name in asked))


def search_source(config: Config, name: str, *, ready: bool = False) -> AnySearchSource:
    """`ready` insists on the settings that it needs to send requests."""
    source = active_sources(config, [name])[0] if ready else configured_source(config, name)
    assert isinstance(source, SearchSource)
    return source


def sites_of(config: Config, name: str, profile: str) -> list[Site]:
    """A profile as one source will search it. What the source cannot do is refused."""
    requested = named_profile(profile, config.profiles)
    sites = [Site(Scope.of(requested, site), weight) for site, weight in requested.sites.items()]
    if name == CORPUS:
        sites[0].scope.refuse_all_but((), "The corpus")
        return sites
    source = search_source(config, name)
    return [Site(source.scope(scope), weight) for scope, weight in sites]


def job_for(config: Config, name: str, table: CountJob) -> CountJob:
    """The job that asks one source for this table."""
    job = table._replace(source=name, sites=sites_of(config, name, table.profile))
    if job.method is not Method.HITS and job.sites[0].scope.patterns:
        raise UsageError(f"The method {job.method.value!r} takes no `patterns` from a profile.")
    if name == CORPUS:
        return job._replace(unit="documents")
    source = search_source(config, name)
    if job.method not in source.methods:
        raise UsageError(f"{source.service.title} gives no documents, so it cannot serve DM.")
    if job.method is Method.HITS and len(job.terms) * len(job.columns) > MOST_CELLS:
        raise UsageError(
            f"{len(job.terms):,} × {len(job.columns):,} counts are more than the {MOST_CELLS:,}"
            " that can be asked of a service. Use fewer terms, or --source corpus."
        )
    return job._replace(unit=source.unit)


def plan_jobs(config: Config, jobs: Sequence[CountJob]) -> dict[str, SourcePlan]:
    with snapshot(config.state) as db:
        hide_unanswered(db)
        sources = (search_source(config, job.source).for_job(job) for job in jobs)
        return {source.name: source_plan(db, source) for source in sources}


def run_jobs(
    config: Config,
    jobs: Sequence[CountJob],
    *,
    wait: bool,
    retry_failed: bool,
    older_than: float | None,
) -> "Harvest":
    """Remember the jobs, so that any later harvest continues them, and work on them alone."""
    # Counting in the corpus, and planning, should not wait for the HTTP client to load.
    from crawler.engine.harvest import harvest
    from crawler.engine.runner import ENDLESS, NONE

    sources = [search_source(config, job.source, ready=True).for_job(job) for job in jobs]
    for source in sources:
        check_terms(config, source)
    for plan in plan_jobs(config, jobs).values():
        if plan.requests:
            cost = f"{'at most ' * plan.is_estimate}{counted(plan.requests, 'request')}"
            log.info("%s: %s, %s.", plan.title, cost, duration(plan.days * 86_400))
    with harvest_lock(config.state), writing(config.state) as db:
        for source, job in zip(sources, jobs, strict=True):
            open_writer(db, source)
            save_job(db, job)
            drop_unanswered(db, source.name)
    patience = ENDLESS if wait else NONE
    return run_blocking(
        harvest(
            config, sources, patience=patience, retry_failed=retry_failed, older_than=older_than
        )
    )


def cancel_jobs_of(config: Config, names: Sequence[str]) -> int:
    with harvest_lock(config.state), writing(config.state) as db:
        cancelled = sum(cancel_jobs(db, name) for name in names)
        for name in names:
            drop_unanswered(db, name)
    return cancelled
