"""Records as table rows. Lists are packed, one row a record, which is what makes loading fast."""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, TypeVar

import orjson

from crawler.records import Credit, Document, Listens, Playlist, Similar, Tags, Track

Row = tuple[Any, ...]
R = TypeVar("R")
N = TypeVar("N", bound=NamedTuple)


class CreditIds(Protocol):
    def __getitem__(self, credit: Credit, /) -> int: ...


class Packer(NamedTuple):
    """How a kind of record is stored: `pack` gives the values of `columns`."""

    table: str
    columns: str
    pack: Callable[[Any, CreditIds], Row]


PACKERS: dict[type, Packer] = {}


def packs(
    record: type[R], table: str, columns: str
) -> Callable[[Callable[[R, CreditIds], Row]], Callable[[R, CreditIds], Row]]:
    """Register how `record` is stored. The table also has the columns `origin` and `query`."""

    def register(pack: Callable[[R, CreditIds], Row]) -> Callable[[R, CreditIds], Row]:
        PACKERS[record] = Packer(table, columns, pack)
        return pack

    return register


def packs_plainly(table: str) -> Callable[[type[N]], type[N]]:
    """Register a named tuple whose fields are the columns of `table`."""

    def register(record: type[N]) -> type[N]:
        PACKERS[record] = Packer(table, ", ".join(record._fields), lambda row, _: tuple(row))
        return record

    return register


def pack_ints(values: Sequence[int]) -> bytes:
    return _ints(len(values))(*values)


@lru_cache(1024)
def _ints(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"<{count}i").pack


def pack_floats(values: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(values)}f", *values)


def pack_json(value: object) -> str:
    return orjson.dumps(value).decode()


def pack_credits(credits: Sequence[Credit], ids: CreditIds) -> bytes:
    if len(credits) < 2:  # itemgetter, the quickest way to look many up, then gives no tuple
        return pack_ints([ids[credit] for credit in credits])
    return _ints(len(credits))(*itemgetter(*credits)(ids))


@packs(Tags, "tags", "credit, track, tags, weights")
def _tags(record: Tags, ids: CreditIds) -> Row:
    weights = None if record.weights is None else pack_floats(record.weights)
    return ids[record.artist], record.track, pack_json(record.tags), weights


@packs(Similar, "similar", "credit, neighbours, scores")
def _similar(record: Similar, ids: CreditIds) -> Row:
    return ids[record.artist], pack_credits(record.neighbours, ids), pack_floats(record.scores)


@packs(Playlist, "playlists", "key, title, length, credits, positions, titles")
def _playlist(record: Playlist, ids: CreditIds) -> Row:
    key, artists, titles, title, positions, length = record
    return (
        key,
        title,
        length or (max(positions) + 1 if positions else len(artists)),
        pack_credits(artists, ids),
        pack_ints(positions) if positions else None,
        pack_json(titles) if titles else None,
    )


@packs(Listens, "listens", "listener, credits, plays")
def _listens(record: Listens, ids: CreditIds) -> Row:
    return record.listener, pack_credits(record.artists, ids), pack_floats(record.plays)


@packs(Document, "documents", "key, title, about, text")
def _document(record: Document, ids: CreditIds) -> Row:
    about = None if record.about is None else ids[record.about]
    return record.key, record.title, about, record.text


@packs(Track, "tracks", "path, credit, title, genre")
def _track(record: Track, ids: CreditIds) -> Row:
    return record.path, ids[record.artist], record.title, record.genre
