"""Fitting the test for a genre that a model does not know, by leaving out each one that it does.

`points` are track × feature, standardised and weighted; `scores` are track × genre.
"""

import numpy as np
from scipy import optimize, special

from analysis.audio.features.arrays import Array
from analysis.audio.models import typicality

# Chosen, on GTZAN.
FALSE_ALARMS = 0.04  # of the tracks of unknown genres, those that may pass as typical
LEAST_ATYPICAL = 0.02  # of the known tracks; it counts where the two kinds hardly overlap
ATYPICAL_OF_TWO = 0.5
GATE_PENALTY = 0.5


def fit_gate(known: Array, unknown: Array, unknown_share: float) -> tuple[Array, Array]:
    """`OpenSet.gate` and `sure_odds`, from the typicality of both kinds of track."""
    gate = _logistic(known, unknown, unknown_share)
    # With two genres, the one that remains gives every track the same score.
    atypical = LEAST_ATYPICAL if unknown[:, 0].any() else ATYPICAL_OF_TWO
    limit = max(np.quantile(unknown @ gate, 1 - FALSE_ALARMS), np.quantile(known @ gate, atypical))
    return gate, np.array(limit)


def typicality_if_known(points: Array, labels: Array, groups: list[Array], scores: Array) -> Array:
    """The typicality of each track for a model without its artist."""
    members = np.eye(scores.shape[1], dtype=np.float32)[labels]
    sums, sizes, projections = points.T @ members, members.sum(0), np.empty_like(scores)
    for group in groups:
        rows, own = points[group], members[group]
        projections[group] = rows @ (sums - rows.T @ own) / np.maximum(sizes - own.sum(0), 1)
    return typicality(scores, projections, np.linalg.norm(points, axis=1))


def typicality_if_unknown(points: Array, labels: Array, scores: Array) -> Array:
    """The typicality of each track for a model without its genre."""
    genres, sizes = np.unique(labels, return_counts=True)
    centroids = np.array([points[labels == genre].mean(0) for genre in genres])
    found = []
    # Among K genres, a perfect score is 1 − 1/K above the mean. Scores are put on that scale.
    rescaling = (1 - 1 / len(genres)) / (1 - 1 / max(len(genres) - 1, 2))
    for place, genre in enumerate(genres if len(genres) > 1 else ()):
        others = np.delete(np.arange(len(genres)), place)
        centre = np.average(centroids[others], 0, sizes[others]).astype(np.float32)
        rows, theirs = points[labels == genre] - centre, scores[labels == genre][:, genres[others]]
        projections = rows @ (centroids[others] - centre).T
        found.append(typicality(theirs, projections, np.linalg.norm(rows, axis=1) / rescaling))
    return np.vstack(found or [np.array([0, 0, 1])])


def _logistic(known: Array, unknown: Array, unknown_share: float) -> Array:
    """Logistic regression of being known on typicality, with `unknown_share` as the prior."""
    signs, is_known = np.vstack([known, unknown]), np.arange(len(known) + len(unknown)) < len(known)
    spread = np.append(signs[:, :-1].std(0) + 1e-6, 1)
    signs = signs / spread
    weights = np.where(is_known, 1 - unknown_share, unknown_share * len(known) / len(unknown))
    penalties = np.array([GATE_PENALTY, GATE_PENALTY, 0])

    def loss(gate: Array) -> tuple[float, Array]:
        odds = signs @ gate
        value = weights @ (np.logaddexp(0, odds) - is_known * odds) + penalties @ gate**2 / 2
        return value, weights * (special.expit(odds) - is_known) @ signs + penalties * gate

    bounds = [(0, None), (0, None), (None, None)]  # more typical is never less likely known
    gate: Array = optimize.minimize(loss, np.zeros(3), jac=True, bounds=bounds).x / spread
    return gate
