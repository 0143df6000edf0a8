"""Writing one origin's records, whether they were harvested or imported."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from crawler.records import Credit
from crawler.store.packing import PACKERS, Packer, Row

ROWS_PER_STATEMENT = 64


def execute_values(db: sqlite3.Connection, statement: str, rows: Sequence[Row]) -> None:
    """Run a statement with `rows` in place of `{values}`.

    Unlike `executemany`, this does not let go of the interpreter lock at every row, which is
    costly beside a busy event loop.
    """
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        chunk = rows[start : start + ROWS_PER_STATEMENT]
        marks = ", ".join([f"({', '.join('?' * len(chunk[0]))})"] * len(chunk))
        db.execute(statement.format(values=f"VALUES {marks}"), list(chain.from_iterable(chunk)))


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
        packed = []
        for record in records:
            packer = PACKERS[type(record)]
            packed.append((packer, (self.origin, query, *packer.pack(record, self.credits))))
        for packer, row in packed:  # only now: a record that cannot be packed queues nothing
            self._rows[packer].append(row)
        return [row for _, row in packed]

    def flush(self) -> None:
        for (table, columns, _), rows in self._rows.items():
            insert = f"INSERT INTO {table} (origin, query, {columns}) {{values}}"
            execute_values(self.db, insert, rows)
        self._rows.clear()
        if len(self.credits) > self._remembered_credits:
            self.credits.clear()
