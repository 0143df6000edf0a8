"""Fitting models. Whatever is scaled, chosen or calibrated here sees the given examples only.

The linear model is ridge regression on one column per genre (Rifkin, Yeo and Poggio, "Regularized
least-squares classification", 2003). Its scores with a whole group of examples left out have a
closed form, so settings are judged, and confidence is calibrated, on artists the fit has not heard.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from analysis.audio.features import FULL, GROUPS
from analysis.audio.features.arrays import Array
from analysis.audio.models import Linear, Nearest, standardised
from analysis.linalg import softmax

PENALTY = 0.15
OTHER_PENALTIES = (0.05, 0.5)
OTHER_GROUP_WEIGHTS = (0.0, 0.5, 2.0)
# With some forty changes on trial, a gain of fewer standard errors than this is mostly luck.
SURE_GAIN = 2.0
MOST_FOR_TUNING = 1_500
BIAS_PENALTY = 2.0
LEAST_SCALE = 1e-3
ROWS_AT_ONCE = 4_096


class Examples(NamedTuple):
    vectors: Array
    labels: Array  # places in `genres`
    groups: Array  # equal for tracks that share an artist or a recording
    genres: tuple[str, ...]

    def take(self, rows: Array) -> "Examples":
        return Examples(self.vectors[rows], self.labels[rows], self.groups[rows], self.genres)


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
    model: Linear
    settings: Settings
    held_out_accuracy: float  # a little optimistic: the same scores chose the settings


def fit_classic(examples: Examples) -> Nearest:
    lowest = examples.vectors.min(0)
    span = examples.vectors.max(0) - lowest
    span[span == 0] = 1
    scaled = (examples.vectors - lowest) / span
    return Nearest(examples.genres, lowest, span, scaled, examples.labels)


def fit_linear(examples: Examples, settings: Settings | None = None) -> Fitted:
    """Without `settings`, the weights of groups, the blocks and the penalty are chosen too."""
    mean = examples.vectors.mean(0, dtype=np.float64).astype(np.float32)
    scale = np.maximum(examples.vectors.std(0), LEAST_SCALE)
    examples = examples._replace(vectors=standardised(examples.vectors, mean, scale))
    settings = settings or _tuned(_sample(examples))
    weights = settings.column_weights()
    coefficients, held_out = _ridge(examples, weights, settings.penalty)
    sharpness, bias = _calibration(held_out, examples.labels)
    model = Linear(
        examples.genres,
        mean,
        scale,
        (sharpness * weights[:, None] * coefficients[:-1]).astype(np.float32),
        (sharpness * coefficients[-1] + bias).astype(np.float32),
    )
    right = (sharpness * held_out + bias).argmax(1) == examples.labels
    return Fitted(model, settings, float(right.mean()))


def _ridge(examples: Examples, weights: Array, penalty: float) -> tuple[Array, Array]:
    """W = (XᵀX + λI)⁻¹XᵀY, whose last row is the intercept; and the held-out scores."""
    targets, used = _targets(examples), np.flatnonzero(weights)

    def design(rows: Array | slice) -> Array:
        weighted = examples.vectors[rows][:, used] * weights[used]
        return np.column_stack([weighted, np.ones(len(weighted))])

    gram = penalty * np.eye(len(used) + 1)
    moments = np.zeros((len(gram), targets.shape[1]))
    pieces = [slice(start, start + ROWS_AT_ONCE) for start in range(0, len(targets), ROWS_AT_ONCE)]
    for piece in pieces:
        rows = design(piece)
        gram += rows.T @ rows
        moments += rows.T @ targets[piece]
    root = linalg.cholesky(gram, lower=True)
    solution = linalg.cho_solve((root, True), moments)
    residuals, whitened = targets.copy(), np.empty((len(targets), len(gram)), np.float32)
    for piece in pieces:
        rows = design(piece)
        residuals[piece] -= rows @ solution
        whitened[piece] = linalg.solve_triangular(root, rows.T, lower=True).T

    def unexplained(group: Array) -> Array:
        rows = whitened[group].astype(float)
        block: Array = np.eye(len(group)) - rows @ rows.T
        return block

    coefficients = np.zeros((len(weights) + 1, targets.shape[1]))
    coefficients[np.append(used, -1)] = solution
    return coefficients, targets - _errors(residuals, unexplained, _groups(examples))


def _errors(residuals: Array, unexplained: Callable[[Array], Array], groups: list[Array]) -> Array:
    """Errors with each group left out: (I − H)_gg⁻¹ r_g, for the hat matrix H and residuals r."""
    errors = np.empty_like(residuals)
    for group in groups:
        errors[group] = np.linalg.solve(unexplained(group), residuals[group])
    return errors


def _targets(examples: Examples) -> Array:
    return np.eye(len(examples.genres))[examples.labels] - 1 / len(examples.genres)


def _groups(examples: Examples) -> list[Array]:
    """The rows to leave out together. A genre's only artist is left out track by track."""
    pairs = np.unique(np.column_stack([examples.labels, examples.groups]), axis=0)
    alone = np.bincount(pairs[:, 0])[examples.labels] == 1
    groups = np.where(alone, -1 - np.arange(len(alone)), examples.groups)
    order = np.argsort(groups, kind="stable")
    return [
        group[start : start + ROWS_AT_ONCE]
        for group in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
        for start in range(0, len(group), ROWS_AT_ONCE)
    ]


def _sample(examples: Examples) -> Examples:
    rows = np.random.default_rng(0).permutation(len(examples.labels))[:MOST_FOR_TUNING]
    return examples.take(np.sort(rows))


def _tuned(examples: Examples) -> Settings:
    """Try one change at a time, and keep it if the held-out log loss clearly falls."""
    targets, groups = _targets(examples), _groups(examples)
    kernels = {}
    for block, columns in FULL.layout.items():
        values = np.ascontiguousarray(examples.vectors[:, columns])
        kernels[block] = values @ values.T / values.shape[1]

    def losses(settings: Settings) -> Array:
        # In the dual form, (I − H) ∝ (K + λI)⁻¹ and the residuals ∝ (K + λI)⁻¹Y.
        weights = settings.block_weights()
        kernel = sum(weights[block] * kernels[block] for block in kernels) / sum(weights.values())
        inverse = np.linalg.inv(kernel + 1 + settings.penalty * np.eye(len(targets)))
        scores = targets - _errors(inverse @ targets, lambda g: inverse[np.ix_(g, g)], groups)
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


def _calibration(scores: Array, labels: Array) -> tuple[float, Array]:
    """The s and b for which softmax(s · scores + b) fits best.

    Targets stop short of certainty by what a genre's count allows (Platt, "Probabilistic outputs
    for support vector machines", 1999), so a few easy examples do not give confidences of 1.
    """
    genres = scores.shape[1]
    doubt = 1 / (np.bincount(labels)[labels, None] + 2)
    targets = np.where(np.eye(genres, dtype=bool)[labels], 1 - doubt, doubt / (genres - 1))

    def loss(values: Array) -> tuple[float, Array]:
        sharpness, bias = values[0], values[1:]
        chances = softmax(sharpness * scores + bias)
        surplus = chances - targets
        slope = np.append((surplus * scores).sum(), surplus.sum(0) + BIAS_PENALTY * bias)
        return BIAS_PENALTY / 2 * bias @ bias - (targets * np.log(chances + 1e-300)).sum(), slope

    bounds = [(1, None)] + [(None, None)] * genres
    found = optimize.minimize(loss, np.append(5, np.zeros(genres)), jac=True, bounds=bounds).x
    return float(found[0]), found[1:]
