"""The scores of several classifiers on one truth, as data and as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from analysis.evaluation import metrics
from analysis.evaluation.metrics import Costs, Counts, Interval
from analysis.table import Table


@dataclass(frozen=True)
class GenreRates:
    genre: str
    size: int  # how many are truly of this genre
    precision: float | None  # None if the genre was never the answer
    recall: float
    f1: float
    recall_interval: Interval


@dataclass(frozen=True)
class Scores:
    """One method's scores. Intervals are 95%, and no answer is a wrong answer."""

    method: str
    accuracy: float
    accuracy_interval: Interval
    coverage: float
    accuracy_answered: float | None
    macro_recall: float
    macro_recall_interval: Interval
    macro_f1: float
    macro_f1_interval: Interval
    calibration_error: float | None  # None for a method that gives no confidence
    per_genre: list[GenreRates]
    confusion: list[list[int]]  # true genre × answer, as from `metrics.confusion_matrix`

    @classmethod
    def of(
        cls,
        method: str,
        genres: Sequence[str],
        confusion: Counts,
        confidence: NDArray[Any],
        correct: NDArray[np.bool_],
        **more: Any,
    ) -> Self:
        """`confidence` and `correct` have an entry for each answer; `more` is a subclass's."""
        right, sizes, said = metrics.margins(confusion)
        precision, recall, f1 = metrics.precision_recall_f1(right, sizes, said)
        recall_interval, f1_interval = metrics.macro_intervals(confusion)
        return cls(
            method=method,
            accuracy=float(right.sum() / sizes.sum()),
            accuracy_interval=metrics.wilson(int(right.sum()), int(sizes.sum())),
            coverage=float(said.sum() / sizes.sum()),
            accuracy_answered=float(right.sum() / said.sum()) if said.any() else None,
            macro_recall=float(recall[sizes > 0].mean()),
            macro_recall_interval=recall_interval,
            macro_f1=float(f1[sizes > 0].mean()),
            macro_f1_interval=f1_interval,
            calibration_error=None
            if np.isnan(confidence).any()
            else metrics.calibration_error(confidence, correct),
            per_genre=[
                GenreRates(
                    genres[genre],
                    int(sizes[genre]),
                    float(precision[genre]) if said[genre] else None,
                    float(recall[genre]),
                    float(f1[genre]),
                    metrics.wilson(int(right[genre]), int(sizes[genre])),
                )
                for genre in np.flatnonzero(sizes).tolist()
            ],
            confusion=confusion.tolist(),
            **more,
        )

    @property
    def name(self) -> str:
        return self.method

    def summary_row(self) -> dict[str, Any]:
        return {
            "method": self.name,
            "accuracy": self.accuracy,
            "95%": _span(self.accuracy_interval),
            "coverage": self.coverage,
            "of answered": self.accuracy_answered,
            "macro recall": self.macro_recall,
            "macro F1": self.macro_f1,
            "ECE": self.calibration_error,
        }


S = TypeVar("S", bound=Scores)


@dataclass(frozen=True)
class Scorecard(Generic[S]):
    """`result.methods[0].accuracy`, or `result[name].accuracy`."""

    unit: ClassVar[str]  # what is classified, in the plural

    genres: list[str]
    majority_genre: str
    majority_baseline: float
    methods: list[S]

    @classmethod
    def of(cls, genres: Sequence[str], truth: NDArray[Any], methods: list[S], **more: Any) -> Self:
        sizes = np.bincount(truth)
        majority = genres[int(sizes.argmax())], float(sizes.max() / sizes.sum())
        return cls(list(genres), *majority, methods, **more)

    def __getitem__(self, name: str) -> S:
        return {scores.name: scores for scores in self.methods}[name]

    def to_dict(self) -> dict[str, Any]:
        def as_json(fields: list[tuple[str, Any]]) -> dict[str, Any]:
            return {self.unit if name == "size" else name: _plain(value) for name, value in fields}

        return asdict(self, dict_factory=as_json)

    def headline(self) -> str:
        return f"Always answering {self.majority_genre} would score {self.majority_baseline:.3f}."

    def summary(self) -> Table:
        """One row for each method."""
        return _table(scores.summary_row() for scores in self.methods)

    def details(self, scores: S) -> dict[str, Table]:
        """One method's tables, by title."""
        return {
            f"Genres: {scores.name}": self.per_genre(scores),
            f"Confusion: {scores.name}": self.confusion(scores),
        }

    def per_genre(self, scores: S) -> Table:
        return _table(
            {
                "genre": rates.genre,
                self.unit: rates.size,
                "precision": rates.precision,
                "recall": rates.recall,
                "95%": _span(rates.recall_interval),
                "F1": rates.f1,
            }
            for rates in scores.per_genre
        )

    def confusion(self, scores: S) -> Table:
        """A row for each true genre; the columns are the answers, by the number of their row."""
        answers = [*(str(number + 1) for number in range(len(self.genres))), "none"]
        return _table(
            {"#": number + 1, "true genre": genre, **dict(zip(answers, row, strict=False))}
            for number, (genre, row) in enumerate(zip(self.genres, scores.confusion, strict=True))
        )


def _plain(value: Any) -> Any:
    if isinstance(value, Interval | Costs):
        return value._asdict()
    return {str(key): entry for key, entry in value.items()} if isinstance(value, dict) else value


def _span(interval: Interval) -> str:
    return f"{interval.low:.3f}–{interval.high:.3f}"


def _table(rows: Iterable[dict[str, Any]]) -> Table:
    listed = list(rows)
    return Table("evaluation", {name: [row[name] for row in listed] for name in listed[0]})
