"""The spectral pass: every feature is a statistic of what is computed here."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.audio.features.arrays import Array, fourier, hann, mean_of_bands, triangles

RATE = 16_000
# Codecs at low bit rates cut or garble what lies above, so no feature looks there.
TOP_HZ = 7_400
BOTTOM_HZ = 20

# Short frames resolve attacks; long ones resolve semitones.
SHORT_SIZE, SHORT_HOP = 512, 256
LONG_SIZE, LONG_HOP = 2048, 1280
FRAMES_PER_SECOND = RATE / SHORT_HOP
SHORT_BINS = TOP_HZ * SHORT_SIZE // RATE + 1
LONG_BINS = 512  # to 4 kHz
GLIDE_BINS = 128  # to 4 kHz

MEL_BANDS, MFCCS = 48, 20
BINS_PER_SEMITONE = 3
LOWEST_NOTE, OCTAVES = 31, 6  # from G1, as a MIDI number

# Floors, relative to the mean level, hide the noise and the holes that codecs leave.
MEL_FLOOR = 1e-4
SHORT_FLOOR = 1e-2
LONG_FLOOR = 3e-3

_SAMPLES_IN_CACHE = 65_536


def _mel_bank() -> Array:
    """As `librosa.filters.mel(htk=True, norm=1)`, whose import takes longer than 100 clips do."""
    low, high = np.log1p(np.array([BOTTOM_HZ, TOP_HZ]) / 700)
    edges = 700 * np.expm1(np.linspace(low, high, MEL_BANDS + 2))
    return triangles(np.arange(SHORT_BINS) * RATE / SHORT_SIZE, edges)


def _cosine_bank() -> Array:
    """The first rows of the orthonormal DCT-II."""
    bank = np.cos(np.pi / MEL_BANDS * np.outer(np.arange(MFCCS), np.arange(MEL_BANDS) + 0.5))
    orthonormal: Array = (bank / np.linalg.norm(bank, axis=1, keepdims=True)).astype(np.float32)
    return orthonormal


def _pitch_bank() -> Array:
    """Triangles a third of a semitone apart, and never narrower than a bin of the spectrum."""
    notes = LOWEST_NOTE + np.arange(OCTAVES * 12 * BINS_PER_SEMITONE) / BINS_PER_SEMITONE
    centres = 440 * 2 ** ((notes - 69) / 12) * LONG_SIZE / RATE
    widths = np.maximum(centres * (2 ** (1 / 12 / BINS_PER_SEMITONE) - 1), 1)
    bins = np.arange(int(centres[-1] + widths[-1]) + 1)
    return np.vstack(
        [triangles(bins, [c - w, c, c + w]) for c, w in zip(centres, widths, strict=True)]
    )


MEL_BANK, COSINE_BANK, PITCH_BANK = _mel_bank(), _cosine_bank(), _pitch_bank()
_NEAREST_BIN = PITCH_BANK.argmax(1)
# The bank is nearly all zeros, so each octave multiplies only the bins that it covers.
_PITCH_OCTAVES = [
    (bank[:, bank.any(0)], np.flatnonzero(bank.any(0))) for bank in np.split(PITCH_BANK, OCTAVES)
]


class Spectra(NamedTuple):
    """Series of one window of sound, scaled to a mean level of 1 so that gain does not count."""

    power: Array  # mel bands, in short frames
    level: Array  # its logarithm
    bands: Array  # `level` in 12 bands
    mfcc: Array
    short_whitened: Array  # log magnitude over that of the neighbouring bins, in short frames
    whitened: Array  # the same in long frames
    pitch: Array  # the peaks of `whitened` on a scale of notes
    loud_pitch: Array  # the same, weighted by loudness


def spectra_of(samples: Array) -> Spectra:
    short = magnitudes(samples, SHORT_SIZE, SHORT_HOP, SHORT_BINS)
    power = MEL_BANK @ np.square(short)
    mean_power = max(float(power.mean()), 1e-20)
    power /= mean_power
    level = np.log(power + MEL_FLOOR)
    long = magnitudes(samples, LONG_SIZE, LONG_HOP, LONG_BINS)
    whitened = _whitened(long, LONG_FLOOR * mean_power**0.5, thirds=5)
    peaks = np.maximum(whitened[: PITCH_BANK.shape[1]], 0)
    pitch = np.vstack([bank @ peaks[bins] for bank, bins in _PITCH_OCTAVES])
    return Spectra(
        power=power,
        level=level,
        bands=mean_of_bands(level, 12),
        mfcc=COSINE_BANK @ level,
        short_whitened=_whitened(short[:GLIDE_BINS], SHORT_FLOOR * mean_power**0.5, thirds=3),
        whitened=whitened,
        pitch=pitch,
        loud_pitch=pitch * np.sqrt(long[_NEAREST_BIN] / mean_power**0.5),
    )


def magnitudes(samples: Array, size: int, hop: int, bins: int) -> Array:
    """|STFT| / size, a few frames at a time so that they stay in the processor's cache."""
    frames = sliding_window_view(samples, size)[::hop]
    result = np.empty((len(frames), bins), np.float32)
    step = _SAMPLES_IN_CACHE // size
    for start in range(0, len(frames), step):
        spectrum = fourier(frames[start : start + step] * hann(size))
        np.abs(spectrum[:, :bins], out=result[start : start + step])
    return result.T


def _whitened(magnitude: Array, floor: float, thirds: int) -> Array:
    """Each bin's log magnitude, less the mean of the `3 * thirds` bins around it."""
    reach, bins = 3 * thirds // 2, len(magnitude)
    padded = np.empty((bins + 2 * reach, magnitude.shape[1]), np.float32)
    padded[reach:-reach] = magnitude
    padded[:reach], padded[-reach:] = magnitude[reach:0:-1], magnitude[-2 : -reach - 2 : -1]
    padded += floor
    np.log(padded, out=padded)
    threes = padded[:-2] + padded[1:-1]
    threes += padded[2:]
    around = threes[:bins] + threes[3 : 3 + bins]
    for start in range(6, 3 * thirds, 3):
        around += threes[start : start + bins]
    around /= -3 * thirds
    around += padded[reach:-reach]
    return around
