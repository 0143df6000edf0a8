"""The result of an evaluation, as data and as tables."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from analysis.genres.metrics import Costs, Interval
from analysis.table import Table


@dataclass(frozen=True)
class GenreRates:
    genre: str
    artists: int
    precision: float | None  # None if the genre was never the answer
    recall: float
    f1: float
    recall_interval: Interval


@dataclass(frozen=True)
class MethodScores:
    """Intervals are 95%. `accuracy` is over all artists: no answer is a wrong answer."""

    method: str
    profile: str | None
    vote: int
    accuracy: float
    accuracy_interval: Interval
    coverage: float
    accuracy_answered: float | None
    macro_recall: float
    macro_recall_interval: Interval
    macro_f1: float
    macro_f1_interval: Interval
    weighted_accuracy: float
    calibration_error: float
    accuracy_by_k: list[float]  # with 0, 1… `vote` neighbours voting
    per_genre: list[GenreRates]
    confusion: list[list[int]]  # true genre × answer; the last column is no answer

    @property
    def name(self) -> str:
        return f"{self.method} ({self.profile})" if self.profile else self.method


@dataclass(frozen=True)
class GenreEvaluation:
    """`result.methods[0].accuracy`, or `result["top-tag"].accuracy`."""

    artists: int
    not_in_collection: int  # they count as unanswered
    genres: list[str]
    majority_genre: str
    majority_baseline: float
    costs: Costs
    methods: list[MethodScores]

    def __getitem__(self, name: str) -> MethodScores:
        return {scores.name: scores for scores in self.methods}[name]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, dict_factory=_with_named_pairs)

    def headline(self) -> str:
        return (
            f"{self.artists:,} artists. Always answering {self.majority_genre} would score"
            f" {self.majority_baseline:.3f}. In the weighted accuracy an error costs"
            f" {self.costs.inside:g} inside the right broad genre and {self.costs.outside:g}"
            " outside it."
        )

    def sections(self) -> dict[str, Table]:
        """Every table, by title."""
        tables = {"Methods": self.summary()}
        if self.methods[0].vote:
            tables["Accuracy with k neighbours voting"] = self.by_k()
        for scores in self.methods:
            tables[f"Genres: {scores.name}"] = self.per_genre(scores)
            tables[f"Confusion: {scores.name}"] = self.confusion(scores)
        return tables

    def summary(self) -> Table:
        """One row for each method."""
        return _table(
            {
                "method": scores.name,
                "accuracy": scores.accuracy,
                "95%": _span(scores.accuracy_interval),
                "coverage": scores.coverage,
                "of answered": scores.accuracy_answered,
                "macro recall": scores.macro_recall,
                "macro F1": scores.macro_f1,
                "weighted": scores.weighted_accuracy,
                "ECE": scores.calibration_error,
            }
            for scores in self.methods
        )

    def by_k(self) -> Table:
        """Accuracy against the number of voting neighbours, a column for each method."""
        columns = {scores.name: scores.accuracy_by_k for scores in self.methods}
        return Table("evaluation", {"k": list(range(self.methods[0].vote + 1)), **columns})

    def per_genre(self, scores: MethodScores) -> Table:
        return _table(
            {
                "genre": rates.genre,
                "artists": rates.artists,
                "precision": rates.precision,
                "recall": rates.recall,
                "95%": _span(rates.recall_interval),
                "F1": rates.f1,
            }
            for rates in scores.per_genre
        )

    def confusion(self, scores: MethodScores) -> Table:
        """A row for each true genre; the columns are the answers, by the number of their row."""
        answers = [*(str(number + 1) for number in range(len(self.genres))), "none"]
        return _table(
            {"#": number, "true genre": genre, **dict(zip(answers, row, strict=True))}
            for number, (genre, row) in enumerate(
                zip(self.genres, scores.confusion, strict=True), 1
            )
        )


def _with_named_pairs(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {k: v._asdict() if isinstance(v, Interval | Costs) else v for k, v in fields}


def _span(interval: Interval) -> str:
    return f"{interval.low:.3f}–{interval.high:.3f}"


def _table(rows: Iterator[dict[str, Any]]) -> Table:
    listed = list(rows)
    return Table("evaluation", {name: [row[name] for row in listed] for name in listed[0]})
