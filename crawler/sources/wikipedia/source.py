"""Wikipedia's requests, and the parsing of its search results."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from crawler.config.profiles import EVERYWHERE
from crawler.config.sources import WikipediaSettings
from crawler.errors import UsageError
from crawler.hits.jobs import SIZE, SNIPPETS, TOP_PAGES, TRIAL, CountQuery, Method
from crawler.hits.results import Found, Hit
from crawler.hits.search import Scope, Search, any_of
from crawler.hits.texts import DOCUMENTS_PER_TERM
from crawler.sources.base import Cleanup, Service, StoreView
from crawler.sources.count_plan import RANK, Listing
from crawler.sources.faults import Rejected, Retry
from crawler.sources.messages import Reply, Request
from crawler.sources.searching import SearchSource, where, without_markup
from crawler.sources.wikipedia import articles
from crawler.sources.wikipedia.articles import GUESSES, LINKED, NAMED, PAGES, TITLES_PER_REQUEST
from crawler.sources.wikipedia.envelope import api_request, checked_body
from crawler.store import facts
from crawler.store.answers import Answer
from crawler.store.counts import ForgetQueries
from crawler.store.dumps import CATALOGUE
from crawler.store.queries import DropPending, Query, State, asked_keys, count_new, count_pending

LONGEST_QUERY = 300
LARGEST_PAGE = 500
# The robot policy: after a reply that took over a second, wait five.
SLOW_SECONDS, REST_SECONDS = 1, 5
_EDITION = re.compile(r"(?<=://)[a-z-]+(?=\.wikipedia\.org/)")


class Wikipedia(SearchSource[WikipediaSettings]):
    service = Service(
        name="wikipedia",
        title="Wikipedia",
        domains=("wikipedia.org",),
        max_rate=200 / 60,
        max_concurrency=1,
        licence="CC BY-SA 4.0",
        credit="Text and hit counts from Wikipedia, by its contributors",
        homepage="https://www.wikipedia.org",
        typical_bytes={LINKED: 12_000, NAMED: 6_000},
    )
    follows = ("musicbrainz", "wikidata")
    unit = "articles"
    filters = ("language",)
    methods: ClassVar = {
        **SearchSource.methods,
        Method.DM: {TOP_PAGES: 1, PAGES: TITLES_PER_REQUEST},
    }

    @property
    def language(self) -> str:
        edition = _EDITION.search(self.settings.url)
        return self.settings.language or (edition[0] if edition else "en")

    @property
    def _fetches_articles(self) -> bool:
        return "articles" in self.settings.fetch and self.job is None

    def kinds(self) -> Mapping[str, int]:
        own = {LINKED: TITLES_PER_REQUEST, NAMED: TITLES_PER_REQUEST // GUESSES}
        return {**(own if self._fetches_articles else {}), **super().kinds()}

    def cleanups(self, view: StoreView) -> Iterator[Cleanup]:
        """An article that was found by name gives way once Wikidata links one."""
        if self._fetches_articles:
            titles = facts.articles(view.db, self.language)
            linked = [f"{m.key} {self.language}" for m in view.members() if m.mbid in titles]
            yield ForgetQueries(NAMED, linked)
            needed = {query.key for query in articles.named_queries(view, self.language)}
            yield DropPending(NAMED, asked_keys(view.db, self.name, NAMED) - needed)

    def replaced_by(self, dumps: Container[str]) -> Mapping[str, str]:
        return {NAMED: LINKED} if CATALOGUE in dumps else {}

    def wanted(self, view: StoreView) -> Iterator[Query]:
        if self._fetches_articles:
            yield from articles.linked_queries(view, self.language)
            if view.upstream_done:
                yield from articles.named_queries(view, self.language)
        yield from super().wanted(view)

    def queries_to_come(self, view: StoreView) -> Mapping[str, int]:
        named = articles.named_queries(view, self.language) if self._fetches_articles else ()
        to_come = count_new(view.db, self.name, named) + Counter(super().queries_to_come(view))
        searches = (query for query in self.text_queries(view) if query.kind == TOP_PAGES)
        to_come[PAGES] = DOCUMENTS_PER_TERM * (
            count_new(view.db, self.name, searches).total()
            + count_pending(view.db, self.name, [TOP_PAGES])
        )
        return {kind: n for kind, n in to_come.items() if kind in self.kinds()}

    def scope(self, requested: Scope) -> Scope:
        if requested.site not in (EVERYWHERE, "wikipedia.org"):
            raise UsageError(
                f"Wikipedia cannot search the site {requested.site!r}. Use a profile without"
                " `sites`, or another source."
            )
        language = requested.language or self.language
        if language != self.language and not _EDITION.search(self.settings.url):
            raise UsageError(
                f"Wikipedia's url is a wiki in {self.language!r}, so it cannot search in the"
                f" `language` {language!r}."
            )
        return super().scope(requested)._replace(site=EVERYWHERE, language=language)

    def render(self, search: Search, scope: Scope) -> list[str]:
        # Beside a required phrase, CirrusSearch ignores those that are joined by OR.
        return [part.text() for part in search.disjoint_parts()]

    def render_for_text(self, search: Search, scope: Scope) -> list[str]:
        union = any_of(search.groups[0])
        is_pure = self.settings.cirrus and len(search.groups) == 1 and not search.excluded
        return [union] if is_pure and len(union) <= LONGEST_QUERY else self.render(search, scope)

    def listing(self) -> Listing:
        return Listing(LARGEST_PAGE, self.settings.list_up_to)

    def size_query(self, scope: Scope) -> CountQuery:
        return CountQuery("the number of articles", where(scope))

    def pause_after(self, reply: Reply) -> float:
        is_slow = reply.seconds > SLOW_SECONDS and self.service.is_official(self.settings.url)
        return REST_SECONDS if is_slow else 0

    def request(self, queries: Sequence[Query]) -> Request:
        first = queries[0]
        if first.kind in (LINKED, NAMED, PAGES):
            return api_request(
                self._url(first.args["language"]),
                titles="|".join(_titles(queries)),
                prop="revisions|pageprops",
                rvprop="content",
                rvslots="main",
                ppprop="disambiguation",
                redirects=1,
            )
        ask = CountQuery(**first.args)
        url = self._url(ask.where["language"])
        if first.kind == SIZE:
            return api_request(url, meta="siteinfo", siprop="statistics")
        if len(ask.sent) > LONGEST_QUERY:
            raise Rejected(f"the query is longer than the {LONGEST_QUERY} characters allowed")
        options = {}
        if not self.settings.cirrus:
            options["srwhat"] = "text"
        elif ask.hits and first.kind not in (TRIAL, SNIPPETS, TOP_PAGES):
            options["srsort"] = "create_timestamp_asc"  # relevance shifts from page to page
        return api_request(
            url,
            list="search",
            srsearch=ask.sent,
            srnamespace=0,
            srlimit=ask.hits or 1,
            sroffset=ask.offset,
            srinfo="totalhits",
            srprop="snippet" if first.kind in (TRIAL, SNIPPETS) else "",
            **options,
        )

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        result, first = checked_body(reply), queries[0]
        if first.kind in (LINKED, NAMED, PAGES):
            pages = articles.pages_by_title(result, _titles(queries))
            return [
                articles.article_answer(query, pages)
                if query.args["language"] == first.args["language"]
                else _FROM_ANOTHER_EDITION
                for query in queries
            ]
        if first.kind == SIZE:
            return [self.answer(first, Found(result["statistics"]["articles"], True))]
        language = first.args["where"]["language"]
        if first.kind == TOP_PAGES:
            return [Answer.of(follow_ups=[_page_query(h, language) for h in result["search"]])]
        return [self.answer(first, _found(result, self._url(language)))]

    def _url(self, language: str) -> str:
        return _EDITION.sub(language, self.settings.url)


_FROM_ANOTHER_EDITION = Answer(State.PENDING, note="it belongs to another edition")


def _titles(queries: Sequence[Query]) -> list[str]:
    return list(dict.fromkeys(title for query in queries for title in query.args["titles"]))


def _page_query(hit: Mapping[str, Any], language: str) -> Query:
    args = {"titles": [hit["title"]], "language": language}
    return Query(PAGES, f"{hit['title']} {language}", args, RANK + 1)


def _found(result: Mapping[str, Any], url: str) -> Found:
    info, listed = result["searchinfo"], result["search"]
    page = re.sub(r"(?<=://)[^/]*@|api\.php$", "", url) + "index.php?curid="  # no password
    hits = [
        Hit(hit["title"], f"{page}{hit['pageid']}", without_markup(hit["snippet"]))
        for hit in listed
        if "snippet" in hit
    ]
    exact = info.get("approximate_totalhits", False) is False
    if not exact and not info["totalhits"]:  # an approximate total is only a floor
        raise Retry("a partial search: counting stopped before the first hit")
    return Found(info["totalhits"], exact, hits, [hit["pageid"] for hit in listed])
