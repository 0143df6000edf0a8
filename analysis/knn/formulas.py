"""Measures of two items `a` and `b`, as pure functions over arrays of counts.

`both` is C(a,b), the number of lists that hold both; `first` is C(a), `second` is C(b), and
`total` is N, the number of lists. A formula is only asked about pairs that meet, so no count is 0.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import column_sizes, row_dots, row_of_each_cell, with_values

Counts: TypeAlias = NDArray[np.float64]
Formula: TypeAlias = Callable[[Counts, Counts, Counts, float], Counts]

BM25_SATURATION = 1.2
BM25_LENGTH_SHARE = 0.75


def pachet(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """(C(a,b)/C(a) + C(a,b)/C(b)) / 2. Pachet, Westermann and Laigre 2001. Symmetric."""
    return both * (first + second) / (2 * first * second)


def conditional(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """P(b|a) = C(a,b) / C(a). Schedl, Knees and Widmer 2005. Not symmetric."""
    return both / first


def cosine(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """a·b / √(a·a × b·b), which for lists is C(a,b) / √(C(a) C(b)). Salton. Symmetric."""
    return both / np.sqrt(first * second)


def jaccard(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """C(a,b) / (C(a) + C(b) − C(a,b)). Jaccard 1901. Symmetric."""
    return both / (first + second - both)


def overlap(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """C(a,b) / min(C(a), C(b)). The overlap coefficient of Szymkiewicz and Simpson. Symmetric."""
    return both / np.minimum(first, second)


def ppmi(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """max(0, log₂(N C(a,b) / (C(a) C(b)))). Church and Hanks 1990. Symmetric."""
    return np.maximum(np.log2(total * both / (first * second)), 0)


def product(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
    """a·b as it is: for vectors that are weighted already. Symmetric."""
    return both


def bm25_weights(weights: sparse.csr_array) -> sparse.csr_array:
    """idf × w (k + 1) / (w + k (1 − b + b L/L̄)), with each row as a document of length L.

    idf = ln(1 + (n − m + ½) / (m + ½)) for a column that m of the n non-empty rows have.
    Robertson and Zaragoza 2009.
    """
    lengths = weights.sum(axis=1)
    rows = max(int(np.count_nonzero(lengths)), 1)
    holders = column_sizes(weights)
    idf = np.log1p((rows - holders + 0.5) / (holders + 0.5))
    relative_length = lengths[row_of_each_cell(weights)] * rows / lengths.sum()
    damping = BM25_SATURATION * (1 - BM25_LENGTH_SHARE + BM25_LENGTH_SHARE * relative_length)
    saturated = weights.data * (BM25_SATURATION + 1) / (weights.data + damping)
    return with_values(weights, idf[weights.indices] * saturated)


def popularity_normalised(association: sparse.csr_array) -> Counts:
    """N(x,y) = (W(x,y) − μ_x) / max_z |W(x,z) − μ_x| for the stored cells of W. Not symmetric.

    μ_x is the mean of W(x,·) over the other artists. Baccigalupo, Plaza and Donaldson 2008.
    A row whose cells are all equal gives 0.
    """
    others = association.shape[0] - 1
    rows = row_of_each_cell(association)
    mean = association.sum(axis=1, dtype=np.float64) / max(others, 1)
    deviation = association.data - mean[rows]
    largest = np.where(np.diff(association.indptr) < others, mean, 0)  # that of the zeros
    np.maximum.at(largest, rows, np.abs(deviation))
    scores: Counts = deviation / np.where(largest > mean * 1e-6, largest, np.inf)[rows]
    return scores


def standardised(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rows whose products are Pearson's ρ, changed in place; a constant row gives ρ = 0."""
    varies = np.ptp(rows, axis=1) > 0
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.where(varies, np.sqrt(row_dots(rows, rows)), np.inf)[:, None]
    return rows
