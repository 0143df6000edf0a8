"""From evidence and options to each artist's genres."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.genres.arrays import UNKNOWN, set_certain
from analysis.genres.fusion import inputs_of
from analysis.genres.given import Genres, known_labels, labels_for
from analysis.genres.methods import METHODS, Problem, Recipe, problem_for, voters
from analysis.genres.published import majority_vote
from analysis.linalg import Floats, Numbers, matrix_of, shares_of
from analysis.table import Coded, Column, Table
from analysis.tags import Kind
from analysis.tags.labels import Labels
from crawler.errors import UsageError
from crawler.files.labels import Label

GIVEN = "your label"
STATUSES = (GIVEN, "classified", "unknown", "no evidence")
SUBGENRE_SOURCES = ("tags", "own article")
LEAST_SUBGENRE_WEIGHT = 0.15
DEPTH_BONUS = 1.4  # "trip hop" says more than its parent "downtempo"


@dataclass(frozen=True)
class Classification:
    problem: Problem
    scores: Floats  # collection × label; a row sums to 1, or to 0 for an artist with no evidence

    @property
    def labels(self) -> Labels:
        return self.problem.labels

    def table(self, *, top: int = 1, threshold: float = 0.0) -> Table:
        """The best `top` genres of each artist. An artist with none has one row, with no genre."""
        check_answer_options(top, threshold)
        ranked = np.argsort(-self.scores, axis=1, kind="stable")[:, :top]
        confidence = np.take_along_axis(self.scores, ranked, axis=1)
        answered = (confidence > 0) & (confidence >= np.float32(threshold))
        artist, place = np.nonzero(answered | (np.arange(ranked.shape[1]) == 0))
        genre = np.where(answered, ranked, UNKNOWN)[artist, place]
        artists = self.problem.evidence.artists
        columns: dict[str, Column] = {
            "artist": Coded(artist, artists.names[: artists.size]),
            "genre": Coded(genre, self.labels.names),
            "confidence": np.where(answered, confidence.round(4), np.nan)[artist, place],
            "artist_id": Coded(artist, artists.ids[: artists.size]),
        }
        if self.labels.are_genres:
            columns["subgenre"] = self._subgenres(artist, genre)
        if top > 1:
            columns["rank"] = place + 1
        given = self.problem.known[artist] >= 0 if self.problem.known is not None else False
        status = np.select([given, genre >= 0, confidence[artist, 0] > 0], [0, 1, 2], 3)
        return Table("genres", {**columns, "status": Coded(status, STATUSES)})

    def _subgenres(self, artist: Numbers, genre: Numbers) -> Coded:
        """The artist's strongest tag or word among those that lie below the genre."""
        evidence, labels = self.problem.evidence, self.labels
        tags = [tag for tag in labels.vocabulary.tags.values() if tag.kind is Kind.GENRE]
        column_of = {tag.name: column for column, tag in enumerate(tags)}
        weights = sparse.csr_array((len(self.scores), len(tags)), dtype=np.float32)
        for vote in inputs_of(evidence, labels, self.problem.kinds, self.problem.profile).votes:
            if vote.source in SUBGENRE_SOURCES and vote.terms is not None:
                columns = np.array([column_of.get(tag.name, -1) for tag in vote.tags])
                listed = np.flatnonzero(columns >= 0)
                shape = (len(columns), len(tags))
                moves = matrix_of(np.ones(len(listed)), listed, columns[listed], shape)
                weights += vote.terms @ moves
        below = labels.holding(tags).toarray() > labels.named_by(tags).toarray()
        cells = weights[artist].tocoo()
        fits = (genre[cells.row] >= 0) & below[cells.col, genre[cells.row]]
        fits &= cells.data >= LEAST_SUBGENRE_WEIGHT
        depths = np.array([len(labels.vocabulary.lineage(tag)) for tag in tags])
        merits = cells.data * DEPTH_BONUS ** depths[cells.col]
        fitting = matrix_of(merits[fits], cells.row[fits], cells.col[fits], cells.shape)
        best = np.where(np.diff(fitting.indptr) > 0, fitting.argmax(axis=1), UNKNOWN)
        return Coded(best, list(column_of))


def classify(
    evidence: Evidence,
    genres: Genres | None = None,
    recipe: Recipe | None = None,
    train: Sequence[Label] = (),
) -> Classification:
    """Score every artist of the collection. With no `genres`, the broad ones are used."""
    recipe = recipe or Recipe()
    labels = labels_for(evidence, genres, train)
    known = known_labels(evidence, labels, train) if train else None
    problem = problem_for(evidence, labels, recipe, known)
    scores = initial_scores(problem, recipe)
    if recipe.vote:
        scores = after_vote(problem, scores, voters(evidence, recipe))
    return Classification(problem, scores)


def initial_scores(problem: Problem, recipe: Recipe) -> Floats:
    return _with_known(shares_of(METHODS[recipe.method].score(problem)), problem.known)


def after_vote(problem: Problem, scores: Floats, neighbours: NDArray[np.int32]) -> Floats:
    return _with_known(shares_of(majority_vote(scores, neighbours)), problem.known)


def check_answer_options(top: int, threshold: float) -> None:
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}.")
    if not 0 <= threshold <= 1:
        raise UsageError(f"--threshold is a confidence from 0 to 1, not {threshold}.")


def _with_known(scores: Floats, known: Numbers | None) -> Floats:
    if known is not None:
        set_certain(scores, known)
    return scores
