"""Which queries a table of counts still needs. The aim is to send few.

Single counts come first. Pairs with a term that has no hits are then known to be zero, and pairs
of terms whose hits are all listed can be counted locally; only the rest are asked, each once.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from math import ceil
from operator import or_
from typing import NamedTuple, Protocol

from crawler.hits.jobs import MORE_PAGES, PAIRS, SINGLES, SIZE, CountJob, CountQuery
from crawler.hits.search import ANYTHING, Scope, Term, digest, searchable, term_key
from crawler.store.count_index import Cell, CountIndex
from crawler.store.counts import Entry
from crawler.store.queries import Query, State

# The queue is topped up by this much at a time, so that a huge table does not flood it.
QUERIES_AT_ONCE, CELLS_AT_ONCE = 30_000, 2_000_000
# Counts go after every artist's own queries, whose rank is a member's id.
RANK = 1 << 32


class Listing(NamedTuple):
    """How a source lists the ids of hits: so many a request, and no deeper than `depth`."""

    page: int = 0
    depth: int = 0

    def hits_from(self, offset: int) -> int:
        return min(self.page, self.depth - offset)


class Backend(Protocol):
    name: str

    def listing(self) -> Listing: ...

    def block_shape(self, scope: Scope) -> tuple[int, int]: ...

    def count_queries(
        self, scope: Scope, terms: Sequence[Term], others: Sequence[Term]
    ) -> list[CountQuery]: ...

    def size_query(self, scope: Scope) -> CountQuery | None: ...


class Plan:
    """One job in one scope. A set of columns is an int, with a bit for each."""

    def __init__(
        self, db: sqlite3.Connection, backend: Backend, job: CountJob, scope: Scope
    ) -> None:
        self._backend = backend
        self._scope = scope
        self._scope_id = scope.id
        self._needs_size = job.needs_size
        self._is_pairs = job.others is None
        self._index = index = CountIndex(db, backend.name, scope)
        self._listing = backend.listing() if index.symmetric else Listing()
        self._rows, self._columns = _by_key(job.terms), _by_key(job.columns)
        self._terms = {"": ANYTHING, **self._rows, **self._columns}
        self._bit = {key: 1 << n for n, key in enumerate(self._columns)}
        self._singles = dict.fromkeys(
            [index.single(key, as_other=False) for key in self._rows]
            + [index.single(key, as_other=True) for key in self._columns]
        )

    def queries(self) -> list[Query]:
        """The queries of the first stage that is not finished."""
        if not self._singles_are_in():
            return self._size() + self._single_queries()
        open_pairs = self._open_pairs()
        if pages := self._page_queries(open_pairs):
            return self._size() + pages
        height, width = self._backend.block_shape(self._scope)
        at_once = min(QUERIES_AT_ONCE, CELLS_AT_ONCE // (height * width))
        # A single count that may yet turn out to be zero holds back its pairs.
        waiting = [cell for cell in self._singles if any(map(_may_come, self._index.parts(cell)))]
        blocks = islice(self._blocks(self._without(open_pairs, waiting)), at_once)
        return self._size() + [q for block in blocks for q in self._queries(PAIRS, *block)]

    def pairs_to_come(self) -> int:
        """At most how many queries follow those of `queries`."""
        _, width = self._backend.block_shape(self._scope)
        by_synonyms: defaultdict[int, list[str]] = defaultdict(list)
        for key, term in self._columns.items():
            by_synonyms[len(term) if width == 1 else 1].append(key)
        alike = [(self._terms[keys[0]], self._set_of(keys)) for keys in by_synonyms.values()]
        total = 0
        for rows, columns in self._bands(self._open_pairs()):
            for sample, members in alike:
                if blocks := ceil((columns & members).bit_count() / width):
                    parts = self._backend.count_queries(
                        self._scope, [self._terms[rows[0]]], [sample]
                    )
                    total += blocks * len(parts)
        # Later pages are only asked in place of more pairs, so they are within the total.
        now = sum(query.kind in (PAIRS, MORE_PAGES) for query in self.queries())
        return max(total - now, 0)

    def _singles_are_in(self) -> bool:
        parts = map(self._index.parts, self._singles)
        return all(found and not any(map(_is_queued, found)) for found in parts)

    def _size(self) -> list[Query]:
        ask = self._backend.size_query(self._scope) if self._needs_size else None
        return [self._query(SIZE, ask)] if ask else []

    def _single_queries(self) -> list[Query]:
        hits = self._listing.hits_from(0)
        unasked = (cell for cell in self._singles if not self._index.parts(cell))
        return [q for a, b in unasked for q in self._queries(SINGLES, [a], [b], hits=hits)]

    def _page_queries(self, open_pairs: dict[str, int]) -> list[Query]:
        """The rest of each list of hits that costs less than the pairs it would save."""
        missing = {key: self._missing_pages((key, "")) for key, _ in self._singles if key}
        listable = {key: asks for key, asks in missing.items() if asks is not None}
        columns = self._set_of(listable)
        savings = {key: open_pairs.get(key, 0) & columns for key in listable}
        queries = []
        for key, asks in listable.items():
            if asks:
                bit = self._bit.get(key, 0)
                saved = savings[key].bit_count() + sum(bool(s & bit) for s in savings.values())
                if len(asks) < saved / 2:  # the other term of each pair may need pages too
                    queries += [self._query(MORE_PAGES, ask) for ask in asks]
        return queries

    def _missing_pages(self, cell: Cell) -> list[CountQuery] | None:
        """None if a term's hits cannot all be listed."""
        if self._index.pages(cell) is not None:
            return []
        later = self._index.later_pages.get(cell, ())
        tried = {(e.ask.part, e.ask.offset) for e in later if not _is_queued(e)}
        asks = []
        for part in self._index.parts(cell):
            counts = part.counts
            if counts is None or not (part.exact and part.ask.hits):
                return None
            if counts[0] > self._listing.depth:
                return None
            asks += [
                part.ask._replace(offset=offset, hits=self._listing.hits_from(offset))
                for offset in range(part.ask.hits, counts[0], self._listing.page or 1)
                if (part.ask.part, offset) not in tried
            ]
        return asks or None

    def _open_pairs(self) -> dict[str, int]:
        """For each row, the columns that are neither asked yet nor known without asking."""
        index, everything = self._index, self._set_of(self._columns)
        asked = [(e.ask.terms, e.ask.others) for e in index.blocks]
        asked += [([a], [b]) for a, b in index.cells if index.parts((a, b))]
        if index.symmetric:
            listed = [a for a, b in self._singles if index.pages((a, b)) is not None]
            asked += [(others, terms) for terms, others in asked] + [(listed, listed)]
        open_pairs = dict.fromkeys(self._rows, everything)
        if index.symmetric or self._is_pairs:  # a term is not asked with itself
            asked += [([key], [key]) for key in self._rows]
        for terms, others in asked:
            rest = ~self._set_of(others)
            for key in filter(open_pairs.__contains__, terms):
                open_pairs[key] &= rest
        if index.symmetric:  # of (a, b) and (b, a), keep the first
            earlier = 0
            for key in filter(self._bit.__contains__, open_pairs):
                open_pairs[key] &= ~earlier
                earlier |= self._bit[key]
        if not self._scope.singles_bound_pairs:
            return open_pairs
        return self._without(open_pairs, [c for c in self._singles if index.count(c) == 0])

    def _without(self, pairs: dict[str, int], singles: Sequence[Cell]) -> dict[str, int]:
        rows = {term for term, _ in singles}
        columns = self._set_of(rows if self._index.symmetric else [b for _, b in singles])
        return {key: rest & ~columns for key, rest in pairs.items() if key not in rows}

    def _bands(self, pairs: dict[str, int]) -> Iterator[tuple[list[str], int]]:
        """As many rows as a block holds, and the columns that any of them lacks."""
        height, _ = self._backend.block_shape(self._scope)
        unfinished = (key for key, columns in pairs.items() if columns)
        while rows := list(islice(unfinished, height)):
            yield rows, reduce(or_, (pairs[key] for key in rows))

    def _blocks(self, pairs: dict[str, int]) -> Iterator[tuple[list[str], list[str]]]:
        _, width = self._backend.block_shape(self._scope)
        for rows, columns in self._bands(pairs):
            bits = zip(self._columns, reversed(f"{columns:b}"), strict=False)
            keys = (key for key, bit in bits if bit == "1")
            while others := list(islice(keys, width)):
                yield rows, others

    def _set_of(self, keys: Iterable[str]) -> int:
        return reduce(or_, (self._bit.get(key, 0) for key in keys), 0)

    def _queries(
        self, kind: str, terms: list[str], others: list[str], *, hits: int = 0
    ) -> Iterator[Query]:
        if kind == PAIRS and self._index.symmetric and len(terms) == len(others) == 1:
            terms, others = sorted((terms, others))  # one cell, whichever table asks for it
        spelled = ([self._terms[key] for key in keys] for keys in (terms, others))
        for ask in self._backend.count_queries(self._scope, *spelled):
            yield self._query(kind, ask._replace(terms=terms, others=others, hits=hits))

    def _query(self, kind: str, ask: CountQuery) -> Query:
        names = " × ".join(filter(None, (ask.terms[0], ask.others[0]))).replace("\t", " / ")
        cells = digest(ask.terms, ask.others, ask.part, ask.offset)
        return Query(kind, f"{self._scope_id} {names} {cells}", ask._asdict(), RANK)


def _by_key(terms: Iterable[Term]) -> dict[str, Term]:
    return {key: searchable(term) for term in terms if (key := term_key(term))}


def _is_queued(entry: Entry) -> bool:
    return entry.state is State.PENDING


def _may_come(entry: Entry) -> bool:
    return entry.state is State.FAILED and not entry.permanent
