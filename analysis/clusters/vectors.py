"""Each artist as a unit vector: how it is described, and where it lies among its neighbours."""

import numpy as np
from scipy import sparse

from analysis.knn.ranking import Neighbours
from analysis.linalg import Floats, divide_rows, main_axes, unit

# Chosen.
DESCRIPTION_AXES = 96
SCORE_STEPS = 32  # scores are rounded, so that the order of adding them up cannot show
SHARPNESS = 2  # the power that favours the nearest of the neighbours
NEIGHBOURS_SHARE = 0.5  # the weight of the neighbours' mean beside an artist's own vector
EMBEDDING_WEIGHT = 0.5  # beside the description
RARITY, COMMON = 0.25, 0.01  # a word weighs (its mean + COMMON) ** -RARITY


def neighbour_graph(found: Neighbours) -> sparse.csr_array:
    """A symmetric graph, in which the scores of each artist are relative to its best."""
    relative = found.scores / np.maximum(found.scores[:, :1], np.finfo(np.float32).tiny)
    steps = np.ceil(relative * SCORE_STEPS - 0.5).clip(1) / SCORE_STEPS
    graph = Neighbours(found.others, steps**SHARPNESS).graph()
    return sparse.csr_array(graph + graph.T)


def walk_step(graph: sparse.csr_array) -> sparse.csr_array:
    """Row-stochastic, except that an artist with only weak links passes less on."""
    return divide_rows(graph, np.maximum(graph.sum(axis=1), 1))


def smoothed(rows: Floats, step: sparse.csr_array) -> Floats:
    """X + S X + S² X: each row with those of the artists up to two steps away."""
    return np.asarray(rows + step @ (rows + step @ rows))


def artist_vectors(
    graph: sparse.csr_array, embedding: Floats, descriptions: sparse.csr_array, seed: int
) -> Floats:
    """The similarity's embedding beside the main axes of the descriptions, both smoothed."""
    step = walk_step(graph)
    parts = [EMBEDDING_WEIGHT * unit(smoothed(embedding, step))]
    if descriptions.nnz:
        weighted = descriptions @ sparse.diags_array(
            (descriptions.mean(axis=0) + COMMON) ** -RARITY
        )
        described = unit(weighted @ main_axes(weighted, DESCRIPTION_AXES, seed))
        parts.append(unit(described + NEIGHBOURS_SHARE * (step @ described)))
    return unit(np.hstack(parts))
