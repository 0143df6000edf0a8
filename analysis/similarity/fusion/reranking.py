"""Candidates ranked again, by what their neighbourhoods say."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.knn.ranking import Neighbours
from analysis.linalg import Floats, row_blocks, unit_rows

# The constants here are chosen.
CANDIDATES = 100
NEAREST = 20  # an artist's closest candidates
RANK_OFFSET = 3  # the one at place p, from 0, weighs 1 / (p + 3)
HUBNESS_DEPTH = 20
TIED = 1e-6
SPREAD_FROM, USUAL_SPREAD = 4, 0.25  # of similarity, from this place to the last

# What each term adds to the similarity.
WEIGHTS = {
    "hubness": -0.45,
    "reciprocal rank": 0.03,
    "shared neighbours": 0.19,
    "popularity": 0.15,
    "more popularity": 0.19,
}
# The sum becomes a score in 0 to 1 along a logistic curve.
MIDDLE, WIDTH = 0.8, 0.25
DECIMALS = 5


def reranked(candidates: Neighbours, popularity: Floats, top: int) -> Neighbours:
    size = len(popularity)
    found = Neighbours.empty(size, top)
    around = _Neighbourhoods(candidates.cut(CANDIDATES), popularity)
    for rows in row_blocks(size, candidates.top * NEAREST):
        others = candidates.others[rows]
        terms = around.terms(rows, others)
        total = candidates.scores[rows] + sum(WEIGHTS[name] * terms[name] for name in WEIGHTS)
        scores = (1 / (1 + np.exp((MIDDLE - total) / WIDTH))).round(DECIMALS)
        found.fill(rows, others, np.where(others >= 0, scores, 0))
    return found


class _Neighbourhoods:
    def __init__(self, candidates: Neighbours, popularity: Floats) -> None:
        self.popularity = popularity
        others, similarity = candidates.others, candidates.scores
        falls = np.diff(similarity, prepend=np.inf) < -TIED  # equals share a place
        places = np.maximum.accumulate(falls * np.arange(candidates.top, dtype=np.float32), axis=1)
        # An artist that is close to everyone is a hub (Conneau et al. 2018, local scaling).
        self.hubness = similarity[:, :HUBNESS_DEPTH].sum(axis=1) / HUBNESS_DEPTH
        # Where all candidates are about as alike, popularity must not be all that orders them.
        spread = similarity[:, min(SPREAD_FROM, candidates.top - 1), None] - similarity[:, -1:]
        self.spread = np.minimum(spread / USUAL_SPREAD, 1)
        self.reciprocal = Neighbours(others, np.log(CANDIDATES / (places + 1))).graph().T.tocsr()
        nearest = Neighbours(others, np.reciprocal(places + RANK_OFFSET)).cut(NEAREST).graph()
        self.unit_nearest = unit_rows(nearest + nearest.T)
        self.nearest_of = self.unit_nearest.T.tocsr()

    def terms(self, rows: NDArray[np.intp], others: NDArray[np.int32]) -> dict[str, Floats]:
        wanted = Neighbours(others, np.ones(others.shape, np.float32)).graph(len(self.popularity))

        def at_candidates(pairs: sparse.csr_array) -> Floats:
            kept = pairs.multiply(wanted)
            kept.sort_indices()
            cells = np.repeat(np.arange(len(rows)), others.shape[1]), others.ravel()
            values: Floats = kept[cells].reshape(others.shape)
            return values

        return {
            "hubness": self.hubness[others],
            "reciprocal rank": at_candidates(self.reciprocal[rows]),
            "shared neighbours": at_candidates(self.unit_nearest[rows] @ self.nearest_of),
            "popularity": self.spread[rows] * self.popularity[others],
            "more popularity": self.spread[rows]
            * np.maximum(self.popularity[others] - self.popularity[rows, None], 0),
        }
