"""The corners of a varied taste, and a fair share of the recommendations for each.

The constants here are chosen.
"""

import heapq
from collections.abc import Callable

import numpy as np

from analysis.knn.ranking import Neighbours
from analysis.linalg import Floats, Numbers, row_blocks, sums_by

MOST_CORNERS = 10
ONE_CORNER_FROM = 0.25  # the mean likeness between two groups
MOST_CLUSTERED = 400  # of more artists, a sample is clustered
LEAST_SHARE = 0.01  # of the artists, for a corner


def corners_of(liked: Numbers, likeness: Callable[[Numbers, Numbers], Floats]) -> Numbers:
    """The corner of each liked artist, by average linkage (Sokal and Michener 1958)."""
    sampled = np.arange(0, len(liked), -(-len(liked) // MOST_CLUSTERED))
    group = _average_linkage(likeness(liked[sampled], liked[sampled]))
    sizes = np.bincount(group)
    in_corner = sizes[group] >= LEAST_SHARE * len(sampled)
    in_corner |= not in_corner.any()
    sampled, group = sampled[in_corner], np.unique(group[in_corner], return_inverse=True)[1]
    corner = np.full(len(liked), -1)
    corner[sampled] = group
    others = np.flatnonzero(corner < 0)
    for block in row_blocks(len(others), len(sampled)):
        sums = sums_by(group, likeness(liked[sampled], liked[others[block]]))
        corner[others[block]] = (sums / np.bincount(group)[:, None]).argmax(axis=0)
    return corner


def _average_linkage(likeness: Floats) -> Numbers:
    count = len(likeness)
    means, group, sizes = likeness.astype(np.float64), np.arange(count), np.ones(count)
    np.fill_diagonal(means, -np.inf)
    for _ in range(count - 1):
        a, b = divmod(int(means.argmax()), count)
        corners = sizes[sizes >= LEAST_SHARE * count]
        is_settled = len(corners) <= MOST_CORNERS and 2 * corners.sum() > count
        if is_settled and means[a, b] < ONE_CORNER_FROM:
            break
        means[a] = means[:, a] = np.average(means[[a, b]], axis=0, weights=sizes[[a, b]])
        means[b] = means[:, b] = -np.inf
        sizes[a], sizes[b], group[group == b] = sizes[a] + sizes[b], 0, a
    return group


def shared_out(
    offers: Neighbours, sizes: Numbers, top: int, is_skipped: Callable[[int], bool]
) -> list[tuple[int, float, int]]:
    """Artist, score and corner, from a row of offers for each corner.

    Places go to corners as seats go to parties (Sainte-Laguë 1910): an offer's score is
    multiplied by √(its corner's size) / (2 × the places that the corner has + 1).
    """
    rows = [
        iter(zip(others.tolist(), (scores * np.sqrt(size / sizes.max())).tolist(), strict=True))
        for others, scores, size in zip(offers.others, offers.scores, sizes, strict=True)
    ]
    places, queue = [0] * len(rows), list[tuple[float, int, int]]()
    chosen: dict[int, tuple[int, float, int]] = {}

    def offer_next(corner: int) -> None:
        artist, score = next(rows[corner], (-1, 0))
        if artist >= 0:
            divisor = 2 * places[corner] + 1 if len(rows) > 1 else 1
            heapq.heappush(queue, (-score / divisor, artist, corner))

    for corner in range(len(rows)):
        offer_next(corner)
    while queue and len(chosen) < top:
        negated, artist, corner = heapq.heappop(queue)
        if artist not in chosen and not is_skipped(artist):
            chosen[artist] = artist, -negated, corner
            places[corner] += 1
        offer_next(corner)
    return list(chosen.values())
