"""What the imported tracks sound like, by a given model or by one learned from them."""

import hashlib
from collections.abc import Callable
from functools import cached_property

import numpy as np

from analysis.audio import space as spaces
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.features.arrays import Array
from analysis.audio.models import Model, Prediction, load_model
from analysis.audio.results import predict_files
from analysis.audio.tracks import stored_tracks
from analysis.evidence import Evidence, per_evidence
from analysis.linalg import unit


class ImportedTracks:
    """Results are kept in the disk cache until a track or a model changes."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._extractor = Extractor(evidence.config.state, retry=False)
        self._space = spaces.built_in_space()
        self.model: Model = (
            load_model(evidence.audio_model) if evidence.audio_model else self._space.model
        )
        self.tracks = stored_tracks(evidence.db, evidence.origins("tracks"))
        self._files = [track.file for track in self.tracks]
        owners = evidence.artist_of_credit[[track.credit for track in self.tracks]]
        self.artists: Array = np.maximum(owners, -1)  # rows of the evidence; -1 for none

    @cached_property
    def directions(self) -> Array:
        """Track × dimension, of length 1; zeros for a file that cannot be analysed."""

        def make() -> dict[str, Array]:
            rows = np.zeros((len(self._files), self._space.axes.shape[1]), np.float32)
            for vectors, usable, _ in self._extractor.batches(self._files, FULL):
                rows[usable] = unit(self._space.place(vectors))
            return {"rows": rows}

        return self._evidence.cache.get("sound", self._key(self._space.axes), make)["rows"]

    @cached_property
    def predicted(self) -> Prediction:
        """Track × genre of `model`."""
        return self._cached(
            "sound-genres",
            self._key(*map(np.asarray, vars(self.model).values())),
            lambda: predict_files(self._files, self.model, self._extractor),
        )

    def learned(self, cultural: Array, fallback: Array) -> tuple[Prediction, Array] | None:
        """Track × genre by a model of the library, and the genres that it knows, if it helps.

        `cultural` is artist × genre from other evidence; `fallback` is track × genre, to beat.
        """
        from analysis.audio import library

        artists = np.where(self.artists < len(cultural), self.artists, -1)
        has_sound = np.isin(np.arange(len(cultural)), artists[self.directions.any(1)])
        cultural = (cultural * has_sound[:, None]).astype(np.float32)
        labels = library.training_labels(cultural)
        if not len(genres := library.learnable(labels)):
            return None
        found = self._cached(
            "sound-library",
            self._key(cultural),
            lambda: library.cross_fitted(self._files, artists, cultural, self._extractor),
        )
        helps = library.helps(found.probabilities, fallback, artists, labels)
        return (found, genres) if helps else None

    def _key(self, *arrays: Array) -> object:
        digests = [hashlib.sha256(array.tobytes()).digest() for array in arrays]
        return self._evidence.revision, self._extractor.cache(FULL).last_change(), digests

    def _cached(self, name: str, key: object, predict: Callable[[], Prediction]) -> Prediction:
        def make() -> dict[str, Array]:
            probabilities, refusals = predict()
            refused, reasons = np.array(list(refusals), int), np.array(list(refusals.values()), str)
            return {"probabilities": probabilities, "refused": refused, "reasons": reasons}

        saved = self._evidence.cache.get(name, key, make)
        refusals = zip(saved["refused"].tolist(), saved["reasons"].tolist(), strict=True)
        return Prediction(saved["probabilities"], dict(refusals))


imported_tracks = per_evidence(ImportedTracks)
