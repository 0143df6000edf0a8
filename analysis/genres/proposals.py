"""A genre for each imported track, to review before retagging. No file is ever changed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from analysis.audio.extraction import Extractor
from analysis.audio.features.arrays import Array
from analysis.audio.models import Model
from analysis.audio.results import predict_files
from analysis.audio.tracks import stored_tracks
from analysis.evidence import Evidence
from analysis.genres.arrays import GIVEN
from analysis.genres.classification import classify
from analysis.genres.given import Genres
from analysis.genres.methods import DEFAULT_METHOD, TRAINED_METHOD, Recipe
from analysis.table import Table
from analysis.tags.labels import Labels
from crawler.errors import BandkinError
from crawler.files.inputs import shown
from crawler.files.labels import Label

# A track of an artist is heard as of another genre: worth a mention from this confidence on.
WORTH_A_MENTION = 0.5


class _Proposal(NamedTuple):
    genre: str | None
    confidence: float | None
    reason: str


def propose(
    evidence: Evidence, model: Model, genres: Genres | None, train: Sequence[Label]
) -> Table:
    """The artist's genre, from all the evidence; for a track with none, that of its own sound."""
    tracks = stored_tracks(evidence.db, evidence.origins("tracks"))
    if not tracks:
        raise BandkinError("There are no tracks yet. `bandkin import audio FOLDER` adds them.")
    artists = classify(evidence, genres, Recipe(TRAINED_METHOD if train else DEFAULT_METHOD), train)
    labels, extractor = artists.labels, Extractor(evidence.config.state, retry=False)
    probabilities, reasons = predict_files([track.file for track in tracks], model, extractor)
    as_labels = labels.shares([labels.vocabulary.read(genre) for genre in model.genres])
    sounds = probabilities @ as_labels
    answers = dict(enumerate(artists.table()))

    def rows() -> Iterator[tuple[object, ...]]:
        for place, track in enumerate(tracks):
            artist = int(evidence.artist_of_credit[track.credit])
            own = _by_sound(sounds[place], labels.names, reasons.get(place))
            genre, confidence, reason = _by_artist(answers.get(artist), own) or own
            change = _change(labels, track.genre, genre) if genre else None
            name = evidence.artists.names[artist] if artist >= 0 else None
            yield shown(track.file), track.genre or None, genre, confidence, reason, change, name

    names = ("file", "present_genre", "proposed_genre", "confidence", "reason", "change", "artist")
    return Table("proposals", dict(zip(names, map(list, zip(*rows(), strict=True)), strict=True)))


def _change(labels: Labels, present: str, proposed: str) -> str:
    """A present tag that is a spelling or a subgenre of the proposal needs no change."""
    if not present:
        return "add"
    return "keep" if labels.nearest(present) == labels.find(proposed) else "replace"


def _by_sound(chances: Array, genres: list[str], skipped: str | None) -> _Proposal:
    if not chances.any():
        return _Proposal(None, None, skipped or "the sound model knows none of these genres")
    best = int(np.argmax(chances))
    return _Proposal(genres[best], round(float(chances[best]), 4), "the sound of this track")


def _by_artist(answer: Any, own: _Proposal) -> _Proposal | None:
    if answer is None or answer.genre is None:
        return None
    reason = f"{'your label for' if answer.status == GIVEN else 'the genre of'} {answer.artist}"
    if subgenre := getattr(answer, "subgenre", None):
        reason += f" ({subgenre})"
    if own.genre == answer.genre:
        reason += "; the track sounds like it"
    elif own.confidence and own.confidence >= WORTH_A_MENTION:
        reason += f"; but the track sounds like {own.genre} ({own.confidence:.0%})"
    return _Proposal(answer.genre, answer.confidence, reason)
