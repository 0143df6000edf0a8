"""A map: each cluster is an island of evenly spaced artists, and similar islands lie together.

Lengths are in units of the distance between adjacent artists, until the map is scaled at the end.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.clusters.vectors import Numbers, Vectors, main_directions, sums_by
from analysis.linalg import unit

Points = NDArray[np.complex128]  # x + iy
Floats = NDArray[np.float64]

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
SPIRAL = 0.55  # the radius of an island, over the root of its size
STRAIT, SEA = 0.3, 0.9  # gaps within and between broad clusters, over the mean radius
LEAST_GAP = 1.0
ARRANGING_STEPS, PACKING_STEPS = 150, 200
KINSHIP = 0.25  # shortens the distances within a broad cluster
PULL = 0.015  # of a broad cluster towards the middle, in each step
COHESION = 10  # times as strong is the pull of an island towards its broad cluster


def positions(vectors: Vectors, fine: Numbers, broad: Numbers, rng: np.random.Generator) -> Floats:
    """x and y between 0 and 1. `broad` is the broad cluster of each fine one."""
    sizes = np.bincount(fine)
    means = unit(sums_by(fine, vectors))
    centres = _island_centres(means, SPIRAL * np.sqrt(sizes) + 0.5, broad, rng)
    points = np.empty(len(fine), np.complex128)
    members = np.split(np.argsort(fine, kind="stable"), np.cumsum(sizes)[:-1])
    for island, artists in enumerate(members):
        offsets = vectors[artists] - vectors[artists].mean(axis=0)
        bearings = np.sign(centres - centres[island]) * (means @ means[island]).clip(0)
        wishes = _turned(_plane(offsets, rng), offsets @ (means.T @ bearings))
        points[artists] = centres[island] + _matched(wishes, _sunflower(len(artists)))
    plane = np.stack([points.real, points.imag], axis=1)
    middle = (plane.max(axis=0) + plane.min(axis=0)) / 2
    scaled: Floats = (plane - middle) / max(np.ptp(plane, axis=0).max(), 1) + 0.5
    return scaled


def _island_centres(
    means: Vectors, radii: Floats, broad: Numbers, rng: np.random.Generator
) -> Points:
    related = broad[:, None] == broad
    gaps = LEAST_GAP + radii.mean() * np.where(related, STRAIT, SEA)
    clearance = (radii[:, None] + radii + gaps) * (1 - np.eye(len(radii)))
    width = 2 * np.sqrt(np.sum(np.square(radii + gaps.mean() / 2)))

    # Stress majorisation (de Leeuw 1977) finds who lies beside whom…
    wanted = width * np.sqrt((1 - means @ means.T).clip(0)) * np.where(related, KINSHIP, 1)
    wanted = np.maximum(wanted, clearance / 2)  # even equal islands need places of their own
    centres = width * _plane(means - means.mean(axis=0), rng)
    centres += rng.normal(size=len(radii)) + 1j * rng.normal(size=len(radii))
    for _ in range(ARRANGING_STEPS):
        centres = (wanted * np.sign(centres[:, None] - centres)).mean(axis=1)

    # …and then islands drift together, and push one another off.
    family = related * radii**2 / (related @ radii**2)[:, None]
    for pull in np.linspace(PULL, -PULL / 4, PACKING_STEPS).clip(0):
        centres += pull * (COHESION * (family @ centres - centres) - family @ centres)
        apart = centres[:, None] - centres
        centres += (np.sign(apart) * (clearance - np.abs(apart)).clip(0)).sum(axis=1) / 2
    distances = np.abs(centres[:, None] - centres) + np.eye(len(radii))
    touching = (radii[:, None] + radii + LEAST_GAP) * (clearance > 0)
    cleared: Points = centres * max((touching / distances).max(), 1)
    return cleared


def _plane(offsets: Vectors, rng: np.random.Generator) -> Points:
    """The first two principal components."""
    directions = main_directions(offsets, 4, rng).astype(np.float64)
    points: Points = directions[:, 0] + 1j * directions[:, min(1, directions.shape[1] - 1)]
    return points


def _turned(points: Points, targets: Points) -> Points:
    """The rotation or reflection of the points that best fits the targets (Procrustes)."""
    points = max(points, points.conj(), key=lambda option: abs(np.vdot(option, targets)))
    turned: Points = points * np.exp(1j * np.angle(np.vdot(points, targets)))
    return turned


def _sunflower(count: int) -> Points:
    steps = np.arange(count)
    spots: Points = SPIRAL * np.sqrt(steps + 0.5) * np.exp(1j * GOLDEN_ANGLE * steps)
    return spots


def _matched(wishes: Points, spots: Points) -> Points:
    """A spot for each wish, keeping left of right and below above: both are halved in turn."""
    count = len(wishes)
    wish, spot = np.arange(count), np.arange(count)
    for depth in range(count.bit_length()):
        part = (np.arange(count) << depth) // count
        axis = np.imag if depth % 2 else np.real
        wish = wish[np.lexsort((axis(wishes[wish]), part))]
        spot = spot[np.lexsort((axis(spots[spot]), part))]
    matched: Points = spots[spot[np.argsort(wish)]]
    return matched
