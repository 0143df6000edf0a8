"""A vector for each artist, whose nearest neighbours by cosine come close to the default measure's.

The constants here are chosen.
"""

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence
from analysis.knn.ranking import Neighbours
from analysis.linalg import Floats, divide_rows, gathered_products, softmax, unit
from analysis.similarity import metrics
from analysis.similarity.fusion.candidates import best_candidates
from analysis.similarity.search import DEFAULT_TOP, neighbours
from analysis.table import Table
from crawler.progress import log, progress

DIMENSIONS, DECIMALS = 128, 4
DEPTH, RIVALS = 30, 30  # of the measure's neighbours, and of the vectors' own
HALF_AT_RANK = 6  # a neighbour's pull halves every so many places
WALK_STEPS = 6
ROUNDS, STEPS_PER_ROUND = 3, 12
SHARPNESS, STEP, MOMENTUM = 10.0, 0.5, 0.7


def vectors_table(evidence: Evidence) -> Table:
    """A row for each artist of the collection that has a neighbour."""
    found, artists = neighbours(evidence, top=DEPTH), evidence.artists
    vectors = neighbour_embedding(found).round(DECIMALS)
    rows = np.flatnonzero(vectors.any(axis=1))
    if len(rows):
        log.info(
            "By cosine, %.0f%% of an artist's %d nearest vectors are its neighbours in `similar`.",
            100 * agreement(vectors, found.cut(DEFAULT_TOP)),
            DEFAULT_TOP,
        )
    return Table(
        "vectors",
        {
            "artist": [artists.names[row] for row in rows],
            "artist_id": [artists.ids[row] for row in rows],
            **{f"v{axis}": values for axis, values in enumerate(vectors[rows].T.copy())},
        },
    )


def neighbour_embedding(found: Neighbours, rounds: int = ROUNDS) -> Floats:
    """Artist × 128, in rows of length 1, or of 0 for an artist without neighbours.

    Stochastic neighbour embedding (Hinton and Roweis 2002) on the sphere: the softmax of an
    artist's cosines is moved towards weights that fall with the rank of its neighbours. It starts
    from random vectors, smoothed along the graph (Chen et al. 2019); with no `rounds` it ends
    there, which keeps scenes apart but not the order of neighbours.
    """
    size, is_found = len(found.others), found.others >= 0
    falling = (0.5 ** (np.arange(found.top) / HALF_AT_RANK) * is_found).astype(np.float32)
    wanted = Neighbours(found.others, falling).graph()
    wanted = divide_rows(wanted, wanted.sum(axis=1))
    both_ways = wanted + wanted.T
    degrees = both_ways.sum(axis=1)[:, None]
    vectors = np.random.default_rng(0).standard_normal((size, DIMENSIONS), np.float32) * (
        degrees > 0
    )
    for _ in range(WALK_STEPS):
        vectors = unit(vectors * degrees / 2 + both_ways @ vectors)

    velocity = np.zeros_like(vectors)
    with progress("Embedding", rounds * STEPS_PER_ROUND) as task:
        for _ in range(rounds):
            rivals = _nearest(vectors, RIVALS).others
            rivals[metrics.hits_among(wanted.astype(bool), rivals) | ~is_found[:, :1]] = -1
            others = np.hstack([found.others, rivals])
            for _ in range(STEPS_PER_ROUND):
                cosines = gathered_products(vectors, others, vectors)[0]
                shares = softmax(np.where(others >= 0, SHARPNESS * cosines, -1e9))
                pull = wanted - Neighbours(others, shares).graph()
                velocity = MOMENTUM * velocity + (pull @ vectors + pull.T @ vectors)
                vectors = unit(vectors + STEP * velocity / degrees.clip(min=1))
                task.done += 1
    return np.asarray(vectors, np.float32)


def agreement(vectors: Floats, found: Neighbours) -> float:
    """The share of the neighbours that are also among as many nearest vectors."""
    nearest = _nearest(vectors, found.top).others
    nearest[found.others < 0] = -1
    graph = found.graph().astype(bool)
    return float(metrics.hits_among(graph, nearest).sum() / graph.nnz)


def _nearest(vectors: Floats, top: int) -> Neighbours:
    return best_candidates(vectors, sparse.csr_array((len(vectors),) * 2, dtype=np.float32), top)
