"""The sound of imported tracks as evidence about their artists.

It casts no vote here: `genres/sound.py` adds it last, since it learns from the other votes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.audio import evidence as audio
from analysis.evidence import Evidence
from analysis.features.graphs import Graph
from analysis.features.kind import EvidenceKind
from analysis.features.reasons import Reason, in_common
from analysis.features.scope import Scope
from analysis.features.views import AMOUNT_PSEUDO_COUNT, Description, View, centred
from analysis.linalg import Floats, Numbers

# Chosen.
ALIKE = 0.5  # a cosine


class Sound(EvidenceKind):
    name = "audio"
    table = "tracks"
    remedy = "`bandkin import audio FOLDER`"
    columns_are_lists = False

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return sparse.csr_array(_by_artist(evidence, audio.artist_sound(evidence).vectors))

    def describe(self, scope: Scope) -> Description:
        tracks = _by_artist(scope.evidence, audio.artist_sound(scope.evidence).tracks)
        amounts = AMOUNT_PSEUDO_COUNT * tracks[scope.artists]
        return Description([View("sound", centred(self.rows(scope).toarray()), amounts)], {})

    def graphs(self, evidence: Evidence) -> list[Graph]:
        return []

    def add_reasons(self, evidence: Evidence, a: Numbers, b: Numbers, found: list[Reason]) -> None:
        for part, both in in_common(self.cached_matrix(evidence), a, b):
            for reason, cosine in zip(found[part], both.sum(axis=1).tolist(), strict=True):
                if cosine > 0:
                    reason.remarks.append(f"{'' if cosine > ALIKE else 'somewhat '}alike in sound")


def _by_artist(evidence: Evidence, values: NDArray[Any]) -> Floats:
    """Rows of the artists that have tracks, as rows of all artists; zeros for the others."""
    rows = np.zeros((len(evidence.artists), *values.shape[1:]), np.float32)
    rows[audio.artist_sound(evidence).artists] = values
    return rows
