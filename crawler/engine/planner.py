"""Turning what a source wants into rows of the queue."""

import sqlite3
from pathlib import Path
from urllib.parse import urlsplit

import orjson

from crawler.engine.terms import is_loopback, is_official
from crawler.errors import BandkinError
from crawler.identity.decide import decide_identities
from crawler.progress import log
from crawler.sources.base import AnySource, StoreView
from crawler.store import queries
from crawler.store.answers import AnswerWriter
from crawler.store.database import read_meta, snapshot, transaction, write_meta
from crawler.store.members import count_members
from crawler.store.origins import source_origin, stored_bytes
from crawler.store.packing import pack_json


def location_of(source: AnySource) -> str:
    """Its address without any password."""
    parts = urlsplit(str(source.settings.url))
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def open_writer(db: sqlite3.Connection, source: AnySource) -> AnswerWriter:
    location = location_of(source)
    with transaction(db):
        _note_changes(db, source, location)
        origin = source_origin(db, source.name, location, source.service.licence)
    return AnswerWriter(db, source.name, origin, source.personal_kinds)


def _note_changes(db: sqlite3.Connection, source: AnySource, location: str) -> None:
    """Stored answers outlive the settings that they were asked under, and the user should know."""
    now = {"url": location} | {k: getattr(source.settings, k) for k in source.shaping_settings}
    before = orjson.loads(read_meta(db, f"asked {source.name}") or "{}")
    changed = [key for key in before if before[key] != now.get(key)]
    if changed and stored_bytes(db, source.name):
        title, host = source.service.title, urlsplit(before["url"]).hostname or ""
        if is_loopback(host) and is_official(source):
            raise BandkinError(
                f"The stored answers of {title} came from {before['url']}, not from the service."
                f" Delete them with `bandkin purge {source.name}`, or set another `state`."
            )
        log.warning(
            "%s: %s changed. The stored answers are kept; --older-than 0s asks again.",
            title,
            " and ".join(changed),
        )
    write_meta(db, f"asked {source.name}", pack_json(now))


def plan_queries(
    db: sqlite3.Connection, state: Path, source: AnySource, *, upstream_done: bool
) -> int:
    """Queue the source's new queries; returns how many of its queries are pending."""
    decide_identities(db)
    with snapshot(state) as view:
        cleanups = list(source.cleanups(StoreView(view, upstream_done)))
    for cleanup in cleanups:
        cleanup.apply(db, source.name)
    with snapshot(state) as view:
        queries.enqueue_in_chunks(db, source.name, source.wanted(StoreView(view, upstream_done)))
        with transaction(db):
            write_meta(db, f"planned {source.name}", planning_mark(view, source))
    return queries.count_pending(db, source.name, source.kinds())


def planning_mark(db: sqlite3.Connection, source: AnySource) -> str:
    """Changes when artists are added or `fetch` does, so `status` knows if the queue is whole."""
    return f"{count_members(db)} {sorted(source.kinds())}"
