"""Each artist as a unit vector: how it is described, and where it lies among its neighbours."""

import numpy as np
from scipy import sparse

from analysis.linalg import Floats, main_axes, unit
from analysis.similarity import Neighbours

DIMENSIONS = 96  # of each half
SCORE_STEPS = 32  # scores are rounded, so that the order of adding them up cannot show
SHARPNESS = 3  # the power that favours the nearest of the neighbours
WALK_STEPS = 4
BORROWED = 0.5  # the weight of the neighbours' descriptions beside an artist's own
COMPANY = 0.5  # the weight of an artist's place in the graph beside its description
RARITY, COMMON = 0.25, 0.01  # a word weighs (its mean + COMMON) ** -RARITY


def neighbour_graph(found: Neighbours) -> sparse.csr_array:
    """A symmetric graph, in which the scores of each artist are relative to its best."""
    relative = found.scores / np.maximum(found.scores[:, :1], np.finfo(np.float32).tiny)
    steps = np.ceil(relative * SCORE_STEPS - 0.5).clip(1) / SCORE_STEPS
    graph = Neighbours(found.others, steps**SHARPNESS).graph()
    return sparse.csr_array(graph + graph.T)


def artist_vectors(graph: sparse.csr_array, descriptions: sparse.csr_array, seed: int) -> Floats:
    step = sparse.diags_array(1 / np.maximum(graph.sum(axis=1), 1)) @ graph
    rarity = (descriptions.mean(axis=0) + COMMON) ** -RARITY
    weighted = descriptions @ sparse.diags_array(rarity)
    described = (
        unit(weighted @ main_axes(weighted, DIMENSIONS, seed))
        if weighted.nnz
        else np.zeros((graph.shape[0], 1), np.float32)
    )
    described = unit(described + BORROWED * (step @ described))
    return unit(np.hstack([described, COMPANY * _company(step, np.random.default_rng(seed))]))


def _company(step: sparse.csr_array, rng: np.random.Generator) -> Floats:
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
