"""Item-based recommendation (Sarwar et al. 2001): the neighbours of liked artists, added up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.matrices import listens
from analysis.features import stored_kinds
from analysis.knn.ranking import Neighbours
from analysis.table import Coded, Table
from crawler.errors import BandkinError, did_you_mean
from crawler.identity.artists import Artists

DEFAULT_NOVELTY = 0.1
DEPTH = 100  # neighbours of each liked artist
LIKED_NAMED = 3


def recommended(
    liked: sparse.csr_array, graph: sparse.csr_array, boosts: NDArray[Any], top: int
) -> Neighbours:
    """For each row of `liked`: the best others b by boost(b) × Σ_a weight(a) sim(a,b)."""
    sums = liked @ graph
    sums -= sums.multiply(liked.astype(bool))
    # Those who ask are numbered after the artists, so that none is taken for one.
    size = graph.shape[0]
    found = Neighbours.empty(size + liked.shape[0], top)
    found.fill_from_sparse(size, sums, sums.data * boosts[sums.indices])
    return Neighbours(found.others[size:], found.scores[size:])


def novelty_boosts(amounts: NDArray[Any], novelty: float) -> NDArray[np.float64]:
    """(median popularity / popularity) ^ (novelty / 2), at most 1: hits lose, nobody gains."""
    usual = np.median(amounts[amounts > 0]) if amounts.any() else 1
    boosts: NDArray[np.float64] = (usual / np.maximum(amounts, usual)) ** (novelty / 2)
    return boosts


def taste_of(evidence: Evidence, listener: str) -> NDArray[np.float32]:
    """ln(1 + plays) of each artist of the collection. `set:name` tells namesakes apart."""
    stored_kinds(evidence, ["listens"])
    plays, listeners = listens(evidence)
    found = [n for n, (of, name) in enumerate(listeners) if listener in (name, f"{of}:{name}")]
    if not found:
        hint = did_you_mean(listener, (name for _, name in listeners))
        raise BandkinError(f"No listener is called {listener!r}.{hint}")
    if len(found) > 1:
        choices = " or ".join(":".join(listeners[n]) for n in found)
        raise BandkinError(f"{listener!r} is a listener in several sets. Give {choices}.")
    taste: NDArray[np.float32] = np.log1p(plays[:, found].toarray()[: evidence.artists.size, 0])
    return taste


def recommendations(
    artists: Artists, taste: NDArray[Any], graph: sparse.csr_array, boosts: NDArray[Any], top: int
) -> Table:
    """The score is a mean over the liked artists, so it keeps the scale of the measure."""
    liked = np.flatnonzero(taste)
    weights = sparse.csr_array(taste[None] / (taste.sum() or 1))
    found = recommended(weights, graph, boosts, top)
    others = found.others[found.others >= 0]
    shares = graph[liked][:, others].toarray().T * taste[liked]
    because = [
        ", ".join(
            artists.names[liked[place]]
            for place in np.argsort(-share, kind="stable")[:LIKED_NAMED]
            if share[place]
        )
        for share in shares
    ]
    return Table(
        "recommendations",
        {
            "artist": Coded(others, artists.names),
            "score": found.scores[0, : len(others)],
            "rank": np.arange(1, len(others) + 1),
            "artist_id": Coded(others, artists.ids),
            "because": because,
        },
    )
