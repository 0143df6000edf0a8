"""Sparse descriptions of artists as short dense vectors."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.similarity.formulas import column_sizes, unit_rows, with_values

Vectors: TypeAlias = NDArray[np.float32]

OUTSIDERS = 10_000  # the best-described artists outside the collection help to find the axes
SPARE_AXES = 16
ROUNDS = 2
# A few artists say little about what is usual, so their mean is only partly taken away.
MEAN_PRIOR = 20
# Axes that hold less than this share of a description do not describe that artist.
LEAST_SHARE = 0.01


def with_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Weights times ln((n + 1) / (m + ½)), where m of the n described artists have the column."""
    described = np.count_nonzero(np.diff(counts.indptr))
    idf = np.log((described + 1) / (column_sizes(counts) + 0.5)).astype(np.float32)
    return with_values(counts, counts.data * idf[counts.indices])


def embedded(descriptions: sparse.csr_array, size: int, axes: int) -> Vectors:
    """The first `size` rows along the main axes of all (latent semantic analysis), centred."""
    sizes = np.diff(descriptions.indptr)
    outsiders = size + np.argsort(-sizes[size:], kind="stable")[:OUTSIDERS]
    rows = np.concatenate((np.arange(size), outsiders))
    rows = rows[sizes[rows] > 0]
    matrix = unit_rows(descriptions[rows])
    matrix = matrix[:, np.flatnonzero(column_sizes(matrix) > 1)]
    axes = min(axes, int(2 * np.sqrt(len(rows))) + 1, *matrix.shape)
    vectors = np.zeros((size, axes), np.float32)
    if axes:
        members = np.count_nonzero(rows < size)
        vectors[rows[:members]] = matrix[:members] @ _main_axes(matrix, axes)
    return centred(vectors)


def centred(vectors: Vectors) -> Vectors:
    """Unit vectors without what all have in common, which makes hubs. Empty rows stay empty."""
    described = squares(vectors) > LEAST_SHARE
    units = unit(vectors[described])
    result = np.zeros_like(vectors)
    result[described] = unit(units - units.sum(axis=0) / (len(units) + MEAN_PRIOR))
    return result


def unit(vectors: Vectors) -> Vectors:
    lengths = np.sqrt(squares(vectors))
    return vectors / np.where(lengths > 0, lengths, 1)[:, None]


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
