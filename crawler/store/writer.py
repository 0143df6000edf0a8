"""Writing one origin's records, whether they were harvested or imported."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from crawler.records import Credit
from crawler.store.packing import PACKERS, Packer, Row


class _Credits(dict[Credit, int]):
    """The ids of an origin's credits; a new spelling is stored on first sight."""

    def __init__(self, db: sqlite3.Connection, origin: int) -> None:
        self.db = db
        self.origin = origin
        self.new_bytes = 0

    def __missing__(self, credit: Credit) -> int:
        name, mbid = (credit, "") if isinstance(credit, str) else credit
        values = (self.origin, name, mbid)
        cursor = self.db.execute("INSERT OR IGNORE INTO credits VALUES (NULL, ?, ?, ?)", values)
        if cursor.rowcount and cursor.lastrowid:
            self.new_bytes += len(name.encode()) + len(mbid)
            self[credit] = cursor.lastrowid
        else:
            cursor.execute("SELECT id FROM credits WHERE (origin, name, mbid) = (?, ?, ?)", values)
            self[credit] = cursor.fetchone()[0]
        return self[credit]


class RecordWriter:
    """Call `add`, then `flush`, inside one transaction. Discard the writer after a rollback."""

    def __init__(self, db: sqlite3.Connection, origin: int, remembered_credits: int) -> None:
        self.db = db
        self.origin = origin
        self.credits = _Credits(db, origin)
        self._remembered_credits = remembered_credits
        self._rows: defaultdict[Packer, list[Row]] = defaultdict(list)

    def add(self, records: Iterable[object], query: int | None = None) -> list[Row]:
        """Queue records for the next flush; returns their rows, for callers that meter size."""
        added = []
        for record in records:
            packer = PACKERS[type(record)]
            row = (self.origin, query, *packer.pack(record, self.credits))
            self._rows[packer].append(row)
            added.append(row)
        return added

    def flush(self) -> None:
        for (table, columns, _), rows in self._rows.items():
            marks = ", ".join("?" * len(rows[0]))
            self.db.executemany(
                f"INSERT INTO {table} (origin, query, {columns}) VALUES ({marks})", rows
            )
        self._rows.clear()
        if len(self.credits) > self._remembered_credits:
            self.credits.clear()
