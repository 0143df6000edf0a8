"""Hit counts: how many pages hold two terms."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import TypeAlias

from analysis.counts import CountTables
from analysis.counts.combining import Scoring
from analysis.counts.evidence import collection_terms
from analysis.counts.scores import DEFAULT_AGAINST, DEFAULT_FOR_PAIRS, SCORES, score_name
from analysis.counts.stored import CountRequest
from analysis.evidence import open_evidence
from crawler.config import Config, ConfigLike, load_config
from crawler.config.profiles import DEFAULT_PROFILE
from crawler.engine.status import SourcePlan
from crawler.errors import BandkinError, UsageError, choose
from crawler.files.inputs import PathLike
from crawler.files.labels import read_terms
from crawler.files.lists import synonyms
from crawler.hits.jobs import CORPUS, CountJob, Method
from crawler.hits.search import Term, term_key
from crawler.jobs import counting
from crawler.progress import log
from crawler.wording import age_in_seconds

# A file, or its entries: each a name, a name with `<SYNONYM>`s, or a tuple of synonyms.
Terms: TypeAlias = PathLike | Iterable[str | Sequence[str]]

SHOWN_NAMES = 5


def counts(
    *,
    pairs: bool = False,
    against: Terms | None = None,
    terms: Terms | None = None,
    sources: Iterable[str] | None = None,
    profile: str = DEFAULT_PROFILE,
    method: str = "hits",
    score: str | None = None,
    exponent: float | None = None,
    normalise: str = "none",
    equalise_sources: bool = True,
    equalise_sites: bool = True,
    weights: Mapping[str, float] | None = None,
    top: int | None = None,
    zeros: bool | None = None,
    literal: bool = False,
    cluster: str | None = None,
    wait: bool = True,
    retry_failed: bool = False,
    older_than: str | timedelta | None = None,
    config: ConfigLike = None,
) -> CountTables:
    """Count and score all `pairs` of the terms, or the terms `against` a list of labels.

    The terms are the collection's artists, unless `terms` gives others. `sources` are
    "wikipedia" (the default), "opensearch", "mojeek", "serpapi" and "corpus", the stored
    documents. Only counts that are not stored yet are asked for, so another `score`, `exponent`,
    `normalise` or `weights` costs no request. `method` "pm" or "dm" counts phrases or mentions in
    text, at a cost that is linear in the terms. `wait`, `retry_failed` and `older_than` are as in
    `harvest`; `literal` and `cluster` apply to the corpus.

    The result has the tables `scores`, `processed`, `raw`, `queries` and `settings`. A count that
    is not known is None, never 0.
    """
    settings = load_config(config)
    asked = _asked(settings, pairs, against, terms, sources, profile, method, score)
    scoring = Scoring(
        name=asked.score,
        exponent=exponent,
        normalise=normalise,
        equalise_sources=equalise_sources,
        equalise_sites=equalise_sites,
        weights=weights or {},
    )
    if unused := scoring.weights.keys() - {job.source for job in asked.jobs}:
        raise UsageError(f"There is a weight for {min(unused)!r}, which is not among the sources.")
    if top is not None and top < 1:
        raise UsageError("--top must be at least 1.")
    age = age_in_seconds(older_than)
    request = CountRequest(asked.jobs, scoring, zeros, top, literal)
    complete, requests = True, 0
    if asked.remote:
        request.remember(settings.state)  # first, since a later harvest may finish the table
        harvested = counting.run_jobs(
            settings, asked.remote, wait=wait, retry_failed=retry_failed, older_than=age
        )
        complete, requests = harvested.complete, sum(harvested.requests.values())
    with open_evidence(settings) as evidence:
        tables = request.tables(evidence, complete=complete, cluster=cluster)
    if not asked.remote:
        request.remember(settings.state)
    return replace(tables, requests=requests)


def plan_counts(
    *,
    pairs: bool = False,
    against: Terms | None = None,
    terms: Terms | None = None,
    sources: Iterable[str] | None = None,
    profile: str = DEFAULT_PROFILE,
    method: str = "hits",
    score: str | None = None,
    config: ConfigLike = None,
) -> dict[str, SourcePlan]:
    """At most how many requests, hours and days `counts` needs. Nothing is sent or stored."""
    settings = load_config(config)
    asked = _asked(settings, pairs, against, terms, sources, profile, method, score)
    return counting.plan_jobs(settings, asked.remote)


def cancel_counts(*, sources: Iterable[str] | None = None, config: ConfigLike = None) -> int:
    """Keep later harvests from continuing what `counts` was asked; returns how many tables.

    The counts that were fetched stay.
    """
    settings = load_config(config)
    names = counting.source_names(settings, sources or counting.SEARCH_SOURCES)
    return counting.cancel_jobs_of(settings, names)


@dataclass
class _Asked:
    jobs: list[CountJob]
    score: str

    @property
    def remote(self) -> list[CountJob]:
        return [job for job in self.jobs if job.source != CORPUS]


def _asked(
    config: Config,
    pairs: bool,
    against: Terms | None,
    terms: Terms | None,
    sources: Iterable[str] | None,
    profile: str,
    method: str,
    score: str | None,
) -> _Asked:
    if pairs == (against is not None):
        raise UsageError("Give either --pairs or --against FILE.")
    names = counting.source_names(config, sources)
    way = choose("method", method.lower(), {way.value: way for way in Method})
    score = score_name(score or (DEFAULT_FOR_PAIRS if pairs else DEFAULT_AGAINST))
    needs = SCORES[score].needs
    if way is not Method.HITS and (pairs or terms is not None):
        raise UsageError(f"The method {method!r} counts the collection --against a list of labels.")
    if way is not Method.HITS and needs:
        raise UsageError(f"The score {score!r} needs single counts, which {method!r} has not.")

    others = None if against is None else _read(against)
    if terms is None:
        with open_evidence(config) as evidence:
            rows = collection_terms(evidence)
    else:
        rows = _read(terms)
    if len(rows) < (2 if pairs else 1):
        raise BandkinError("There are too few terms. `bandkin add` artists, or give --terms FILE.")
    if wordless := [term[0] for term in (*rows, *(others or ())) if not term_key(term)]:
        shown = ", ".join(map(repr, wordless[:SHOWN_NAMES])) + "…" * (len(wordless) > SHOWN_NAMES)
        log.warning("No search can find %s: it sees only letters and digits. Add a synonym.", shown)
    table = CountJob("", "", profile, (), rows, others, terms is None, way, "size" in needs)
    return _Asked([counting.job_for(config, name, table) for name in names], score)


def _read(terms: Terms) -> list[Term]:
    if isinstance(terms, str | os.PathLike):
        return read_terms(terms)
    found = (
        tuple(term) if isinstance(term, tuple | list) else synonyms(str(term)) for term in terms
    )
    if distinct := list(dict.fromkeys(filter(None, found))):
        return distinct
    raise UsageError("A list of terms is empty.")
