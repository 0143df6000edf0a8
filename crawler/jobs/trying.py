"""Trying one hit-count query on a service, without storing its answer."""

from collections.abc import Callable, Iterable, Sequence

from crawler.config import Config
from crawler.engine import checking
from crawler.engine.blocking import run_blocking
from crawler.errors import BandkinError, UsageError
from crawler.files.lists import synonyms
from crawler.hits.jobs import CORPUS
from crawler.hits.results import Found, Trial, Tried
from crawler.hits.search import ANYTHING, Scope, Term, searchable
from crawler.jobs.counting import search_source, sites_of, source_names

MOST_HITS = 100


def checked_trial(term: str | Sequence[str], other: str | Sequence[str] | None, hits: int) -> Trial:
    if not 1 <= hits <= MOST_HITS:
        raise UsageError(f"--hits must be from 1 to {MOST_HITS}.")
    return Trial(_term(term), ANYTHING if other is None else _term(other), hits)


def try_sources(
    config: Config,
    trial: Trial,
    names: Iterable[str] | None,
    profile: str,
    try_corpus: Callable[[Scope], Tried],
) -> list[Tried]:
    places = [
        (name, site.scope)
        for name in source_names(config, names)
        for site in sites_of(config, name, profile)
    ]
    return [
        try_corpus(scope) if name == CORPUS else _try_service(config, name, scope, trial)
        for name, scope in places
    ]


def _term(given: str | Sequence[str]) -> Term:
    term = synonyms(given) if isinstance(given, str) else tuple(given)
    if not searchable(term):
        raise UsageError(f"No search can find {given!r}: it sees only letters and digits.")
    return term


def _try_service(config: Config, name: str, scope: Scope, trial: Trial) -> Tried:
    source = search_source(config, name, ready=True)
    queries = source.trials(scope, searchable(trial.term), searchable(trial.other), trial.hits)
    found: list[Found] = []
    for answer in run_blocking(checking.ask(config, source, queries)):
        if not answer.records:
            raise BandkinError(f"{source.service.title}: {answer.note}.")
        found += [record for record in answer.records if isinstance(record, Found)]
    return Tried(
        name,
        scope.site,
        [query.args["sent"] for query in queries],
        sum(part.total for part in found),
        source.unit,
        all(part.exact for part in found),
        [hit for part in found for hit in part.hits][: trial.hits],
    )
