"""The artist embedding: all views as one vector for each artist, and all links as one matrix."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.features.views import MOST_ROWS, Description, reliability
from analysis.linalg import Floats, row_blocks, row_dots

# Chosen. No view or link has a weight of its own.
BROAD_VIEW_WEIGHT, OTHER_VIEW_WEIGHT, LINK_WEIGHT = 0.18, 0.07, 0.17
RIDGE = 0.4
LENGTH_PSEUDO_COUNT = 0.002  # as a share of all views' weight; it shortens ill-described vectors


def joint_embedding(descriptions: Sequence[Description]) -> tuple[Floats, sparse.csr_array]:
    """Artist × axis, in rows of length under 1, and artist × artist, the weighted sum of the links.

    Each view v becomes r v + (1 − r) v̂, where r is its reliability and v̂ its ridge regression
    on the other kinds' views. So an artist with only tags can be compared with one that is only
    written about.
    """
    views = [(kind, view) for kind, found in enumerate(descriptions) for view in found.views]
    widths = [view.vectors.shape[1] for _, view in views]
    kind_of_column = np.repeat([kind for kind, _ in views], widths)
    weights = np.array(
        [
            OTHER_VIEW_WEIGHT if n else BROAD_VIEW_WEIGHT
            for d in descriptions
            for n in range(len(d.views))
        ],
        np.float32,
    )
    reliabilities = [reliability(view.amounts) * view.vectors.any(axis=1) for _, view in views]
    observed = np.empty((len(reliabilities[0]), sum(widths)), np.float32)
    columns = [
        slice(end - width, end) for end, width in zip(np.cumsum(widths), widths, strict=True)
    ]
    parts = list(zip(views, columns, weights, reliabilities, strict=True))
    for (_, view), place, weight, trust in parts:
        observed[:, place] = view.vectors * np.sqrt(weight * trust)[:, None]

    vectors = np.empty_like(observed)
    for (kind, view), place, weight, trust in parts:
        imputed = _imputed(observed, kind_of_column != kind, view.vectors, trust)
        blended = trust[:, None] * view.vectors + (1 - trust[:, None]) * imputed
        vectors[:, place] = np.sqrt(weight) * blended
    vectors /= np.sqrt(row_dots(vectors, vectors) + LENGTH_PSEUDO_COUNT * weights.sum())[:, None]

    links = sparse.csr_array((len(vectors),) * 2, dtype=np.float32)
    for description in descriptions:
        for pairs in description.links.values():
            links += LINK_WEIGHT * pairs
    # Vectors have one length however few the views; links grow to match.
    return vectors, links / np.sqrt(weights.sum())


def _imputed(observed: Floats, usable: NDArray[np.bool_], target: Floats, trust: Floats) -> Floats:
    """`target` as predicted from the usable columns by ridge regression, weighted by `trust`."""
    columns = np.flatnonzero(usable)
    gram = RIDGE * np.eye(len(columns))
    cross = np.zeros((len(columns), target.shape[1]))
    described = np.flatnonzero(trust)
    described = described[:: len(described) // MOST_ROWS + 1]
    for block in row_blocks(len(described), observed.shape[1]):
        rows = described[block]
        scale = np.sqrt(trust[rows, None])
        inputs = observed[rows].compress(usable, axis=1) * scale
        gram += inputs.T @ inputs
        cross += inputs.T @ (target[rows] * scale)
    slopes = np.zeros((observed.shape[1], target.shape[1]), np.float32)
    slopes[columns] = np.linalg.solve(gram, cross)
    return observed @ slopes


def popularity_percentiles(descriptions: Sequence[Description]) -> Floats:
    """The share of the artists about whom there is less evidence than about each."""
    known = np.sum([np.log1p(found.views[0].amounts) for found in descriptions], axis=0)
    ordered = np.sort(known[known > 0])
    return np.asarray(np.searchsorted(ordered, known) / max(len(ordered), 1), np.float32)
