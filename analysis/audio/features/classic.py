"""The 37 features of the classic recipe, by librosa's own definitions and defaults."""

import warnings
from functools import cache

import numpy as np

from analysis.audio.features.arrays import Array, Blocks
from analysis.audio.features.compiling import compile_once

RATE = 22_050


def blocks(samples: Array) -> Blocks:
    compile_librosa()
    return _blocks(samples)


@cache
def compile_librosa() -> None:
    compile_once(lambda: _blocks(np.random.default_rng(0).random(RATE, np.float32)))


def _blocks(samples: Array) -> Blocks:
    import librosa
    from librosa import feature

    magnitude = np.abs(librosa.stft(samples))
    power = np.square(magnitude)
    mel = librosa.power_to_db(feature.melspectrogram(S=power))
    series = {
        "centroid": feature.spectral_centroid(S=magnitude),
        "bandwidth": feature.spectral_bandwidth(S=magnitude),
        "rolloff": feature.spectral_rolloff(S=magnitude),
        "zero_crossings": feature.zero_crossing_rate(samples),
        "rms": feature.rms(y=samples),
    }
    with warnings.catch_warnings(action="ignore"):  # that it finds no tuning in pitchless sound
        chroma = feature.chroma_stft(S=power)
    return {
        "timbre.mfcc": feature.mfcc(S=mel, n_mfcc=13).mean(1),
        "timbre.flatness": feature.spectral_flatness(S=magnitude).mean(),
        **{f"timbre.{name}": [values.mean(), values.std()] for name, values in series.items()},
        "rhythm.tempo": feature.tempo(onset_envelope=librosa.onset.onset_strength(S=mel)),
        "harmony.chroma": chroma.mean(1),
    }
