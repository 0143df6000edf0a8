"""The smoothest chain of artists from one to another. The constants here are chosen."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from analysis.evidence import Evidence
from analysis.features import amounts_of
from analysis.knn.formulas import Formula
from analysis.linalg import Numbers, with_values
from analysis.similarity.filters import Mask
from analysis.similarity.nearby import pool_around
from analysis.similarity.reasons import reasons
from analysis.similarity.search import neighbours
from analysis.table import Table
from crawler.errors import BandkinError

AROUND_EACH_END = 400
BEST_KNOWN = 2_000  # they bridge the scenes of the two ends
STEPS_FROM_EACH = 30
STEP_COST = 0.25  # so that a longer chain must be clearly smoother


def smoothest_path(
    evidence: Evidence,
    ends: tuple[int, int],
    allowed: Mask,
    *,
    kinds: Sequence[str],
    measure: str | Formula,
) -> Table:
    """The chain with the least Σ (¼ + ln²(best score / score)) over its steps (Dijkstra 1959).

    The square makes one jarring step cost more than several gentle ones.
    """
    from scipy.sparse.csgraph import dijkstra

    pool = _pool(evidence, ends, allowed, kinds)
    found = neighbours(evidence, kinds=kinds, measure=measure, top=STEPS_FROM_EACH, among=pool)
    scores = found.graph()
    scores = scores.maximum(scores.T)
    costs = with_values(scores, STEP_COST + np.log(scores.data / scores.data.max(initial=0)) ** 2)
    start, end = np.searchsorted(pool, ends)
    _, before = dijkstra(costs, indices=start, return_predecessors=True)
    steps = [end]
    while steps[0] != start:
        if before[steps[0]] < 0:
            first, last = (evidence.artists.names[artist] for artist in ends)
            raise BandkinError(
                f"No chain of similar artists leads from {first} to {last}."
                " More evidence, or fewer filters, may give one."
            )
        steps.insert(0, before[steps[0]])
    artists = pool[steps]
    why = reasons(evidence, artists[:-1], artists[1:], kinds=kinds)
    return Table(
        "path",
        {
            "step": np.arange(len(steps)),
            "artist": [evidence.artists.names[artist] for artist in artists],
            "score": np.array([np.nan, *(scores[pair] for pair in pairwise(steps))], np.float32),
            "why": [None, *map(str, why)],
            "artist_id": [evidence.artists.ids[artist] for artist in artists],
        },
    )


def _pool(
    evidence: Evidence, ends: tuple[int, int], allowed: Mask, kinds: Sequence[str]
) -> Numbers:
    everyone = np.flatnonzero(allowed)
    if len(everyone) <= BEST_KNOWN + 2 * AROUND_EACH_END:
        return np.union1d(everyone, ends)
    best_known = np.argsort(-amounts_of(evidence, kinds)[everyone], kind="stable")[:BEST_KNOWN]
    near = [pool_around(evidence, kinds, np.array([n]), allowed, AROUND_EACH_END) for n in ends]
    return np.unique(np.concatenate((ends, everyone[best_known], *near)))
