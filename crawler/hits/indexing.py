"""Loading documents into OpenSearch or Elasticsearch, so that they can be counted there."""

import asyncio
import time
import unicodedata
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from string import ascii_letters
from typing import Any

import orjson

from crawler.config import Config
from crawler.engine.gate import GateClosed
from crawler.engine.line import Line, open_lines
from crawler.errors import BandkinError
from crawler.sources.faults import Fault, Retry, Throttled
from crawler.sources.messages import Reply, Request
from crawler.sources.opensearch import OpenSearch, fault_of, opened
from crawler.store.answers import Answer
from crawler.store.counts import all_jobs, forget_counts
from crawler.store.database import writing
from crawler.store.queries import Query

BATCH_CHARACTERS = 4_000_000
ATTEMPTS = 5
STAMP_FIELD = "bandkin_load"  # tells a set's present documents from those of an earlier load
_LATIN = range(0xC0, 0x1F00)
_COMBINING_ACCENTS = range(0x300, 0x370)

Texts = Iterable[tuple[str, str]]  # title and text


class _Loader(OpenSearch):
    """Its queries are ready requests, and its answers the bodies of the replies."""

    def request(self, queries: Sequence[Query]) -> Request:
        request: Request = queries[0].args
        return request

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        if reply.status == 400 and b"resource_already_exists_exception" in reply.body:
            return [Answer.of()]
        body = opened(reply)
        for item in body["items"] if body.get("errors") else ():
            if "error" in item["index"]:
                raise fault_of(item["index"]["error"], item["index"]["status"])
        if body.get("failures") or body.get("timed_out"):
            raise Retry("some of the earlier documents could not be deleted")
        return [Answer.of()]

    def json_request(self, method: str, action: str, body: object = None) -> Request:
        path = f"{self.settings.index}/{action}".rstrip("/")
        return self.call(method, path, orjson.dumps(body) if body else None, "application/json")


async def load_sets(
    config: Config, source: OpenSearch, sets: Mapping[str, Texts]
) -> dict[str, int]:
    """Each set replaces the documents of its site. Returns how many each has."""
    loader, settings = _Loader(source.settings), source.settings
    fields = {settings.title_field: "text", settings.text_field: "text"}
    fields |= {settings.site_field: "keyword", STAMP_FIELD: "keyword"}
    layout = {
        "settings": {"analysis": _analysis()},
        "mappings": {"properties": {name: {"type": kind} for name, kind in fields.items()}},
    }
    loaded = {}
    async with open_lines(config, [loader]) as ((line,), _):
        await _send(line, loader.json_request("PUT", "", layout))
        _forget_counts(config, source)
        for site, texts in sets.items():
            stamp, loaded[site] = uuid.uuid4().hex, 0
            for batch in _batches(loader, site, stamp, texts):
                await _send(line, loader.lines_request(f"{settings.index}/_bulk", batch))
                loaded[site] += len(batch) // 2
            earlier = {
                "filter": {"term": {settings.site_field: site}},
                "must": {"exists": {"field": STAMP_FIELD}},
                "must_not": {"term": {STAMP_FIELD: stamp}},
            }
            refresh = loader.json_request("POST", "_refresh")
            delete = loader.json_request("POST", "_delete_by_query", {"query": {"bool": earlier}})
            for request in (refresh, delete, refresh):
                await _send(line, request)
    return loaded


def _analysis() -> dict[str, Any]:
    """Words as the corpus has them: runs of letters and digits, without case or Latin accents.

    The server's own `asciifolding` goes further, and would count "Bjørk" as "Björk".
    """
    bases = {chr(code): unicodedata.normalize("NFD", chr(code))[0] for code in _LATIN}
    rules = [f"{letter}=>{base}" for letter, base in bases.items() if base in ascii_letters]
    rules += [f"{chr(code)}=>" for code in _COMBINING_ACCENTS]
    words = {"char_filter": ["accents"], "tokenizer": "words", "filter": ["lowercase"]}
    return {
        "char_filter": {"accents": {"type": "mapping", "mappings": rules}},
        "tokenizer": {"words": {"type": "pattern", "pattern": r"[^\p{L}\p{N}]+"}},
        "analyzer": {"default": words},
    }


def _forget_counts(config: Config, source: OpenSearch) -> None:
    """What was counted in this index is about to be wrong."""
    with writing(config.state) as db:
        scopes = (site.scope for job in all_jobs(db) for site in job.sites)
        for scope in {scope.id for scope in scopes if scope.corpus == source.settings.index}:
            forget_counts(db, source.name, scope)


def _batches(loader: _Loader, site: str, stamp: str, texts: Texts) -> Iterator[list[Any]]:
    settings = loader.settings
    batch: list[Any] = []
    size = 0
    for number, (title, text) in enumerate(texts):
        document = {settings.title_field: title, settings.text_field: text}
        # With a fixed id, a batch that is sent twice is stored once.
        batch.append({"index": {"_id": f"{site}:{number}"}})
        batch.append(document | {settings.site_field: site, STAMP_FIELD: stamp})
        size += len(text) + len(site) + len(stamp)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


async def _send(line: Line, request: Request) -> None:
    for attempt in count(1):
        closure = line.gate.closure()
        try:
            if closure and closure.by_quota:
                raise Fault(closure.reason)
            await asyncio.sleep(closure.until - time.time() if closure else 0)
            await line.gate.pace.before_start()
            await line.ask([Query("load", "", request)])
        except (Fault, GateClosed) as fault:
            if attempt == ATTEMPTS or not isinstance(fault, Retry | Throttled | GateClosed):
                raise BandkinError(
                    f"OpenSearch: {fault}. The index may hold part of a set; loading it again"
                    " mends that."
                ) from None
            await asyncio.sleep(line.source.settings.backoff * attempt / 2)
        else:
            return
