"""Loading documents into OpenSearch or Elasticsearch, so that they can be counted there."""

import math
import unicodedata
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_letters
from typing import Any

from crawler.config import Config
from crawler.engine.blocking import run_blocking
from crawler.engine.session import Session, open_sessions
from crawler.errors import BandkinError, UsageError
from crawler.files.documents import SUFFIXES, read_documents
from crawler.files.finding import find_inputs, size_on_disk
from crawler.files.inputs import Input, PathLike, uncompressed
from crawler.jobs.counting import search_source
from crawler.progress import log, progress
from crawler.sources.faults import Fault, Retry
from crawler.sources.messages import Reply, Request
from crawler.sources.opensearch import OpenSearch, checked_body, fault_of
from crawler.store import documents, reading
from crawler.store.counts import all_jobs, forget_counts
from crawler.store.database import snapshot, writing
from crawler.store.origins import live_origins

BATCH_CHARACTERS = 4_000_000
STAMP_FIELD = "bandkin_load"  # tells a set's present documents from those of an earlier load
_LATIN = range(0xC0, 0x1F00)
_COMBINING_ACCENTS = range(0x300, 0x370)

Texts = Iterable[tuple[str, str]]  # title and text


def index_documents(config: Config, paths: Sequence[PathLike], name: str | None) -> dict[str, int]:
    """Each set replaces the documents of its site. Returns how many each has."""
    source = search_source(config, OpenSearch.service.name, ready=True)
    assert isinstance(source, OpenSearch)
    if name and not paths:
        raise UsageError("--as names files; the stored sets keep their own names.")
    sets = _sets_of_files(paths, name) if paths else _stored_sets(config)
    try:
        return run_blocking(_load(config, source, sets))
    except Fault as fault:
        raise BandkinError(
            f"OpenSearch: {fault}. The index may hold part of a set; loading it again mends that."
        ) from None


def _sets_of_files(paths: Sequence[PathLike], name: str | None) -> dict[str, Texts]:
    def texts(site: str, files: list[Input]) -> Texts:
        with progress(f"Loading {site}", size_on_disk(files)) as task:
            files = [replace(file, tally=files[0].tally, task=task) for file in files]
            yield from ((document.title, document.text) for document in read_documents(files))
        for line in files[0].tally.lines():
            log.info("%s", line)

    found: dict[str, list[Input]] = {}
    for path in dict.fromkeys(paths):
        site = name or uncompressed(Path(path).absolute().name).stem
        found.setdefault(site, []).extend(find_inputs(path, SUFFIXES))
    return {site: texts(site, files) for site, files in found.items()}


def _stored_sets(config: Config) -> dict[str, Texts]:
    def texts(origin: int) -> Texts:
        with snapshot(config.state) as db:
            yield from documents.contents(db, origin)

    with snapshot(config.state) as db:
        origins = [o for o in live_origins(db) if reading.has_rows(db, "documents", o.id)]
    if not origins:
        raise BandkinError("No documents are stored. Give the files to load.")
    return {origin.name: texts(origin.id) for origin in origins}


async def _load(config: Config, source: OpenSearch, sets: Mapping[str, Texts]) -> dict[str, int]:
    settings = source.settings
    fields = {settings.title_field: "text", settings.text_field: "text"}
    fields |= {settings.site_field: "keyword", STAMP_FIELD: "keyword"}
    layout = {
        "settings": {"analysis": _analysis()},
        "mappings": {"properties": {name: {"type": kind} for name, kind in fields.items()}},
    }
    loaded = {}
    async with open_sessions(config, [source]) as ((session,), _):
        await _send(session, source.index_request("PUT", "", layout))
        _forget_counts(config, source)
        for site, texts in sets.items():
            stamp, loaded[site] = uuid.uuid4().hex, 0
            for batch in _batches(source, site, stamp, texts):
                await _send(session, source.lines_request(f"{settings.index}/_bulk", batch))
                loaded[site] += len(batch) // 2
            earlier = {
                "filter": {"term": {settings.site_field: site}},
                "must": {"exists": {"field": STAMP_FIELD}},
                "must_not": {"term": {STAMP_FIELD: stamp}},
            }
            refresh = source.index_request("POST", "_refresh")
            delete = source.index_request("POST", "_delete_by_query", {"query": {"bool": earlier}})
            for request in (refresh, delete, refresh):
                await _send(session, request)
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


def _batches(source: OpenSearch, site: str, stamp: str, texts: Texts) -> Iterator[list[Any]]:
    settings = source.settings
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


async def _send(session: Session, request: Request) -> None:
    await session.retrying(
        lambda: session.exchange(lambda: request, _check), longest_pause=math.inf
    )


def _check(reply: Reply) -> None:
    if reply.status == 400 and b"resource_already_exists_exception" in reply.body:
        return
    body = checked_body(reply)
    for item in body["items"] if body.get("errors") else ():
        if "error" in item["index"]:
            raise fault_of(item["index"]["error"], item["index"]["status"])
    if body.get("failures") or body.get("timed_out"):
        raise Retry("some of the earlier documents could not be deleted")
