"""From evidence and options to each artist's genres."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.audio.verdicts import TrackGenres
from analysis.evidence import Evidence
from analysis.genres.arrays import STATUSES, UNKNOWN, set_certain
from analysis.genres.classes import Classes
from analysis.genres.decisions import decide
from analysis.genres.given import Corrected, Genres, corrected_labels, known_labels, labels_for
from analysis.genres.inputs import inputs_of
from analysis.genres.methods import DEFAULT_METHOD, METHODS, Problem, Recipe, problem_for, voters
from analysis.genres.published import majority_vote
from analysis.genres.sound import track_genres, with_sound
from analysis.genres.styles import Styles, find_styles
from analysis.linalg import Floats, Numbers, shares_of
from analysis.table import Coded, Column, Table
from analysis.tags.corrections import corrections_of
from analysis.tags.labels import Labels
from crawler.errors import UsageError
from crawler.files.labels import Label

CLEAR_VOTE = 0.8  # chosen: a genre's share of an artist's own votes


@dataclass(frozen=True)
class Classification:
    problem: Problem
    names: list[str]  # the labels, then the broad genres that none of them covers
    probabilities: Floats  # collection × name; a row sums to 1 at most, and to 0 without evidence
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
        decided = decide(
            self.probabilities,
            self.names,
            len(self.labels),
            self.problem.known,
            top=top,
            threshold=threshold or 0,
            may_guess=threshold is not None or self.problem.closed or not self.is_calibrated,
        )
        decided.overrule(self.corrected)
        is_first = np.arange(decided.genres.shape[1]) == 0
        artist, place = np.nonzero((decided.genres != UNKNOWN) | is_first)
        genre, confidence = decided.genres[artist, place], decided.confidence[artist, place]
        artists, names = self.problem.evidence.artists, list(decided.names)
        columns: dict[str, Column] = {
            "artist": Coded(artist, artists.names[: artists.size]),
            "genre": Coded(genre, names),
            "confidence": np.where(genre == UNKNOWN, np.nan, confidence.round(4)),
            "artist_id": Coded(artist, artists.ids[: artists.size]),
        }
        if self.labels.are_genres:
            columns["subgenre"] = Coded(self.styles.subgenres()[artist], self.styles.names)
        if top > 1:
            columns["rank"] = place + 1
        columns["status"] = Coded(decided.status[artist], STATUSES)
        columns["closest"] = Coded(np.where(place, genre, decided.closest[artist]), names)
        return Table("genres", columns | self._marks(artist))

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
    known = trained = known_labels(evidence, labels, train) if train else None
    if corrected.labels or corrected.unlisted:
        known = np.full(evidence.artists.size, UNKNOWN) if trained is None else trained.copy()
        known[list(corrected.labels)] = list(corrected.labels.values())
        known[list(corrected.unlisted)] = UNKNOWN
    problem = problem_for(evidence, labels, recipe, known, closed=closed)
    scores = initial_scores(problem, recipe)
    if corrected.labels and recipe.method == DEFAULT_METHOD:
        overturned = _overturned(problem, scores, corrected)
        if len(overturned):
            scores[overturned] = initial_scores(problem._replace(known=trained), recipe)[overturned]
    if recipe.vote:
        scores = after_vote(problem, scores, voters(evidence, recipe))
    scores[list(corrected.unlisted), : len(labels)] = 0
    names = Classes(labels).names[: scores.shape[1]]
    is_calibrated = METHODS[recipe.method].is_calibrated and not recipe.vote
    return Classification(problem, names, scores, corrected, is_calibrated)


def initial_scores(problem: Problem, recipe: Recipe) -> Floats:
    method = METHODS[recipe.method]
    scores = method.score(problem) if method.is_calibrated else shares_of(method.score(problem))
    if "audio" in problem.kinds:
        scores = shares_of(with_sound(problem, scores))
    return _with_known(scores, problem.known)


def _overturned(problem: Problem, scores: Floats, corrected: Corrected) -> Numbers:
    """The artists that took another's corrected genre against the clear vote of their own evidence.

    The network never saw a neighbour whose genre contradicts its tags, and trusts one too much.
    """
    inputs = inputs_of(problem.evidence, problem.labels, problem.kinds, problem.profile)
    own, best = inputs.own[: inputs.size] @ inputs.classes.to_answers, scores.argmax(axis=1)
    is_overturned = (own.max(axis=1) >= CLEAR_VOTE) & (own.argmax(axis=1) != best)
    is_overturned &= np.isin(best, list(corrected.labels.values()))
    is_overturned[list(corrected.labels)] = False
    return np.flatnonzero(is_overturned)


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
