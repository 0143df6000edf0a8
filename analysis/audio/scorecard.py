"""The results of training and of evaluation, as data and as tables."""

from dataclasses import asdict, dataclass
from typing import Any

from analysis.table import Column, Table
from crawler.wording import counted


@dataclass(frozen=True)
class Trained:
    """What `audio train` did. The classic recipe chooses nothing and holds nothing out."""

    tracks: int
    genres: list[str]
    skipped: dict[str, str]  # file: reason
    group_weights: dict[str, float]
    dropped_blocks: list[str]
    held_out_accuracy: float | None  # a little optimistic: the same scores chose the settings

    def headline(self) -> str:
        text = f"Learned {len(self.genres)} genres from {counted(self.tracks, 'track')}"
        text += f"; {counted(len(self.skipped), 'file')} left out." if self.skipped else "."
        if self.held_out_accuracy is None:
            return text
        weights = ", ".join(f"{group} {weight:g}" for group, weight in self.group_weights.items())
        return (
            f"{text}\nWeights: {weights}. Dropped: {', '.join(self.dropped_blocks) or 'nothing'}."
            f"\nAbout {self.held_out_accuracy:.0%} of held-out tracks were right;"
            " `bandkin audio evaluate` measures this strictly."
        )


@dataclass(frozen=True)
class GenreRates:
    genre: str
    tracks: int
    precision: float | None  # None if the genre was never the answer
    recall: float  # the genre's hit rate
    f1: float


@dataclass(frozen=True)
class ModelScores:
    method: str
    accuracy: float
    accuracy_interval: tuple[float, float]  # 95%, taking tracks as independent
    training_accuracy: float
    macro_recall: float
    calibration_error: float
    accuracy_by_k: dict[int, float]  # of the classic recipe
    per_genre: list[GenreRates]
    confusion: list[list[int]]  # true genre × answer


@dataclass(frozen=True)
class AudioEvaluation:
    """`result.methods[0].accuracy`, or `result["classic"].accuracy`."""

    tracks: int  # that were scored
    skipped: dict[str, str]  # file: reason
    protocol: str
    genres: list[str]
    majority_genre: str
    majority_baseline: float
    methods: list[ModelScores]

    def __getitem__(self, method: str) -> ModelScores:
        return {scores.method: scores for scores in self.methods}[method]

    def to_dict(self) -> dict[str, Any]:
        result = asdict(self)
        for scores in result["methods"]:
            low, high = scores["accuracy_interval"]
            scores["accuracy_interval"] = {"low": low, "high": high}
            scores["accuracy_by_k"] = {str(k): rate for k, rate in scores["accuracy_by_k"].items()}
        return result

    def headline(self) -> str:
        return (
            f"Scored {counted(self.tracks, 'track')} on {self.protocol}."
            f" Left out as unusable: {len(self.skipped):,}."
            f" Always answering {self.majority_genre} would score {self.majority_baseline:.3f}."
        )

    def sections(self) -> dict[str, Table]:
        """The comparison of methods, then the details of the first."""
        first = self.methods[0]
        summary: dict[str, Column] = {
            "method": [scores.method for scores in self.methods],
            "accuracy": [scores.accuracy for scores in self.methods],
            "95%": ["{:.3f}–{:.3f}".format(*scores.accuracy_interval) for scores in self.methods],
            "on training": [scores.training_accuracy for scores in self.methods],
            "macro recall": [scores.macro_recall for scores in self.methods],
            "ECE": [scores.calibration_error for scores in self.methods],
        }
        per_genre = {
            name: [getattr(rates, name) for rates in first.per_genre]
            for name in ("genre", "tracks", "precision", "recall", "f1")
        }
        numbers = range(1, len(self.genres) + 1)
        answers = dict(zip(map(str, numbers), zip(*first.confusion, strict=True), strict=True))
        confusion: dict[str, Column] = {"#": list(numbers), "true genre": self.genres, **answers}
        return {
            "Methods": Table("evaluation", summary),
            f"Genres: {first.method}": Table("evaluation", per_genre),
            f"Confusion: {first.method}": Table("evaluation", confusion),
        }
