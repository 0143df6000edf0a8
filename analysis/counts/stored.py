"""The tables of counts that the user asked for, made again from the store."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from analysis.counts.combining import Scoring
from analysis.counts.evidence import collection_terms, harvested_tables
from analysis.counts.layers import Layer, corpus_layers, harvested_layers, mention_layer
from analysis.counts.scores import DEFAULT_AGAINST, DEFAULT_FOR_PAIRS
from analysis.counts.tables import CountTables
from analysis.evidence import Evidence
from crawler.config.profiles import EVERYWHERE
from crawler.errors import BandkinError
from crawler.hits.jobs import CORPUS, SNIPPETS, TOP_PAGES, CountJob, Method
from crawler.store.count_tables import count_table_settings, save_count_table
from crawler.store.counts import all_jobs
from crawler.store.queries import State, tally


@dataclass(frozen=True)
class CountRequest:
    """One table of terms from one or more sources, and how to score it."""

    jobs: Sequence[CountJob]
    scoring: Scoring
    zeros: bool | None = None
    top: int | None = None
    literal: bool = False

    def tables(
        self, evidence: Evidence, *, complete: bool = True, cluster: str | None = None
    ) -> CountTables:
        first = self.jobs[0]
        is_current = first.of_collection and list(first.terms) == collection_terms(evidence)
        ids = evidence.artists.ids if is_current else None
        layers = list(self._layers(evidence, complete, cluster))
        return CountTables(self.jobs, layers, self.scoring, ids, self.zeros, self.top, complete)

    def remember(self, state: Path) -> None:
        """A service's job is stored with its counts, and goes when they are purged."""
        key, sources = self.jobs[0].key, [job.source for job in self.jobs]
        settings = {
            "key": key,
            "sources": sources,
            "scoring": asdict(replace(self.scoring, weights=dict(self.scoring.weights))),
            "options": {"zeros": self.zeros, "top": self.top, "literal": self.literal},
        }
        for job in self.jobs:
            if job.source == CORPUS:
                terms = () if job.of_collection else job.terms
                settings["corpus"] = job._replace(terms=terms).to_json()
        save_count_table(state, " ".join([key, *sorted(sources)]), settings)

    def _layers(self, evidence: Evidence, complete: bool, cluster: str | None) -> Iterator[Layer]:
        if self.jobs[0].method is not Method.HITS:
            yield mention_layer(evidence, self.jobs[0], complete=complete)
            return
        for job in self.jobs:
            if job.source != CORPUS:
                yield from harvested_layers(evidence.db, job)
                continue
            if evidence.renamed and any(site.scope.site != EVERYWHERE for site in job.sites):
                evidence = replace(evidence, renamed={})  # a profile has the sets' own names
            yield from corpus_layers(evidence, job, literal=self.literal, cluster=cluster)


def stored_tables(evidence: Evidence) -> Iterator[CountTables]:
    """The latest first, each as it was last scored. The corpus is counted as it is now."""
    for request in _requests(evidence):
        with suppress(BandkinError):  # the documents that it counted are gone
            yield request.tables(evidence, complete=_has_its_texts(evidence, request))


def _requests(evidence: Evidence) -> Iterator[CountRequest]:
    """Those that are remembered, then any other harvested table under its default score."""
    harvested = {(job.source, job.key): job for job in all_jobs(evidence.db)}
    given: set[tuple[str, str]] = set()
    for settings in count_table_settings(evidence.db):
        if jobs := _jobs(evidence, settings, harvested):
            given.update((job.source, job.key) for job in jobs)
            yield CountRequest(jobs, Scoring(**settings["scoring"]), **settings["options"])
    for table in harvested_tables(evidence):
        if jobs := [job for job in table if (job.source, job.key) not in given]:
            default = DEFAULT_FOR_PAIRS if jobs[0].others is None else DEFAULT_AGAINST
            yield CountRequest(jobs, Scoring(name=default))


def _jobs(
    evidence: Evidence, settings: dict[str, Any], harvested: dict[tuple[str, str], CountJob]
) -> list[CountJob]:
    """Those of a remembered request that are still stored, and still have the same terms."""
    found = {source: harvested.get((source, settings["key"])) for source in settings["sources"]}
    first = next(filter(None, found.values()), None)
    if "corpus" in settings and evidence.origins("documents"):
        job = CountJob.from_json(settings["corpus"])
        current = first.terms if first else collection_terms(evidence)
        found[CORPUS] = job._replace(terms=current) if job.of_collection else job
    jobs = [job for job in found.values() if job and job.terms]
    jobs = [job for job in jobs if job.terms == jobs[0].terms]
    if jobs and jobs[0].method is not Method.HITS:  # they count whoever is in the collection
        return [job._replace(terms=collection_terms(evidence)) for job in jobs]
    return jobs


def _has_its_texts(evidence: Evidence, request: CountRequest) -> bool:
    """False while PM or DM waits for snippets or pages."""
    return request.jobs[0].method is Method.HITS or not any(
        states[State.PENDING]
        for job in request.jobs
        for kind, states in tally(evidence.db, job.source).get(job.source, {}).items()
        if kind in (SNIPPETS, TOP_PAGES)
    )
