"""The order of one source's work. Only a page of the queue is ever in memory."""

import heapq
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from crawler.engine.checkpoints import Checkpoints
from crawler.sources.base import AnySource
from crawler.store.queries import Query, pending

PAGE = 1_000


@dataclass(slots=True)
class Batch:
    """The queries of one request."""

    queries: list[Query]
    attempts: float = 0

    @property
    def kind(self) -> str:
        return self.queries[0].kind


class Backlog:
    def __init__(self, source: AnySource, checkpoints: Checkpoints) -> None:
        self._source = source.name
        self._checkpoints = checkpoints
        self._batch_sizes = dict(source.kinds())
        self._pages: dict[str, deque[Query]] = {kind: deque() for kind in self._batch_sizes}
        self._unread = set(self._pages)  # kinds that may have more in the store than on the page
        self._outdated: set[str] = set()
        self._out: set[int] = set()  # handed out and not yet committed
        self._postponed: list[tuple[float, int, Batch]] = []
        self._tie_breakers = count()

    async def next(self, *, full_batches_only: bool) -> Batch | None:
        """A batch whose wait is over, or else the lowest rank. For one caller at a time."""
        while self._postponed and self._postponed[0][0] <= time.monotonic():
            batch = heapq.heappop(self._postponed)[2]
            if batch.kind in self._pages:
                return batch
        for kind in list(self._unread):
            if kind in self._outdated or len(self._pages.get(kind, ())) < self._batch_sizes[kind]:
                await self._read_page(kind)
        first = None
        for kind, page in self._pages.items():
            enough = self._batch_sizes[kind] if full_batches_only else 1
            if len(page) >= enough and (first is None or page[0].rank < first[0].rank):
                first = page
        if first is None:
            return None
        size = min(self._batch_sizes[first[0].kind], len(first))
        queries = [first.popleft() for _ in range(size)]
        self._out.update([query.id for query in queries])
        return Batch(queries)

    def postpone(self, batch: Batch, seconds: float = 0) -> None:
        heapq.heappush(
            self._postponed, (time.monotonic() + seconds, next(self._tie_breakers), batch)
        )

    def seconds_to_postponed(self) -> float | None:
        return self._postponed[0][0] - time.monotonic() if self._postponed else None

    def reset_attempts(self) -> None:
        """After an outage: the failures were not the queries' fault, so they start afresh."""
        for _, _, batch in self._postponed:
            self.release(batch.queries)
        self._postponed.clear()
        self.reread()

    def release(self, queries: Iterable[Query]) -> None:
        self._out.difference_update([query.id for query in queries])

    def reread(self, kinds: Iterable[str] | None = None) -> None:
        """Say that the store has new pending queries."""
        changed = self._pages.keys() if kinds is None else self._pages.keys() & kinds
        self._unread |= changed
        self._outdated |= changed

    def suspend(self, kind: str) -> None:
        """Leave a kind pending for this run."""
        self._pages.pop(kind, None)
        self._unread.discard(kind)

    @property
    def is_stale(self) -> bool:
        return bool(self._outdated & self._unread)

    async def _read_page(self, kind: str) -> None:
        self._outdated.discard(kind)
        # What commits during the read may still look pending in it.
        out = self._out.copy()
        limit = len(out) + max(PAGE, 2 * self._batch_sizes[kind])
        queries = await self._checkpoints.run(pending, self._source, kind, limit)
        if kind in self._pages:
            self._pages[kind] = deque(query for query in queries if query.id not in out)
        if len(queries) < limit and kind not in self._outdated:
            self._unread.discard(kind)
