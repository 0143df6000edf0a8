"""From evidence and options to each artist's genres."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.audio.verdicts import TrackGenres
from analysis.evidence import Evidence
from analysis.genres.arrays import STATUSES, UNKNOWN, best_of, set_certain
from analysis.genres.classes import Classes
from analysis.genres.given import Corrected, Genres, corrected_labels, known_labels, labels_for
from analysis.genres.methods import METHODS, Problem, Recipe, problem_for, voters
from analysis.genres.published import majority_vote
from analysis.genres.sound import track_genres, with_sound
from analysis.genres.styles import Styles, find_styles
from analysis.linalg import Floats, Numbers, shares_of
from analysis.table import Coded, Column, Table
from analysis.tags.corrections import corrections_of
from analysis.tags.labels import Labels
from crawler.errors import UsageError
from crawler.files.labels import Label

# Chosen.
DEFAULT_THRESHOLD = 0.35  # below it a label is a guess
LEAST_OTHER = 0.5  # for the two likeliest unlisted genres together


@dataclass(frozen=True)
class Classification:
    problem: Problem
    names: list[str]  # the labels, then the broad genres that none of them covers
    probabilities: Floats  # collection × name; a row sums to 1, or to 0 without evidence
    corrected: Corrected
    is_calibrated: bool

    @property
    def labels(self) -> Labels:
        return self.problem.labels

    @property
    def scores(self) -> Floats:
        """Collection × label. What a row lacks to 1 is the chance of an unlisted genre."""
        return self.probabilities[:, : len(self.labels)]

    @cached_property
    def styles(self) -> Styles:
        return find_styles(self.problem.evidence, self.problem.kinds, self.labels)

    @cached_property
    def sound(self) -> TrackGenres:
        """The imported tracks, by the sound model that this classification used."""
        return track_genres(self.problem)

    def table(self, *, top: int = 1, threshold: float | None = None) -> Table:
        """The best `top` genres of each artist. An artist with none has one row, with no genre."""
        check_answer_options(top, threshold)
        ranked = np.argsort(-self.scores, axis=1, kind="stable")[:, :top]
        confidence = np.take_along_axis(self.scores, ranked, axis=1)
        is_guess = confidence[:, 0] < DEFAULT_THRESHOLD
        unlisted = np.sort(self.probabilities[:, len(self.labels) :], axis=1)[:, -2:].sum(axis=1)
        is_other = is_guess & (unlisted >= LEAST_OTHER)
        answered = (confidence > 0) & (confidence >= np.float32(threshold or 0))
        answered[is_other] = False
        if threshold is None and self.is_calibrated and not self.problem.closed:
            answered[is_guess] = False

        genres = np.where(answered, ranked, UNKNOWN)
        closest = genres.copy()
        closest[~answered[:, 0], 0] = best_of(self.probabilities[~answered[:, 0]])
        if is_other.any():
            others = self.probabilities[is_other, len(self.labels) :]
            closest[is_other, 0] = len(self.labels) + others.argmax(axis=1)
        given = np.zeros(len(genres), np.bool_)
        if self.problem.known is not None:
            given |= self.problem.known != UNKNOWN
        names = {name: number for number, name in enumerate(self.names)}
        for artist, answers in self.corrected.answers.items():
            numbers = [names.setdefault(name, len(names)) for name in answers[: genres.shape[1]]]
            genres[artist], confidence[artist], given[artist] = UNKNOWN, 1, True
            genres[artist, : len(numbers)] = closest[artist, : len(numbers)] = numbers
        for artist, name in self.corrected.unlisted.items():
            genres[artist], is_other[artist] = UNKNOWN, True
            closest[artist, 0] = names.setdefault(name, len(names))

        artist_of, place = np.nonzero((genres >= 0) | (np.arange(genres.shape[1]) == 0))
        genre, artists = genres[artist_of, place], self.problem.evidence.artists
        columns: dict[str, Column] = {
            "artist": Coded(artist_of, artists.names[: artists.size]),
            "genre": Coded(genre, list(names)),
            "confidence": np.where(genre >= 0, confidence[artist_of, place].round(4), np.nan),
            "artist_id": Coded(artist_of, artists.ids[: artists.size]),
        }
        if self.labels.are_genres:
            columns["subgenre"] = Coded(self.styles.subgenres()[artist_of], self.styles.names)
        if top > 1:
            columns["rank"] = place + 1
        status = np.select([given, genres[:, 0] >= 0, is_other, closest[:, 0] >= 0], range(4), 4)
        columns["status"] = Coded(status[artist_of], STATUSES)
        columns["closest"] = Coded(closest[artist_of, place], list(names))
        return Table("genres", columns | self._marks(artist_of))

    def _marks(self, artist_of: Numbers) -> dict[str, Column]:
        """The column `corrected`, once there are corrections."""
        corrections = corrections_of(self.problem.evidence)
        marks = np.full(len(self.scores), UNKNOWN)
        for artist, correction in corrections.items():
            marks[artist] = bool(correction.genres) + 2 * bool(correction.styles) - 1
        parts = ("genre", "styles", "genre and styles")
        return {"corrected": Coded(marks[artist_of], parts)} if corrections else {}


def classify(
    evidence: Evidence,
    genres: Genres | None = None,
    recipe: Recipe | None = None,
    train: Sequence[Label] = (),
    *,
    closed: bool = False,
) -> Classification:
    """Score every artist of the collection. With no `genres`, the broad ones are used.

    With `closed`, every artist is of one of them. A correction overrules a label in `train`.
    """
    recipe = recipe or Recipe()
    labels = labels_for(evidence, genres, train)
    corrected = corrected_labels(evidence, labels, is_users_list=bool(genres or train))
    if closed:
        corrected.unlisted.clear()
    known = known_labels(evidence, labels, train) if train else None
    if corrected.labels or corrected.unlisted:
        known = np.full(evidence.artists.size, UNKNOWN) if known is None else known
        known[list(corrected.labels)] = list(corrected.labels.values())
        known[list(corrected.unlisted)] = UNKNOWN
    problem = problem_for(evidence, labels, recipe, known, closed=closed)
    scores = initial_scores(problem, recipe)
    if recipe.vote:
        scores = after_vote(problem, scores, voters(evidence, recipe))
    scores[list(corrected.unlisted), : len(labels)] = 0
    names = Classes(labels).names[: scores.shape[1]]
    is_calibrated = METHODS[recipe.method].is_calibrated and not recipe.vote
    return Classification(problem, names, scores, corrected, is_calibrated)


def initial_scores(problem: Problem, recipe: Recipe) -> Floats:
    scores = shares_of(METHODS[recipe.method].score(problem))
    if "audio" in problem.kinds:
        scores = shares_of(with_sound(problem, scores))
    return _with_known(scores, problem.known)


def after_vote(problem: Problem, scores: Floats, neighbours: NDArray[np.int32]) -> Floats:
    return _with_known(shares_of(majority_vote(scores, neighbours)), problem.known)


def check_answer_options(top: int, threshold: float | None) -> None:
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}.")
    if not 0 <= (threshold or 0) <= 1:
        raise UsageError(f"--threshold is a confidence from 0 to 1, not {threshold}.")


def _with_known(scores: Floats, known: Numbers | None) -> Floats:
    if known is not None:
        set_certain(scores, known)
    return scores
