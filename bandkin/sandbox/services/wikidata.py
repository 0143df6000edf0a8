"""Wikidata's SPARQL endpoint, for the one query that bandkin sends.

It reads only the ids and the edition from it. A test runs the query in a real SPARQL engine.
"""

import re
import zlib
from datetime import UTC, datetime, timedelta

from bandkin.sandbox.messages import JSON, Json, Reply, Request, json_reply, text_reply
from bandkin.sandbox.services.base import Service, retry_after
from bandkin.sandbox.world import Artist

RESULTS = "application/sparql-results+json"
VARIABLES = ["mbid", "artist", "genre", "label", "title"]
REFUSALS_BEFORE_BAN = 20
BAN = timedelta(hours=24)


class Wikidata(Service):
    name = "wikidata"
    endpoint = "/sparql"

    def prepare(self) -> None:
        self._refusals_in_a_row = 0
        self._banned_until = datetime.min.replace(tzinfo=UTC)

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        reply = text_reply("Too Many Requests - Please retry later.", 429)
        return reply.with_headers(retry_after(seconds))

    def passing_error(self) -> Reply:
        """A query that times out after its answer has begun."""
        return text_reply('{"head": {"vars": []}, "results": {"bindings": [{', 200, JSON)

    def admit(self, request: Request) -> Reply | None:
        now = datetime.now(UTC)
        if now < self._banned_until:
            until = f"{self._banned_until:%Y-%m-%dT%H:%M:%S}Z"
            return text_reply(f"You have been banned until {until}, please respect 429s.", 403)
        refusal = super().admit(request)
        self._refusals_in_a_row = self._refusals_in_a_row + 1 if refusal else 0
        if self._refusals_in_a_row >= REFUSALS_BEFORE_BAN:
            self._banned_until = now + BAN
        return refusal

    def answer(self, request: Request) -> Reply:
        if not request.headers.get("User-Agent"):
            return text_reply("Unauthorized User-Agent", 403)
        query = request.params.get("query", "")
        named = dict.fromkeys(re.findall(r'"([0-9a-f-]{36})"', query))
        artists = filter(None, (self.catalog.known_to(self.name, mbid) for mbid in named))
        edition = re.search(r"//([\w-]+)\.wikipedia\.org/", query)
        if "json" not in request.headers.get("Accept", "") + request.params.get("format", ""):
            return text_reply("<?xml version='1.0'?>\n<sparql/>", 200, "application/xml")
        rows = [row for artist in artists for row in _rows(artist, edition[1] if edition else "en")]
        reply = json_reply({"head": {"vars": VARIABLES}, "results": {"bindings": rows}})
        return reply.with_headers({"Content-Type": RESULTS})


def _rows(artist: Artist, edition: str) -> list[Json]:
    row = {"mbid": {"type": "literal", "value": artist.mbid}, "artist": _item(artist.mbid)}
    if artist.article:
        row["title"] = _text(artist.article, edition)
    return [row | {"genre": _item(g), "label": _text(g, "en")} for g in artist.genres] or [row]


def _item(key: str) -> Json:
    return {"type": "uri", "value": f"http://www.wikidata.org/entity/Q{zlib.crc32(key.encode())}"}


def _text(text: str, language: str) -> Json:
    return {"type": "literal", "value": text, "xml:lang": language}
