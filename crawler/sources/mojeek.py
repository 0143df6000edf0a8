"""Mojeek: hit counts of the open web, for a paid plan with storage rights. Experimental."""

from collections.abc import Sequence

from crawler.config.sources import MojeekSettings
from crawler.hits.jobs import CountQuery
from crawler.hits.results import Found, Hit
from crawler.hits.search import Scope, Search
from crawler.sources.base import Service
from crawler.sources.faults import Denied, Fault, Retry, Throttled
from crawler.sources.messages import Reply, Request, address
from crawler.sources.searching import SearchSource, web_scope, without_markup
from crawler.store.answers import Answer
from crawler.store.queries import Query

LARGEST_PAGE = 40
# When its day ends is not published, so a spent quota is tried again this often.
DAILY_LIMIT_PAUSE = 3_600


class Mojeek(SearchSource[MojeekSettings]):
    service = Service(
        name="mojeek",
        title="Mojeek",
        domains=("mojeek.com",),
        max_rate=10,
        needs_key=True,
        licence="Mojeek API terms: stored under your own plan, not to be passed on",
        credit="Hit counts from Mojeek",
        homepage="https://www.mojeek.com",
        shareable=False,
    )
    unit = "web pages"

    def missing_setting(self) -> str:
        if not self.settings.storage_rights:
            return (
                "its terms let only the Business and Enterprise plans keep results; if yours is"
                " one, set storage_rights = true in [sources.mojeek]"
            )
        return super().missing_setting()

    def scope(self, requested: Scope) -> Scope:
        return web_scope(super().scope(requested))

    def render(self, search: Search, scope: Scope) -> list[str]:
        return [part.text() for part in search.disjoint_parts()]  # it has no OR

    def request(self, queries: Sequence[Query]) -> Request:
        ask = CountQuery(**queries[0].args)
        size = min(ask.hits or 1, LARGEST_PAGE)
        return Request(
            address(
                self.settings.url, q=ask.sent, **ask.where, t=size, fmt="json", api_key=self.api_key
            )
        )

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        response = reply.json()["response"]
        if response["status"] != "OK":
            raise _fault(response["status"], reply)
        reply.check_status()
        head = response["head"]
        hits = [
            Hit(without_markup(hit["title"]), hit["url"], without_markup(hit.get("desc", "")))
            for hit in response.get("results", ())
        ]
        return [self.answer(queries[0], Found(head["results"], head.get("exact") == 1, hits))]


def _fault(status: str, reply: Reply) -> Fault:
    if "daily limit" in status.lower():
        return Throttled("the daily limit is reached", DAILY_LIMIT_PAUSE)
    if "key" in status.lower():
        return Denied(f"{status}; check api_key or MOJEEK_API_KEY")
    reply.check_status()
    return Retry(status)
