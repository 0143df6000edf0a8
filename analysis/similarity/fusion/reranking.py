"""Candidates ranked again, by what their neighbourhoods say."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.knn.ranking import Neighbours
from analysis.linalg import row_blocks, unit_rows
from analysis.similarity.fusion.embedding import Vectors

CANDIDATES = 100
CIRCLE = 20  # an artist's closest candidates
CIRCLE_DECAY = 3  # the one at place p, from 0, weighs 1 / (p + 3)
CROWD = 20
TIED = 1e-6
SPREAD_FROM, USUAL_SPREAD = 4, 0.25  # of likeness, from this place to the last

# What each term adds to the likeness.
WEIGHTS = {
    "crowding": -0.45,
    "returned": 0.03,
    "shared circle": 0.19,
    "renown": 0.15,
    "more renown": 0.19,
}
# The sum becomes a score in 0 to 1 along a logistic curve.
MIDDLE, WIDTH = 0.8, 0.25
DECIMALS = 5


def reranked(candidates: Neighbours, renown: Vectors, top: int) -> Neighbours:
    size = len(renown)
    found = Neighbours.empty(size, top)
    around = _Neighbourhoods(candidates.cut(CANDIDATES), renown)
    for rows in row_blocks(size, candidates.top * CIRCLE):
        others = candidates.others[rows]
        terms = around.terms(rows, others)
        total = candidates.scores[rows] + sum(WEIGHTS[name] * terms[name] for name in WEIGHTS)
        scores = (1 / (1 + np.exp((MIDDLE - total) / WIDTH))).round(DECIMALS)
        found.fill(rows, others, np.where(others >= 0, scores, 0))
    return found


class _Neighbourhoods:
    def __init__(self, candidates: Neighbours, renown: Vectors) -> None:
        self.renown = renown
        others, likeness = candidates.others, candidates.scores
        falls = np.diff(likeness, prepend=np.inf) < -TIED  # equals share a place
        places = np.maximum.accumulate(falls * np.arange(candidates.top, dtype=np.float32), axis=1)
        # An artist that is close to everyone is a hub (Conneau et al. 2018, local scaling).
        self.crowding = likeness[:, :CROWD].sum(axis=1) / CROWD
        # Where all candidates are about as alike, renown must not be all that orders them.
        spread = likeness[:, min(SPREAD_FROM, candidates.top - 1), None] - likeness[:, -1:]
        self.room = np.minimum(spread / USUAL_SPREAD, 1)
        self.returned = Neighbours(others, np.log(CANDIDATES / (places + 1))).graph().T.tocsr()
        circle = Neighbours(others, np.reciprocal(places + CIRCLE_DECAY)).cut(CIRCLE).graph()
        self.unit_circle = unit_rows(circle + circle.T)
        self.in_circles = self.unit_circle.T.tocsr()

    def terms(self, rows: NDArray[np.intp], others: NDArray[np.int32]) -> dict[str, Vectors]:
        wanted = Neighbours(others, np.ones(others.shape, np.float32)).graph(len(self.renown))

        def at_candidates(pairs: sparse.csr_array) -> Vectors:
            kept = pairs.multiply(wanted)
            kept.sort_indices()
            cells = np.repeat(np.arange(len(rows)), others.shape[1]), others.ravel()
            values: Vectors = kept[cells].reshape(others.shape)
            return values

        return {
            "crowding": self.crowding[others],
            "returned": at_candidates(self.returned[rows]),
            "shared circle": at_candidates(self.unit_circle[rows] @ self.in_circles),
            "renown": self.room[rows] * self.renown[others],
            "more renown": self.room[rows]
            * np.maximum(self.renown[others] - self.renown[rows, None], 0),
        }
