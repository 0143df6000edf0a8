"""Checkpoints: a query's records, its follow-ups and its new state are written together."""

import sqlite3
import struct
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

import orjson

from crawler.store.database import mark_changed
from crawler.store.origins import tables_with
from crawler.store.packing import Row, pack_json
from crawler.store.queries import Query, State, enqueue
from crawler.store.writer import RecordWriter, execute_values

REMEMBERED_CREDITS = 50_000
BYTES_PER_NUMBER = 4


class Answer(NamedTuple):
    """What a reply says about one query. PENDING asks for this query alone to be tried again."""

    state: State
    records: Sequence[object] = ()
    follow_ups: Sequence[Query] = ()
    note: str = ""
    permanent: bool = True  # of a failure: asking again will not mend it
    next_args: Any = None

    @classmethod
    def of(cls, *records: object, follow_ups: Sequence[Query] = (), note: str = "") -> "Answer":
        """Done if there is anything to keep or to follow, else empty."""
        return cls(State.DONE if records or follow_ups else State.EMPTY, records, follow_ups, note)

    @classmethod
    def rephrased(cls, args: Any) -> "Answer":
        """Ask the same query again at once, in another way. The ways must come to an end."""
        return cls(State.PENDING, next_args=args)


class Outcome(NamedTuple):
    query: Query
    answer: Answer
    fresh_until: float


class AnswerWriter:
    """Stores one source's outcomes. Call `write` inside a transaction."""

    def __init__(
        self, db: sqlite3.Connection, source: str, origin: int, personal_kinds: Collection[str]
    ) -> None:
        self._db = db
        self._source = source
        self._origin = origin
        self._personal_kinds = personal_kinds
        self._records = RecordWriter(db, origin, REMEMBERED_CREDITS)
        self._tables = tables_with(db, "query")
        (self.stored_bytes,) = db.execute(
            "SELECT bytes FROM origins WHERE id = ?", (origin,)
        ).fetchone()

    def write(self, outcomes: Sequence[Outcome], now: float) -> None:
        answered, failed, replaced = [], [], []
        queued = self._still_queued(outcomes)
        for query, answer, fresh_until in outcomes:
            if queued.get(query.id) != query.key:
                continue
            if answer.next_args is not None:
                self._db.execute(
                    "UPDATE queries SET args = ? WHERE id = ?",
                    (pack_json(answer.next_args), query.id),
                )
                continue
            if query.kind in self._personal_kinds and answer.permanent:
                self._db.execute("UPDATE queries SET args = NULL WHERE id = ?", (query.id,))
            if answer.state is State.FAILED:
                failed.append((answer.note, answer.permanent, query.id))
                continue
            try:
                size = _size(self._records.add(answer.records, query.id))
            except (TypeError, ValueError, OverflowError, struct.error, sqlite3.ProgrammingError):
                failed.append(("a reply with values that cannot be stored", True, query.id))
                continue
            answered.append((query.id, answer.state.value, answer.note, now, fresh_until, size))
            if query.answered_before:
                replaced.append(query.id)
            if answer.follow_ups:
                enqueue(self._db, self._source, answer.follow_ups)

        if replaced:
            self._delete_rows_of(replaced)
        self._records.flush()
        execute_values(self._db, _MARK_ANSWERED, answered)
        self._db.executemany(
            "UPDATE queries SET state = 'failed', note = ?, permanent = ? WHERE id = ?", failed
        )
        self.stored_bytes += sum(row[-1] for row in answered) + self._records.credits.new_bytes
        self._records.credits.new_bytes = 0
        self._db.execute(
            "UPDATE origins SET bytes = ? WHERE id = ?", (self.stored_bytes, self._origin)
        )
        mark_changed(self._db, self._origin)

    def _still_queued(self, outcomes: Sequence[Outcome]) -> dict[int, str]:
        """Keys by id. A query may be forgotten while its request is under way."""
        (rows,) = self._db.execute(
            "SELECT json_group_array(json_array(id, key)) FROM queries"
            " WHERE id IN (SELECT value FROM json_each(?))",
            (pack_json([outcome.query.id for outcome in outcomes]),),
        ).fetchone()
        return dict(orjson.loads(rows))

    def _delete_rows_of(self, queries: list[int]) -> None:
        among, ids = "IN (SELECT value FROM json_each(?))", pack_json(queries)
        for table in self._tables:
            self._db.execute(
                f"DELETE FROM {table} WHERE origin = ? AND query {among}", (self._origin, ids)
            )
        freed = self._db.execute(f"SELECT sum(bytes) FROM queries WHERE id {among}", (ids,))
        self.stored_bytes -= freed.fetchone()[0]


_MARK_ANSWERED = """
UPDATE queries SET (state, note, answered_at, fresh_until, bytes) =
    (column2, column3, column4, column5, column6)
FROM ({values}) WHERE id = column1
"""


def _size(rows: list[Row]) -> int:
    size = 0
    for value in chain.from_iterable(rows):
        if isinstance(value, str):
            size += len(value) if value.isascii() else len(value.encode())
        else:
            size += len(value) if isinstance(value, bytes) else BYTES_PER_NUMBER
    return size
