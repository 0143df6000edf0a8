"""Wikidata's SPARQL endpoint, for queries that start from a VALUES list of MusicBrainz ids."""

import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from bandkin.sandbox.fulltext import article_url
from bandkin.sandbox.messages import JSON, Reply, Request, json_reply, text_reply
from bandkin.sandbox.services.base import Service, retry_after
from bandkin.sandbox.services.sparql import Graph, SparqlError, Term, select
from bandkin.sandbox.world import Artist

RESULTS = "application/sparql-results+json"
DIRECT = "http://www.wikidata.org/prop/direct/"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
SCHEMA = "http://schema.org/"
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
        named = dict.fromkeys(re.findall(r"""["']([0-9a-f-]{36})["']""", query))
        artists = filter(None, (self.catalog.known_to(self.name, mbid) for mbid in named))
        graph = Graph(triple for artist in artists for triple in _triples(artist))
        try:
            variables, rows = select(query, graph)
        except SparqlError as problem:
            return text_reply(f"MalformedQueryException: {problem}", 400)
        if "json" not in request.headers.get("Accept", "") + request.params.get("format", ""):
            return text_reply("<?xml version='1.0'?>\n<sparql/>", 200, "application/xml")
        bindings = [{name: _binding(term) for name, term in row.items()} for row in rows]
        reply = json_reply({"head": {"vars": variables}, "results": {"bindings": bindings}})
        return reply.with_headers({"Content-Type": RESULTS})


def _item(key: str) -> Term:
    return Term("uri", f"http://www.wikidata.org/entity/Q{zlib.crc32(key.encode())}")


def _triples(artist: Artist) -> Iterator[tuple[Term, str, Term]]:
    item = _item(artist.mbid)
    yield item, DIRECT + "P434", Term("literal", artist.mbid)
    yield item, LABEL, Term("literal", artist.name, "en")
    for genre in artist.genres:
        yield item, DIRECT + "P136", _item(genre)
        yield _item(genre), LABEL, Term("literal", genre, "en")
        # Other languages and other wikis reach the query that forgets to leave them out.
        yield _item(genre), LABEL, Term("literal", f"{genre} (Musikrichtung)", "de")
    if artist.article:
        for language in ("en", "de"):
            site = f"https://{language}.wikipedia.org/"
            page = Term("uri", article_url(artist.article).replace("//en.", f"//{language}.", 1))
            yield page, SCHEMA + "about", item
            yield page, SCHEMA + "isPartOf", Term("uri", site)
            yield page, SCHEMA + "inLanguage", Term("literal", language)
            yield page, SCHEMA + "name", Term("literal", artist.article, language)


def _binding(term: Term) -> dict[str, str]:
    binding = {"type": term.type, "value": term.value}
    return binding | {"xml:lang": term.language} if term.language else binding
