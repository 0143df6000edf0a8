"""Each artist as a unit vector: how it is described, and where it lies among its neighbours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import unit
from analysis.similarity import Neighbours

Vectors = NDArray[np.float32]
Numbers = NDArray[np.intp]

DIMENSIONS = 96  # of each half
SCORE_STEPS = 32  # scores are rounded, so that the order of adding them up cannot show
SHARPNESS = 3  # the power that favours the nearest of the neighbours
WALK_STEPS = 4
BORROWED = 0.5  # the weight of the neighbours' descriptions beside an artist's own
COMPANY = 0.5  # the weight of an artist's place in the graph beside its description
RARITY, COMMON = 0.25, 0.01  # a word weighs (its mean + COMMON) ** -RARITY


def links(found: Neighbours) -> sparse.csr_array:
    """A symmetric graph, in which the scores of each artist are relative to its best."""
    relative = found.scores / np.maximum(found.scores[:, :1], np.finfo(np.float32).tiny)
    steps = np.ceil(relative * SCORE_STEPS - 0.5).clip(1) / SCORE_STEPS
    graph = Neighbours(found.others, steps**SHARPNESS).graph()
    return sparse.csr_array(graph + graph.T)


def artist_vectors(
    graph: sparse.csr_array, descriptions: sparse.csr_array, rng: np.random.Generator
) -> Vectors:
    step = sparse.diags_array(1 / np.maximum(graph.sum(axis=1), 1)) @ graph
    rarity = (descriptions.mean(axis=0) + COMMON) ** -RARITY
    described = unit(main_directions(descriptions @ sparse.diags_array(rarity), DIMENSIONS, rng))
    described = unit(described + BORROWED * (step @ described))
    return unit(np.hstack([described, COMPANY * _company(step, rng)]))


def _company(step: sparse.csr_array, rng: np.random.Generator) -> Vectors:
    """Where a short random walk from each artist ends, less where all walks do.

    Artists who never meet are close if they share neighbours, as in Pachet's correlation.
    A large graph is projected at random (Chen and others 2019, FastRP).
    """
    size = step.shape[0]
    ends = np.eye(size) if size <= DIMENSIONS else rng.standard_normal((size, DIMENSIONS))
    ends = ends.astype(np.float32)
    for _ in range(WALK_STEPS):
        ends = (ends + 3 * (step @ ends)) / 4
    linked = np.diff(step.indptr) > 0
    return unit((ends - ends.mean(axis=0)) * linked[:, None])


def main_directions(matrix: Any, count: int, rng: np.random.Generator) -> Vectors:
    """The rows on their first `count` singular directions (Halko, Martinsson and Tropp 2011)."""
    basis = rng.standard_normal((matrix.shape[1], min(2 * count, matrix.shape[1])), np.float32)
    for _ in range(2):
        basis, _ = np.linalg.qr(matrix.T @ (matrix @ basis))
    rows = matrix @ basis
    _, directions = np.linalg.eigh(rows.T @ rows)
    return np.asarray(rows @ directions[:, ::-1][:, :count], np.float32)


def sums_by(group: Numbers, rows: Any) -> Any:
    """The sum of the rows in each group."""
    size = len(group)
    return sparse.csr_array((np.ones(size, np.float32), (group, np.arange(size)))) @ rows
