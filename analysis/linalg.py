"""Operations on the rows and columns of sparse and dense matrices."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float32]
Numbers: TypeAlias = NDArray[np.intp]

BLOCK_CELLS = 1 << 21
CACHED_CELLS = 1 << 18  # so many fit the processor's cache
SHORTEST = 1e-6  # a row shorter than this is rounding noise, and has no direction
SVD_POWER_STEPS, SVD_SPARE_AXES = 2, 16  # chosen


def matrix_of(
    values: ArrayLike, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]
) -> sparse.csr_array:
    """A sparse matrix in which the values of a repeated cell add up."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.asarray(values, np.float32), cells), shape=shape)


def row_of_each_cell(matrix: sparse.csr_array) -> NDArray[np.int32]:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return divide_rows(matrix, np.sqrt(squared_lengths(matrix)))


def squared_lengths(matrix: sparse.csr_array) -> NDArray[np.float64]:
    if matrix.dtype == np.bool_:
        return row_sizes(matrix).astype(np.float64)
    squares = np.square(matrix.data, dtype=np.float64)
    return np.bincount(row_of_each_cell(matrix), squares, matrix.shape[0]).astype(np.float64)


def with_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Weights times ln((n + 1) / (m + ½)), where m of the n non-empty rows have the column."""
    described = np.count_nonzero(row_sizes(counts))
    idf = np.log((described + 1) / (column_sizes(counts) + 0.5)).astype(np.float32)
    return with_values(counts, counts.data * idf[counts.indices])


def row_sizes(matrix: sparse.csr_array) -> NDArray[np.int64]:
    """How many columns each row has."""
    return np.asarray(np.diff(matrix.indptr), np.int64)


def column_sizes(matrix: sparse.csr_array) -> NDArray[np.int64]:
    """How many rows have each column."""
    sizes = np.zeros(matrix.shape[1], np.int64)
    np.add.at(sizes, matrix.indices, 1)  # bincount would copy the indices at twice their size
    return sizes


def with_values(matrix: sparse.csr_array, values: NDArray[np.floating]) -> sparse.csr_array:
    """The same cells with other values."""
    cells = (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr)
    return sparse.csr_array(cells, shape=matrix.shape)


def first_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """`matrix[:count]` without a copy."""
    end = matrix.indptr[count]
    cells = (matrix.data[:end], matrix.indices[:end], matrix.indptr[: count + 1])
    return sparse.csr_array(cells, shape=(count, matrix.shape[1]))


def padded(matrix: sparse.csr_array, rows: int) -> sparse.csr_array:
    """With empty rows added, up to `rows` in all."""
    starts = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), "edge")
    return sparse.csr_array((matrix.data, matrix.indices, starts), shape=(rows, matrix.shape[1]))


def divide_rows(matrix: sparse.csr_array, divisors: NDArray[np.generic]) -> sparse.csr_array:
    return with_values(matrix, matrix.data / np.repeat(divisors, row_sizes(matrix)))


def ranks_in_rows(scores: sparse.csr_array) -> sparse.csr_array:
    """1 for the largest cell of each row, then 2…; a tie goes to the lower column."""
    rows = row_of_each_cell(scores)
    ranks = np.empty(scores.nnz, np.float32)
    order = np.lexsort((scores.indices, -scores.data, rows))
    ranks[order] = np.arange(1, scores.nnz + 1) - scores.indptr[rows]
    return with_values(scores, ranks)


def largest_in_row(matrix: sparse.csr_array, row: int, top: int) -> list[tuple[int, float]]:
    """Column and value of a row's largest positive entries."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    entries = zip(matrix.indices[cells].tolist(), matrix.data[cells].tolist(), strict=True)
    return sorted(((c, v) for c, v in entries if v > 0), key=lambda e: (-e[1], e[0]))[:top]


def sums_by(group: NDArray[Any], rows: Any) -> Any:
    """Group × column: the sum of the sparse or dense rows in each group."""
    size = len(group)
    return sparse.csr_array((np.ones(size, np.float32), (group, np.arange(size)))) @ rows


def main_axes(matrix: Any, count: int, seed: int = 0) -> Floats:
    """Column × axis: the first right singular vectors of a sparse or dense matrix.

    Randomised SVD (Halko, Martinsson and Tropp 2011). Axes beyond the matrix's rank are zero.
    """
    from sklearn.utils.extmath import randomized_svd  # it takes a second to load

    _, strengths, axes = randomized_svd(
        matrix, count, n_oversamples=SVD_SPARE_AXES, n_iter=SVD_POWER_STEPS, random_state=seed
    )
    return np.ascontiguousarray(axes.T * (strengths > strengths[0] * 3e-4), np.float32)


def row_dots(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """The product of each row with the same row of another array."""
    products: NDArray[Any] = np.einsum("...j,...j->...", first, second)
    return products


def gathered_products(vectors: Floats, others: NDArray[Any], *queries: Floats) -> Floats:
    """Query × row × place: each row of each query, times the vectors at that row of `others`."""
    stacked = np.stack(queries, axis=-1)
    found = np.empty((*others.shape, len(queries)), np.float32)
    for block in row_blocks(len(others), others.shape[1] * vectors.shape[1], CACHED_CELLS):
        found[block] = vectors[others[block]] @ stacked[block]
    return np.moveaxis(found, -1, 0)


def shares_of(counts: NDArray[Any], pseudo_count: float = 0.0) -> Floats:
    """Each row divided by its sum plus `pseudo_count`, so a thin row sums to well under 1."""
    totals = counts.sum(axis=1, keepdims=True) + pseudo_count
    return np.asarray(counts / np.where(totals > 0, totals, 1), np.float32)


def unit(rows: NDArray[Any]) -> NDArray[np.float32]:
    """Rows of length 1; an empty one stays empty."""
    lengths = np.sqrt(row_dots(rows, rows))[..., None]
    return np.asarray(rows / np.maximum(lengths, SHORTEST), np.float32)


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    odds: NDArray[Any] = np.exp(scores - scores.max(-1, keepdims=True))
    odds /= odds.sum(-1, keepdims=True)
    return odds


def row_blocks(size: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[NDArray[np.intp]]:
    """The rows of a `size` × `width` array, in blocks of about `cells` cells."""
    step = max(cells // max(width, 1), 1)
    return (np.arange(start, min(start + step, size)) for start in range(0, size, step))
