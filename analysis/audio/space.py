"""The space in which artists sound alike: a short vector for each track."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.audio.features.arrays import Array, centred
from analysis.audio.models import BUILT_IN, Linear, built_in_model, standardised
from crawler.atomic import replacing

COMPONENTS = 54
BUILT_IN_SPACE = BUILT_IN / "space.npy"


class Space(NamedTuple):
    model: Linear
    axes: Array  # feature × dimension

    def place(self, vectors: Array) -> Array:
        result: Array = standardised(vectors, self.model.mean, self.model.scale) @ self.axes
        return result


def fit_space(model: Linear, vectors: Array) -> Space:
    """Half of the variance is the model's genre scores, half the features' main components."""
    from analysis.audio.training import Settings

    standard = standardised(vectors, model.mean, model.scale)
    weights = Settings.of().column_weights()
    _, sizes, directions = np.linalg.svd(standard * weights, full_matrices=False)
    # Partly whitened, or loud against quiet music would be nearly all there is to it.
    components = (directions[:COMPONENTS] * weights).T / np.sqrt(sizes[:COMPONENTS])
    halves = [centred(model.coefficients), components]
    axes = np.hstack([half / np.sqrt((standard @ half).var(0).sum()) for half in halves])
    return Space(model, axes.astype(np.float32))


def save_space(space: Space, path: Path) -> None:
    with replacing(path) as file:
        np.save(file, space.axes)


@cache
def built_in_space() -> Space:
    model = built_in_model()
    assert isinstance(model, Linear)
    return Space(model, np.load(BUILT_IN_SPACE))
