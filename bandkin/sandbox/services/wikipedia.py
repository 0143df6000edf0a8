"""Wikipedia's Action API: CirrusSearch, and the texts and properties of pages."""

import html
import re
from collections.abc import Callable

from bandkin.sandbox.fulltext import parse_query
from bandkin.sandbox.messages import Json, Reply, Request, html_reply, json_reply, text_reply
from bandkin.sandbox.services.base import Service, present, retry_after
from bandkin.sandbox.world import Document

LONGEST_QUERY = 300
DEFAULT_HITS, MOST_HITS, DEEPEST_HIT = 10, 500, 10_000
MOST_TITLES, MOST_INTROS, MOST_CHARACTERS = 50, 20, 1200
TIMESTAMP = "2026-01-01T00:00:00Z"
ILLEGAL_IN_TITLE = re.compile(r"[<>\[\]{}|]")


def error(code: str, info: str) -> Reply:
    reply = json_reply({"error": {"code": code, "info": info}, "servedby": "sandbox"})
    return reply.with_headers({"MediaWiki-API-Error": code})


class Answer:
    """A reply being built, in the format version and the error format that were asked for."""

    def __init__(self, request: Request) -> None:
        self.modern = request.params.get("formatversion") in ("2", "latest")
        self.listed_errors = request.params.get("errorformat", "bc") != "bc"
        self.true = True if self.modern else ""
        self.query: Json = {}
        self.body: Json = {"batchcomplete": self.true, "query": self.query}

    def warn(self, module: str, code: str, text: str) -> None:
        if self.listed_errors:
            warning = {"code": code, "text": text, "module": f"query+{module}"}
            self.body.setdefault("warnings", []).append(warning)
        else:
            key = "warnings" if self.modern else "*"
            self.body.setdefault("warnings", {})[module] = {key: text}

    def error(self, code: str, text: str) -> Reply:
        reply = error(code, text)
        if self.listed_errors:
            errors = [{"code": code, "text": text, "module": "query"}]
            return json_reply({"errors": errors, "servedby": "sandbox"}).with_headers(reply.headers)
        return reply


class Wikipedia(Service):
    name = "wikipedia"
    endpoint = "/w/api.php"

    def prepare(self) -> None:
        self._library = self.catalog.library
        self._articles = {
            page.id: page for page in self._library.pages.values() if ".wikipedia.org/" in page.url
        }
        articles = self._articles.values()
        self._titled = {_normal(page.title): page for page in articles}
        self._redirects = {_normal(title): page for page in articles for title in page.redirects}

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        reply = text_reply("You are making too many requests to the API.", 429)
        return reply.with_headers(retry_after(seconds))

    def passing_error(self) -> Reply:
        return error("cirrussearch-backend-error", "We could not complete your search.")

    def answer(self, request: Request) -> Reply:
        if not request.headers.get("User-Agent"):
            return text_reply("Please set a user-agent and respect our robot policy.", 403)
        if request.params.get("format") != "json":
            return html_reply("MediaWiki API result", 200)
        answer = Answer(request)
        if request.params.get("action") != "query":
            return answer.error("badvalue", 'Unrecognized value for parameter "action".')
        if request.params.get("list") == "search":
            self._search(request, answer)
        if request.params.get("meta") == "siteinfo":
            answer.query["statistics"] = {"articles": len(self._articles)}
        if request.params.keys() & {"titles", "pageids"}:
            self._pages(request, answer)
        return json_reply({key: value for key, value in answer.body.items() if value != {}})

    def _search(self, request: Request, answer: Answer) -> None:
        text = request.params.get("srsearch")
        offset = max(request.number("sroffset", 0), 0)
        if not text:
            raise answer.error("missingparam", 'The "srsearch" parameter must be set.')
        if request.params.get("srwhat") == "title":
            raise answer.error("search-title-disabled", '"title" search is disabled.')
        if len(text) > LONGEST_QUERY:
            message = f"Search request is longer than the maximum allowed length: {LONGEST_QUERY}."
            raise answer.error("cirrussearch-query-too-long", message)
        if offset >= DEEPEST_HIT:
            message = f"Up to {DEEPEST_HIT} search results are supported."
            raise answer.error("cirrussearch-offset-too-large", message)
        asked = request.number(
            "srlimit", MOST_HITS if "srlimit" in request.params else DEFAULT_HITS
        )
        limit = min(max(asked, 1), MOST_HITS)
        if limit != asked:
            answer.warn("search", "integeroutofrange", f"srlimit must be from 1 to {MOST_HITS}.")
        # `site:` means nothing here: it is searched for as words.
        query = parse_query(text.replace("site:", "site-"))
        found = [page for page in self._library.search(query) if page.id in self._articles]
        if "totalhits" in request.params.get("srinfo", "totalhits"):
            answer.query["searchinfo"] = {"totalhits": len(found)}
        end = min(offset + limit, DEEPEST_HIT)
        if end < min(len(found), DEEPEST_HIT):
            answer.body["continue"] = {"sroffset": end, "continue": "-||"}
        wanted = request.params.get("srprop", "size|wordcount|timestamp|snippet").split("|")
        properties: dict[str, Callable[[Document], object]] = {
            "size": lambda page: len(page.text.encode()),
            "wordcount": lambda page: len(page.text.split()),
            "timestamp": lambda page: TIMESTAMP,
            "snippet": lambda page: self._library.html_snippet(page, query),
        }
        chosen = [(name, read) for name, read in properties.items() if name in wanted]
        answer.query["search"] = [
            _heading(page) | {name: read(page) for name, read in chosen}
            for page in found[offset:end]
        ]

    def _pages(self, request: Request, answer: Answer) -> None:
        by_title = "titles" in request.params
        values = request.params["titles" if by_title else "pageids"]
        # A leading unit separator takes the place of the bar.
        names = values[1:].split("\x1f") if values.startswith("\x1f") else values.split("|")
        if len(names) > MOST_TITLES:
            raise answer.error("toomanyvalues", f"Too many values. The limit is {MOST_TITLES}.")
        rows: Json = {}
        for name in dict.fromkeys(names):
            row = self._by_title(name, request, answer) if by_title else self._by_id(name, answer)
            rows[str(row.get("pageid", -len(rows) - 1))] = row
        pages = sorted(
            ((self._articles[int(key)], row) for key, row in rows.items() if self._exists(key)),
            key=lambda pair: pair[0].id,
        )
        wanted = request.params.get("prop", "").split("|")
        for page, row in pages:
            row.update(_properties(page, wanted, request, answer))
        if "extracts" in wanted:
            _add_extracts(pages, request, answer)
        answer.query["pages"] = list(rows.values()) if answer.modern else rows

    def _exists(self, page_id: str) -> bool:
        return int(page_id) in self._articles

    def _by_id(self, page_id: str, answer: Answer) -> Json:
        if not re.fullmatch("[0-9]{1,12}", page_id):
            raise answer.error("badinteger", 'Invalid value for integer parameter "pageids".')
        if self._exists(page_id):
            return _heading(self._articles[int(page_id)])
        return {"pageid": int(page_id), "missing": answer.true}

    def _by_title(self, asked: str, request: Request, answer: Answer) -> Json:
        title = _normal(asked.partition("#")[0])
        if not title or ILLEGAL_IN_TITLE.search(title):
            reason = "The requested page title is empty or contains invalid characters."
            return {"title": asked, "invalidreason": reason, "invalid": answer.true}
        if title != asked:
            answer.query.setdefault("normalized", []).append({"from": asked, "to": title})
        if title in self._titled:
            return _heading(self._titled[title])
        if title not in self._redirects:
            return {"ns": 0, "title": title, "missing": answer.true}
        if "redirects" not in request.params:
            return {"ns": 0, "title": title, "redirect": answer.true}
        target = _heading(self._redirects[title])
        answer.query.setdefault("redirects", []).append({"from": title, "to": target["title"]})
        return target


def _normal(title: str) -> str:
    title = " ".join(title.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def _heading(page: Document) -> Json:
    return {"ns": 0, "title": _normal(page.title), "pageid": page.id}


def _properties(page: Document, wanted: list[str], request: Request, answer: Answer) -> Json:
    row: Json = {}
    if "info" in wanted:
        row |= {"contentmodel": "wikitext", "touched": TIMESTAMP, "length": len(page.text.encode())}
        row |= present(fullurl="url" in request.params.get("inprop", "") and page.url)
    if "pageprops" in wanted and page.disambiguation:
        row["pageprops"] = {"disambiguation": ""}
    if "revisions" in wanted:
        content = {"contentmodel": "wikitext", "content" if answer.modern else "*": page.text}
        revision: Json = {"revid": page.id, "timestamp": TIMESTAMP}
        if "content" in request.params.get("rvprop", ""):
            revision |= {"slots": {"main": content}} if "rvslots" in request.params else content
        row["revisions"] = [revision]
    return row


def _add_extracts(pages: list[tuple[Document, Json]], request: Request, answer: Answer) -> None:
    """One whole article a request, or twenty introductions; the rest wait for `excontinue`."""
    intro = "exintro" in request.params
    start = max(request.number("excontinue", 0), 0)
    end = start + (MOST_INTROS if intro else 1)
    if not intro and len(pages) > 1:
        text = '"exlimit" was too large for a whole article extracts request, lowered to 1.'
        answer.warn("extracts", "textextracts-limittoohigh", text)
    if end < len(pages):
        answer.body["continue"] = {"excontinue": end, "continue": "||"}
        del answer.body["batchcomplete"]
    characters = min(request.number("exchars", 0), MOST_CHARACTERS)
    for page, row in pages[start:end]:
        text = re.split(r"\n+==", page.text, maxsplit=1)[0] if intro else page.text
        if 0 < characters < len(text):
            text = text[:characters] + "…"
        row["extract"] = text if "explaintext" in request.params else f"<p>{html.escape(text)}</p>"
