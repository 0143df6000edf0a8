"""Turning what a source wants into rows of the queue."""

import sqlite3
from pathlib import Path
from urllib.parse import urlsplit

from crawler.identity.decide import decide_identities
from crawler.sources.base import AnySource, Known
from crawler.store import queries
from crawler.store.answers import AnswerWriter
from crawler.store.database import snapshot, transaction, write_meta
from crawler.store.members import count_members
from crawler.store.origins import source_origin


def open_writer(db: sqlite3.Connection, source: AnySource) -> AnswerWriter:
    parts = urlsplit(source.settings.url)
    location = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()  # no password
    with transaction(db):
        origin = source_origin(db, source.name, location, source.service.licence)
    return AnswerWriter(db, source.name, origin, source.personal_kinds)


def plan_queries(db: sqlite3.Connection, state: Path, source: AnySource, *, settled: bool) -> int:
    """Queue the source's new queries; returns how many of its queries are pending."""
    decide_identities(db)
    source.tidy(db)
    with snapshot(state) as view:
        queries.enqueue_in_chunks(db, source.name, source.wanted(Known(view, settled)))
        with transaction(db):
            write_meta(db, f"planned {source.name}", planning_mark(view, source))
    return queries.count_pending(db, source.name, source.kinds())


def planning_mark(db: sqlite3.Connection, source: AnySource) -> str:
    """Changes when artists are added or `fetch` does, so `status` knows if the queue is whole."""
    return f"{count_members(db)} {sorted(source.kinds())}"
