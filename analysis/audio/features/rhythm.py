"""Rhythm: how fast each band's loudness moves, and what repeats at which distance."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.audio.features.arrays import (
    TINY,
    Array,
    Blocks,
    centred,
    change,
    fourier,
    hann,
    log,
    mean_of_bands,
    rms,
    triangles,
)
from analysis.audio.features.spectra import FRAMES_PER_SECOND, Spectra

MODULATION_FRAMES = 256  # 4 s
LONGEST_LAG = 500  # 8 s
LAG_OCTAVES = (5, 10, 20, 40, 80, 160, 320, LONGEST_LAG)
BEAT_MULTIPLES = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 5 / 4, 3 / 2, 2, 3, 4, 6, 8])
USUAL_BPM = 110
SCALE_COEFFICIENTS = 60

_LAGS = np.arange(LONGEST_LAG)
_LOG_LAGS = np.geomspace(LAG_OCTAVES[0], LONGEST_LAG - 1, 512)
_PERIODS = 60 * FRAMES_PER_SECOND / np.geomspace(200, 61, 300)
_MODULATION_BANDS = triangles(
    np.fft.rfftfreq(MODULATION_FRAMES, 1 / FRAMES_PER_SECOND), np.geomspace(0.25, 40, 11)
).T


def rhythm(spectra: Spectra) -> Blocks:
    loudness = mean_of_bands(np.sqrt(np.sqrt(spectra.power)), 12)
    loudness /= loudness.mean(1, keepdims=True) + TINY
    modulation = _modulation_spectrum(loudness)
    energy = log(modulation @ _MODULATION_BANDS)
    repetition = _autocorrelation(mean_of_bands(np.maximum(change(spectra.level, 1), 0), 6))
    octaves = [repetition[:, start:end] for start, end in pairwise(LAG_OCTAVES)]
    period = beat_period(repetition.mean(0))
    return {
        "modulation": energy,
        # Peaked where a band's movement is periodic. The first rate has one bin, and so no peak.
        "pulse": (energy - log(modulation) @ _MODULATION_BANDS)[:, 1:],
        "mfcc_modulation": log(_modulation_spectrum(spectra.mfcc[:12]) @ _MODULATION_BANDS),
        "repetition": [[lags.max(1), lags.min(1), log(rms(lags))] for lags in octaves],
        "pattern": _scale_transform(mean_of_bands(repetition, 3)),
        "beat": np.append(
            _at(repetition, period * BEAT_MULTIPLES), 60 * FRAMES_PER_SECOND / period
        ),
    }


def beat_period(repetition: Array) -> float:
    """The lag, in frames, that repeats best over two bars, with a mild pull to a usual tempo.

    After Ellis, "Beat tracking by dynamic programming", J. New Music Research 36(1), 2007.
    """
    support = _at(repetition[None], np.outer([1, 2, 4, 8], _PERIODS))[0].sum(0)
    octaves_off = np.log2(_PERIODS * USUAL_BPM / (60 * FRAMES_PER_SECOND))
    return float(_PERIODS[np.argmax(support * np.exp(-0.5 * octaves_off**2))])


def _modulation_spectrum(series: Array) -> Array:
    """Welch's estimate of the power spectrum of each row."""
    pieces = sliding_window_view(centred(series), MODULATION_FRAMES, axis=1)
    windowed = pieces[:, :: MODULATION_FRAMES // 2] * hann(MODULATION_FRAMES)
    power: Array = np.square(np.abs(fourier(windowed))).mean(1) * MODULATION_FRAMES
    return power


def _autocorrelation(onsets: Array) -> Array:
    size = 512 * -(-(onsets.shape[1] + LONGEST_LAG) // 512)
    power = np.square(np.abs(fourier(centred(onsets), size)))
    products = np.fft.irfft(power)[:, :LONGEST_LAG] * size
    correlation: Array = products / (products[:, :1] + TINY)
    return correlation


def _scale_transform(repetition: Array) -> Array:
    """The rhythmic pattern whatever its tempo, which on a log-lag axis is only a shift.

    Holzapfel and Stylianou, "Scale transform in rhythmic similarity of music", TASLP 19(1), 2011.
    """
    stretched = _at(repetition, _LOG_LAGS) * np.sqrt(_LOG_LAGS)
    return np.sqrt(np.abs(fourier(stretched)[:, :SCALE_COEFFICIENTS]))


def _at(repetition: Array, lags: Array) -> Array:
    return np.array([np.interp(lags, _LAGS, row) for row in repetition])
