"""What the fitted ranking knows of an artist `a` and each of its candidates `b`.

A feature that the evidence cannot give is 0. The constants here are chosen.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.features.reasons import in_common
from analysis.features.views import Description
from analysis.knn.ranking import Neighbours
from analysis.linalg import (
    Floats,
    Numbers,
    column_sizes,
    divide_rows,
    gathered_products,
    unit,
    unit_rows,
    with_values,
)
from analysis.similarity.fusion.candidates import shortened
from analysis.similarity.fusion.embedding import Embedding

CANDIDATES = 100
NEAREST = 20  # an artist's closest candidates
RANK_OFFSET = 3  # the one at place p, from 0, weighs 1 / (p + 3)
MOST_SHARING = 500
TIED = 1e-5
BROAD_AXES = 16
SHORT_AXES = 128
LINK_PSEUDO_COUNT = 0.05
AMOUNT_PSEUDO_COUNT = 12


class Pairs:
    def __init__(
        self, descriptions: Mapping[str, Description], embedding: Embedding, candidates: Neighbours
    ) -> None:
        self.embedding, self.candidates = embedding, candidates
        self.links = {name: m for d in descriptions.values() for name, m in d.links.items()}
        others, scores = candidates.others[:, :CANDIDATES], candidates.scores[:, :CANDIDATES]
        places = _places(scores)
        self.ranks_back = Neighbours(others, np.log(CANDIDATES / (places + 1))).graph().T.tocsr()
        nearest = Neighbours(others, np.reciprocal(places + RANK_OFFSET)).cut(NEAREST).graph()
        self.nearest = unit_rows(nearest + nearest.T)
        # One who is near everyone tells nothing, and would make every pair share a neighbour.
        is_telling = column_sizes(self.nearest)[self.nearest.indices] <= MOST_SHARING
        self.nearest_of = with_values(self.nearest, self.nearest.data * is_telling).T.tocsr()
        self.nearest_of.eliminate_zeros()
        self.short = shortened(embedding.vectors, SHORT_AXES)
        links = embedding.links
        self.linked = divide_rows(links, links.sum(axis=1) + LINK_PSEUDO_COUNT) @ self.short
        self.smoothed = unit(self.short + unit(self.nearest @ self.short))
        self.views = {
            name: _View(embedding.vectors[:, columns])
            for name, columns in embedding.columns.items()
        }
        self.profiles = {name: m for d in descriptions.values() for name, m in d.profiles.items()}
        views = [view for found in descriptions.values() for view in found.views]
        self.of_artists = {
            # An artist that is close to everyone is a hub (Conneau et al. 2018, local scaling).
            "hubness": scores[:, :NEAREST].sum(axis=1) / NEAREST,
            "last score": scores[:, -1] * (candidates.top >= CANDIDATES),
            "times chosen": np.log1p(nearest.sum(axis=0)),
            "popularity": _percentiles(
                sum(np.log1p(d.views[0].amounts) for d in descriptions.values())
            ),
            **{f"amount of {v.name}": v.amounts / (v.amounts + AMOUNT_PSEUDO_COUNT) for v in views},
        }

    def features(self, rows: Numbers) -> Mapping[str, NDArray[Any]]:
        """Arrays that broadcast to row × candidate."""
        others, scores = self.candidates.others[rows], self.candidates.scores[rows]
        at = _Cells(rows, others, len(self.short))
        found: dict[str, NDArray[Any]] = {
            "one": np.ones((1, 1), np.float32),
            "score": scores,
            "share of the best score": np.log((scores + 1e-3) / (scores[:, :1] + 1e-3)),
            "rank": np.log1p(_places(scores)) / 3,
            "rank back": at.of(self.ranks_back[rows]) / 3,
            "shared neighbours": np.sqrt(at.of(self.nearest[rows] @ self.nearest_of)),
            "links": at.of(self.embedding.links[rows]),
            **{f"link: {name}": at.of(links[rows]) for name, links in self.links.items()},
        }
        for name, values in self.of_artists.items():
            found[f"{name} of a"], found[f"{name} of b"] = values[rows, None], values[others]
        for name, values in self.embedding.traits.items():
            found[f"gap in {name}"] = np.log1p(np.abs(values[rows, None] - values[others]))
        a, b = np.repeat(rows, others.shape[1]), others.ravel().astype(np.intp)
        for name, profile in self.profiles.items():
            sums = np.concatenate([both.sum(axis=1) for _, both in in_common(profile, a, b)])
            found[f"{name}: exact"] = np.sqrt(sums).reshape(others.shape)
        found["smoothed"] = gathered_products(self.smoothed, others, self.smoothed[rows])[0]
        found["b like a's links"] = gathered_products(self.short, others, self.linked[rows])[0]
        found["a like b's links"], found["like links"] = gathered_products(
            self.linked, others, self.short[rows], self.linked[rows]
        )
        for name, view in self.views.items():
            for aspect, cosines in view.cosines(rows, others).items():
                found[f"{name}: {aspect}"] = cosines
        return defaultdict(lambda: np.zeros((1, 1), np.float32), found)


class _View:
    """Cosines with the axes as they are, with all of equal variance, and with the first only."""

    def __init__(self, vectors: Floats) -> None:
        self.vectors = vectors
        squares = np.square(vectors)
        self.weights = {"cosine": np.ones(vectors.shape[1], np.float32)}
        if vectors.shape[1] > 2 * BROAD_AXES:
            variances = squares.mean(axis=0)
            self.weights["whitened"] = 1 / (variances + variances.mean() / 10 + 1e-12)
            self.weights["broad"] = np.float32(1) * (np.arange(len(variances)) < BROAD_AXES)
        self.lengths = [np.sqrt(squares @ w).clip(min=1e-4) for w in self.weights.values()]

    def cosines(self, rows: Numbers, others: NDArray[np.int32]) -> dict[str, Floats]:
        queries = (self.vectors[rows] * weights for weights in self.weights.values())
        products = gathered_products(self.vectors, others, *queries)
        return {
            name: found / (lengths[rows, None] * lengths[others])
            for name, found, lengths in zip(self.weights, products, self.lengths, strict=True)
        }


class _Cells:
    """Reads the cells of row × candidate out of sparse matrices, row × artist."""

    def __init__(self, rows: Numbers, others: NDArray[np.int32], size: int) -> None:
        self.shape = others.shape
        numbers = np.arange(1, others.size + 1, dtype=np.float32).reshape(others.shape)
        self.numbered = Neighbours(others, numbers).graph(size)

    def of(self, pairs: sparse.csr_array) -> Floats:
        kept = self.numbered.astype(bool).multiply(pairs)
        kept.eliminate_zeros()
        cells = self.numbered.multiply(kept.astype(bool)).sorted_indices().data.astype(np.intp) - 1
        values = np.zeros(self.shape, np.float32)
        values.flat[cells] = kept.sorted_indices().data
        return values


def _places(scores: Floats) -> Floats:
    """From 0, along each row; equal scores share a place."""
    falls = np.diff(scores, prepend=np.inf) < -TIED
    return np.maximum.accumulate(falls * np.arange(scores.shape[1], dtype=np.float32), axis=1)


def _percentiles(amounts: Any) -> Floats:
    """The share of the artists that have less than each."""
    ordered = np.sort(amounts[amounts > 0])
    return np.asarray(np.searchsorted(ordered, amounts) / max(len(ordered), 1), np.float32)
