"""SerpApi's Google search, and the account page that tells its two kinds of 429 apart."""

from datetime import UTC, datetime, timedelta

from bandkin.sandbox.fulltext import parse_query
from bandkin.sandbox.limits import Limit, Window
from bandkin.sandbox.messages import Reply, Request, json_reply
from bandkin.sandbox.services.base import Service, is_invalid
from bandkin.sandbox.world import derived_id

ACCOUNT_PATH = "/account.json"
PAGE = 10
#: What the account page reports where no limit was set.
AMPLE = Limit(requests=1_000_000, seconds=30 * 86_400)


def error(message: str, status: int) -> Reply:
    return json_reply({"error": message}, status)


class SerpApi(Service):
    name = "serpapi"
    endpoint = "/search.json"
    needs_key = True

    def prepare(self) -> None:
        self._library = self.catalog.library

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        if quota:
            return error("Your account has run out of searches.", 429)
        return error("Your account has exceeded its hourly throughput limit.", 429)

    def passing_error(self) -> Reply:
        return error("We couldn't get valid results for this search. Please try again later.", 503)

    def admit(self, request: Request) -> Reply | None:
        return None if request.path == ACCOUNT_PATH else super().admit(request)

    def answer(self, request: Request) -> Reply:
        if is_invalid(request.params.get("api_key", "")):
            return error("Invalid API key.", 401)
        if request.path == ACCOUNT_PATH:
            return self._account(request)
        if request.path != self.endpoint:
            return error("Not found.", 404)
        if not request.params.get("q"):
            return error("Missing query `q` parameter.", 400)
        return self._search(request, request.params["q"])

    def _search(self, request: Request, text: str) -> Reply:
        query = parse_query(text)
        found = self._library.search(query, true_or=True)
        metadata = {"search_metadata": {"id": derived_id("search", text), "status": "Success"}}
        if not found:
            nothing = {
                "search_information": {"organic_results_state": "Fully empty"},
                "error": "Google hasn't returned any results for this query.",
            }
            return json_reply(metadata | nothing)
        start = max(request.number("start", 0), 0)
        information = {
            "query_displayed": text,
            "total_results": len(found),
            "organic_results_state": "Results for exact spelling",
        }
        results = [
            {"position": position, "title": page.title, "link": page.url}
            | {"snippet": self._library.plain_snippet(page, query)}
            for position, page in enumerate(found[start : start + PAGE], 1)
        ]
        return json_reply(
            {**metadata, "search_information": information, "organic_results": results}
        )

    def _account(self, request: Request) -> Reply:
        ample = Window(AMPLE, fixed=True)
        month = next((window for window in self.windows if window.quota), ample)
        hour = next((window for window in self.windows if not window.quota), ample)
        renewal = datetime.now(UTC) + timedelta(seconds=month.reset_in())
        return json_reply(
            {
                "api_key": request.params["api_key"],
                "account_email": "account@sandbox.invalid",
                "searches_per_month": month.limit.requests,
                "total_searches_left": month.remaining(),
                "this_hour_searches": hour.limit.requests - hour.remaining(),
                "account_rate_limit_per_hour": hour.limit.requests,
                "plan_renewal_date": renewal.date().isoformat(),
            }
        )
