"""How good ranked neighbours are. A missing neighbour counts as a wrong one.

`Cases` hold a value for each artist or list, for a paired test. Their mean is the figure.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import row_sizes

Cases = NDArray[np.float64]


def hits_among(relevant: sparse.csr_array, ranked: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Whether each of the ranked items is relevant to its row."""
    rows, places = np.nonzero(ranked >= 0)
    hits = np.zeros(ranked.shape, np.bool_)
    if len(rows):
        hits[rows, places] = relevant[rows, ranked[rows, places]]
    return hits


def judged(relevant: sparse.csr_array, ranked: NDArray[np.int32], top: int) -> dict[str, float]:
    return {name: float(v.mean()) for name, v in judged_cases(relevant, ranked, top).items()}


def judged_cases(
    relevant: sparse.csr_array, ranked: NDArray[np.int32], top: int
) -> dict[str, Cases]:
    """Precision and nDCG (Järvelin and Kekäläinen 2002), over the rows that have a judgment."""
    wanted = row_sizes(relevant)
    hits = hits_among(relevant, ranked)[wanted > 0]
    gains = 1 / np.log2(np.arange(ranked.shape[1]) + 2)
    ideal = np.cumsum(gains)[np.minimum(wanted[wanted > 0], len(gains)) - 1]
    return {"precision": hits.sum(axis=1) / top, "ndcg": hits @ gains / ideal}


def genre_agreement(
    genres: sparse.csr_array, ranked: NDArray[np.int32], top: int
) -> dict[str, Cases]:
    """How often a labelled artist's first neighbour, and its first `top`, share a genre with it.

    A neighbour without a label is left out, as nothing is known about it.
    """
    labelled = row_sizes(genres) > 0
    rows, places = np.nonzero((ranked >= 0) & labelled[:, None])
    others = ranked[rows, places]
    same = row_sizes(genres[rows].multiply(genres[others])) > 0
    unknown = ~labelled[others]

    def share(counted: NDArray[np.bool_], places_each: int) -> Cases:
        """A ratio of sums R = Σs / Σn, linearised: R + (s − R n) / mean(n) (Woodruff 1971)."""
        agreeing = np.bincount(rows, same & counted, len(ranked))[labelled]
        rated = places_each - np.bincount(rows, unknown & counted, len(ranked))[labelled]
        ratio = agreeing.sum() / max(rated.sum(), 1)
        return np.asarray(ratio + (agreeing - ratio * rated) / (rated.mean() or 1))

    return {"first_same_genre": share(places == 0, 1), "same_genre": share(places >= 0, top)}


def recall(relevant: sparse.csr_array, ranked: NDArray[np.int32], top: int) -> float:
    return float(recall_cases(relevant, ranked, top).mean())


def recall_cases(relevant: sparse.csr_array, ranked: NDArray[np.int32], top: int) -> Cases:
    """The share of each row's relevant items that is found, of at most `top`."""
    found = hits_among(relevant, ranked).sum(axis=1)
    return np.asarray(found / np.minimum(row_sizes(relevant), top))


def spread(ranked: NDArray[np.int32], amounts: NDArray[Any]) -> dict[str, float]:
    """Who has neighbours, and whether the same few popular artists are everyone's."""
    others = ranked[ranked >= 0]
    chosen = np.bincount(others, minlength=len(ranked))
    known = np.sort(amounts[amounts > 0])
    places = np.searchsorted(known, amounts) + np.searchsorted(known, amounts, "right")
    return {
        "coverage": (ranked[:, 0] >= 0).mean(),
        "reach": (chosen > 0).mean(),
        "popularity": places[others].mean() / (2 * len(known)) if len(others) else np.nan,
        "largest_hub": int(chosen.max()),
    }
