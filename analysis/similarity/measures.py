"""The measures by name: which evidence each reads, and how it ranks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analysis.evidence.sequences import distance_weights, lists_by_gap
from analysis.features import KINDS, LISTS
from analysis.features.hits import pair_counts
from analysis.knn import formulas
from analysis.knn.formulas import Counts, Formula
from analysis.knn.kernel import pair_scores, top_pairs, top_products
from analysis.knn.ranking import Neighbours
from analysis.linalg import (
    Floats,
    Numbers,
    row_blocks,
    row_of_each_cell,
    squared_lengths,
    with_values,
)
from analysis.similarity.fusion import fused
from analysis.similarity.fusion.candidates import best_candidates
from analysis.similarity.fusion.pairs import CANDIDATES
from analysis.similarity.items import Items
from crawler.errors import BandkinError, UsageError, choose

KEPT_TOP = 30
MOST_FOR_CORRELATION = 15_000
CORRELATION_DECIMALS = 5  # beyond these lies the noise of adding up

CO_OCCURRENCES = ("playlists", "text", "hits")
ORDERED = ("playlists",)


class Measure(NamedTuple):
    rank: Callable[[Items, int], Neighbours]
    kinds: Sequence[str]
    usual_kinds: Sequence[str] = ()  # with no evidence named, only these if any is stored
    kept: int = KEPT_TOP  # neighbours, so that asking for a few more costs no second build


def measure_of(measure: str | Formula) -> Measure:
    """The measure of that name, or one that ranks by a user's formula."""
    if isinstance(measure, str):
        return choose("measure", measure, MEASURES)

    def checked(both: Counts, first: Counts, second: Counts, total: float) -> Counts:
        try:
            given = measure(both.copy(), first.copy(), second.copy(), total)
        except TypeError as error:
            raise UsageError(
                f"A measure is a function of arrays of counts, (both, a, b, total): {error}"
            ) from error
        scores = np.asarray(given, np.float64)
        if scores.shape != both.shape:
            raise UsageError("A measure must return an array with one score for each pair.")
        return np.nan_to_num(scores, posinf=float(np.finfo(np.float32).max))

    return counting(checked, symmetric=False)


def counting(formula: Formula, *, symmetric: bool, usual: Sequence[str] = ()) -> Measure:
    """A measure of how many lists hold two items."""
    return Measure(partial(_counted, formula, symmetric), (*LISTS, "hits"), usual)


def _counted(formula: Formula, symmetric: bool, items: Items, top: int) -> Neighbours:
    if "hits" in items.kinds:
        return _from_hits(formula, items, top)
    return top_products(items.holders(), formula, top, symmetric=symmetric)


def _from_hits(formula: Formula, items: Items, top: int) -> Neighbours:
    """An artist that was not counted alone takes the sum of its pairs; N is the sum of all.

    Estimated counts can put a pair above one of its artists; it is lowered to that artist's.
    """
    pairs, own, _ = pair_counts(items.evidence)
    own = np.where(np.isnan(own), pairs.sum(axis=1), own)
    total, own = own.sum(), np.pad(own, (0, len(items.evidence.artists) - len(own)))[items.artists]
    pairs = items.pairs(pairs)[: items.size, : items.size]
    possible = pairs.copy()
    possible.data = np.minimum(
        pairs.data, np.minimum(own[row_of_each_cell(pairs)], own[pairs.indices])
    )
    possible.eliminate_zeros()
    return top_pairs(possible, formula, own, total, top)


def _cosine(items: Items, top: int) -> Neighbours:
    if "hits" in items.kinds:
        return _from_hits(formulas.cosine, items, top)
    if "audio" in items.kinds:
        return best_candidates(items.weights().toarray(), sparse.csr_array((items.size,) * 2), top)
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
    known, profiles = pachet_profiles(items)
    found = Neighbours.empty(items.size, top)
    for rows in row_blocks(*profiles.shape):
        correlations = (profiles[rows] @ profiles.T).round(CORRELATION_DECIMALS).clip(max=1)
        found.fill_from_dense(known[rows], correlations, known)
    return found


def pachet_profiles(items: Items) -> tuple[Numbers, Floats]:
    """The n items that are in a list, and n × n rows whose products are Pachet's correlation.

    That is Pearson's ρ between two rows of the matrix of Pachet scores, whose diagonal is 1.
    """
    holders = sparse.csr_array(items.holders(), dtype=np.float32)
    known = np.flatnonzero(np.diff(holders.indptr))
    if len(known) > MOST_FOR_CORRELATION:
        raise BandkinError(
            f"pachet-indirect holds every pair, so it takes at most {MOST_FOR_CORRELATION:,}"
            f" artists or songs, not {len(known):,}. The default measure also links those"
            " who never meet."
        )
    holders = holders[known]
    own, transposed = squared_lengths(holders), holders.T.tocsr()
    profiles = np.empty((len(known),) * 2, np.float32)
    for rows in row_blocks(*profiles.shape):
        pairs = holders[rows] @ transposed
        scores = pair_scores(pairs, formulas.pachet, own, holders.shape[1], rows[0])
        profiles[rows] = formulas.standardised(with_values(pairs, scores).toarray())
    return known, profiles


def _baccigalupo(items: Items, top: int, *, normalised: bool) -> Neighbours:
    weights, counts = distance_weights(items.playlists(), items.size)
    found = Neighbours.empty(items.size, top, counted=True)
    scores = formulas.popularity_normalised(weights) if normalised else weights.data
    found.fill_from_sparse(0, counts, scores)
    return found


DEFAULT_MEASURE = "fused"
MEASURES = {
    DEFAULT_MEASURE: Measure(fused, tuple(KINDS), kept=CANDIDATES),
    "pachet": counting(formulas.pachet, symmetric=True, usual=CO_OCCURRENCES),
    "pachet-adjacent": Measure(_pachet_adjacent, ORDERED),
    "pachet-indirect": Measure(_pachet_indirect, LISTS, CO_OCCURRENCES),
    "baccigalupo": Measure(partial(_baccigalupo, normalised=False), ORDERED),
    "baccigalupo-normalised": Measure(partial(_baccigalupo, normalised=True), ORDERED),
    "conditional": counting(formulas.conditional, symmetric=False),
    "cosine": Measure(_cosine, tuple(KINDS)),
    "jaccard": counting(formulas.jaccard, symmetric=True),
    "overlap": counting(formulas.overlap, symmetric=True),
    "ppmi": counting(formulas.ppmi, symmetric=True),
    "bm25": Measure(_bm25, LISTS),
}
