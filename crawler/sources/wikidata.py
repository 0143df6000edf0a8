"""Wikidata: genres and the artist's Wikipedia article, in plain SPARQL that any endpoint takes."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Self
from urllib.parse import urlencode

from crawler.config.sources import WikidataSettings
from crawler.names import find_mbid
from crawler.records import Identified, Tags
from crawler.sources.base import PROBE_MBID, Service, Source, StoreView
from crawler.sources.faults import Throttled
from crawler.sources.messages import Reply, Request
from crawler.store.answers import Answer
from crawler.store.dumps import catalogued
from crawler.store.facts import Article
from crawler.store.queries import Query, State

IDS_PER_QUERY = 200
SUCCESSOR_URL = "https://query-next.wikidata.org/sparql"
OLD_ENDPOINT_DEGRADES = datetime(2027, 2, 1, tzinfo=UTC).timestamp()
_BAN = re.compile(rb"banned until (\d{4}-\d\d-\d\dT[\d:.]+Z)")
_SPARQL = """PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
SELECT ?mbid ?artist ?genre ?label ?title WHERE {{
  VALUES ?mbid {{ {mbids} }}
  ?artist wdt:P434 ?mbid .
  OPTIONAL {{ ?artist wdt:P136 ?genre .
             ?genre rdfs:label ?label FILTER(LANG(?label) = "en" || LANG(?label) = "mul") }}
  OPTIONAL {{ ?article schema:about ?artist .
             ?article schema:isPartOf <https://{language}.wikipedia.org/> .
             ?article schema:name ?title }}
}}"""

Binding = Mapping[str, Mapping[str, str]]


class Wikidata(Source[WikidataSettings]):
    service = Service(
        name="wikidata",
        title="Wikidata",
        domains=("wikidata.org",),
        max_rate=5,
        max_concurrency=5,
        licence="CC0",
        credit="Genres and article links from Wikidata",
        homepage="https://www.wikidata.org",
    )
    follows = ("musicbrainz", "listenbrainz")

    def endpoints(self) -> list[Self]:
        """With a `url` of one's own, nothing goes to the official successor."""
        url = self.settings.url
        successor = self.settings.successor_url or SUCCESSOR_URL * self.service.is_official(url)
        if successor in ("", url):
            return [self]
        both = [self, self.with_settings(url=successor)]
        return both if time.time() < OLD_ENDPOINT_DEGRADES else both[::-1]

    def kinds(self) -> Mapping[str, int]:
        return {"artists": IDS_PER_QUERY} if self.settings.fetch else {}

    def wanted(self, view: StoreView) -> Iterator[Query]:
        linked = catalogued(view.db)
        # The language is part of the key, so that changing it asks for that edition's articles.
        for member in (
            view.identified(await_popularity=not view.upstream_done) if self.kinds() else ()
        ):
            if linked.get(member.mbid, True):
                key = f"{member.mbid} {self.settings.language}"
                yield Query("artists", key, member.name, member.id)

    def queries_to_come(self, view: StoreView) -> Mapping[str, int]:
        return dict.fromkeys(self.kinds(), view.unidentified())

    def probe(self) -> Query:
        return Query("artists", PROBE_MBID, "The Beatles")

    def request(self, queries: Sequence[Query]) -> Request:
        mbids = " ".join(f'"{find_mbid(query.key)}"' for query in queries)
        sparql = _SPARQL.format(mbids=mbids, language=self.settings.language)
        headers = {
            "Accept": "application/sparql-results+json",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        return Request(self.settings.url, "POST", headers, urlencode({"query": sparql}).encode())

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        if reply.status == 403 and (ban := _BAN.search(reply.body)):
            until = datetime.fromisoformat(ban[1].decode()).timestamp()
            raise Throttled("a ban, HTTP 403", until - reply.sent_at())
        reply.check_status()
        rows: defaultdict[str, list[Binding]] = defaultdict(list)
        for row in reply.json()["results"]["bindings"]:
            rows[row["mbid"]["value"]].append(row)
        return [self._answer(query, rows[find_mbid(query.key)]) for query in queries]

    def _answer(self, query: Query, rows: list[Binding]) -> Answer:
        if not rows:
            return Answer(State.NOT_FOUND)
        mbid = find_mbid(query.key)
        records: list[Any] = []
        labelled = sorted((row for row in rows if "label" in row), key=_english_last)
        genres = sorted({row["genre"]["value"]: row["label"]["value"] for row in labelled}.values())
        if genres and "genres" in self.settings.fetch:
            records.append(Tags(Identified(query.args, mbid), genres, [1] * len(genres)))
        titled = [row for row in rows if "title" in row]
        if titled and "articles" in self.settings.fetch:
            # An id can be on several items; the oldest is nearly always the artist's own.
            oldest = min(titled, key=lambda row: (len(item := row["artist"]["value"]), item))
            records.append(Article(mbid, self.settings.language, oldest["title"]["value"]))
        return Answer.of(*records)


def _english_last(row: Binding) -> bool:
    return row["label"].get("xml:lang") == "en"
