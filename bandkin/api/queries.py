"""Trying one hit-count query, and loading an index to ask."""

from collections.abc import Iterable, Sequence

from crawler.config import ConfigLike, load_config
from crawler.config.profiles import DEFAULT_PROFILE
from crawler.files.inputs import PathLike
from crawler.hits.results import Tried
from crawler.hits.search import Scope
from crawler.jobs import indexing, trying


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
    settings, trial = load_config(config), trying.checked_trial(term, other, hits)

    def in_corpus(scope: Scope) -> Tried:
        from analysis.counts.trying import try_corpus
        from analysis.evidence import open_evidence

        with open_evidence(settings) as evidence:
            return try_corpus(evidence, scope, trial, literal=literal)

    return trying.try_sources(settings, trial, sources, profile, in_corpus)


def index_documents(
    *paths: PathLike, name: str | None = None, config: ConfigLike = None
) -> dict[str, int]:
    """Load documents into the OpenSearch or Elasticsearch index; returns how many, by set.

    Paths are read as by `import_documents`, but streamed to the server and not stored here.
    Without any, the stored documents are loaded. Each path is a set, or all are the one set
    `name`. A set acts as a site, and loading it again replaces it.
    """
    return indexing.index_documents(load_config(config), paths, name)
