"""Refit everything in analysis/audio/builtin: `python -m benchmarks.fit_audio [STATE]`.

It needs GTZAN, and the Debian packages that `benchmarks.nonmusic` names.
"""

from itertools import pairwise, product

import numpy as np
import soxr
from sklearn.linear_model import LogisticRegression

from analysis.audio import models, space
from analysis.audio.decoding import MIN_SECONDS, WINDOW_SECONDS, windows
from analysis.audio.features import FULL, quality
from analysis.audio.features.spectra import RATE, TOP_HZ
from analysis.audio.labelled import Labelled
from analysis.audio.training import LEAST_SCALE, Settings, fit_linear
from benchmarks.audio import gtzan, workspace
from benchmarks.nonmusic import nonmusic

SPELLINGS = {"hiphop": "hip hop"}
EVERY = 3  # every third clip is degraded
NONMUSIC_EACH = 200
PASSBAND = 0.96  # of half the sampling rate, after resampling
SECONDS = list(pairwise([MIN_SECONDS, *quality.SECONDS, WINDOW_SECONDS]))
BANDWIDTHS = list(pairwise([2_000, *quality.BANDWIDTHS, TOP_HZ]))


def degraded(tracks: list[Labelled]) -> np.ndarray:
    """Seconds × bandwidth × clip × feature, each drawn from its range; the last is whole."""
    random = np.random.default_rng(0)
    rows = np.empty((len(SECONDS), len(BANDWIDTHS), len(tracks), FULL.width), np.float32)
    for clip, track in enumerate(tracks):
        (whole,) = windows(str(track.file), RATE)
        narrow = []
        for low, high in BANDWIDTHS[:-1]:
            usual = low < 4_000 < high and random.random() < 0.7  # the telephone's rate
            rate = 8_000 if usual else round(2 * random.uniform(low, high) / PASSBAND, -2)
            narrow.append(soxr.resample(soxr.resample(whole, RATE, rate), rate, RATE))
        for (n, span), (m, samples) in product(enumerate(SECONDS), enumerate([*narrow, whole])):
            size = len(samples) if span == SECONDS[-1] else int(random.uniform(*span) * RATE)
            start = random.integers(len(samples) - size + 1)
            rows[n, m, clip] = FULL.vector(samples[start : start + size])
    return rows


def fit_compensation(rows: np.ndarray) -> None:
    """Match each feature's mean and variance; one that is mostly noise shrinks to the mean."""
    mean, spread = rows.mean(2), np.maximum(rows.std(2), LEAST_SCALE)
    standard = (rows - mean[:, :, None]) / spread[:, :, None]
    correlation = (standard * standard[-1, -1]).mean(2)
    gain = (spread[-1, -1] / spread * np.clip(2 * correlation, 0, 1)).astype(np.float32)
    np.savez_compressed(quality.COMPENSATION, gain=gain, offset=mean[-1, -1] - gain * mean)


def fit_contents(music: np.ndarray) -> None:
    kinds, others = zip(*((k, FULL.vector(x)) for k, x in nonmusic(NONMUSIC_EACH)), strict=True)
    rows = np.vstack([music, others])
    labels = [0] * len(music) + [models.CONTENTS.index(kind) for kind in kinds]
    mean, scale = rows.mean(0), np.maximum(rows.std(0), LEAST_SCALE)
    weights = Settings.of().column_weights()
    fitted = LogisticRegression(C=20, class_weight="balanced", max_iter=1_000)
    fitted.fit(models.standardised(rows, mean, scale) * weights, labels)
    arrays = (np.float32(array) for array in ((fitted.coef_ * weights).T, fitted.intercept_))
    model = models.Linear(models.CONTENTS, mean, scale, *arrays)
    models.save_model(model, models.BUILT_IN / "contents.npz")


def main() -> None:
    with workspace() as (_, state):
        tracks, examples = gtzan(state)
        if not (saved := state / "degraded.npy").exists():
            np.save(saved, degraded(tracks[::EVERY]))
        rows = np.load(saved)
    fit_compensation(rows)
    worse = np.random.default_rng(0).permutation(rows.reshape(-1, FULL.width))[: len(tracks)]
    fit_contents(np.vstack([examples.vectors.rows, worse]))
    genres = tuple(SPELLINGS.get(genre, genre) for genre in examples.genres)
    model = fit_linear(examples._replace(genres=genres)).model
    models.save_model(model, models.BUILT_IN / "genres.npz")
    np.save(space.BUILT_IN_SPACE, space.fit_space(model, examples.vectors).axes)


if __name__ == "__main__":
    main()
