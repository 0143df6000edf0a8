"""What the sources that count hits share: from jobs to queries, and from results to answers."""

import copy
import html
import re
from abc import abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from crawler.config.profiles import EVERYWHERE
from crawler.errors import UsageError
from crawler.hits.jobs import (
    COUNT_KINDS,
    PAIRS,
    SNIPPETS,
    TOP_PAGES,
    TRIAL,
    CountJob,
    CountQuery,
    Method,
)
from crawler.hits.results import Found
from crawler.hits.search import Scope, Search, Term, digest
from crawler.hits.texts import DOCUMENTS_PER_TERM, SNIPPETS_PER_SEARCH, text_searches
from crawler.records import Document
from crawler.sources.base import S, Source, StoreView
from crawler.sources.count_plan import RANK, Listing, Plan
from crawler.store.answers import Answer
from crawler.store.counts import HitCounts, open_jobs
from crawler.store.queries import Query, State

LARGEST_COUNT = 2**53
_TEXT_QUERIES = {
    Method.PM: (SNIPPETS, SNIPPETS_PER_SEARCH),
    Method.DM: (TOP_PAGES, DOCUMENTS_PER_TERM),
}
_WHERE = ("site", "language", "country", "region", "file_type", "corpus")
_WEB_SITE = re.compile(r"[\w-]+(\.[\w-]+)*(/[\w./%-]*)?")
_TAG = re.compile(r"<[^<>]*>")


class SearchSource(Source[S]):
    """It serves every open job in the store, or after `for_job` that one alone."""

    unit: ClassVar[str]
    filters: ClassVar[tuple[str, ...]] = ()  # those of a scope that it can apply
    # The kinds of query that each method needs, and how many share a request.
    methods: ClassVar[Mapping[Method, Mapping[str, int]]] = {
        Method.HITS: dict.fromkeys(COUNT_KINDS, 1),
        Method.PM: {SNIPPETS: 1},
    }
    job: CountJob | None = None

    @abstractmethod
    def render(self, search: Search, scope: Scope) -> list[str]:
        """Queries in the service's syntax whose counts add up to that of the search."""

    def render_for_text(self, search: Search, scope: Scope) -> list[str]:
        """As `render`, where only the hits matter and not their number."""
        return self.render(search, scope)

    def scope(self, requested: Scope) -> Scope:
        """The scope as it will be searched. What the service cannot do is refused by name."""
        requested.refuse_all_but(self.filters, self.service.title)
        return requested

    def listing(self) -> Listing:
        return Listing()

    def block_shape(self, scope: Scope) -> tuple[int, int]:
        """How many terms and others one query can count."""
        return 1, 1

    def count_queries(
        self, scope: Scope, terms: Sequence[Term], others: Sequence[Term]
    ) -> list[CountQuery]:
        texts = self.render(Search.of(scope, terms[0], others[0]), scope)
        place = where(scope)
        return [CountQuery(text, place, part=n, parts=len(texts)) for n, text in enumerate(texts)]

    def size_query(self, scope: Scope) -> CountQuery | None:
        """The query that counts every page, if the service has one."""
        return None

    def for_job(self, job: CountJob) -> Self:
        narrowed = copy.copy(self)
        narrowed.job = job
        return narrowed

    def kinds(self) -> Mapping[str, int]:
        methods = [self.job.method] if self.job else self.methods
        return {kind: n for method in methods for kind, n in self.methods[method].items()}

    def wanted(self, view: StoreView) -> Iterator[Query]:
        for plan in self._plans(view):
            yield from plan.queries()
        yield from self.text_queries(view)

    def queries_to_come(self, view: StoreView) -> Mapping[str, int]:
        return {PAIRS: sum(plan.pairs_to_come() for plan in self._plans(view))}

    def text_queries(self, view: StoreView) -> Iterator[Query]:
        for job, scope in self._work(view, _TEXT_QUERIES):
            kind, hits = _TEXT_QUERIES[job.method]
            for search in text_searches(job, scope):
                for text in self.render_for_text(search, scope):
                    ask = CountQuery(text, where(scope), hits=hits)
                    yield Query(kind, f"{search.groups[0][0]} {digest(*ask)}", ask._asdict(), RANK)

    def trials(self, scope: Scope, term: Term, other: Term, hits: int) -> list[Query]:
        """Queries whose one record is a `Found`; they are for asking, never for storing."""
        asks = self.count_queries(scope, [term], [other])
        return [Query(TRIAL, " ".join(term), ask._replace(hits=hits)._asdict()) for ask in asks]

    def probe(self) -> Query:
        return self.trials(self.scope(Scope()), ("music",), (), hits=1)[0]

    def answer(self, query: Query, found: Found) -> Answer:
        state = State.DONE if checked_count(found.total) else State.EMPTY
        if query.kind == TRIAL:
            return Answer(state, [found])
        if query.kind == SNIPPETS:  # no title: a snippet is not its subject's own article
            hits = (hit for hit in found.hits if hit.text.strip())
            return Answer.of(*(Document(f"{hit.address}#snippet", "", hit.text) for hit in hits))
        pages = found.pages if query.args["hits"] else None
        return Answer(state, [HitCounts([found.total], found.exact, pages)])

    def _plans(self, view: StoreView) -> Iterator[Plan]:
        return (Plan(view.db, self, *work) for work in self._work(view, [Method.HITS]))

    def _work(
        self, view: StoreView, methods: Container[Method]
    ) -> Iterator[tuple[CountJob, Scope]]:
        jobs = [self.job] if self.job else open_jobs(view.db, self.name)
        return ((job, site.scope) for job in jobs if job.method in methods for site in job.sites)


def where(scope: Scope) -> dict[str, str]:
    values = {name: getattr(scope, name) for name in _WHERE}
    return {name: value for name, value in values.items() if value not in ("", EVERYWHERE)}


def web_scope(scope: Scope) -> Scope:
    """With its site as a bare host and path, which can carry no search syntax."""
    site = re.sub(r"^https?://|/$", "", scope.site)
    if site != EVERYWHERE and not _WEB_SITE.fullmatch(site):
        raise UsageError(f"The site {scope.site!r} is not a web address such as allmusic.com.")
    return scope._replace(site=site)


def checked_count(value: Any) -> int:
    """Anything but a plain count makes a reply one of an unknown shape."""
    if type(value) is not int or not 0 <= value < LARGEST_COUNT:
        raise TypeError("not a count")
    return value


def without_markup(snippet: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", snippet)).split())
