"""Views and links, the two forms in which evidence enters the default similarity.

A view is a short dense vector for each artist; a link is a weight between two artists.
The constants here are chosen.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.knn import formulas
from analysis.knn.kernel import top_products
from analysis.knn.ranking import Neighbours
from analysis.linalg import (
    Floats,
    column_sizes,
    main_axes,
    row_dots,
    row_of_each_cell,
    row_sizes,
    unit,
    unit_rows,
)

WIDE_AXES, AXES, NARROW_AXES = 160, 112, 12
AXES_PER_ROOT = 3  # of the number of rows, so that few artists get few axes
ENOUGH_ROWS = 2_000  # to find the axes; the best-described outsiders fill up a small collection
MOST_ROWS = 25_000  # more would hardly move them
LONGEST_FILLING_ROW = 1_000  # in cells; the hits of a large store would take seconds
CELLS_PER_ROW = 150  # on average; the axes are found from the largest cells
MEAN_PSEUDO_COUNT = 20  # a few artists say little about the mean, so it is only partly subtracted
LEAST_SHARE = 0.01  # of a row's variance that the axes must hold to describe it
AMOUNT_PSEUDO_COUNT = 3  # tags, listeners, playlists or documents at which reliability is ½
LINKS_PER_ARTIST = 50


class View(NamedTuple):
    name: str
    vectors: Floats  # artist × axis; rows of length 1, or 0 for an artist that it does not describe
    amounts: NDArray[Any]  # how much evidence each row rests on


class Traits(NamedTuple):
    """Numbers that are compared by their difference, such as years."""

    names: Sequence[str]
    values: Floats  # artist × trait; a difference of 1 is a small one
    amounts: NDArray[Any]


class Description(NamedTuple):
    views: list[View]  # the first is the broadest
    links: dict[str, sparse.csr_array]  # artist × artist, symmetric, in 0 to 1
    traits: Sequence[Traits] = ()
    profiles: Mapping[str, sparse.csr_array] = {}  # unit rows, whose exact cosines count too


def reliability(amounts: NDArray[Any], pseudo_count: float = AMOUNT_PSEUDO_COUNT) -> Floats:
    """n / (n + pseudo-count)."""
    return np.asarray(amounts / (amounts + pseudo_count), np.float32)


def embedded(
    matrix: sparse.csr_array, size: int, axes: int = AXES, *, stretched: bool = False
) -> Floats:
    """`size` × axis: the first rows along the main axes of all, centred and of length 1.

    Latent semantic analysis (Deerwester et al. 1990). `stretched` multiplies each axis by its
    singular value, which on a graph is one more step of a random walk.
    """
    sizes = row_sizes(matrix)
    wanted = max(ENOUGH_ROWS - np.count_nonzero(sizes[:size]), 0)
    merits = sizes[size:] * (sizes[size:] <= LONGEST_FILLING_ROW)
    outsiders = size + np.argsort(-merits, kind="stable")[: min(wanted, np.count_nonzero(merits))]
    rows = np.concatenate((np.arange(size), outsiders))
    rows = rows[sizes[rows] > 0]
    units = unit_rows(matrix[rows])
    units = units[:, np.flatnonzero(column_sizes(units) > 1)]
    axes = min(axes, int(AXES_PER_ROOT * np.sqrt(len(rows))) + 1, *units.shape)
    vectors = np.zeros((size, axes), np.float32)
    if axes:
        members = np.count_nonzero(rows < size)
        fitted = np.sort(np.argsort(-sizes[rows], kind="stable")[:MOST_ROWS])
        projected = units @ main_axes(_largest_cells(units[fitted]), axes)
        projected[row_dots(projected, projected) < LEAST_SHARE] = 0
        if stretched:
            projected *= np.linalg.norm(projected, axis=0)
        vectors[rows[:members]] = projected[:members]
    return centred(vectors)


def _largest_cells(units: sparse.csr_array) -> sparse.csr_array:
    spare = units.nnz - CELLS_PER_ROW * units.shape[0]
    if spare > 0:
        units.data[units.data < np.partition(units.data, spare)[spare]] = 0
        units.eliminate_zeros()
    return units


def centred(vectors: Floats) -> Floats:
    """Unit vectors less their mean, which reduces hubness (Suzuki et al. 2013). Zeros stay."""
    described = vectors.any(axis=1)
    units = unit(vectors[described])
    result = np.zeros_like(vectors)
    result[described] = unit(units - units.sum(axis=0) / (len(units) + MEAN_PSEUDO_COUNT))
    return result


def graph_view(name: str, graph: sparse.csr_array, size: int, amounts: NDArray[Any]) -> View:
    """Second-order proximity: artists are alike if they link to the same ones, or each other."""
    own = sparse.diags_array(graph.max(axis=1).toarray())
    return View(name, embedded((graph + own).tocsr(), size, stretched=True), amounts)


def cosine_links(matrix: sparse.csr_array, amounts: NDArray[Any]) -> sparse.csr_array:
    """Each row's best cosines, times the geometric mean of the two rows' reliabilities.

    A row with nearly all the columns meets everyone by chance, so it is unreliable too.
    """
    units, shares = unit_rows(matrix), amounts / (matrix.shape[1] + AMOUNT_PSEUDO_COUNT)
    units.data *= np.repeat(np.sqrt(reliability(amounts) * (1 - shares**2)), row_sizes(units))
    best = top_products(units, formulas.product, LINKS_PER_ARTIST, symmetric=True).graph()
    return best.maximum(best.T)


def normalised_links(weights: sparse.csr_array) -> sparse.csr_array:
    """√(w(a,b) / √(w(a) w(b))) for each artist's strongest pairs; w(a) is 1 plus a's sum."""
    totals = weights.sum(axis=1, dtype=np.float64) + 1
    shares = weights.data / np.sqrt(totals[row_of_each_cell(weights)] * totals[weights.indices])
    best = Neighbours.empty(weights.shape[0], LINKS_PER_ARTIST)
    best.fill_from_sparse(0, weights, np.sqrt(shares))
    graph = best.graph()
    return graph.maximum(graph.T)
