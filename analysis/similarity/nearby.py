"""Neighbours among all the artists that the evidence knows, or among those that pass a filter.

Comparing everyone would take too long, so the recommender first picks a pool around the artists
that are asked about. The constants here are chosen.
"""

from collections.abc import Sequence

import numpy as np

from analysis.evidence import Evidence
from analysis.knn.formulas import Formula
from analysis.knn.ranking import Neighbours
from analysis.linalg import Numbers
from analysis.similarity.discovery.offers import corner_offers
from analysis.similarity.discovery.recommender import recommender
from analysis.similarity.filters import Mask
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import neighbours

POOL = 600
POOL_FOR_OTHER_MEASURES = 5_000
POOL_PER_ARTIST = 100
MOST_POOLED = 10_000
DEEPEST = 1_000


def pool_around(
    evidence: Evidence, kinds: Sequence[str], artists: Numbers, allowed: Mask, count: int
) -> Numbers:
    """At most `count` of the allowed artists: all, or those recommended for `artists`."""
    if np.count_nonzero(allowed) <= count:
        return np.flatnonzero(allowed)
    return corner_offers(recommender(evidence, kinds), artists, allowed, 0, count)[0]


def neighbours_among(
    evidence: Evidence,
    asked: Numbers,
    allowed: Mask,
    *,
    kinds: Sequence[str],
    measure: str | Formula,
    top: int,
) -> Neighbours:
    """A row for each of `asked`, with its best allowed neighbours as rows of all artists."""
    least = POOL if measure == DEFAULT_MEASURE else POOL_FOR_OTHER_MEASURES
    count = max(least, min(POOL_PER_ARTIST * len(asked), MOST_POOLED), top)
    others = allowed.copy()
    others[asked] = False
    pool = np.union1d(asked, pool_around(evidence, kinds, asked, others, count))
    passing = max(int(allowed[pool].sum()), 1)
    depth = top if len(pool) - passing <= 1 else min(3 * top * len(pool) // passing, DEEPEST)
    found = neighbours(evidence, kinds=kinds, measure=measure, top=max(depth, top), among=pool)
    found = found.of(np.searchsorted(pool, asked))
    artists = pool[found.others]
    kept = Neighbours.room(len(asked), min(top, found.top), counted=found.counts is not None)
    kept.fill(
        np.arange(len(asked)),
        artists,
        found.scores * allowed[artists],
        found.counts,
        of_others=False,
    )
    return kept
