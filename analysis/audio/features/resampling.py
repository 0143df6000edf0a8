"""Resampling for features that ignore the top of the band.

Aliases may fall there, so the filter is short, and as matrix products it is faster than a general
resampler at the usual rates. It is a polyphase Kaiser-windowed sinc.
"""

from functools import lru_cache
from math import gcd, lcm

import numpy as np
from numpy.lib.stride_tricks import as_strided

from analysis.audio.features.arrays import Array

# Chosen: flat to 7.4 kHz and 70 dB down from 8.6 kHz, for a new rate of 16 kHz.
ZERO_CROSSINGS, KAISER_BETA = 29, 6.8
PHASES_AT_ONCE = 32
LEAST_PERIOD = 320  # in new samples; then the rows that one product reads do not overlap


def resampled(samples: Array, rate: int, new_rate: int) -> Array:
    """y[m] = Σₙ x[n] · h(n / rate − m / new_rate)."""
    if not 1.25 * new_rate <= rate <= 3 * new_rate:
        return resampled_exactly(samples, rate, new_rate)
    starts, banks = _filter_banks(rate, new_rate)
    period = len(banks) * PHASES_AT_ONCE
    hop, size = period * rate // new_rate, round(len(samples) * new_rate / rate)
    result = np.empty((-(-size // period), len(banks), PHASES_AT_ONCE), np.float32)
    padded = np.pad(samples, (-starts[0], hop + banks.shape[1]))
    for group, (start, bank) in enumerate(zip(starts - starts[0], banks, strict=True)):
        rows = as_strided(padded[start:], (len(result), len(bank)), (4 * hop, 4))
        np.matmul(rows, bank, out=result[:, group])
    return result.ravel()[:size]


def resampled_exactly(samples: Array, rate: int, new_rate: int) -> Array:
    """As `librosa.load` does."""
    import soxr

    result: Array = soxr.resample(samples, rate, new_rate)
    return result


@lru_cache(4)
def _filter_banks(rate: int, new_rate: int) -> tuple[Array, Array]:
    """For each group of phases, its first input sample; and group × input sample × phase."""
    ratio = rate / new_rate
    period = lcm(new_rate // gcd(rate, new_rate), LEAST_PERIOD)
    centres = np.arange(period).reshape(-1, 1, PHASES_AT_ONCE) * ratio
    starts = np.ceil(centres[:, 0, 0] - ZERO_CROSSINGS * ratio).astype(int)
    width = int((PHASES_AT_ONCE - 1 + 2 * ZERO_CROSSINGS) * ratio) + 1
    offsets = ((starts[:, None] + np.arange(width))[..., None] - centres) / ratio
    inside = np.maximum(1 - np.square(offsets / ZERO_CROSSINGS), 0)
    window = np.i0(KAISER_BETA * np.sqrt(inside)) / np.i0(KAISER_BETA) * (inside > 0)
    return starts, (np.sinc(offsets) * window / ratio).astype(np.float32)
