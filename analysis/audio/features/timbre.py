"""Timbre: the shape of the spectrum, how it varies, and how tonal or noisy it is."""

from itertools import pairwise

import numpy as np

from analysis.audio.features.arrays import (
    TINY,
    Array,
    Blocks,
    centred,
    change,
    log,
    log_covariance,
    mean_of_bands,
    mean_of_frames,
    mean_product,
    quantiles,
    rms,
    triangles,
)
from analysis.audio.features.spectra import GLIDE_BINS, LONG_BINS, Spectra

CHANGE_LAGS = (1, 2, 5, 15)  # short frames: 16 to 240 ms
STEADINESS_LAGS = (1, 2, 5)
VOICE_PERIODS = (12, 20, 32, 50, 80, 128, 200, 320)  # in 1/8,000 s: 667 down to 25 Hz
# Added under logarithms, where a value near zero is only noise.
TONALITY_FLOOR, SPREAD_FLOOR, VOICING_FLOOR = 0.001, 0.01, 0.02  # chosen

_LONG_BANDS = triangles(np.arange(LONG_BINS), np.geomspace(4, LONG_BINS, 12))
_GLIDE_BANDS = triangles(np.arange(GLIDE_BINS), [0, 8, 16, 28, 48, 80, GLIDE_BINS])
_ANGLES = np.pi / LONG_BINS * np.outer(np.arange(VOICE_PERIODS[-1]), np.arange(LONG_BINS))
_COSINES = np.cos(_ANGLES, dtype=np.float32) / LONG_BINS**0.5


def timbre(spectra: Spectra) -> Blocks:
    mfcc, bands = spectra.mfcc, spectra.bands
    levels = quantiles(bands, [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
    amplitude = mean_of_bands(np.sqrt(spectra.power), 12)
    amplitude /= amplitude.mean(1, keepdims=True) + TINY
    tonality = log(_LONG_BANDS @ np.square(spectra.whitened) + TONALITY_FLOOR)
    return {
        "mfcc": [mfcc.mean(1), log(rms(centred(mfcc)))],
        "levels": np.c_[levels[:, 3], log(np.diff(levels) + SPREAD_FLOOR)],
        "mfcc_covariance": log_covariance(mfcc),
        "mfcc_change": log_covariance(change(mfcc, 2)),
        "amplitude_change": log_covariance(change(amplitude, 1)),
        "attack": [_shape(change(bands, lag)) for lag in CHANGE_LAGS],
        "tonality": quantiles(tonality, [0.05, 0.25, 0.5, 0.75, 0.95]),
        "voicing": _voicing(spectra.whitened[:, ::3].copy()),
        "glide": _glide(spectra.short_whitened),
    }


def _shape(changes: Array) -> list[Array]:
    """The size, burstiness and skew of each band's changes, and the share that are rises."""
    size, spread = np.abs(changes).mean(1), rms(changes)
    skew = mean_product(changes * changes, changes) / spread**3
    return [log(size), log(size / spread), np.arcsinh(skew), (changes > 0).mean(1)]


def _steadiness(whitened: Array) -> Array:
    """How well the partials of each band correlate with those some frames later."""
    later = np.stack(
        [mean_product(whitened[:, lag:], whitened[:, :-lag]) for lag in STEADINESS_LAGS], axis=1
    )
    steadiness: Array = _GLIDE_BANDS @ later / (_GLIDE_BANDS @ rms(whitened) ** 2)[:, None]
    return steadiness


def _voicing(whitened: Array) -> Array:
    """The strength of the best fundamental in each range (Noll, JASA 41(2), 1967)."""
    cepstrum = _COSINES @ whitened
    peaks = np.array([cepstrum[start:end].max(0) for start, end in pairwise(VOICE_PERIODS)])
    return log(np.abs(quantiles(peaks, [0.2, 0.5, 0.8, 0.97])) + VOICING_FLOOR)


def _glide(whitened: Array) -> Array:
    """How partials slide, as in singing, speech and vibrato.

    A Reichardt motion detector: x[f + 1, t + 1] · x[f, t] − x[f, t + 1] · x[f + 1, t].
    """
    motion = whitened[1:, 1:] * whitened[:-1, :-1]
    motion -= whitened[:-1, 1:] * whitened[1:, :-1]
    motion = mean_of_frames(_GLIDE_BANDS[:, 1:] @ motion, 2)
    spread = rms(motion)
    unit = motion / spread[:, None]
    together = unit @ unit.T / unit.shape[1]
    glide: Array = np.r_[
        _steadiness(whitened).ravel(),
        log(spread),
        unit.mean(1),
        log(np.abs(unit).mean(1)),
        *(mean_product(unit[:, lag:], unit[:, :-lag]) for lag in (1, 3)),
        together[np.triu_indices(len(unit), 1)],
    ]
    return glide
