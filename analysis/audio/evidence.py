"""Sound as evidence about artists. Importing this loads no decoder and no model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence
from analysis.linalg import unit


class Sound(NamedTuple):
    """One row for each artist that has usable tracks."""

    artists: NDArray[np.int32]  # ascending rows of `evidence.artists`
    tracks: NDArray[np.int32]  # how many tracks each row rests on
    vectors: NDArray[np.float32]  # of length 1, so a dot product is a cosine


@per_evidence
def artist_sound(evidence: Evidence) -> Sound:
    """What the imported tracks say about their artists; no rows if there are none."""
    if not evidence.origins("tracks"):
        nobody, nothing = np.empty(0, np.int32), np.empty((0, 0), np.float32)
        return Sound(nobody, nobody, nothing)
    from analysis.audio.imported import imported_tracks

    imported = imported_tracks(evidence)
    usable = imported.directions.any(1) & (imported.artists >= 0)
    artists, row_of, tracks = np.unique(
        imported.artists[usable], return_inverse=True, return_counts=True
    )
    sums = np.zeros((len(artists), imported.directions.shape[1]), np.float32)
    np.add.at(sums, row_of, imported.directions[usable])
    return Sound(artists, tracks.astype(np.int32), unit(sums))
