"""Methods side by side against a truth. A method sees the truth's genre names, nothing more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple

import numpy as np

from analysis.evaluation import metrics
from analysis.evaluation.outside import MatrixLike, is_estimator
from analysis.evaluation.paired import paired_test
from analysis.evaluation.scorecard import Scorecard, Scores
from analysis.evidence import Evidence
from analysis.features.labelled import estimator_features
from analysis.genres.arrays import UNKNOWN, best_of, folds_of
from analysis.genres.classification import after_vote, initial_scores
from analysis.genres.given import Genres, by_artist, known_labels, labels_for
from analysis.genres.methods import TRAINED_METHOD, Recipe, problem_for, voters
from analysis.genres.outside import fitted_genres, given_genres
from analysis.linalg import Floats, Numbers
from analysis.table import Table
from analysis.tags.labels import Labels
from crawler.errors import UsageError
from crawler.files.labels import Label
from crawler.progress import progress

DEFAULT_FOLDS = 5


class Outcomes(NamedTuple):
    """For each labelled artist of the collection, its cell in the confusion matrix."""

    artists: Numbers
    truth: Numbers
    answers: Numbers  # UNKNOWN for none


@dataclass(frozen=True)
class MethodScores(Scores):
    profile: str | None
    vote: int
    weighted_accuracy: float
    accuracy_by_k: list[float]  # with 0, 1… `vote` neighbours voting
    outcomes: Outcomes = field(repr=False, compare=False)

    @property
    def name(self) -> str:
        return f"{self.method} ({self.profile})" if self.profile else self.method

    def summary_row(self) -> dict[str, Any]:
        return super().summary_row() | {"weighted": self.weighted_accuracy}


@dataclass(frozen=True)
class Comparison:
    """The difference in accuracy on the same artists, its 95% interval, and McNemar's exact p."""

    method: str
    against: str
    difference: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class GenreEvaluation(Scorecard[MethodScores]):
    unit: ClassVar[str] = "artists"

    artists: int
    not_in_collection: int  # they count as unanswered
    costs: metrics.Costs
    comparisons: list[Comparison]

    def headline(self) -> str:
        return (
            f"{self.artists:,} artists. {super().headline()} In the weighted accuracy an error"
            f" costs {self.costs.inside:g} inside the right broad genre and {self.costs.outside:g}"
            " outside it."
        )

    def to_dict(self) -> dict[str, Any]:
        figures = super().to_dict()
        for method in figures["methods"]:
            del method["outcomes"]
        return figures

    def sections(self) -> dict[str, Table]:
        """Every table, by title."""
        tables = {"Methods": self.summary()}
        if self.comparisons:
            tables["Paired differences in accuracy"] = self.differences()
        if self.methods[0].vote:
            tables["Accuracy with k neighbours voting"] = self.by_k()
        for scores in self.methods:
            tables |= self.details(scores)
        return tables

    def differences(self) -> Table:
        """Each outside method against each of bandkin's; without any, each against the first."""
        names = [each.name for each in fields(Comparison)]
        return Table("evaluation", {n: [getattr(c, n) for c in self.comparisons] for n in names})

    def by_k(self) -> Table:
        """Accuracy against the number of voting neighbours, a column for each method."""
        columns = {scores.name: scores.accuracy_by_k for scores in self.methods if scores.vote}
        return Table("evaluation", {"k": list(range(self.methods[0].vote + 1)), **columns})


@dataclass(frozen=True)
class Truth:
    """One entry for each labelled artist: first those of the collection, then the others."""

    artists: Numbers  # of the collection
    accepted: list[list[int]]  # any of an artist's labels is right
    names: list[str]  # the labels, then the true genres that are not among them
    families: list[str]

    def first(self) -> Numbers:
        return np.array([labels[0] for labels in self.accepted])

    def nearest_to(self, predicted: Numbers) -> Numbers:
        pairs = zip(predicted.tolist(), self.accepted, strict=True)
        return np.array([said if said in labels else labels[0] for said, labels in pairs])


class Answers(NamedTuple):
    """For each entry of the truth; `genres` has a row for each number of voters from 0."""

    genres: Numbers
    confidence: Floats


def evaluate(
    evidence: Evidence,
    truth: Sequence[Label],
    recipes: Sequence[Recipe] = (),
    *,
    genres: Genres | None = None,
    train: Sequence[Label] = (),
    folds: int = DEFAULT_FOLDS,
    threshold: float = 0.0,
    costs: metrics.Costs | None = None,
    outside: Mapping[str, Any] | None = None,
    features: MatrixLike | None = None,
) -> GenreEvaluation:
    """Only the trained method gets labels, from `train` or else the truth, less those scored.

    Every artist is taken to be of one of the labels. Corrections are not used: they would be right
    by definition. An estimator among the `outside` methods learns in the trained method's folds,
    from `features` or else the evidence.
    """
    if folds < 2:
        raise UsageError(f"--folds must be at least 2, not {folds}.")
    costs = costs or metrics.Costs()
    labels = labels_for(evidence, genres, train if genres else [*truth, *train])
    answer_key = _truth(evidence, labels, truth)
    recipes, scores, right = recipes or [Recipe()], [], []

    def score(answers: Answers, method: str, profile: str | None = None) -> None:
        answers.genres[-1, answers.confidence < np.float32(threshold)] = UNKNOWN
        scores.append(_scored(method, profile, answer_key, answers, costs))
        right.append(answers.genres[-1] == answer_key.nearest_to(answers.genres[-1]))

    for recipe in recipes:
        known = None
        if recipe.method == TRAINED_METHOD:
            known = known_labels(evidence, labels, train or truth)
        answers = _answers(evidence, labels, recipe, answer_key, known, folds)
        score(answers, recipe.method, recipe.profile)
    for name, method in (outside or {}).items():
        if is_estimator(method):
            splits = _splits(answer_key, known_labels(evidence, labels, train or truth), folds)
            matrix = estimator_features(evidence, recipes[0].kinds, features)
            tested = ((answer_key.artists[entries], taught) for entries, taught in splits)
            said, confidence = fitted_genres(method, matrix, tested, evidence.artists.size)
        else:
            said = given_genres(evidence.artists, labels, method)
            confidence = np.full(len(said), np.nan, np.float32)
        absent = (0, len(answer_key.accepted) - len(answer_key.artists))
        said = np.pad(said[answer_key.artists], absent, constant_values=UNKNOWN)
        score(Answers(said[None], np.pad(confidence[answer_key.artists], absent)), name)
    own = len(recipes) if outside else 1
    comparisons = [
        Comparison(scores[a].name, scores[b].name, *paired_test(right[a], right[b]))
        for a in range(own, len(scores))
        for b in range(own)
    ]
    return GenreEvaluation.of(
        answer_key.names,
        answer_key.first(),
        scores,
        artists=len(answer_key.accepted),
        not_in_collection=len(answer_key.accepted) - len(answer_key.artists),
        costs=costs,
        comparisons=comparisons,
    )


def _truth(evidence: Evidence, labels: Labels, rows: Sequence[Label]) -> Truth:
    found, missing = by_artist(evidence, rows)
    number_of = {name: labels.nearest(name) for name in sorted({row.label for row in rows})}
    unlisted = [name for name, number in number_of.items() if number == UNKNOWN]
    number_of.update((name, number) for number, name in enumerate(unlisted, len(labels)))
    artists = sorted(found)
    accepted = [
        [number_of[name] for name in names]
        for names in (*map(found.get, artists), *missing)
        if names
    ]
    return Truth(np.array(artists), accepted, labels.names + unlisted, labels.families() + unlisted)


def _answers(
    evidence: Evidence,
    labels: Labels,
    recipe: Recipe,
    truth: Truth,
    known: Numbers | None,
    folds: int,
) -> Answers:
    genres = np.full((recipe.vote + 1, len(truth.accepted)), UNKNOWN)
    confidence = np.zeros(len(truth.accepted), np.float32)
    splits = list(_splits(truth, known, folds))
    with progress(f"Evaluating {recipe.method}", len(splits)) as task:
        for entries, taught in splits:
            problem = problem_for(evidence, labels, recipe, taught, closed=True)
            scores = initial = initial_scores(problem, recipe)
            nearest = voters(evidence, recipe) if recipe.vote else np.empty((0, 0), np.int32)
            for k in range(recipe.vote + 1):
                if k:
                    scores = after_vote(problem, initial, nearest[:, :k])
                genres[k, entries] = best_of(scores[truth.artists[entries]])
            confidence[entries] = scores[truth.artists[entries]].max(axis=1)
            task.done += 1
    return Answers(genres, confidence)


def _splits(
    truth: Truth, known: Numbers | None, folds: int
) -> Iterator[tuple[Numbers, Numbers | None]]:
    """Entries to score, each lot with the labels that a model may learn from meanwhile."""
    if known is None or (known[truth.artists] == UNKNOWN).all():
        yield np.arange(len(truth.artists)), known
        return
    for entries in folds_of(truth.first()[: len(truth.artists)], folds):
        taught = known.copy()
        taught[truth.artists[entries]] = UNKNOWN
        yield entries, taught


def _scored(
    method: str, profile: str | None, truth: Truth, answers: Answers, costs: metrics.Costs
) -> MethodScores:
    predicted = answers.genres[-1]
    true, answered = truth.nearest_to(predicted), predicted != UNKNOWN
    confusion = metrics.confusion_matrix(true, predicted, len(truth.names))
    listed = len(truth.artists)
    return MethodScores.of(
        method,
        truth.names,
        confusion,
        answers.confidence[answered],
        (predicted == true)[answered],
        profile=profile,
        vote=len(answers.genres) - 1,
        weighted_accuracy=metrics.weighted_accuracy(confusion, truth.families, costs),
        accuracy_by_k=[float((row == truth.nearest_to(row)).mean()) for row in answers.genres],
        outcomes=Outcomes(truth.artists, true[:listed], predicted[:listed]),
    )
