"""A table of counts to fetch, and the single queries that fill it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import orjson

from crawler.hits.search import Scope, Term, digest

# The kinds of query. Each has a `CountQuery` for its arguments.
SINGLES, MORE_PAGES, PAIRS, SIZE = "term counts", "page lists", "pair counts", "index size"
COUNT_KINDS = (SINGLES, MORE_PAGES, PAIRS, SIZE)
SNIPPETS, TOP_PAGES = "snippets", "top pages"
TRIAL = "trial"

CORPUS = "corpus"  # the source of counts that is no service: the stored documents


class Method(StrEnum):
    """Where counts come from (Geleijnse & Korst 2006)."""

    HITS = "hits"  # pages that hold both terms
    PM = "pm"  # phrases such as "G artists such as A"
    DM = "dm"  # mentions in the documents about each term


class Site(NamedTuple):
    scope: Scope
    weight: float


class CountJob(NamedTuple):
    """A table of counts from one source: `terms` × `others`, or all pairs if that is None."""

    source: str
    unit: str
    profile: str
    sites: Sequence[Site]
    terms: Sequence[Term]
    others: Sequence[Term] | None
    of_collection: bool
    method: Method = Method.HITS
    needs_size: bool = False

    @property
    def key(self) -> str:
        """The collection's job replaces the one made when the collection was smaller."""
        terms = None if self.of_collection else self.terms
        return digest(self.profile, self.method, terms, self.others)

    @property
    def columns(self) -> Sequence[Term]:
        return self.terms if self.others is None else self.others

    def to_json(self) -> str:
        sites = [(scope._asdict(), weight) for scope, weight in self.sites]
        return orjson.dumps({**self._asdict(), "sites": sites}).decode()

    @classmethod
    def from_json(cls, text: str) -> "CountJob":
        job = cls(**orjson.loads(text))
        sites: Sequence[Any] = job.sites
        return job._replace(
            sites=[Site(Scope(**scope), weight) for scope, weight in sites],
            terms=list(map(tuple, job.terms)),
            others=None if job.others is None else list(map(tuple, job.others)),
            method=Method(job.method),
        )


class CountQuery(NamedTuple):
    """One query as it is sent, and the cells that it counts: `terms` × `others`, by their keys.

    The empty key stands for no term. Where a source lacks OR, a count is the sum of its `parts`.
    """

    sent: str
    where: dict[str, str]  # what goes beside the text: the site, the language, the index…
    terms: Sequence[str] = ("",)
    others: Sequence[str] = ("",)
    part: int = 0
    parts: int = 1
    offset: int = 0
    hits: int = 0  # how many to list
