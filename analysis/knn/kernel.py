"""The exact best neighbours under a formula of counts, without ever holding all pairs."""

import numpy as np
from scipy import sparse

from analysis.knn.formulas import Counts, Formula
from analysis.knn.ranking import Neighbours
from analysis.linalg import column_sizes, row_blocks, row_of_each_cell, squared_lengths

# Below this, scipy is done before numba has loaded.
COMPILE_ABOVE_PRODUCTS = 10_000_000


def top_products(
    vectors: sparse.csr_array, formula: Formula, top: int, *, symmetric: bool = False
) -> Neighbours:
    """Rank the rows of `vectors` by `formula(a·b, a·a, b·b, columns)`.

    A boolean matrix says which lists hold each item; its products are counts, and are returned.
    """
    size, total = vectors.shape
    found = Neighbours.empty(size, top, counted=vectors.dtype == np.bool_)
    if np.square(column_sizes(vectors)).sum() > COMPILE_ABOVE_PRODUCTS:
        from analysis.knn.threaded import fill_neighbours

        fill_neighbours(vectors, formula, symmetric, found)
        return found
    vectors = vectors.astype(np.float64)
    own, transposed = squared_lengths(vectors), vectors.T.tocsr()
    for rows in row_blocks(size, size):
        pairs = vectors[rows[0] : rows[-1] + 1] @ transposed
        found.fill_from_sparse(rows[0], pairs, pair_scores(pairs, formula, own, total, rows[0]))
    return found


def top_pairs(
    pairs: sparse.csr_array, formula: Formula, own: Counts, total: float, top: int
) -> Neighbours:
    """Rank counts that are given pair by pair, beside each item's `own` count."""
    found = Neighbours.empty(len(own), top, counted=True)
    found.fill_from_sparse(0, pairs, pair_scores(pairs, formula, own, total))
    return found


def pair_scores(
    pairs: sparse.csr_array, formula: Formula, own: Counts, total: float, first_row: int = 0
) -> Counts:
    first = own[first_row + row_of_each_cell(pairs)]
    return formula(pairs.data.astype(np.float64), first, own[pairs.indices], total)
