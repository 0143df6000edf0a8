"""Scores of predictions against a truth. No answer is a wrong answer.

A confusion matrix has a row for each true genre and a column for each predicted one; one more
column counts those with no answer, and a method that always answers may leave it out.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Rates = NDArray[np.float64]

Z_95 = 1.959964
RESAMPLES = 1_000
CALIBRATION_BINS = 10


class Interval(NamedTuple):
    low: float
    high: float


class Costs(NamedTuple):
    """What an error costs in the weighted accuracy."""

    inside: float = 0.5  # the right broad genre
    outside: float = 1.5


def confusion_matrix(truth: NDArray[Any], predicted: NDArray[Any], genres: int) -> Counts:
    """Genres are numbered from 0, and no answer is -1."""
    cells = truth * (genres + 1) + predicted % (genres + 1)
    return np.bincount(cells, minlength=genres * (genres + 1)).reshape(genres, genres + 1)


def precision_recall_f1(right: NDArray[Any], true: NDArray[Any], said: NDArray[Any]) -> Rates:
    """From each genre's right answers, members and answers. A rate of nothing is 0."""
    rates = right / np.maximum(said, 1), right / np.maximum(true, 1)
    return np.array([*rates, 2 * right / np.maximum(true + said, 1)])


def margins(confusion: Counts) -> tuple[Counts, Counts, Counts]:
    """Each genre's right answers, members and answers."""
    return confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)[: len(confusion)]


def wilson(right: int, total: int) -> Interval:
    """The 95% score interval of a proportion (Wilson 1927)."""
    centre = right + Z_95**2 / 2
    half = Z_95 * (right * (total - right) / max(total, 1) + Z_95**2 / 4) ** 0.5
    low, high = np.clip(np.array([centre - half, centre + half]) / (total + Z_95**2), 0, 1)
    return Interval(float(low), float(high))


def macro_intervals(confusion: Counts) -> tuple[Interval, Interval]:
    """95% intervals of macro recall and macro F1, by a seeded bootstrap within each genre."""
    generator = np.random.default_rng(0)
    true = confusion.sum(axis=1)
    right, said = np.zeros((2, RESAMPLES, len(true) + 1), np.int64)
    for genre in np.flatnonzero(true):
        answers = np.flatnonzero(confusion[genre])
        drawn = generator.multinomial(
            true[genre], confusion[genre, answers] / true[genre], RESAMPLES
        )
        said[:, answers] += drawn
        right[:, genre] = drawn[:, answers == genre].sum(axis=1)
    _, *rates = precision_recall_f1(right[:, :-1], true, said[:, :-1])[..., true > 0].mean(axis=2)
    recall, f1 = (Interval(*np.quantile(rate, [0.025, 0.975]).tolist()) for rate in rates)
    return recall, f1


def weighted_accuracy(confusion: Counts, families: Sequence[str], costs: Costs) -> float:
    """1 − (inside · errors in the right family + outside · other errors + unanswered) / N.

    After McKay & Fujinaga 2008. It can fall below the plain accuracy, and below 0.
    """
    cost = np.where(np.equal.outer(families, families), costs.inside, costs.outside)
    np.fill_diagonal(cost, 0)
    return float(1 - ((confusion[:, :-1] * cost).sum() + confusion[:, -1].sum()) / confusion.sum())


def calibration_error(confidence: NDArray[Any], right: NDArray[np.bool_]) -> float:
    """Σ_bins |Σ confidence − right answers| / N, over ten equal bins (Naeini et al. 2015)."""
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.intp)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / max(len(right), 1))
