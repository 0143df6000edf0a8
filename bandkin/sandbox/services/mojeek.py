"""Mojeek's search API. It knows phrases, `-` and `site:`; OR is an ordinary word."""

from bandkin.sandbox.fulltext import parse_query, words
from bandkin.sandbox.messages import Reply, Request, json_reply, text_reply
from bandkin.sandbox.services.base import Service, is_invalid

DEFAULT_PAGE, LARGEST_PAGE = 10, 40


def error(message: str) -> Reply:
    return json_reply({"response": {"status": f"ERROR: {message}"}})


class Mojeek(Service):
    name = "mojeek"
    endpoint = "/search"
    needs_key = True

    def prepare(self) -> None:
        self._library = self.catalog.library

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        if quota:
            return error("Daily Limit Reached")
        return json_reply({"response": {"status": "ERROR: Too Many Requests"}}, 429)

    def passing_error(self) -> Reply:
        return error("Temporary Failure")

    def answer(self, request: Request) -> Reply:
        if request.params.get("fmt") != "json":
            return text_reply('<?xml version="1.0"?>\n<response/>', 200, "text/xml")
        if is_invalid(request.params.get("api_key", "")):
            return error("Invalid API Key")
        text = request.params.get("q", "")
        if not text.strip():
            return error("No Query")
        query = parse_query(text, operators=False)
        query.excluded += parse_query(request.params.get("qm", ""), operators=False).required
        query.sites += filter(None, request.all("site"))
        found = self._library.search(query)
        start = max(request.number("s", 1), 1)
        size = min(max(request.number("t", DEFAULT_PAGE), 0), LARGEST_PAGE)
        results = [
            {"url": page.url, "title": page.title, "desc": self._library.plain_snippet(page, query)}
            for page in found[start - 1 : start - 1 + size]
        ]
        counted = [
            {"full": word, "stem": word, "plus": 0, "hits": self._library.count(word)}
            for word in words(" ".join(query.required))
        ]
        head = {
            "query": text,
            "nword": len(counted),
            "words": counted,
            "start": start,
            "return": len(results),
            "exact": True,
            "results": len(found),
        }
        return json_reply({"response": {"status": "OK", "head": head, "results": results}})
