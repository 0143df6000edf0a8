"""The measures by name: which evidence each reads, and how it ranks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analysis.similarity import formulas
from analysis.similarity.formulas import Formula
from analysis.similarity.fusion import fused
from analysis.similarity.items import Items
from analysis.similarity.kernel import pair_scores, top_pairs, top_products
from analysis.similarity.ranking import Neighbours, row_blocks
from analysis.similarity.sequences import association, lists_by_gap
from crawler.errors import BandkinError

MOST_FOR_CORRELATION = 15_000
CORRELATION_DECIMALS = 5  # beyond these lies the noise of adding up

LISTS = ("tags", "playlists", "listens", "text", "similar")
CO_OCCURRENCES = ("playlists", "text", "hits")
ORDERED = ("playlists",)


class Measure(NamedTuple):
    rank: Callable[[Items, int], Neighbours]
    kinds: Sequence[str]
    usual_kinds: Sequence[str] = ()  # with no evidence named, only these if any is stored


def counting(formula: Formula, *, symmetric: bool, usual: Sequence[str] = ()) -> Measure:
    """A measure of how many lists hold two items."""
    return Measure(partial(_counted, formula, symmetric), (*LISTS, "hits"), usual)


def _counted(formula: Formula, symmetric: bool, items: Items, top: int) -> Neighbours:
    return top_products(items.holders(), formula, top, symmetric=symmetric)


def _cosine(items: Items, top: int) -> Neighbours:
    return top_products(items.weights(), formulas.cosine, top, symmetric=True)


def _bm25(items: Items, top: int) -> Neighbours:
    weights = formulas.bm25_weights(sparse.csr_array(items.weights(), dtype=np.float32))
    return top_products(weights, formulas.product, top, symmetric=True)


def _pachet_adjacent(items: Items, top: int) -> Neighbours:
    """Pachet's measure where C(a,b) counts the lists in which one follows the other."""
    (pairs,) = lists_by_gap(items.playlists(), items.size, gaps=1)
    holders = items.holders()
    own = holders.sum(axis=1, dtype=np.float64)
    return top_pairs(pairs, formulas.pachet, own, holders.shape[1], top)


def _pachet_indirect(items: Items, top: int) -> Neighbours:
    """Pearson's ρ between two rows of the matrix of Pachet scores, whose diagonal is 1."""
    holders = sparse.csr_array(items.holders(), dtype=np.float32)
    known = np.flatnonzero(np.diff(holders.indptr))
    if len(known) > MOST_FOR_CORRELATION:
        raise BandkinError(
            f"pachet-indirect holds every pair, so it takes at most {MOST_FOR_CORRELATION:,}"
            f" artists or songs, not {len(known):,}. The default measure also links those"
            " who never meet."
        )
    found = Neighbours.empty(items.size, top)
    if not len(known):
        return found
    holders = holders[known]
    own, transposed = formulas.squared_lengths(holders), holders.T.tocsr()
    profiles = np.empty((len(known),) * 2, np.float32)
    for rows in row_blocks(*profiles.shape):
        pairs = holders[rows] @ transposed
        scores = pair_scores(pairs, formulas.pachet, own, holders.shape[1], rows[0])
        profiles[rows] = formulas.standardised(formulas.with_values(pairs, scores).toarray())
    for rows in row_blocks(*profiles.shape):
        correlations = (profiles[rows] @ profiles.T).round(CORRELATION_DECIMALS).clip(max=1)
        found.fill_from_dense(known[rows], correlations, known)
    return found


def _baccigalupo(items: Items, top: int, *, normalised: bool) -> Neighbours:
    weights, counts = association(items.playlists(), items.size)
    found = Neighbours.empty(items.size, top, counted=True)
    scores = formulas.popularity_normalised(weights) if normalised else weights.data
    found.fill_from_sparse(0, counts, scores)
    return found


DEFAULT_MEASURE = "fused"
MEASURES = {
    DEFAULT_MEASURE: Measure(fused, (*LISTS, "hits", "audio")),
    "pachet": counting(formulas.pachet, symmetric=True, usual=CO_OCCURRENCES),
    "pachet-adjacent": Measure(_pachet_adjacent, ORDERED),
    "pachet-indirect": Measure(_pachet_indirect, LISTS, CO_OCCURRENCES),
    "baccigalupo": Measure(partial(_baccigalupo, normalised=False), ORDERED),
    "baccigalupo-normalised": Measure(partial(_baccigalupo, normalised=True), ORDERED),
    "conditional": counting(formulas.conditional, symmetric=False),
    "cosine": Measure(_cosine, (*LISTS, "hits", "audio")),
    "jaccard": counting(formulas.jaccard, symmetric=True),
    "overlap": counting(formulas.overlap, symmetric=True),
    "ppmi": counting(formulas.ppmi, symmetric=True),
    "bm25": Measure(_bm25, LISTS),
}
