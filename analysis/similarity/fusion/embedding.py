"""The artist embedding: all views as one vector for each artist, and all links as one matrix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.features.views import MOST_ROWS, Description, reliability
from analysis.linalg import Floats, row_blocks, row_dots

# Chosen. They pick the candidates; the fitted ranking then weighs each view and link.
BROAD_VIEW_WEIGHT, OTHER_VIEW_WEIGHT, LINK_WEIGHT = 0.18, 0.07, 0.3
RIDGE = 0.15
LENGTH_PSEUDO_COUNT = 0.002  # as a share of all views' weight; it shortens ill-described vectors


class Embedding(NamedTuple):
    vectors: Floats  # artist × axis, in rows of length under 1
    columns: dict[str, slice]  # of each view
    links: sparse.csr_array  # artist × artist, the weighted sum of all links
    traits: dict[str, Floats]  # for each artist


def joint_embedding(descriptions: Sequence[Description]) -> Embedding:
    """Each view v becomes r v + (1 − r) v̂, and then all are joined.

    r is its reliability and v̂ its ridge regression on the other kinds' views. So an artist with
    only tags can be compared with one that is only written about. Traits are completed alike,
    from all views.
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
        completed = _completed(view.vectors, trust, observed, kind_of_column != kind)
        vectors[:, place] = np.sqrt(weight) * completed
    del observed
    vectors /= np.sqrt(row_dots(vectors, vectors) + LENGTH_PSEUDO_COUNT * weights.sum())[:, None]

    links = sparse.csr_array((len(vectors),) * 2, dtype=np.float32)
    traits: dict[str, Floats] = {}
    for description in descriptions:
        for pairs in description.links.values():
            links += LINK_WEIGHT * pairs
        for names, values, amounts in description.traits:
            trust = reliability(amounts)
            centred = values - (trust @ values / max(trust.sum(), 1e-6))
            completed = _completed(centred, trust, vectors, np.ones(sum(widths), np.bool_))
            traits |= dict(zip(names, np.ascontiguousarray(completed.T), strict=True))
    named = {view.name: place for (_, view), place in zip(views, columns, strict=True)}
    # Vectors have one length however few the views; links grow to match.
    return Embedding(vectors, named, links / np.sqrt(weights.sum()), traits)


def _completed(target: Floats, trust: Floats, known: Floats, usable: NDArray[np.bool_]) -> Floats:
    """`target` as far as it is trusted, and for the rest its regression on the usable columns."""
    columns = np.flatnonzero(usable)
    gram = RIDGE * np.eye(len(columns))
    cross = np.zeros((len(columns), target.shape[1]))
    described = np.flatnonzero(trust)
    described = described[:: len(described) // MOST_ROWS + 1]
    for block in row_blocks(len(described), known.shape[1]):
        rows = described[block]
        scale = np.sqrt(trust[rows, None])
        inputs = known[rows].compress(usable, axis=1) * scale
        gram += inputs.T @ inputs
        cross += inputs.T @ (target[rows] * scale)
    slopes = np.zeros((known.shape[1], target.shape[1]), np.float32)
    slopes[columns] = np.linalg.solve(gram, cross)
    return np.asarray(trust[:, None] * target + (1 - trust[:, None]) * (known @ slopes), np.float32)
