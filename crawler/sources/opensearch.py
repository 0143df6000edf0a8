"""OpenSearch and Elasticsearch: exact counts over your own index, thousands to a request."""

import base64
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar
from urllib.parse import quote

import orjson

from crawler.config.profiles import EVERYWHERE
from crawler.config.sources import OpenSearchSettings
from crawler.hits.jobs import (
    MORE_PAGES,
    PAIRS,
    SINGLES,
    SIZE,
    SNIPPETS,
    TOP_PAGES,
    CountQuery,
    Method,
)
from crawler.hits.results import Found, Hit
from crawler.hits.search import ANYTHING, Scope, Search, Term
from crawler.records import Document
from crawler.sources.base import Service
from crawler.sources.faults import Denied, Fault, Rejected, Retry, Throttled
from crawler.sources.messages import Reply, Request
from crawler.sources.searching import SearchSource, checked_count, where
from crawler.store.answers import Answer
from crawler.store.counts import HitCounts
from crawler.store.queries import Query, State

Json = dict[str, Any]

# A block's 25,000 buckets and 50 terms stay well within the default limits of both servers.
BLOCK_TERMS, BLOCK_OTHERS = 50, 500
SEARCHES_PER_REQUEST = 200
TEXTS_PER_REQUEST = 5
SNIPPET_CHARACTERS = 200


class OpenSearch(SearchSource[OpenSearchSettings]):
    service = Service(
        name="opensearch",
        title="OpenSearch",
        domains=(),
        licence="that of your own documents",
        credit="Hit counts from your own index",
        homepage="https://opensearch.org",
    )
    unit = "documents"
    methods: ClassVar = {
        Method.HITS: {SINGLES: SEARCHES_PER_REQUEST, MORE_PAGES: 1, PAIRS: 1, SIZE: 1},
        Method.PM: {SNIPPETS: TEXTS_PER_REQUEST},
        Method.DM: {TOP_PAGES: TEXTS_PER_REQUEST},
    }

    def scope(self, requested: Scope) -> Scope:
        return super().scope(requested)._replace(corpus=self.settings.index)

    def block_shape(self, scope: Scope) -> tuple[int, int]:
        # A pattern ties an other's query to the term beside it.
        return 1 if scope.patterns else BLOCK_TERMS, BLOCK_OTHERS

    def render(self, search: Search, scope: Scope) -> list[str]:
        return [orjson.dumps({"query": self._query(search, scope)}).decode()]

    def count_queries(
        self, scope: Scope, terms: Sequence[Term], others: Sequence[Term]
    ) -> list[CountQuery]:
        if len(terms) == len(others) == 1:
            return super().count_queries(scope, terms, others)
        rows = [self._any_of(term) for term in terms]
        if scope.patterns:
            query = self._query(Search((), scope.exclude), scope)
            rows = [{"match_all": {}}]
            columns = [self._query(Search.of(scope, terms[0], other), scope) for other in others]
        else:
            query = self._query(Search.of(scope, sum(terms, ANYTHING)), scope)
            columns = [self._any_of(other) for other in others]
        inner = {"others": {"filters": {"filters": columns}}}
        body = {"query": query, "aggs": {"terms": {"filters": {"filters": rows}, "aggs": inner}}}
        return [CountQuery(orjson.dumps(body).decode(), where(scope))]

    def size_query(self, scope: Scope) -> CountQuery:
        return self.count_queries(scope._replace(patterns=()), [ANYTHING], [ANYTHING])[0]

    def request(self, queries: Sequence[Query]) -> Request:
        lines = []
        for query in queries:
            ask = CountQuery(**query.args)
            body = {**orjson.loads(ask.sent), "size": ask.hits, "track_total_hits": True}
            if ask.hits:
                body |= self._hit_options(whole=query.kind == TOP_PAGES)
            lines += [{"index": ask.where["corpus"]}, body]
        return self.lines_request("_msearch", lines)

    def lines_request(self, path: str, lines: Iterable[object]) -> Request:
        body = b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
        return self._call("POST", path, body, "application/x-ndjson")

    def index_request(self, method: str, action: str, body: object = None) -> Request:
        path = f"{self.settings.index}/{action}".rstrip("/")
        return self._call(method, path, orjson.dumps(body) if body else None, "application/json")

    def _call(self, method: str, path: str, body: bytes | None, content_type: str) -> Request:
        headers = {"Content-Type": content_type}
        if self.settings.user:
            pair = f"{self.settings.user}:{self.api_key}".encode()
            headers["Authorization"] = f"Basic {base64.b64encode(pair).decode()}"
        elif self.api_key:
            headers["Authorization"] = f"ApiKey {self.api_key}"
        return Request(f"{self.settings.url.rstrip('/')}/{quote(path)}", method, headers, body)

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        responses = checked_body(reply)["responses"]
        return [self._answer(*pair) for pair in zip(queries, responses, strict=True)]

    def _answer(self, query: Query, response: Json) -> Answer:
        if "error" in response:
            fault = fault_of(response["error"], response["status"])
            if isinstance(fault, Rejected):
                return Answer(State.FAILED, note=str(fault))
            if isinstance(fault, Retry):
                return Answer(State.PENDING, note=str(fault))
            raise fault
        if response["timed_out"] or response["_shards"]["failed"]:
            return Answer(State.PENDING, note="a partial count: a shard failed or timed out")
        ask = CountQuery(**query.args)
        if len(ask.terms) * len(ask.others) > 1:
            rows = response["aggregations"]["terms"]["buckets"]
            counts = [checked_count(b["doc_count"]) for r in rows for b in r["others"]["buckets"]]
            if len(counts) != len(ask.terms) * len(ask.others):
                raise ValueError("buckets are missing")
            return Answer.of(HitCounts(counts, exact=True))
        hits = [self._hit(hit) for hit in response["hits"]["hits"]]
        if query.kind == TOP_PAGES:
            return Answer.of(*(Document(hit.address, hit.title, hit.text) for hit in hits))
        total = response["hits"]["total"]
        return self.answer(query, Found(total["value"], total["relation"] == "eq", hits))

    def _query(self, search: Search, scope: Scope) -> Json:
        site = {"term": {self.settings.site_field: scope.site}}
        clauses = {
            "must": [self._any_of(group) for group in search.groups],
            "filter": [site] if scope.site != EVERYWHERE else [],
            "must_not": [self._any_of((phrase,)) for phrase in search.excluded],
        }
        return {"bool": {role: found for role, found in clauses.items() if found}}

    def _any_of(self, phrases: Term) -> Json:
        """A phrase is a value here, never parsed, so it needs no escaping."""
        fields = [field for field in (self.settings.title_field, self.settings.text_field) if field]
        found = [{"multi_match": {"query": p, "type": "phrase", "fields": fields}} for p in phrases]
        return found[0] if len(found) == 1 else {"bool": {"should": found}}

    def _hit_options(self, *, whole: bool) -> Json:
        title, text = self.settings.title_field, self.settings.text_field
        if whole:
            return {"_source": [title, text]}
        snippet = {"fragment_size": SNIPPET_CHARACTERS, "number_of_fragments": 1}
        plain = {"pre_tags": [""], "post_tags": [""], "fields": {text: snippet}}
        return {"_source": [title], "highlight": plain}

    def _hit(self, hit: Json) -> Hit:
        fields = {**hit.get("_source", {}), **hit.get("highlight", {})}
        title, text = (
            " ".join(value) if isinstance(value := fields.get(name) or "", list) else str(value)
            for name in (self.settings.title_field, self.settings.text_field)
        )
        return Hit(title, f"{hit['_index']}/{hit['_id']}", text)


def checked_body(reply: Reply) -> Any:
    body = reply.json()
    if isinstance(body.get("error"), dict):
        raise fault_of(body["error"], reply.status)
    reply.check_status()
    return body


def fault_of(error: Json, status: int) -> Fault:
    cause = error.get("caused_by") or next(iter(error.get("root_cause", ())), error)
    reason = f"{cause['type']}: {cause.get('reason')}"
    if error["type"] == "index_not_found_exception":
        return Denied(f"{error['reason']}; `bandkin index` makes it, or set `index`")
    if status in (401, 403):
        return Denied(f"{reason}; check `user` and `api_key`")
    if status == 429:
        return Throttled(reason)
    return Rejected(reason) if status < 500 or "too_many" in cause["type"] else Retry(reason)
