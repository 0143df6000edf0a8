"""The audio peer: the usual librosa features, all from one STFT. It imports nothing of bandkin."""

import librosa
import numpy as np
from librosa import feature


def describe(path: str) -> np.ndarray:
    """The mean and deviation of 45 series, and the tempo."""
    samples, rate = librosa.load(path)
    magnitude = np.abs(librosa.stft(samples))
    power = magnitude**2
    mel = librosa.power_to_db(feature.melspectrogram(S=power, sr=rate))
    series = np.vstack(
        [
            feature.mfcc(S=mel),
            feature.chroma_stft(S=power, sr=rate),
            feature.spectral_centroid(S=magnitude, sr=rate),
            feature.spectral_bandwidth(S=magnitude, sr=rate),
            feature.spectral_rolloff(S=magnitude, sr=rate),
            feature.spectral_contrast(S=magnitude, sr=rate),
            feature.spectral_flatness(S=magnitude),
            feature.rms(S=magnitude),
            feature.zero_crossing_rate(samples),
        ]
    )
    tempo = feature.tempo(onset_envelope=librosa.onset.onset_strength(S=mel), sr=rate)
    return np.concatenate([series.mean(1), series.std(1), tempo])
