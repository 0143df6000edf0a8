"""Small array helpers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Numbers = NDArray[np.intp]

UNKNOWN = -1


def matrix_of(
    values: ArrayLike, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]
) -> sparse.csr_array:
    """A sparse matrix in which the values of a repeated cell add up."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.asarray(values, np.float32), cells), shape=shape)


def shares_of(counts: NDArray[Any], doubt: float = 0.0) -> Floats:
    """Each row divided by its sum plus `doubt`, so a thin row sums to well under 1."""
    totals = counts.sum(axis=1, keepdims=True) + doubt
    return np.asarray(counts / np.where(totals > 0, totals, 1), np.float32)


def best_of(scores: NDArray[Any]) -> Numbers:
    """The column of each row's largest score; UNKNOWN for a row of zeros."""
    return np.where(scores.max(axis=1) > 0, scores.argmax(axis=1), UNKNOWN)


def largest_in_row(matrix: sparse.csr_array, row: int, top: int) -> list[tuple[int, float]]:
    """Column and value of a row's largest positive entries."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    entries = zip(matrix.indices[cells].tolist(), matrix.data[cells].tolist(), strict=True)
    return sorted(((c, v) for c, v in entries if v > 0), key=lambda e: (-e[1], e[0]))[:top]


def by_rank(scores: sparse.csr_array) -> sparse.csr_array:
    """1 / rank in each row; a tie goes to the lower column."""
    cells = scores.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    ranks = np.arange(1, scores.nnz + 1) - scores.indptr[cells.row]
    return matrix_of(1 / ranks, cells.row[order], cells.col[order], scores.shape)


def set_certain(beliefs: Floats, known: Numbers) -> None:
    """Make the rows with a known label sure of it."""
    labelled = np.flatnonzero(known != UNKNOWN)
    beliefs[labelled] = 0
    beliefs[labelled, known[labelled]] = 1


def folds_of(classes: Numbers, folds: int) -> list[Numbers]:
    """Seeded, stratified folds of positions in `classes`; none is empty."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    dealt = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return [dealt[fold::folds] for fold in range(min(folds, len(classes)))]
