"""Testimonies as one vector for each artist and one matrix of links."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import row_blocks
from analysis.similarity.fusion.embedding import MOST_ROWS, Vectors, squares
from analysis.similarity.fusion.testimony import (
    LINK_WEIGHTS,
    VIEW_WEIGHTS,
    Testimony,
    certainty,
)

RIDGE = 0.4
# Vectors are shortened as if this share of the stored views said "like nobody".
DOUBT = 0.002


def joined(testimonies: Sequence[Testimony]) -> tuple[Vectors, sparse.csr_array]:
    """Vectors of length under 1, and the weighted sum of the links.

    A view is c × what it says + (1 − c) × what the other kinds predict it would say, where c is
    its certainty. The prediction is a ridge regression over the artists that both describe. So an
    artist with only tags can be compared with one that is only written about.
    """
    views = [(kind, view) for kind, said in enumerate(testimonies) for view in said.views]
    widths = [view.vectors.shape[1] for _, view in views]
    kind_of_column = np.repeat([kind for kind, _ in views], widths)
    weights = np.array([VIEW_WEIGHTS[view.name] for _, view in views], np.float32)
    certainties = [certainty(view.amounts) * view.vectors.any(axis=1) for _, view in views]
    said = np.empty((len(certainties[0]), sum(widths)), np.float32)
    columns = [
        slice(end - width, end) for end, width in zip(np.cumsum(widths), widths, strict=True)
    ]
    for (_, view), place, weight, sure in zip(views, columns, weights, certainties, strict=True):
        said[:, place] = view.vectors * np.sqrt(weight * sure)[:, None]

    vectors = np.empty_like(said)
    for (kind, view), place, weight, sure in zip(views, columns, weights, certainties, strict=True):
        predicted = _predicted(said, kind_of_column != kind, view.vectors, sure)
        blended = sure[:, None] * view.vectors + (1 - sure[:, None]) * predicted
        vectors[:, place] = np.sqrt(weight) * blended
    vectors /= np.sqrt(squares(vectors) + DOUBT * weights.sum())[:, None]

    links = sparse.csr_array((len(vectors),) * 2, dtype=np.float32)
    for testimony in testimonies:
        for name, pairs in testimony.links.items():
            links += LINK_WEIGHTS[name] * pairs
    # Vectors have one length however few the views; links grow to match.
    return vectors, links / np.sqrt(weights.sum())


def _predicted(said: Vectors, usable: NDArray[np.bool_], target: Vectors, sure: Vectors) -> Vectors:
    columns = np.flatnonzero(usable)
    gram = RIDGE * np.eye(len(columns))
    cross = np.zeros((len(columns), target.shape[1]))
    described = np.flatnonzero(sure)
    described = described[:: len(described) // MOST_ROWS + 1]
    for block in row_blocks(len(described), said.shape[1]):
        rows = described[block]
        trust = np.sqrt(sure[rows, None])
        inputs = said[rows].compress(usable, axis=1) * trust
        gram += inputs.T @ inputs
        cross += inputs.T @ (target[rows] * trust)
    slopes = np.zeros((said.shape[1], target.shape[1]), np.float32)
    slopes[columns] = np.linalg.solve(gram, cross)
    return said @ slopes


def renown(testimonies: Sequence[Testimony]) -> Vectors:
    """The share of the artists about whom there is less evidence than about each."""
    broadest = [testimony.views[0] for testimony in testimonies]
    known = np.sum([VIEW_WEIGHTS[view.name] * np.log1p(view.amounts) for view in broadest], axis=0)
    ordered = np.sort(known[known > 0])
    return np.asarray(np.searchsorted(ordered, known) / max(len(ordered), 1), np.float32)
