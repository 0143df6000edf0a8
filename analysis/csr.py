"""Operations on the rows and columns of sparse matrices."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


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


def divide_rows(matrix: sparse.csr_array, divisors: NDArray[np.generic]) -> sparse.csr_array:
    return with_values(matrix, matrix.data / np.repeat(divisors, row_sizes(matrix)))
