"""One source's stored counts in one scope, indexed by cell."""

import sqlite3
from collections import defaultdict
from typing import TypeAlias

from crawler.hits.search import Scope
from crawler.store.counts import Entry, entries

# The keys of a term and an other. One of them is empty in a single count, both in the index size.
Cell: TypeAlias = tuple[str, str]


class CountIndex:
    def __init__(self, db: sqlite3.Connection, source: str, scope: Scope) -> None:
        self.scope = scope
        # Patterns give the two terms different parts to play, so (a, b) is not (b, a).
        self.symmetric = not scope.patterns
        self.entries = list(entries(db, source, scope.id))
        self.blocks: list[Entry] = []
        self.cells: dict[Cell, list[Entry]] = {}  # the first page of each part
        self.later_pages: defaultdict[Cell, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            ask = entry.ask
            cell = ask.terms[0], ask.others[0]
            if len(ask.terms) * len(ask.others) > 1:
                self.blocks.append(entry)
            elif ask.offset:
                self.later_pages[cell].append(entry)
            else:
                self.cells.setdefault(cell, []).append(entry)

    def single(self, key: str, *, as_other: bool) -> Cell:
        return ("", key) if as_other and not self.symmetric else (key, "")

    def parts(self, cell: Cell) -> list[Entry]:
        """The queries whose sum is the cell's count; none unless all of them are queued."""
        parts = self.cells.get(cell, [])
        return parts if parts and len(parts) == parts[0].ask.parts else []

    def count(self, cell: Cell) -> int | None:
        counts = [part.counts for part in self.parts(cell)]
        known = [count[0] for count in counts if count is not None]
        return sum(known) if counts and len(known) == len(counts) else None

    def is_exact(self, cell: Cell) -> bool:
        return all(part.exact for part in self.parts(cell))

    def pages(self, cell: Cell) -> set[int] | None:
        """The ids of a term's hits, if all are listed and every reply agrees on their number."""
        found: set[int] = set()
        for part in self.parts(cell):
            later = (e for e in self.later_pages.get(cell, ()) if e.ask.part == part.ask.part)
            for page in (part, *later):
                if page.packed_pages is None or not page.exact or page.counts != part.counts:
                    return None
                found.update(page.pages)
        return found if len(found) == self.count(cell) else None
