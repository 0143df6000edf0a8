"""Short or narrow-band sound: measuring it, and undoing what it does to the features.

A telephone's band moves hundreds of features far from their usual values, and a few seconds make
them noisy, so a model would be confidently wrong. Each feature is mapped back to the mean and
variance that it has in full clips, as in cepstral mean and variance normalisation.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.audio.features.arrays import Array
from analysis.audio.features.spectra import TOP_HZ, magnitudes

COMPENSATION = Path(__file__).parents[1] / "builtin" / "compensation.npz"

# All chosen. These are the limits between the conditions, of which the last is a full clip.
SECONDS = (7.5, 13, 22)
BANDWIDTHS = (2_800, 3_500, 4_500, 6_200)  # Hz
ROLL_OFF, ROLL_OFF_HZ = 300, 400  # a filter falls by 25 dB within this; instruments do not
LOWEST_EDGE_HZ = 1_500
_SIZE, _HOP = 512, 4_096


def bandwidth_of(samples: Array, rate: int) -> float:
    """In Hz: where the mean spectrum falls steeply and for good, as after a low-pass filter."""
    power = np.square(magnitudes(samples, _SIZE, _HOP, TOP_HZ * _SIZE // rate)).mean(1) + 1e-30
    step = ROLL_OFF_HZ * _SIZE // rate
    # The lower quartile, so that the last partial of a sparse sound is not taken for an edge.
    below = np.sort(sliding_window_view(power[: -2 * step], step))[:, step // 4]
    above = np.maximum.accumulate(power[::-1])[::-1]
    falls = below / above[2 * step : 2 * step + len(below)]
    falls[: LOWEST_EDGE_HZ * _SIZE // rate] = 0
    if falls.max() < ROLL_OFF:
        return rate / 2
    return float(np.count_nonzero(above > below[falls.argmax()] / ROLL_OFF**0.5) * rate / _SIZE)


def compensated(rows: Array, seconds: Array, bandwidths: Array) -> Array:
    """Track × feature: x · gain + offset, with those of each track's condition."""
    condition = np.digitize(seconds, SECONDS), np.digitize(bandwidths, BANDWIDTHS)
    lacking = (condition[0] < len(SECONDS)) | (condition[1] < len(BANDWIDTHS))
    if not lacking.any():
        return rows
    gain, offset = _compensation()[:, condition[0][lacking], condition[1][lacking]]
    result = rows.copy()
    result[lacking] = rows[lacking] * gain + offset
    return result


@cache
def _compensation() -> Array:
    """Gain and offset × seconds × bandwidth × feature."""
    with np.load(COMPENSATION) as saved:
        return np.array([saved["gain"], saved["offset"]])
