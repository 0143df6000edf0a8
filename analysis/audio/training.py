"""Fitting models. Whatever is scaled, chosen or calibrated here sees the given examples only.

The linear model is ridge regression on one column per genre. Settings are judged, and confidence is
calibrated, on its scores with each artist left out.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import optimize

from analysis.audio import novelty
from analysis.audio.features import FULL, GROUPS, Vectors
from analysis.audio.features.arrays import Array
from analysis.audio.models import Nearest, OpenSet, content_model, standardised
from analysis.audio.ridge import Ridge
from analysis.linalg import softmax

# All chosen, on GTZAN.
PENALTY = 0.15
OTHER_PENALTIES = (0.05, 0.5)
OTHER_GROUP_WEIGHTS = (0.0, 0.5, 2.0)
# With some forty changes on trial, a gain of fewer standard errors than this is mostly luck.
SURE_GAIN = 2.0
MOST_FOR_TUNING = 1_500
BIAS_PENALTY = 2.0
UNKNOWN_SHARE = 0.3  # of the tracks that a model meets, those of genres that it does not know
LEAST_SCALE = 1e-3


class Examples(NamedTuple):
    vectors: Vectors
    labels: Array  # places in `genres`
    groups: Array  # equal for tracks that share an artist or a recording
    genres: tuple[str, ...]

    def take(self, rows: Array) -> "Examples":
        return Examples(self.vectors.take(rows), self.labels[rows], self.groups[rows], self.genres)


@dataclass(frozen=True)
class Settings:
    weights: dict[str, float]  # of the groups of features
    dropped: frozenset[str] = frozenset()  # blocks
    penalty: float = PENALTY

    @classmethod
    def of(cls, groups: Collection[str] = GROUPS) -> "Settings":
        return cls({group: float(group in groups) for group in GROUPS})

    def block_weights(self) -> dict[str, float]:
        """Before its group's weight, each block counts alike, however many columns it has."""
        return {
            block: (block not in self.dropped) * self.weights[block.partition(".")[0]]
            for block in FULL.layout
        }

    def column_weights(self) -> Array:
        weights, blocks = np.zeros(FULL.width), self.block_weights()
        for block, columns in FULL.layout.items():
            weights[columns] = blocks[block] / (columns.stop - columns.start)
        return np.sqrt(weights / sum(blocks.values()))


class Fitted(NamedTuple):
    model: OpenSet
    settings: Settings
    held_out_accuracy: float  # a little optimistic: the same scores chose the settings


def fit_classic(examples: Examples) -> Nearest:
    rows = examples.vectors.rows
    span = np.ptp(rows, axis=0)
    span[span == 0] = 1
    return Nearest(examples.genres, rows.min(0), span, (rows - rows.min(0)) / span, examples.labels)


def fit_linear(
    examples: Examples,
    settings: Settings | None = None,
    importance: Array | None = None,
    unknown_share: float = UNKNOWN_SHARE,
) -> Fitted:
    """Without `settings`, the weights of groups, the blocks and the penalty are chosen too.

    `importance` weighs the tracks; its mean should be 1.
    """
    labels, genres = examples.labels, examples.genres
    members = np.eye(len(genres), dtype=np.float32)[labels]
    members /= np.maximum(members.sum(0), 1)
    contents = members.T @ content_model().probabilities(examples.vectors)
    rows = examples.vectors.compensated()
    mean = rows.mean(0, dtype=np.float64).astype(np.float32)
    scale = np.maximum(rows.std(0), LEAST_SCALE)
    points = standardised(rows, mean, scale)
    settings = settings or _tuned(points, examples)
    weights = settings.column_weights().astype(np.float32)
    points *= weights
    groups = _groups(labels, examples.groups)
    ridge = Ridge(points, _targets(examples), settings.penalty, importance)
    without_artist = ridge.held_out(groups)
    sharpness, bias = _calibration(without_artist, labels, importance)
    scores = sharpness * without_artist + bias
    without_genre = sharpness * ridge.held_out(_members_of(labels)) + bias
    known = novelty.typicality_if_known(points, labels, groups, scores)
    unknown = novelty.typicality_if_unknown(points, labels, without_genre)
    arrays = (
        sharpness * weights[:, None] * ridge.coefficients,
        sharpness * ridge.intercept + bias,
        weights,
        points.T @ members,
        *novelty.fit_gate(known, unknown, unknown_share),
        contents,
    )
    model = OpenSet(genres, mean, scale, *(array.astype(np.float32) for array in arrays))
    return Fitted(model, settings, float((scores.argmax(1) == labels).mean()))


def _targets(examples: Examples) -> Array:
    return np.eye(len(examples.genres))[examples.labels] - 1 / len(examples.genres)


def _groups(labels: Array, groups: Array) -> list[Array]:
    """The rows to leave out together. A genre's only artist is left out track by track."""
    pairs = np.unique(np.column_stack([labels, groups]), axis=0)
    alone = np.bincount(pairs[:, 0])[labels] == 1
    return _members_of(np.where(alone, -1 - np.arange(len(alone)), groups))


def _members_of(groups: Array) -> list[Array]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def _tuned(standard: Array, examples: Examples) -> Settings:
    """On a sample, try one change at a time, and keep it if the held-out log loss clearly falls."""
    sample = np.sort(np.random.default_rng(0).permutation(len(standard))[:MOST_FOR_TUNING])
    standard, examples = standard[sample], examples.take(sample)
    targets, groups = _targets(examples), _groups(examples.labels, examples.groups)
    kernels = {}
    for block, columns in FULL.layout.items():
        values = np.ascontiguousarray(standard[:, columns])
        kernels[block] = values @ values.T / values.shape[1]

    def losses(settings: Settings) -> Array:
        # In the dual form, (I − H) ∝ (K + λI)⁻¹ and the residuals ∝ (K + λI)⁻¹Y.
        weights = settings.block_weights()
        kernel = sum(weights[block] * kernels[block] for block in kernels) / sum(weights.values())
        inverse = np.linalg.inv(kernel + 1 + settings.penalty * np.eye(len(targets)))
        scores, residuals = targets.copy(), inverse @ targets
        for group in groups:
            scores[group] -= np.linalg.solve(inverse[np.ix_(group, group)], residuals[group])
        sharpness, bias = _calibration(scores, examples.labels)
        chance = softmax(sharpness * scores + bias)[np.arange(len(scores)), examples.labels]
        return np.array([-np.log(chance[group]).sum() for group in groups])

    best = Settings.of()
    lowest = losses(best)

    def consider(trial: Settings) -> None:
        nonlocal best, lowest
        weights = trial.block_weights()
        is_new = (weights, trial.penalty) != (best.block_weights(), best.penalty)
        if is_new and any(weights.values()):
            gains = lowest - losses(trial)
            if gains.mean() > SURE_GAIN * gains.std() / len(gains) ** 0.5:
                best, lowest = trial, lowest - gains

    for group, weight in product(GROUPS, OTHER_GROUP_WEIGHTS):
        consider(replace(best, weights=best.weights | {group: weight}))
    for block in FULL.layout:
        consider(replace(best, dropped=best.dropped | {block}))
    for penalty in OTHER_PENALTIES:
        consider(replace(best, penalty=penalty))
    return best


def _calibration(
    scores: Array, labels: Array, importance: Array | None = None
) -> tuple[float, Array]:
    """The s and b for which softmax(s · scores + b) fits best.

    Targets stop short of certainty by what a genre's count allows (Platt, "Probabilistic outputs
    for support vector machines", 1999), so a few easy examples do not give confidences of 1.
    """
    genres = scores.shape[1]
    smoothing = 1 / (np.bincount(labels)[labels, None] + 2)
    targets = np.where(np.eye(genres, dtype=bool)[labels], 1 - smoothing, smoothing / (genres - 1))
    weights = 1 if importance is None else importance[:, None]

    def loss(values: Array) -> tuple[float, Array]:
        sharpness, bias = values[0], values[1:]
        chances = softmax(sharpness * scores + bias)
        errors = weights * (chances - targets)
        fit = (weights * targets * np.log(chances + 1e-300)).sum()
        slope = np.append((errors * scores).sum(), errors.sum(0) + BIAS_PENALTY * bias)
        return BIAS_PENALTY / 2 * bias @ bias - fit, slope

    bounds = [(1, None)] + [(None, None)] * genres
    found = optimize.minimize(loss, np.append(5, np.zeros(genres)), jac=True, bounds=bounds).x
    return float(found[0]), found[1:]
