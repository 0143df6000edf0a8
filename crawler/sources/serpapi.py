"""SerpApi: Google's estimates of hit counts. Every search is billed, and the counts are erratic."""

from collections.abc import Sequence
from typing import Any

from crawler.config.profiles import EVERYWHERE
from crawler.config.sources import SerpApiSettings
from crawler.hits.jobs import SNIPPETS, CountQuery
from crawler.hits.results import Found, Hit
from crawler.hits.search import Scope, Search
from crawler.sources.base import Service
from crawler.sources.faults import Denied, Rejected, Retry, Throttled
from crawler.sources.messages import Reply, Request, address
from crawler.sources.searching import SearchSource, web_scope
from crawler.store.answers import Answer
from crawler.store.queries import Query

MOST_WORDS = 32  # Google ignores the words after these
HOURLY_LIMIT_PAUSE = 600
AS_ASKED, NO_HITS = "Results for exact spelling", "Fully empty"


class SerpApi(SearchSource[SerpApiSettings]):
    service = Service(
        name="serpapi",
        title="SerpApi",
        domains=("serpapi.com",),
        needs_key=True,
        licence="SerpApi terms; the results are scraped from Google",
        credit="Hit counts from Google, through SerpApi",
        homepage="https://serpapi.com",
        shareable=False,
    )
    unit = "web pages"
    filters = ("language", "country", "region", "file_type")

    def scope(self, requested: Scope) -> Scope:
        return web_scope(super().scope(requested))

    def render(self, search: Search, scope: Scope) -> list[str]:
        site = f" site:{scope.site}" if scope.site != EVERYWHERE else ""
        file_type = f" filetype:{scope.file_type}" if scope.file_type else ""
        return [search.text() + site + file_type]

    def request(self, queries: Sequence[Query]) -> Request:
        ask = CountQuery(**queries[0].args)
        if sum(word != "OR" for word in ask.sent.split()) > MOST_WORDS:
            raise Rejected(f"the query has more than the {MOST_WORDS} words that Google reads")
        filters = {}
        if language := ask.where.get("language"):
            filters["lr"] = f"lang_{language}"
        if country := ask.where.get("country"):
            filters["cr"] = f"country{country.upper()}"
        if region := ask.where.get("region"):
            filters["gl"] = region
        url = self.settings.url
        return Request(
            address(url, engine="google", q=ask.sent, nfpr=1, **filters, api_key=self.api_key)
        )

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        (query,) = queries
        body = reply.json()
        _check(body, reply)
        information = body.get("search_information", {})
        state = information.get("organic_results_state", AS_ASKED)
        if state == NO_HITS:
            return [self.answer(query, Found(0, exact=False))]
        # Asking again at once would get the same reply from its cache.
        if "error" in body or state != AS_ASKED:
            raise Rejected(f"Google did not search as asked: {body.get('error', state)}")
        hits = [
            Hit(hit.get("title", ""), hit["link"], hit.get("snippet", ""))
            for hit in body.get("organic_results", ())
        ]
        total = len(hits) if query.kind == SNIPPETS else information.get("total_results")
        if total is None:
            raise Rejected("the reply has no count")
        if total == 0 and hits:
            raise Rejected("the reply counts no hits, yet lists some")
        return [self.answer(query, Found(total, False, hits))]


def _check(body: Any, reply: Reply) -> None:
    if reply.status == 429 and "run out of searches" in body.get("error", ""):
        raise Denied("the account has no searches left; run this again when its plan renews")
    if reply.status == 429:
        raise Throttled("the hourly limit is reached", HOURLY_LIMIT_PAUSE)
    reply.check_status()
    status = body["search_metadata"]["status"]
    if status != "Success":
        raise Retry(f"the search's status is {status!r}")
