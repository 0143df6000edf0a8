"""The kernel for large jobs: threads count pairs, score them in batches and keep the best."""

import os
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress

import numpy as np
from scipy import sparse

from analysis.knn import compiled
from analysis.knn.compiled import Array
from analysis.knn.formulas import Formula
from analysis.knn.ranking import LAST_NUMBER, Neighbours
from analysis.linalg import column_sizes, row_blocks, squared_lengths
from crawler.progress import Task, progress

# Threads take turns at the heaps, so more than a few would only wait.
MOST_THREADS = 4
RANKS_PER_BATCH = 128
PAIRS_PER_BATCH = 1 << 14  # their arrays fit the processor's cache


def fill_neighbours(
    vectors: sparse.csr_array, formula: Formula, symmetric: bool, found: Neighbours
) -> None:
    """Fill `found`. The formula stays plain numpy, so a user's runs as fast as ours."""
    size = vectors.shape[0]
    by_rank = np.argsort(-np.diff(vectors.indptr), kind="stable").astype(np.uint32)
    best = _Heaps(by_rank, found.top)
    counter = _PairCounter(vectors, by_rank, formula, symmetric, best)
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    with progress("Comparing", size) as task, ThreadPoolExecutor(threads) as pool:
        try:
            for worker in as_completed([pool.submit(counter.work, task) for _ in range(threads)]):
                worker.result()
        finally:
            counter.batches.clear()
    del counter
    best.write_to(found)


class _Heaps:
    """A heap for each rank. A key is a score's bits followed by the other's number, inverted."""

    def __init__(self, by_rank: Array, top: int) -> None:
        size = len(by_rank)
        self.by_rank = by_rank
        self.keys = np.zeros((size, top), np.int64)
        self.counts = np.zeros((size, top), np.float32)
        floors = np.ones(size, np.int32)  # the bits of the least score above zero
        self.heaps = (self.keys, self.counts, np.zeros(size, np.int32), floors)
        self.scratch = np.empty(size + PAIRS_PER_BATCH, np.uint32)
        self.lock = threading.Lock()

    def offer(self, ranks: Array, others: Array, scores: Array, both: Array) -> None:
        bits = scores.view(np.int32)
        with self.lock:
            compiled.keep_best(ranks, others, bits, both, self.by_rank, self.heaps, self.scratch)

    def write_to(self, found: Neighbours) -> None:
        for ranks in row_blocks(*self.keys.shape, cells=PAIRS_PER_BATCH * 4):
            cells = np.argsort(-self.keys[ranks], axis=1) + ranks[:, None] * found.top
            keys, items = self.keys.take(cells), self.by_rank[ranks]
            found.scores[items] = (keys >> 32).astype(np.int32).view(np.float32)
            found.others[items] = (~keys & LAST_NUMBER).astype(np.int32)  # an empty place is -1
            if found.counts is not None:
                found.counts[items] = self.counts.take(cells)


class _PairCounter:
    def __init__(
        self,
        vectors: sparse.csr_array,
        by_rank: Array,
        formula: Formula,
        symmetric: bool,
        best: _Heaps,
    ) -> None:
        size, self.total = vectors.shape
        self.formula, self.symmetric, self.best = formula, symmetric, best
        starts = vectors.indptr.astype(np.int64)
        lists = vectors.indices.astype(np.int32, copy=False).view(np.uint32)
        self.vectors = (starts, lists, by_rank)
        self.own = squared_lengths(vectors)[by_rank]
        weighted = vectors.dtype != np.bool_
        self.weights = vectors.data.astype(np.float32, copy=False) if weighted else None
        self.member_weights = np.empty(len(lists), np.float32) if weighted else None
        sizes = column_sizes(vectors)
        self.longest = int(sizes.max(initial=0))
        self.sorted_lists = (
            (np.cumsum(sizes) - sizes).astype(np.uint32),
            np.empty(len(lists) + compiled.RUN, np.uint32),
            np.empty(len(lists), np.uint16 if self.longest < 1 << 16 else np.uint32),
        )
        compiled.sort_lists(self.vectors, self.weights, self.sorted_lists, self.member_weights)
        # Rare items go first: they score highest, which soon raises the others' floors.
        lowest = range(0, size, RANKS_PER_BATCH)
        self.batches = deque((rank, min(rank + RANKS_PER_BATCH, size)) for rank in lowest)

    def work(self, task: Task) -> None:
        size = len(self.own)
        sums = np.zeros(size, np.int32 if self.weights is None else np.float64)
        gathered = np.empty(compiled.GATHERED + self.longest + compiled.RUN, np.uint32)
        scratch = (sums, gathered, np.empty(len(gathered)))
        room = size + PAIRS_PER_BATCH
        a, b = np.empty((2, room), np.uint32)
        both, first, second = np.empty((3, room))
        for lowest, end in iter(self._next_batch, None):
            task.done += end - lowest
            while end > lowest:
                n, end = compiled.count_pairs(
                    self.vectors,
                    self.weights,
                    self.sorted_lists,
                    self.member_weights,
                    self.own,
                    (lowest, end),
                    scratch,
                    (a, b, both, first, second),
                )
                scores = self._scores(both[:n], first[:n], second[:n])
                self.best.offer(a, b, scores, both)
                if not self.symmetric:
                    scores = self._scores(both[:n], second[:n], first[:n])
                self.best.offer(b, a, scores, both)

    def _next_batch(self) -> tuple[int, int] | None:
        with suppress(IndexError):
            return self.batches.pop()
        return None

    def _scores(self, both: Array, first: Array, second: Array) -> Array:
        return self.formula(both, first, second, self.total).astype(np.float32)
