"""Harmony: intervals, melodic steps, chords and tuning, all whatever the key."""

from functools import cache

import numpy as np

from analysis.audio.features.arrays import (
    TINY,
    Array,
    Blocks,
    centred,
    change,
    fourier,
    log,
    mean_of_frames,
    quantiles,
    rms,
    triangles,
)
from analysis.audio.features.spectra import BINS_PER_SEMITONE, OCTAVES, Spectra

OCTAVE = 12 * BINS_PER_SEMITONE
CHORDS = {
    "major": (0, 4, 7),
    "minor": (0, 3, 7),
    "dominant seventh": (0, 4, 7, 10),
    "minor seventh": (0, 3, 7, 10),
    "major seventh": (0, 4, 7, 11),
    "fifth": (0, 7),
    "diminished": (0, 3, 6, 9),
    "unison": (0,),
    "suspended": (0, 2, 7),
    "augmented": (0, 4, 8),
}
CHROMA_REACH = 2 / 3  # semitones
CHORD_FRAMES = 3  # 240 ms
CHORD_SHARPNESS = 10
TUNING_FLOOR = 0.3  # what noise reaches by chance; chosen
TEXTURE_FRAMES = 32  # 2.6 s
RETURN_AFTER = 12  # frames: a sound that is held for under a second has not yet come back

# The phase of each bin of an octave within its semitone.
_DETUNING = np.exp(2j * np.pi * np.arange(OCTAVE) / BINS_PER_SEMITONE).astype(np.complex64)
_RATES = triangles(
    np.abs(np.fft.fftfreq(TEXTURE_FRAMES, 1 / TEXTURE_FRAMES)), [-1, 0, 1, 3, 7, 14, 20]
)
_SCALES = triangles(np.arange(OCTAVE // 2 + 1), [0, 2, 4, 6, 9, 12, 15, 19])


def harmony(spectra: Spectra) -> Blocks:
    octaves = spectra.pitch.reshape(OCTAVES, OCTAVE, -1)
    # Below the third octave the spectrum does not resolve semitones.
    resolved = spectra.pitch[2 * OCTAVE :]
    notes = np.maximum(resolved - resolved.mean(), 0)
    chroma = _chroma(np.square(spectra.loud_pitch[2 * OCTAVE :]))
    return {
        "intervals": _by_interval(notes, notes, np.arange(1, 2 * OCTAVE + 1)),
        "melody": _melody(notes),
        "texture": _texture(octaves[2:]),
        "clarity": _clarity(octaves[1:]),
        "recurrence": _recurrence(notes),
        "chords": _chords(chroma),
    }


def _chroma(notes: Array) -> Array:
    """Shares of the twelve pitch classes in each frame, after finding the recording's tuning."""
    folded = notes.reshape(-1, OCTAVE, notes.shape[1]).sum(0)
    sharp = np.angle(_DETUNING @ folded.mean(1)) / (2 * np.pi)
    semitones = np.arange(OCTAVE) / BINS_PER_SEMITONE - sharp - np.arange(12)[:, None]
    distance = np.abs((semitones + 6) % 12 - 6)
    chroma: Array = np.maximum(1 - distance / CHROMA_REACH, 0).astype(np.float32) @ folded + TINY
    shares: Array = chroma / chroma.sum(0)
    return shares


def _melody(notes: Array) -> Array:
    """How often a note begins each distance, up to a minor sixth, from one that ends."""
    changes, distances = change(notes, 2), np.arange(1, 8 * BINS_PER_SEMITONE + 1)
    begun, ended = np.maximum(changes, 0), np.maximum(-changes, 0)
    either_way: Array = _by_interval(begun, ended, np.array([distances, -distances])).mean(0)
    return either_way


def _by_interval(upper: Array, lower: Array, intervals: Array) -> Array:
    """How strongly `upper` sounds each interval above `lower`, against the mean interval."""
    size = len(upper)
    sums = np.bincount(_differences(size), (upper @ lower.T).ravel())[intervals + size - 1]
    means = sums / (size - np.abs(intervals))
    relative: Array = means / (means.mean() + TINY)
    return relative


@cache
def _differences(size: int) -> Array:
    differences: Array = np.subtract.outer(np.arange(size), np.arange(size)).ravel() + size - 1
    return differences


def _texture(octaves: Array) -> Array:
    """Each octave's modulation over time and pitch together: held chords, runs, slides, noise.

    Chi, Ru and Shamma, "Multiresolution spectrotemporal analysis…", JASA 118(2), 2005.
    """
    end = octaves.shape[2] // TEXTURE_FRAMES * TEXTURE_FRAMES
    ripples = fourier(octaves[:, :, :end].transpose(0, 2, 1))
    pieces = ripples.reshape(len(octaves), -1, TEXTURE_FRAMES, ripples.shape[2])
    power = np.square(np.abs(np.fft.fft(pieces, axis=2, norm="forward"))).mean(1)
    return log(_RATES @ power @ _SCALES.T * TEXTURE_FRAMES * OCTAVE)


def _clarity(octaves: Array) -> Array:
    """In each octave: how peaked the notes are, how much they stay, and how well in tune."""
    profile = octaves.mean(2)
    level = profile.mean(1) + TINY
    spread = rms(octaves.reshape(len(octaves), -1) - level[:, None])
    in_tune = np.hypot(_DETUNING.real.copy() @ octaves, _DETUNING.imag.copy() @ octaves).mean(1)
    in_one_tuning = np.abs(profile @ _DETUNING) / level + TUNING_FLOOR
    return log([spread / level, rms(centred(profile)) / spread, in_tune / level, in_one_tuning])


def _recurrence(notes: Array) -> Array:
    """How exactly a moment comes back later: loops and samples do, players never quite."""
    unit = notes / (np.linalg.norm(notes, axis=0) + TINY)
    frames = unit.shape[1]
    # Read with one more column a row, the diagonals of a square become columns: one for each lag.
    cells = np.zeros(frames * (frames + 1), np.float32)
    likeness, diagonals = cells[: frames**2].reshape(frames, frames), cells.reshape(frames, -1)
    np.matmul(unit.T, unit, out=likeness)
    diagonals[:, :RETURN_AFTER] = diagonals[:, 1 - RETURN_AFTER :] = 0
    best, by_lag = likeness.max(0), diagonals.mean(0)[RETURN_AFTER : frames // 2]
    mean, top = by_lag.mean(), by_lag.max()
    recurrence: Array = np.r_[
        quantiles(best, [0.1, 0.5, 0.9]), mean, top, log([by_lag.std(), top - mean])
    ]
    return recurrence


def _chords(chroma: Array) -> list[Array]:
    """How well each kind of chord fits, and how often it fits best."""
    moments = _standardised(mean_of_frames(chroma, CHORD_FRAMES).T)
    fit = (_templates() @ moments.T / 12).reshape(len(CHORDS), 12, -1)
    odds = np.exp(CHORD_SHARPNESS * fit).sum(1)
    best = fit.max(1)
    return [best.mean(1), best.std(1), np.sqrt((odds / odds.sum(0)).mean(1))]


@cache
def _templates() -> Array:
    shapes = [np.isin(np.arange(12), chord) for chord in CHORDS.values()]
    rows = [np.roll(shape, root) for shape in shapes for root in range(12)]
    return _standardised(np.array(rows, np.float32))


def _standardised(rows: Array) -> Array:
    deviations = centred(rows)
    return deviations / rms(deviations)[:, None]
