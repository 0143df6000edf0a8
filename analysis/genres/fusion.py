"""The default method: every source's vote, label propagation, and one scorer for all classes.

    P(c | a) = softmax_c network( features(a, c) )

The features say how much of each source's vote goes to the class and to its family, and how
unusual that is in the collection. No weight belongs to a genre, so any list of labels can be
scored. The second round propagates the first one's answers in place of the artists' own votes.
"""

from dataclasses import dataclass

import numpy as np

from analysis.genres.arrays import UNKNOWN, set_certain
from analysis.genres.class_features import feature_blocks
from analysis.genres.classes import Classes
from analysis.genres.inputs import Inputs
from analysis.genres.narrowing import narrowed, widened
from analysis.linalg import Floats, Numbers, shares_of, softmax
from analysis.network import Network, fitted_network

# Chosen.
ROUNDS = 2
LISTED_ODDS = 1.3  # of a label against an unlisted genre, before any evidence: the user chose it
MOST_LISTED_ODDS = 4.0
PSEUDO_ARTISTS = 10  # listed and unlisted, so that a small collection says little about the fit
CLOSED_POWER = 0.75


@dataclass(frozen=True)
class Fused:
    probabilities: Floats  # collection × answer; zeros for an artist with no evidence
    propagated: dict[str, Floats]  # collection × class: each graph's shares in the last round
    distributions: Floats  # artist × class: what those were read from


def fuse(
    inputs: Inputs,
    known: Numbers | None = None,
    *,
    closed: bool,
    network: Network | None = None,
) -> Fused:
    """`known` holds the user's label for each artist, or UNKNOWN; it informs the others only."""
    classes, size = inputs.classes, inputs.size
    network = network or fitted_network(__package__, "genres")
    first_class = np.searchsorted(classes.answer, np.arange(len(classes.labels)))
    known = np.full(size, UNKNOWN) if known is None else np.append(first_class, UNKNOWN)[known]
    own = inputs.own.copy()
    set_certain(own, known)
    passed_on = own
    for _ in range(ROUNDS):
        distributions = passed_on
        propagated = inputs.propagate(distributions)
        prior = 0 if closed else _log_odds_of_listed(distributions[:size], classes)
        probabilities = np.zeros((size, len(classes)), np.float32)
        strength = np.zeros((size, 1), np.float32)
        for rows, features in feature_blocks(inputs, own[:size], propagated):
            probabilities[rows] = softmax(network.score(features) + prior)
            strength[rows] = features["strength"]
        probabilities = narrowed(inputs, probabilities * (strength > 0))
        if closed:
            probabilities = _closed(probabilities, classes)
        # An artist with little evidence passes little on.
        passed_on = np.concatenate([probabilities * np.minimum(5 * strength, 1), own[size:]])
        set_certain(passed_on, known)
    if not closed:
        probabilities = widened(inputs, propagated, probabilities)
    return Fused(probabilities @ classes.to_answers, propagated, distributions)


def _log_odds_of_listed(distributions: Floats, classes: Classes) -> Floats:
    """By class. The more of the collection a list fits, the likelier it fits the next artist."""
    totals = distributions.sum(axis=0, dtype=np.float64)
    listed, unlisted = totals[classes.is_listed].sum(), totals[~classes.is_listed].sum()
    fit = np.sqrt((listed + PSEUDO_ARTISTS) / (unlisted + PSEUDO_ARTISTS))
    odds = np.clip(LISTED_ODDS * fit, LISTED_ODDS, MOST_LISTED_ODDS)
    return np.asarray(np.log(odds) * classes.is_listed, np.float32)


def _closed(probabilities: Floats, classes: Classes) -> Floats:
    """The chance of an unlisted genre goes to the labels, but more evenly than their own."""
    listed = probabilities * classes.is_listed
    unlisted = (probabilities - listed).sum(axis=1, keepdims=True)
    return np.asarray(listed + unlisted * shares_of(listed**CLOSED_POWER), np.float32)
