"""Small operations on series. A series has one row per band and one column per frame."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Blocks: TypeAlias = dict[str, ArrayLike]

# Added under every logarithm and fraction bar, so that a steady tone has finite features too.
TINY = 1e-6


def triangles(positions: ArrayLike, edges: ArrayLike) -> Array:
    """A filter bank: row n peaks at `edges[n + 1]`, ends at its neighbours and sums to 1."""
    at, edge = np.asarray(positions, float), np.asarray(edges, float)[:, None]
    rising = (at - edge[:-2]) / (edge[1:-1] - edge[:-2])
    falling = (edge[2:] - at) / (edge[2:] - edge[1:-1])
    weights = np.maximum(0, np.minimum(rising, falling))
    bank: Array = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    return bank


@cache
def hann(size: int) -> Array:
    return np.hanning(size + 1)[:-1].astype(np.float32)


def fourier(rows: Array, size: int | None = None) -> Array:
    # With any other norm NumPy computes in float64, which takes three times as long.
    return np.fft.rfft(rows, size, norm="forward")


def log(values: ArrayLike) -> Array:
    result: Array = np.log(np.add(values, TINY))
    return result


def centred(series: Array, axis: int = -1) -> Array:
    result: Array = series - series.mean(axis, keepdims=True)
    return result


def mean_product(left: Array, right: Array) -> Array:
    """The mean of `left * right` over time, without building the product."""
    result: Array = np.vecdot(left, right) / left.shape[-1]
    return result


def rms(series: Array) -> Array:
    result: Array = np.sqrt(mean_product(series, series)) + TINY
    return result


def change(series: Array, lag: int) -> Array:
    result: Array = series[:, lag:] - series[:, :-lag]
    return result


def mean_of_bands(series: Array, bands: int) -> Array:
    """Fewer bands, each the mean of some neighbours."""
    result: Array = series.reshape(bands, -1, series.shape[1]).mean(1)
    return result


def mean_of_frames(series: Array, step: int) -> Array:
    """Fewer frames, each the mean of `step` neighbours."""
    end = series.shape[1] // step * step
    result: Array = np.add.reduce([series[:, start:end:step] for start in range(step)]) / step
    return result


def quantiles(series: Array, shares: Sequence[float]) -> Array:
    """The nearest lower values: ten times faster than `np.quantile`."""
    return np.sort(series)[..., (np.array(shares) * (series.shape[-1] - 1)).astype(int)]


def log_covariance(series: Array) -> Array:
    """The upper triangle of log(Σ), where distances between covariances are Euclidean.

    Arsigny et al., "Log-Euclidean metrics…", Magnetic Resonance in Medicine 56(2), 2006.
    """
    deviations = centred(series)
    values, vectors = np.linalg.eigh(deviations @ deviations.T / series.shape[1])
    logarithm: Array = (vectors * log(np.abs(values) + values.mean() / 1000)) @ vectors.T
    return logarithm[_upper_triangle(len(series))]


@cache
def _upper_triangle(size: int) -> tuple[Array, ...]:
    return np.triu_indices(size)
