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
    probabilities: NDArray[np.float32]  # over `genres`; a row sums to 1 at most
    genres: tuple[str, ...]


def has_sound(evidence: Evidence) -> bool:
    return bool(evidence.origins("tracks"))


@per_evidence
def artist_sound(evidence: Evidence) -> Sound:
    """What the imported tracks say about their artists; no rows if there are none."""
    if not has_sound(evidence):
        nobody, nothing = np.empty(0, np.int32), np.empty((0, 0), np.float32)
        return Sound(nobody, nobody, nothing, nothing, ())
    from analysis.audio.imported import imported_tracks

    imported = imported_tracks(evidence)
    usable = imported.directions.any(1) & (imported.artists >= 0)
    artists, row_of, tracks = np.unique(
        imported.artists[usable], return_inverse=True, return_counts=True
    )

    def sums(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        totals = np.zeros((len(artists), rows.shape[1]), np.float32)
        np.add.at(totals, row_of, rows[usable])
        return totals

    probabilities = sums(imported.predicted.probabilities) / tracks[:, None]
    vectors, genres = unit(sums(imported.directions)), imported.model.genres
    return Sound(
        artists, tracks.astype(np.int32), vectors, probabilities.astype(np.float32), genres
    )
