"""Hit counts of artists with genres."""

import numpy as np

from analysis.evidence import Evidence
from analysis.genres.arrays import Floats
from analysis.genres.labels import Labels


def cross_counts(
    evidence: Evidence, labels: Labels, profile: str | None, *, required: bool = False
) -> Floats:
    return np.zeros((evidence.artists.size, len(labels)), np.float32)
