"""Ranked neighbours, and picking them from scores.

Only scores above zero count, nobody is their own neighbour, and a tie goes to the lower number,
which for artists is the order of their names.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import BLOCK_CELLS
from crawler.errors import UsageError

MOST_PAIRS = 200_000_000
TINY = 1e-30
LAST_NUMBER = (1 << 32) - 1


@dataclass(frozen=True)
class Neighbours:
    """Row `a` lists the neighbours of `a`, best first. Short rows end in -1, with a score of 0."""

    others: NDArray[np.int32]
    scores: NDArray[np.float32]
    counts: NDArray[np.float32] | None = None  # of co-occurrences, where the measure has them

    @classmethod
    def empty(cls, size: int, top: int, *, counted: bool = False) -> Self:
        """Room for `top` neighbours of each of `size` items."""
        return cls.room(size, check_pairs(size, top), counted=counted)

    @classmethod
    def room(cls, rows: int, top: int, *, counted: bool = False) -> Self:
        shape = (rows, top)
        counts = np.zeros(shape, np.float32) if counted else None
        return cls(np.full(shape, -1, np.int32), np.zeros(shape, np.float32), counts)

    @property
    def top(self) -> int:
        return int(self.others.shape[1])

    def cut(self, top: int) -> "Neighbours":
        counts = None if self.counts is None else self.counts[:, :top]
        return Neighbours(self.others[:, :top], self.scores[:, :top], counts)

    def of(self, rows: NDArray[Any]) -> "Neighbours":
        counts = None if self.counts is None else self.counts[rows]
        return Neighbours(self.others[rows], self.scores[rows], counts)

    def graph(self, width: int | None = None) -> sparse.csr_array:
        """The scores as a matrix, square by default: row `a` holds the neighbours of `a`."""
        found = self.others >= 0
        starts = np.concatenate(([0], np.cumsum(found.sum(axis=1)))).astype(np.int32)
        shape = (len(found), width or len(found))
        graph = sparse.csr_array((self.scores[found], self.others[found], starts), shape=shape)
        graph.sort_indices()
        return graph

    def fill_from_dense(
        self, rows: NDArray[Any], scores: NDArray[Any], pool: NDArray[Any], *, least: float = 0
    ) -> None:
        """Rank `rows`, given their scores against each of `pool`."""
        # One more than is wanted, since an item's own score is among them.
        last = max(len(pool) - self.top - 1, 0)
        floors = np.partition(scores, last, axis=1)[:, last, None]
        row, column = np.divmod(np.flatnonzero(scores >= floors.clip(min=least + TINY)), len(pool))
        starts = np.searchsorted(row, np.arange(len(rows) + 1))
        self._fill_ragged(rows, starts, pool[column], scores[row, column], None)

    def fill_from_sparse(
        self, first_row: int, pairs: sparse.csr_array, scores: NDArray[Any]
    ) -> None:
        """Rank the rows from `first_row` on. `scores` runs parallel to the counts in `pairs`."""
        rows = first_row + np.arange(pairs.shape[0])
        self._fill_ragged(rows, pairs.indptr, pairs.indices, scores, pairs.data)

    def _fill_ragged(
        self,
        rows: NDArray[Any],
        starts: NDArray[Any],
        others: NDArray[Any],
        scores: NDArray[Any],
        counts: NDArray[Any] | None,
    ) -> None:
        sizes = np.diff(starts)
        for group in _rows_of_like_size(sizes):
            steps = np.arange(sizes[group[0]])
            inside = steps < sizes[group, None]
            cells = (starts[group, None] + steps) * inside
            padded = np.where(inside, scores[cells], 0)
            self.fill(rows[group], others[cells], padded, None if counts is None else counts[cells])

    def fill(
        self,
        rows: NDArray[Any],
        others: NDArray[Any],
        scores: NDArray[Any],
        counts: NDArray[Any] | None = None,
        *,
        of_others: bool = True,
    ) -> None:
        """Rank `rows`, given a row of candidates and their scores for each.

        Without `of_others`, the rows stand for something else, such as listeners.
        """
        is_own = of_others & (others == rows[:, None])
        scores = np.where((scores > 0) & ~is_own, scores, 0).astype(np.float32)
        # The bits of a positive float sort as it does, so one integer orders score and number.
        keys = scores.view(np.int32).astype(np.int64) << 32 | LAST_NUMBER - others.astype(np.int64)
        width = min(self.top, keys.shape[1])
        row = np.arange(len(rows))[:, None]
        best = np.argpartition(keys, -width, axis=1)[:, -width:]
        best = best[row, np.argsort(-keys[row, best], axis=1)]
        found = scores[row, best] > 0
        self.scores[rows, :width] = scores[row, best]
        self.others[rows, :width] = np.where(found, others[row, best], -1)
        if self.counts is not None and counts is not None:
            self.counts[rows, :width] = counts[row, best] * found


def check_pairs(size: int, top: int) -> int:
    """How many neighbours each of `size` items can have, unless the result would be too large."""
    width = max(min(top, size - 1), 1)
    if size * width > MOST_PAIRS:
        raise UsageError(
            f"{width:,} neighbours for each of {size:,} is more than {MOST_PAIRS:,} pairs."
            f" Use --top {MOST_PAIRS // size} or less."
        )
    return width


def _rows_of_like_size(sizes: NDArray[Any]) -> Iterator[NDArray[np.intp]]:
    """Groups of non-empty rows, longest first, that make a block with little padding."""
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    while len(order):
        fitting = sizes[order[: max(BLOCK_CELLS // 8 // sizes[order[0]], 1)]]
        step = np.count_nonzero(2 * fitting > fitting[0])
        yield order[:step]
        order = order[step:]
