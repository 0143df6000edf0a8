"""A map: a fine cluster is a disc of evenly spaced artists, and a region a packing of such discs.

Discs are packed within their region first, so a region is always in one piece. Lengths are in
units of the distance between adjacent artists until the map is scaled. The constants are chosen.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.linalg import Floats, Numbers, main_axes, sums_by, unit

Points = NDArray[np.complex128]  # x + iy
Lengths = NDArray[np.float64]

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
SPIRAL = 0.55  # the radius of a disc, over the root of its size
CLUSTER_GAP, REGION_GAP = 0.15, 0.9  # over the mean radius of the discs
LEAST_GAP = 1.0
MAJORISING_STEPS, PACKING_STEPS = 150, 200
PULL = 0.02  # towards the middle, in each step of packing


def positions(vectors: Floats, fine: Numbers, parents: Numbers, seed: int) -> Lengths:
    """Artist × 2: x and y between 0 and 1. `parents` is the region of each fine cluster."""
    rng = np.random.default_rng(seed)
    sizes = np.bincount(fine)
    means = unit(sums_by(fine, vectors))
    radii = SPIRAL * np.sqrt(sizes) + 0.5
    centres = _disc_centres(means, unit(sums_by(parents[fine], vectors)), radii, parents, rng)
    points = np.empty(len(fine), np.complex128)
    members = np.split(np.argsort(fine, kind="stable"), np.cumsum(sizes)[:-1])
    for disc, artists in enumerate(members):
        offsets = vectors[artists] - vectors[artists].mean(axis=0)
        wanted = _procrustes(_plane(offsets), offsets @ _bearings(means, centres, disc))
        points[artists] = centres[disc] + _matched(wanted, _sunflower(len(artists)))
    plane = np.stack([points.real, points.imag], axis=1)
    middle = (plane.max(axis=0) + plane.min(axis=0)) / 2
    scaled: Lengths = (plane - middle) / max(np.ptp(plane, axis=0).max(), 1) + 0.5
    return scaled


def _disc_centres(
    means: Floats, region_means: Floats, radii: Lengths, parents: Numbers, rng: np.random.Generator
) -> Points:
    gap, region_gap = (LEAST_GAP + radii.mean() * share for share in (CLUSTER_GAP, REGION_GAP))
    regions = [np.flatnonzero(parents == region) for region in range(len(region_means))]
    centres = np.empty(len(radii), np.complex128)
    for discs in regions:
        centres[discs] = _packed(means[discs], radii[discs], gap, rng)
    extents = np.array([(np.abs(centres[discs]) + radii[discs]).max() for discs in regions])
    middles = _packed(region_means, extents, region_gap, rng)
    for region, discs in enumerate(regions):
        # Blues rock should lie on the side of rock that faces the blues.
        facing = (means[discs] - means[discs].mean(axis=0)) @ _bearings(
            region_means, middles, region
        )
        centres[discs] = middles[region] + _procrustes(centres[discs], facing)
    return _compacted(centres, radii, parents, region_gap)


def _packed(means: Floats, radii: Lengths, gap: float, rng: np.random.Generator) -> Points:
    """The centres of discs that nearly touch, around 0, with similar ones side by side.

    Stress majorisation (de Leeuw 1977) finds who lies beside whom.
    """
    clearance = (radii[:, None] + radii + gap) * (1 - np.eye(len(radii)))
    width = 2 * np.sqrt(np.sum(np.square(radii + gap / 2)))
    distances = np.sqrt((1 - means @ means.T).clip(0))
    wanted = np.maximum(width * distances / max(distances.max(), 1e-6), clearance)
    centres = width * _plane(means - means.mean(axis=0))
    centres += rng.normal(size=len(radii)) + 1j * rng.normal(size=len(radii))
    for _ in range(MAJORISING_STEPS):
        centres = (wanted * np.sign(centres[:, None] - centres)).mean(axis=1)
    return _compacted(centres, radii, np.arange(len(radii)), gap)


def _compacted(centres: Points, radii: Lengths, body: Numbers, gap: float) -> Points:
    """Rigid bodies of discs, moved to the middle until they are `gap` apart."""
    area = np.bincount(body, radii**2)[body]
    middle_of_body = (body[:, None] == body) * radii**2 / area[:, None]
    clearance = (radii[:, None] + radii + gap) * (body[:, None] != body)
    mobility = area / (area[:, None] + area)  # of two that overlap, the lighter gives way
    for pull in np.linspace(PULL, -PULL / 4, PACKING_STEPS).clip(0):
        centres = centres - np.average(centres, weights=radii**2)
        centres -= pull * (middle_of_body @ centres)
        apart = centres[:, None] - centres
        pushes = mobility * np.sign(apart) * (clearance - np.abs(apart)).clip(0)
        centres += sums_by(body, pushes.sum(axis=1))[body]
    distances = np.abs(centres[:, None] - centres) + np.eye(len(radii))
    cleared: Points = centres * max(((clearance - gap / 4) / distances).max(), 1)
    return cleared


def _bearings(means: Floats, centres: Points, own: int) -> Points:
    """For each axis of the vectors: the direction from one disc to similar discs that have it."""
    bearings: Points = means.T @ (np.sign(centres - centres[own]) * (means @ means[own]).clip(0))
    return bearings


def _plane(offsets: Floats) -> Points:
    """The first two principal components."""
    components = (offsets @ main_axes(offsets, 2)).astype(np.float64)
    points: Points = components[:, 0] + 1j * components[:, -1]
    return points


def _procrustes(points: Points, targets: Points) -> Points:
    """The rotation or reflection of the points that best fits the targets."""
    points = max(points, points.conj(), key=lambda option: abs(np.vdot(option, targets)))
    turned: Points = points * np.exp(1j * np.angle(np.vdot(points, targets)))
    return turned


def _sunflower(count: int) -> Points:
    """Evenly spaced points in a disc (Vogel 1979)."""
    steps = np.arange(count)
    spots: Points = SPIRAL * np.sqrt(steps + 0.5) * np.exp(1j * GOLDEN_ANGLE * steps)
    return spots


def _matched(targets: Points, spots: Points) -> Points:
    """A spot for each target, keeping left of right and below above: both are halved in turn."""
    count = len(targets)
    target, spot = np.arange(count), np.arange(count)
    for depth in range(count.bit_length()):
        part = (np.arange(count) << depth) // count
        axis = np.imag if depth % 2 else np.real
        target = target[np.lexsort((axis(targets[target]), part))]
        spot = spot[np.lexsort((axis(spots[spot]), part))]
    matched: Points = spots[spot[np.argsort(target)]]
    return matched
