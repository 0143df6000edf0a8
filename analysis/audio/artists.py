"""From the vectors of imported tracks to one row for each artist."""

import hashlib
from contextlib import suppress

import numpy as np

from analysis.audio import space as spaces
from analysis.audio.evidence import Sound
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.features.arrays import Array
from analysis.audio.models import Model, load_model
from analysis.audio.results import heard
from analysis.audio.tracks import stored_tracks
from analysis.evidence import Evidence
from analysis.linalg import unit


def summarise_artists(evidence: Evidence) -> Sound:
    space = spaces.built_in_space()
    extractor = Extractor(evidence.config.state, retry=False)
    last_extracted = None
    with suppress(OSError):
        last_extracted = extractor.folder(FULL).stat().st_mtime_ns
    made_from = (evidence.revision, last_extracted, hashlib.sha256(space.axes.tobytes()).digest())
    arrays = evidence.cache.get("sound", made_from, lambda: _means(evidence, extractor, space))
    sound = Sound(**arrays, genres=space.model.genres)
    model = evidence.audio_model
    return sound if model is None else _heard_by(load_model(model), sound, evidence, extractor)


def _heard_by(model: Model, sound: Sound, evidence: Evidence, extractor: Extractor) -> Sound:
    tracks = stored_tracks(evidence.db, evidence.origins("tracks"))
    probabilities, _ = heard([track.file for track in tracks], model, extractor)
    sums = np.zeros((len(evidence.artists) + 1, len(model.genres)))  # the last is nobody's
    np.add.at(sums, evidence.artist_of_credit[[track.credit for track in tracks]], probabilities)
    means = sums[sound.artists] / sound.tracks[:, None]
    return sound._replace(probabilities=means.astype(np.float32), genres=model.genres)


def _means(evidence: Evidence, extractor: Extractor, space: spaces.Space) -> dict[str, Array]:
    """Tracks count alike: an artist's direction and probabilities are the means of theirs."""
    tracks = stored_tracks(evidence.db, evidence.origins("tracks"))
    tracks = [track for track in tracks if evidence.artist_of_credit[track.credit] >= 0]
    dimensions = space.axes.shape[1]
    rows = np.zeros((len(tracks), dimensions + len(space.model.genres)), np.float32)
    for place, vector in extractor.outcomes([track.file for track in tracks], FULL):
        if not isinstance(vector, str):
            rows[place, :dimensions] = unit(space.place(vector))
            rows[place, dimensions:] = space.model.probabilities(vector)
    usable = rows.any(1)
    owners = evidence.artist_of_credit[[track.credit for track in tracks]][usable]
    artists, row_of, counts = np.unique(owners, return_inverse=True, return_counts=True)
    means = np.zeros((len(artists), rows.shape[1]), np.float32)
    np.add.at(means, row_of, rows[usable] / counts[row_of, None])
    return {
        "artists": artists,
        "tracks": counts.astype(np.int32),
        "vectors": unit(means[:, :dimensions]),
        "probabilities": means[:, dimensions:],
    }
