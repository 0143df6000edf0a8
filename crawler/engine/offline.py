"""Answering MusicBrainz's queries from the local catalogue, whether or not it is enabled."""

import sqlite3
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TypeVar, cast

from crawler.config import Config
from crawler.dumps.catalogue import Catalogue, open_catalogue
from crawler.dumps.discogs import rejoin_masters
from crawler.engine.planner import location_of
from crawler.identity.decide import decide_identities
from crawler.progress import log, progress
from crawler.records import Tags
from crawler.sources.base import StoreView
from crawler.sources.configured import configured_source
from crawler.sources.musicbrainz import ALL_IDS, PAGE, MusicBrainz, id_range
from crawler.store import dumps, queries
from crawler.store.answers import Answer, AnswerWriter, Outcome
from crawler.store.database import (
    mark_changed,
    read_meta,
    snapshot,
    transaction,
    write_meta,
    writing,
)
from crawler.store.facts import ArtistFacts
from crawler.store.members import NAME_SEARCHES
from crawler.store.origins import source_origin
from crawler.store.queries import Query, State
from crawler.store.writer import RecordWriter
from crawler.wording import counted

T = TypeVar("T")

PER_COMMIT = 2_000


def consult_catalogue(config: Config) -> Generator[None, None, None]:
    """Store all that the catalogue has for this project. It yields after each commit.

    What it lacks is left to the service. Hold the harvest's lock.
    """
    source = cast(MusicBrainz, configured_source(config, "musicbrainz"))
    with open_catalogue(config.dump_folder) as catalogue:
        if catalogue is None:
            return
        rejoin_masters(config.state, catalogue)
        with writing(config.state) as db:
            with transaction(db):
                origin = source_origin(db, source.name, location_of(source), source.service.licence)
            known = dumps.find_dump(db, dumps.CATALOGUE), read_meta(db, "catalogue")
            if known != (catalogue.dump, catalogue.digest):
                dumps.replace_dump(db, origin, catalogue.dump)
                with transaction(db):
                    write_meta(db, "catalogue", catalogue.digest)
                    mark_changed(db, origin)
            with snapshot(config.state) as view:
                asked = {
                    kind: queries.asked_keys(view, source.name, kind) for kind in source.kinds()
                }
                wanted = source.wanted(StoreView(view, upstream_done=True))
                new = {(q.kind, q.key): q for q in wanted if q.key not in asked[q.kind]}
            yield from _answer_queries(db, origin, source, catalogue, new.values())
            decide_identities(db)
            yield from _describe_others(db, origin, source, catalogue)


def _answer_queries(
    db: sqlite3.Connection,
    origin: int,
    source: MusicBrainz,
    catalogue: Catalogue,
    new: Iterable[Query],
) -> Iterator[None]:
    note = queries.FROM_A_DUMP + catalogue.digest
    writer = AnswerWriter(db, source.name, origin, ())
    due = [*queries.outdated_by_dump(db, source.name, note, catalogue.made_at), *new]
    answered = 0
    for chunk in _in_chunks("Looking up the collection", due):
        answers = [(q, answer) for q in chunk if (answer := _answer(source, catalogue, q))]
        if answers:
            with transaction(db):
                outcomes = [
                    Outcome(queries.with_id(db, source.name, query), answer._replace(note=note), 0)
                    for query, answer in answers
                ]
                writer.write(outcomes, catalogue.made_at)  # an answer is as old as its dump
        answered += len(answers)
        yield
    if answered:
        log.info("MusicBrainz's artist dump answered %s.", counted(answered, "query"))


def _answer(source: MusicBrainz, catalogue: Catalogue, query: Query) -> Answer | None:
    if query.kind == "tag artists":
        ids, offset = id_range(*query.args.get("ids", ALL_IDS)), (query.args["page"] - 1) * PAGE
        page = catalogue.by_tag(query.args["tag"], ids, offset, PAGE)
        return None if page is None else source.answer_from(query, page)
    if query.kind in NAME_SEARCHES:
        hits = catalogue.by_name(query.args)
    else:
        hits = catalogue.by_id(query.key) if query.kind == "ids" else []
    answer = source.answer_from(query, hits) if hits else None
    if answer is None or answer.state is not State.DONE:
        return None
    links = (dumps.Catalogued(hit["id"], hit.get("in-wikidata", False)) for hit in hits)
    return answer._replace(records=[*answer.records, *links])


def _describe_others(
    db: sqlite3.Connection, origin: int, source: MusicBrainz, catalogue: Catalogue
) -> Iterator[None]:
    """Facts and tags for the artists outside the collection that the evidence names."""
    writer = RecordWriter(db, origin, remembered_credits=0)
    for chunk in _in_chunks("Looking up other artists", dumps.ids_without_facts(db)):
        records = [
            record
            for mbid in chunk
            for hit in catalogue.by_id(mbid)
            for record in source.records_of(hit)
            if isinstance(record, ArtistFacts | Tags)
        ]
        if records:
            with transaction(db):
                writer.add(records)
                writer.flush()
                mark_changed(db, origin)
        yield


def _in_chunks(label: str, items: list[T]) -> Iterator[list[T]]:
    with progress(label, len(items)) as task:
        remaining = iter(items)
        while chunk := list(islice(remaining, PER_COMMIT)):
            yield chunk
            task.done += len(chunk)
