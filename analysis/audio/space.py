"""The space in which artists sound alike: a short vector for each track."""

from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.audio.features import Vectors
from analysis.audio.features.arrays import Array, centred
from analysis.audio.models import BUILT_IN, Linear, built_in_model

COMPONENTS = 54  # chosen: with ten genre scores, 64 dimensions
BUILT_IN_SPACE = BUILT_IN / "space.npy"


class Space(NamedTuple):
    model: Linear
    axes: Array  # feature × dimension

    def place(self, vectors: Vectors) -> Array:
        result: Array = self.model.standardised(vectors) @ self.axes
        return result


def fit_space(model: Linear, vectors: Vectors) -> Space:
    """Half of the variance is the model's genre scores, half the features' main components."""
    from analysis.audio.training import Settings

    standard = model.standardised(vectors)
    weights = Settings.of().column_weights()
    _, sizes, directions = np.linalg.svd(standard * weights, full_matrices=False)
    # Partly whitened, or loud against quiet music would be nearly all there is to it.
    components = (directions[:COMPONENTS] * weights).T / np.sqrt(sizes[:COMPONENTS])
    halves = [centred(model.coefficients), components]
    axes = np.hstack([half / np.sqrt((standard @ half).var(0).sum()) for half in halves])
    return Space(model, axes.astype(np.float32))


@cache
def built_in_space() -> Space:
    return Space(built_in_model(), np.load(BUILT_IN_SPACE))
