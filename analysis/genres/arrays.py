"""Labels as arrays: a number for each artist, or UNKNOWN."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.linalg import Floats, Numbers

UNKNOWN = -1

GIVEN, CLASSIFIED, OTHER = "your label", "classified", "other"
STATUSES = (GIVEN, CLASSIFIED, OTHER, "unknown", "no evidence")


def best_of(scores: NDArray[Any]) -> Numbers:
    """The column of each row's largest score; UNKNOWN for a row of zeros."""
    return np.where(scores.max(axis=1) > 0, scores.argmax(axis=1), UNKNOWN)


def set_certain(distributions: Floats, known: Numbers) -> None:
    """Make the rows with a known label sure of it."""
    labelled = np.flatnonzero(known != UNKNOWN)
    distributions[labelled] = 0
    distributions[labelled, known[labelled]] = 1


def folds_of(classes: Numbers, folds: int) -> list[Numbers]:
    """Seeded, stratified folds of positions in `classes`; none is empty."""
    shuffled = np.random.default_rng(0).permutation(len(classes))
    dealt = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return [dealt[fold::folds] for fold in range(min(folds, len(classes)))]
