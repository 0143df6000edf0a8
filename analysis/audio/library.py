"""A model of the user's own library, trained on the genres that other evidence gives its artists.

It is cross-fitted: the artists are split into folds, and an artist's tracks are classified by the
model of the other folds, so no artist's genre comes back to it as its sound's.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.features.arrays import Array
from analysis.audio.models import OpenSet, Prediction
from analysis.audio.training import Examples, Settings, fit_linear
from analysis.linalg import sums_by
from crawler.progress import progress

# All chosen.
FOLDS = 5
LEAST_CONFIDENCE = 0.6  # of an artist's genre, to learn from its tracks
LEAST_ARTISTS = 3  # of a genre, to learn it
MOST_TRACKS = 4_000  # to learn from
PENALTY = 0.5  # above that for clean labels
UNKNOWN_SHARE = 0.1  # of the tracks: the model knows most of the library's genres
LEAST_Z = 2.33  # guessing does this well once in a hundred libraries

UNLABELLED = -1


def training_labels(cultural: Array) -> Array:
    """From artist × genre probabilities: the genre to learn from each artist, or `UNLABELLED`."""
    return np.where(cultural.max(1) >= LEAST_CONFIDENCE, cultural.argmax(1), UNLABELLED)


def learnable(labels: Array) -> Array:
    """The genres that have enough artists; none if fewer than two have."""
    genres = np.flatnonzero(np.bincount(labels[labels != UNLABELLED]) >= LEAST_ARTISTS)
    return genres if len(genres) > 1 else genres[:0]


def cross_fitted(
    files: Sequence[Path], artists: Array, cultural: Array, extractor: Extractor
) -> Prediction:
    """Track × genre. `artists` has each track's row of `cultural`, or -1; some are `learnable`."""
    labels = training_labels(cultural)
    genres = learnable(labels)
    labelled = np.flatnonzero(np.isin(labels, genres))
    labelled = labelled[np.argsort(labels[labelled], kind="stable")]
    fold_of = np.full(len(cultural) + 1, -1)  # the last is for tracks with no artist
    fold_of[labelled] = np.arange(len(labelled)) % FOLDS
    chosen = _sample(np.flatnonzero(fold_of[artists] >= 0), artists, labels)
    vectors, usable, _ = extractor.extract([files[track] for track in chosen], FULL)
    owners = artists[chosen[usable]]
    examples = Examples(
        vectors, np.searchsorted(genres, labels[owners]), owners, tuple(map(str, genres))
    )
    models = []
    with progress("Learning the library's sound", FOLDS) as task:
        for fold in range(FOLDS):
            models.append(_fit(examples.take(fold_of[owners] != fold), cultural.max(1)))
            task.done += 1

    result = Prediction(np.zeros((len(files), len(genres)), np.float32), {})
    for vectors, usable, skipped in extractor.batches(files, FULL):
        folds = fold_of[artists[usable]]
        for fold, model in enumerate(models):
            result.place(usable[folds == fold], model.predict(vectors.take(folds == fold)))
        unlabelled = vectors.take(folds < 0)
        result.place(usable[folds < 0], _bagged([model.predict(unlabelled) for model in models]))
        result.refusals.update(skipped)
    in_all_genres = result.probabilities @ np.eye(cultural.shape[1], dtype=np.float32)[genres]
    return result._replace(probabilities=in_all_genres)


def helps(learned: Array, other: Array, artists: Array, labels: Array) -> bool:
    """Whether `learned` (track × genre) finds the artists' genres, and as often as `other` does.

    Its agreement with them must beat chance, by the test of Cohen's κ.
    """
    judged = np.append(labels, UNLABELLED)[artists] != UNLABELLED
    rows, row_of = np.unique(artists[judged], return_inverse=True)
    truth = np.eye(learned.shape[1])[labels[rows]]

    def answers(probabilities: Array) -> Array:
        sums = sums_by(row_of, probabilities[judged])
        best: Array = np.eye(truth.shape[1])[sums.argmax(1)] * sums.any(1, keepdims=True)
        return best

    said = answers(learned)
    right, chance = (said * truth).sum(), said @ truth.mean(0)
    beats_chance = right - chance.sum() > LEAST_Z * np.sqrt(chance @ (1 - chance))
    return bool(beats_chance and right >= (answers(other) * truth).sum())


def _sample(tracks: Array, artists: Array, labels: Array) -> Array:
    """Up to `MOST_TRACKS`, shared evenly between the genres, and in each between its artists."""
    tracks = np.random.default_rng(0).permutation(tracks)
    tracks = tracks[np.argsort(_occurrences(artists[tracks]), kind="stable")]
    tracks = tracks[np.argsort(_occurrences(labels[artists[tracks]]), kind="stable")]
    return np.sort(tracks[:MOST_TRACKS])


def _occurrences(keys: Array) -> Array:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _fit(examples: Examples, confidence: Array) -> OpenSet:
    """Genres count alike; in each, sure artists count more, and those with many tracks a little."""
    artists, labels = examples.groups, examples.labels
    importance = confidence[artists] ** 2 / np.sqrt(np.bincount(artists)[artists])
    importance /= np.bincount(labels, importance)[labels]
    settings = Settings(Settings.of().weights, penalty=PENALTY)
    return fit_linear(examples, settings, importance / importance.mean(), UNKNOWN_SHARE).model


def _bagged(predictions: list[Prediction]) -> Prediction:
    """The mean. A track that most of the models refuse is refused."""
    mean = np.mean([prediction.probabilities for prediction in predictions], axis=0)
    answers = np.sum([prediction.probabilities.any(1) for prediction in predictions], axis=0)
    refused = 2 * answers < len(predictions)
    mean[refused] = 0
    reasons = {t: reason for _, some in predictions for t, reason in some.items() if refused[t]}
    return Prediction(mean, reasons)
