"""Sparse descriptions of artists as short dense vectors."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import column_sizes, row_sizes, unit, unit_rows

Vectors: TypeAlias = NDArray[np.float32]

ENOUGH_ROWS = 2_000  # to find the axes; the best-described outsiders fill up a small collection
MOST_ROWS = 25_000  # more would hardly move them
AXES_PER_ROOT = 3
SPARE_AXES = 16
ROUNDS = 2
# A few artists say little about what is usual, so their mean is only partly taken away.
MEAN_PRIOR = 20
# Axes that hold less than this share of a description do not describe that artist.
LEAST_SHARE = 0.01


def embedded(
    descriptions: sparse.csr_array, size: int, axes: int, *, broad: bool = False
) -> Vectors:
    """The first `size` rows along the main axes of all (latent semantic analysis), centred.

    `broad` stretches each axis by its strength. On a graph that is one more step of a walk.
    """
    sizes = row_sizes(descriptions)
    outsiders = (
        size
        + np.argsort(-sizes[size:], kind="stable")[
            : max(ENOUGH_ROWS - np.count_nonzero(sizes[:size]), 0)
        ]
    )
    rows = np.concatenate((np.arange(size), outsiders))
    rows = rows[sizes[rows] > 0]
    matrix = unit_rows(descriptions[rows])
    matrix = matrix[:, np.flatnonzero(column_sizes(matrix) > 1)]
    axes = min(axes, int(AXES_PER_ROOT * np.sqrt(len(rows))) + 1, *matrix.shape)
    vectors = np.zeros((size, axes), np.float32)
    if axes:
        members = np.count_nonzero(rows < size)
        fitted = np.sort(np.argsort(-sizes[rows], kind="stable")[:MOST_ROWS])
        projected = matrix @ _main_axes(matrix[fitted], axes)
        projected[squares(projected) < LEAST_SHARE] = 0
        if broad:
            projected *= np.sqrt(squares(projected.T))
        vectors[rows[:members]] = projected[:members]
    return centred(vectors)


def shortened(vectors: Vectors, axes: int) -> Vectors:
    """The vectors along their main axes, with the lengths that they had."""
    if vectors.shape[1] <= axes:
        return vectors
    sample = vectors[:: len(vectors) // MOST_ROWS + 1]
    _, directions = np.linalg.eigh(sample.T @ sample)
    short = unit(vectors @ np.ascontiguousarray(directions[:, -axes:]))
    short *= np.sqrt(squares(vectors))[:, None]
    return short


def centred(vectors: Vectors) -> Vectors:
    """Unit vectors without what all have in common, which makes hubs. Empty rows stay empty."""
    described = vectors.any(axis=1)
    units = unit(vectors[described])
    result = np.zeros_like(vectors)
    result[described] = unit(units - units.sum(axis=0) / (len(units) + MEAN_PRIOR))
    return result


def squares(vectors: Vectors) -> Vectors:
    summed: Vectors = np.einsum("ij,ij->i", vectors, vectors)
    return summed


def _main_axes(matrix: sparse.csr_array, axes: int) -> Vectors:
    """Right singular vectors by subspace iteration (Halko, Martinsson and Tropp 2011)."""
    shape = (matrix.shape[0], min(axes + SPARE_AXES, *matrix.shape))
    left = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(ROUNDS + 1):
        left = _orthonormal(matrix @ (matrix.T @ left))
    return _orthonormal(matrix.T @ left)[:, :axes]


def _orthonormal(columns: Vectors) -> Vectors:
    """The left singular vectors of a tall matrix, strongest first; zeros beyond its rank."""
    strengths, directions = np.linalg.eigh(columns.T @ columns)
    scales = np.where(strengths > strengths[-1] * 1e-7, strengths, np.inf) ** -0.5
    result: Vectors = columns @ np.ascontiguousarray((directions * scales)[:, ::-1])
    return result
