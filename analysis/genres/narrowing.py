"""The narrowest listed label that an artist's own evidence supports wins, and no narrower one.

A broad tag agrees with every label below it, so it counts little against one; another subgenre
counts in full. With n the artist's own evidence for the labels below a class and b that for the
rest of it, a part of the class's probability that rises with n / (n + b) goes to those labels.
"""

import numpy as np

from analysis.genres.inputs import FIRST_WEIGHTS, Inputs
from analysis.linalg import Floats, divide_rows, matrix_of, shares_of

# Chosen.
OWN_SOURCES = ("tags", "own article")
BROAD_TAG_WEIGHT = 0.4
PSEUDO_COUNT = 0.1
SUPPORT, MOVED = (0.25, 0.6), (0, 0.85)  # n / (n + b), and the part that moves
NAMING_WEIGHTS = {"tags": 1, "own article": 1, "nearby words": 0.3, "similar lists": 0.3}
ENOUGH_NAMED = 0.1  # the weighted share from which a fine label keeps all its probability


def narrowed(inputs: Inputs, probabilities: Floats) -> Floats:
    """Collection × class. Punk and metal are left to the network: rock bands often touch them."""
    classes = inputs.classes
    lower, upper = (classes.to_ancestors + classes.to_other_roots).nonzero()
    kept = classes.is_fine[lower]
    if not kept.any():
        return probabilities
    above = matrix_of(np.ones(kept.sum()), lower[kept], upper[kept], classes.to_ancestors.shape)
    broader = {tag.name for number in upper[kept] for tag in classes.anchors[number]}
    own = np.zeros_like(probabilities)
    for vote in inputs.votes:
        if vote.source in OWN_SOURCES:
            weights = np.array([BROAD_TAG_WEIGHT if t.name in broader else 1 for t in vote.tags])
            of_tag = divide_rows(classes.above(vote.tags), 1 / weights)
            own += FIRST_WEIGHTS[vote.source] * vote.shares(of_tag)[: inputs.size]
    own = shares_of(own)
    below = own @ above
    moved = probabilities * np.interp(below / (below + own + PSEUDO_COUNT), SUPPORT, MOVED)
    gained = own * ((moved / np.where(below > 0, below, 1)) @ above.T)
    return np.asarray(probabilities - moved + gained, np.float32)


def widened(inputs: Inputs, propagated: dict[str, Floats], probabilities: Floats) -> Floats:
    """Collection × class. A fine label that no source gives the artist yields to its parent."""
    classes, shares = inputs.classes, inputs.shares | propagated
    named = np.zeros_like(probabilities)
    for source, weight in NAMING_WEIGHTS.items():
        named += weight * shares.get(source, 0)
    named += named @ classes.to_ancestors
    moved = probabilities * classes.is_fine * MOVED[1] * np.maximum(1 - named / ENOUGH_NAMED, 0)
    return np.asarray(probabilities - moved + moved @ classes.to_parent, np.float32)
