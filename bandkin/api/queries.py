"""Trying one hit-count query, and loading an index to ask."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.config import Config, ConfigLike, load_config
from crawler.config.profiles import DEFAULT_PROFILE, EVERYWHERE
from crawler.engine import trial
from crawler.engine.blocking import run_blocking
from crawler.errors import BandkinError, UsageError, choose
from crawler.files.documents import SUFFIXES, read_documents
from crawler.files.finding import find_inputs, size_on_disk
from crawler.files.inputs import Input, PathLike, uncompressed
from crawler.files.lists import synonyms
from crawler.hits import running
from crawler.hits.indexing import Texts, load_sets
from crawler.hits.jobs import CORPUS
from crawler.hits.search import ANYTHING, Scope, Search, Term, searchable
from crawler.progress import log, progress
from crawler.sources.opensearch import OpenSearch
from crawler.sources.searching import Found, Hit
from crawler.store import documents, reading
from crawler.store.database import snapshot
from crawler.store.origins import live_origins

MOST_HITS = 100


@dataclass(frozen=True)
class Tried:
    """One source's answer for one site. `count` is the sum over `queries`."""

    source: str
    site: str
    queries: list[str]
    count: int
    unit: str
    exact: bool
    hits: list[Hit]


def try_query(
    term: str | Sequence[str],
    other: str | Sequence[str] | None = None,
    *,
    sources: Iterable[str] | None = None,
    profile: str = DEFAULT_PROFILE,
    hits: int = 5,
    literal: bool = False,
    config: ConfigLike = None,
) -> list[Tried]:
    """Send the query for a term, or for two, and get its text, count and first hits.

    A term is a name or its synonyms. Nothing is stored.
    """
    if not 1 <= hits <= MOST_HITS:
        raise UsageError(f"--hits must be from 1 to {MOST_HITS}.")
    settings = load_config(config)
    terms = _term(term), ANYTHING if other is None else _term(other)
    places = [
        (name, site.scope)
        for name in running.source_names(settings, sources)
        for site in running.sites_of(settings, name, profile)
    ]
    return [
        _try_corpus(settings, scope, terms, hits, literal)
        if name == CORPUS
        else _try_service(settings, name, scope, terms, hits)
        for name, scope in places
    ]


def index_documents(
    *paths: PathLike, name: str | None = None, config: ConfigLike = None
) -> dict[str, int]:
    """Load documents into the OpenSearch or Elasticsearch index; returns how many, by set.

    Paths are read as by `import_documents`, but streamed to the server and not stored here.
    Without any, the stored documents are loaded. Each path is a set, or all are the one set
    `name`. A set acts as a site, and loading it again replaces it.
    """
    settings = load_config(config)
    source = running.search_source(settings, OpenSearch.service.name, ready=True)
    assert isinstance(source, OpenSearch)
    if paths:
        files: dict[str, list[Input]] = {}
        for path in dict.fromkeys(paths):
            site = name or uncompressed(Path(path).absolute().name).stem
            files.setdefault(site, []).extend(find_inputs(path, SUFFIXES))
        sets = {site: _texts(site, found) for site, found in files.items()}
        return run_blocking(load_sets(settings, source, sets))
    if name:
        raise UsageError("--as names files; the stored sets keep their own names.")
    with snapshot(settings.state) as db:
        origins = [o for o in live_origins(db) if reading.has_rows(db, "documents", o.id)]
    if not origins:
        raise BandkinError("No documents are stored. Give the files to load.")
    stored = {origin.name: _stored_texts(settings, origin.id) for origin in origins}
    return run_blocking(load_sets(settings, source, stored))


def _term(given: str | Sequence[str]) -> Term:
    term = synonyms(given) if isinstance(given, str) else tuple(given)
    if not searchable(term):
        raise UsageError(f"No search can find {given!r}: it sees only letters and digits.")
    return term


def _try_service(
    config: Config, name: str, scope: Scope, terms: tuple[Term, Term], hits: int
) -> Tried:
    source = running.search_source(config, name, ready=True)
    queries = source.trials(scope, searchable(terms[0]), searchable(terms[1]), hits)
    found: list[Found] = []
    for answer in run_blocking(trial.ask(config, source, queries)):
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
        [hit for part in found for hit in part.hits][:hits],
    )


def _try_corpus(
    config: Config, scope: Scope, terms: tuple[Term, Term], hits: int, literal: bool
) -> Tried:
    from analysis.evidence import open_evidence
    from analysis.text import corpus, first_hits

    with open_evidence(config) as evidence:
        sets = {name: [name] for name in corpus(evidence).sets}
        count, first = first_hits(
            evidence,
            terms[0],
            terms[1] or None,
            required=scope.require,
            excluded=scope.exclude,
            patterns=scope.patterns,
            literal=literal,
            sets=None if scope.site == EVERYWHERE else choose("set of documents", scope.site, sets),
            limit=hits,
        )
    text = Search.of(scope, *terms).text()
    return Tried(CORPUS, scope.site, [text], count, "documents", True, [Hit(*h) for h in first])


def _texts(site: str, files: list[Input]) -> Texts:
    with progress(f"Loading {site}", size_on_disk(files)) as task:
        files = [replace(file, tally=files[0].tally, task=task) for file in files]
        yield from ((document.title, document.text) for document in read_documents(files))
    for line in files[0].tally.lines():
        log.info("%s", line)


def _stored_texts(config: Config, origin: int) -> Iterator[tuple[str, str]]:
    with snapshot(config.state) as db:
        yield from documents.contents(db, origin)
