"""Sound as evidence about artists. Importing this loads no decoder and no model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence


class Sound(NamedTuple):
    """One row for each artist that has usable tracks."""

    artists: NDArray[np.int32]  # ascending rows of `evidence.artists`
    tracks: NDArray[np.int32]  # how many tracks each row rests on
    vectors: NDArray[np.float32]  # of length 1, so a dot product is a cosine
    probabilities: NDArray[np.float32]  # over `genres`; rows sum to 1
    genres: tuple[str, ...]


def has_sound(evidence: Evidence) -> bool:
    return bool(evidence.origins("tracks"))


@per_evidence
def artist_sound(evidence: Evidence) -> Sound:
    """What the imported tracks say about their artists; no rows if there are none."""
    if not has_sound(evidence):
        nobody, nothing = np.empty(0, np.int32), np.empty((0, 0), np.float32)
        return Sound(nobody, nobody, nothing, nothing, ())
    from analysis.audio.artists import summarise_artists

    return summarise_artists(evidence)
