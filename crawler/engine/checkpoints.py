"""The harvest's one connection to the store, and its group commits."""

import asyncio
import sqlite3
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar, cast

import aiosqlite

from crawler.store.answers import AnswerWriter, Outcome
from crawler.store.database import connect, explained_errors, transaction

P = ParamSpec("P")
T = TypeVar("T")
Change = Callable[[sqlite3.Connection], None]


class Checkpoints:
    """Workers wait for their commit, so a kill repeats only the requests in flight.

    Whatever arrives while one commit runs goes into the next.
    """

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._outcomes: defaultdict[AnswerWriter, list[Outcome]] = defaultdict(list)
        self._changes: dict[Change, None] = {}
        self._waiting: list[asyncio.Future[None]] = []
        self._committer: asyncio.Task[None] | None = None
        self._failure: Exception | None = None

    async def run(
        self,
        work: Callable[Concatenate[sqlite3.Connection, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Call a function of the store on the connection's own thread."""
        # aiosqlite's public methods change threads at every statement; this does it once.
        result = await self._connection._execute(work, self._connection._conn, *args, **kwargs)  # type: ignore[no-untyped-call]
        return cast(T, result)

    def save(self, writer: AnswerWriter, outcomes: list[Outcome]) -> asyncio.Future[None]:
        self._outcomes[writer] += outcomes
        return self._next_commit()

    def apply(self, change: Change) -> asyncio.Future[None]:
        """Make a change with the next commit; once, however many ask for the same one."""
        self._changes[change] = None
        return self._next_commit()

    async def flush(self) -> None:
        if self._committer:
            await self._committer

    def _next_commit(self) -> asyncio.Future[None]:
        committed = asyncio.get_running_loop().create_future()
        self._waiting.append(committed)
        if self._committer is None:
            self._committer = asyncio.create_task(self._commit_groups())
        return committed

    async def _commit_groups(self) -> None:
        while self._waiting:
            await asyncio.sleep(0)  # replies that have already arrived join this group
            waiting, outcomes, changes = self._waiting, self._outcomes, self._changes
            self._waiting, self._outcomes, self._changes = [], defaultdict(list), {}
            try:
                # After a rollback the writers' credit ids are void, so nothing more is written.
                if self._failure is None:
                    await self.run(_commit, outcomes, list(changes))
            except Exception as failure:
                self._failure = failure
            for committed in waiting:
                if committed.done():
                    continue
                if self._failure:
                    committed.set_exception(self._failure)
                else:
                    committed.set_result(None)
        self._committer = None


def _commit(
    db: sqlite3.Connection, outcomes: dict[AnswerWriter, list[Outcome]], changes: list[Change]
) -> None:
    with transaction(db):
        for writer, group in outcomes.items():
            writer.write(group, time.time())
        for change in changes:
            change(db)


@asynccontextmanager
async def open_checkpoints(state: Path) -> AsyncIterator[Checkpoints]:
    with explained_errors(state):
        async with aiosqlite.Connection(partial(connect, state), iter_chunk_size=64) as connection:
            checkpoints = Checkpoints(connection)
            try:
                yield checkpoints
            finally:
                await checkpoints.flush()
