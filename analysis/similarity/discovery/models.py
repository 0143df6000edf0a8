"""Models that score every artist for a taste, each from one kind of evidence.

A taste is a row of weights over the artists. The constants here are chosen.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence.cache import Arrays
from analysis.features.views import reliability
from analysis.linalg import (
    Floats,
    Numbers,
    column_sizes,
    divide_rows,
    main_axes,
    row_blocks,
    row_sizes,
    unit,
    unit_rows,
    with_idf,
    with_values,
)

TAG_POWER = 0.25
TAG_PSEUDO_COUNT = 3
PLAYS_POWER = 0.15  # that someone plays an artist says much more than how often
POPULARITY_POWER = -0.25  # sharing a hit says less than sharing an obscure artist
LIST_PSEUDO_COUNT = 20
TAG_SHARE = 0.35  # of a list's tags in its description, beside 1 for its artists
MOST_TAGS, MOST_PROFILE_CELLS = 512, 12_000_000
AXES_PER_ROOT, LISTS_PER_AXIS, MOST_AXES = 1.5, 10, 128
MOST_FITTED = 30_000  # artists; rarer ones hardly move the axes
RIDGE = 2.5  # in k-th eigenvalues
LINK_PSEUDO_COUNT = 2
SECOND_STEP = 0.5


class Model(Protocol):
    @property
    def reliability(self) -> Floats:
        """For each artist, in 0 to 1: how much the model knows of it."""

    def scores(self, tastes: sparse.csr_array) -> Floats:
        """Taste × artist."""

    def likeness(self, a: Numbers, b: Numbers) -> Floats:
        """len(a) × len(b), at most 1."""


@dataclass(frozen=True)
class TagModel:
    """The cosine between an artist's TF-IDF tags and the sum of those of the liked artists."""

    weights: sparse.csr_array  # artist × tag

    @cached_property
    def units(self) -> sparse.csr_array:
        return unit_rows(with_idf(self.weights.power(TAG_POWER)))

    @cached_property
    def reliability(self) -> Floats:
        return reliability(row_sizes(self.weights), TAG_PSEUDO_COUNT)

    def scores(self, tastes: sparse.csr_array) -> Floats:
        return _products(unit((tastes @ self.units).toarray()), self.units)

    def likeness(self, a: Numbers, b: Numbers) -> Floats:
        return _gram(self.units, a, b)


@dataclass(frozen=True)
class ListModel:
    """Ridge regression of a taste on stored lists, such as listeners, in its dual form.

    X is list × artist. R is X with hits damped and rows of length 1, and beside it each list's
    tags. A taste r scores r Rᵀ (R Rᵀ + λ)⁻¹ X: lists count by their likeness to the taste, less
    what they repeat of each other. It is EASE (Steck 2019) without the constraint on the diagonal,
    and with the inverse taken on the first k axes only, so it needs nothing of size artist².
    """

    members: sparse.csr_array  # Xᵀ
    tags: TagModel | None
    fitted: Arrays

    @staticmethod
    def damped(matrix: sparse.csr_array) -> sparse.csr_array:
        return with_values(matrix, matrix.data.astype(np.float32, copy=False) ** PLAYS_POWER)

    @staticmethod
    def fit(members: sparse.csr_array, tags: TagModel | None) -> Arrays:
        count = members.shape[1]
        damping = np.repeat(_damping(members), row_sizes(members))
        lists = with_values(members, members.data * damping).T.tocsr()
        del damping
        lengths = np.sqrt(lists.power(2).sum(axis=1)).clip(min=1e-6)
        lists = divide_rows(lists, lengths)
        fitted = {
            "lengths": lengths,
            "means": (members.sum(axis=0) / column_sizes(members).clip(min=1)).clip(min=1e-6),
        }
        commonest = np.argsort(-row_sizes(members), kind="stable")[:MOST_FITTED]
        parts = [lists[:, np.sort(commonest[row_sizes(members)[commonest] > 1])]]
        if tags:
            width = min(MOST_TAGS, MOST_PROFILE_CELLS // count)
            usual = np.argsort(-(row_sizes(members) @ tags.units), kind="stable")[:width]
            rows = tags.units[:, usual]
            profiles = np.vstack(
                [unit((lists[block] @ rows).toarray()) for block in row_blocks(count, width)]
            )
            mean = profiles.sum(axis=0) / (count + LIST_PSEUDO_COUNT)
            fitted |= {"tags": usual, "mean": mean, "profiles": _centred(profiles, mean)}
            parts.append(sparse.csr_array(fitted["profiles"]))
        described = sparse.hstack(parts, format="csr")
        del lists, parts
        wanted = min(AXES_PER_ROOT * count**0.5, count / LISTS_PER_AXIS, MOST_AXES)
        if width := min(int(wanted), described.shape[1]):
            axes = main_axes(described.T, width)
            eigenvalues = np.square(described.T @ axes).sum(axis=0)
            axes, eigenvalues = axes[:, eigenvalues > 0], eigenvalues[eigenvalues > 0]
        else:
            axes, eigenvalues = np.zeros((count, 0), np.float32), np.zeros(0, np.float32)
        return fitted | {"axes": axes, "eigenvalues": eigenvalues}

    @cached_property
    def reliability(self) -> Floats:
        return reliability(row_sizes(self.members), LIST_PSEUDO_COUNT)

    def scores(self, tastes: sparse.csr_array) -> Floats:
        fitted, damping = self.fitted, self._damping[tastes.indices]
        damped = unit_rows(with_values(tastes, tastes.data * damping))
        twice = with_values(damped, damped.data * damping)
        weights = (twice @ self.members).toarray() / fitted["lengths"]
        if self.tags:
            profiles = unit((damped @ self.tags.units)[:, fitted["tags"]].toarray())
            weights += _centred(profiles, fitted["mean"]) @ fitted["profiles"].T
        if len(eigenvalues := fitted["eigenvalues"]):
            least = eigenvalues.min()
            repeated = (eigenvalues - least) / (eigenvalues + (RIDGE - 1) * least)
            weights -= (weights @ fitted["axes"] * repeated) @ fitted["axes"].T
        return _products(weights / fitted["means"], self.members)

    def likeness(self, a: Numbers, b: Numbers) -> Floats:
        if self.fitted["axes"].shape[1] < MOST_AXES // 8:  # few lists are compared as they are
            return _gram(self._units, a, b)
        first, second = (self._vectors(rows) for rows in (a, b))
        return np.asarray(first @ second.T)

    def _vectors(self, artists: Numbers) -> Floats:
        rows = self.members[artists]
        rows.data /= self.fitted["lengths"][rows.indices]
        return unit(rows @ self.fitted["axes"] / np.sqrt(self.fitted["eigenvalues"]))

    @cached_property
    def _units(self) -> sparse.csr_array:
        return unit_rows(self.members)

    @cached_property
    def _damping(self) -> Floats:
        return _damping(self.members)


@dataclass(frozen=True)
class NeighbourModel:
    """Σ weight(a) link(a,b) over the liked artists a (Sarwar et al. 2001)."""

    links: sparse.csr_array  # artist × artist

    @cached_property
    def reliability(self) -> Floats:
        return reliability(row_sizes(self.links), LINK_PSEUDO_COUNT)

    def scores(self, tastes: sparse.csr_array) -> Floats:
        return np.asarray((tastes @ self.links).toarray(), np.float32)

    def likeness(self, a: Numbers, b: Numbers) -> Floats:
        return np.asarray(self.links[a][:, b].toarray(), np.float32)


class WalkModel(NeighbourModel):
    """One and two steps along symmetric links, so artists on the same lists find each other."""

    def scores(self, tastes: sparse.csr_array) -> Floats:
        first = self._step(tastes)
        scores = (first + SECOND_STEP * self._step(first)).toarray()
        return np.asarray(scores * self._degrees**POPULARITY_POWER, np.float32)

    def likeness(self, a: Numbers, b: Numbers) -> Floats:
        first, second = (unit_rows(self.links[rows]) for rows in (a, b))
        return np.asarray(np.maximum((first @ second.T).toarray(), super().likeness(a, b) ** 0.5))

    def _step(self, weights: sparse.csr_array) -> sparse.csr_array:
        return with_values(weights, weights.data / self._degrees[weights.indices]) @ self.links

    @cached_property
    def _degrees(self) -> Floats:
        return np.asarray(self.links.sum(axis=1) + 1, np.float32)


def _damping(members: sparse.csr_array) -> Floats:
    return np.asarray(row_sizes(members).clip(min=1) ** POPULARITY_POWER, np.float32)


def _centred(profiles: Floats, mean: Floats) -> Floats:
    """Less the mean, and of length `TAG_SHARE`. A row without tags stays empty."""
    return TAG_SHARE * unit((profiles - mean) * profiles.any(axis=1, keepdims=True))


def _products(dense: NDArray[Any], rows: sparse.csr_array) -> Floats:
    """`dense @ rows.T`, row by row in memory."""
    return np.ascontiguousarray((rows @ np.ascontiguousarray(dense.T, np.float32)).T)


def _gram(rows: sparse.csr_array, a: Numbers, b: Numbers) -> Floats:
    return np.asarray((rows[a] @ rows[b].T).toarray(), np.float32)
