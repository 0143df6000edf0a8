"""The sound of imported tracks as evidence about their artists."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.audio import evidence as audio
from analysis.audio.verdicts import BUILT_IN_MODEL, LIBRARY_MODEL, OWN_MODEL, TrackGenres
from analysis.evidence import Evidence
from analysis.features.graphs import Graph
from analysis.features.kind import EvidenceKind
from analysis.features.reasons import Reason, in_common
from analysis.features.scope import Scope
from analysis.features.views import AMOUNT_PSEUDO_COUNT, Description, View, centred
from analysis.features.votes import Vote, without_banned
from analysis.linalg import Floats, Numbers
from analysis.tags.labels import Labels

# Chosen.
PSEUDO_COUNT = 0.3  # in tracks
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

    def votes(self, evidence: Evidence, labels: Labels, profile: str | None) -> Iterator[Vote]:
        sound = audio.artist_sound(evidence)
        tags = [labels.vocabulary.read(genre) for genre in sound.genres]
        support = (sound.tracks / (sound.tracks + PSEUDO_COUNT))[:, None]
        genres = _by_artist(evidence, sound.probabilities * support)[: evidence.artists.size]
        terms = without_banned(evidence, sparse.csr_array(genres), tags)
        support = terms.sum(axis=1)[:, None]
        yield Vote("sound", terms, tags, support=support, is_partial=True)

    def graphs(self, evidence: Evidence) -> list[Graph]:
        return []

    def add_reasons(self, evidence: Evidence, a: Numbers, b: Numbers, found: list[Reason]) -> None:
        for part, both in in_common(self.cached_matrix(evidence), a, b):
            for reason, cosine in zip(found[part], both.sum(axis=1).tolist(), strict=True):
                if cosine > 0:
                    reason.remarks.append(f"{'' if cosine > ALIKE else 'somewhat '}alike in sound")


def track_genres(evidence: Evidence, labels: Labels, cultural: Floats | None = None) -> TrackGenres:
    """By the user's model; else by one learned from the library, if it helps; else the built-in.

    `cultural` is collection × label: the probabilities from all the evidence but sound.
    """
    from analysis.audio.imported import imported_tracks

    imported = imported_tracks(evidence)
    tags = [labels.vocabulary.read(genre) for genre in imported.model.genres]
    probabilities, refusals = imported.predicted
    probabilities, known = probabilities @ labels.shares(tags), labels.holding(tags).sum(axis=0) > 0
    model = OWN_MODEL if evidence.audio_model else BUILT_IN_MODEL
    may_learn = model == BUILT_IN_MODEL
    if (
        may_learn
        and cultural is not None
        and (learned := imported.learned(cultural, probabilities))
    ):
        (probabilities, refusals), genres = learned
        model, known = LIBRARY_MODEL, np.isin(np.arange(len(labels)), genres)
    return TrackGenres(model, imported.tracks, imported.artists, probabilities, refusals, known)


def _by_artist(evidence: Evidence, values: NDArray[Any]) -> Floats:
    """Rows of the artists that have tracks, as rows of all artists; zeros for the others."""
    rows = np.zeros((len(evidence.artists), *values.shape[1:]), np.float32)
    rows[audio.artist_sound(evidence).artists] = values
    return rows
