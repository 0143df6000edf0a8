"""Evaluations in the shape that `page/accuracy.js` draws."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analysis.evaluation.scorecard import Scorecard, Scores
from analysis.evidence import Evidence
from analysis.genres import Recipe, evaluate
from analysis.genres.given import Genres, by_artist
from crawler.errors import BandkinError
from crawler.files.labels import Label
from crawler.wording import counted

if TYPE_CHECKING:
    from analysis.audio.evaluation import AudioEvaluation

MOST_VOTERS = 10
NO_ANSWER = "no answer"


@dataclass(frozen=True)
class Accuracy:
    """The first method of `result`. For artists, `truth` has the labels that each was given."""

    title: str
    about: str
    result: Scorecard[Any]
    curve: dict[str, Any] | None
    note: str = ""
    truth: Mapping[int, list[str]] = field(default_factory=dict)

    def content(self, names: Sequence[str], ranks: NDArray[np.intp]) -> dict[str, Any]:
        """The confusion matrix comes without its empty rows and columns."""
        result = self.result
        scores: Scores = result.methods[0]
        confusion = np.array(scores.confusion)
        rows = np.flatnonzero(confusion.any(axis=1))
        columns = np.union1d(rows, np.flatnonzero(confusion.any(axis=0)))
        return {
            "title": self.title,
            "about": self.about,
            "note": self.note,
            "figures": {
                "accuracy": scores.accuracy,
                "macro recall": scores.macro_recall,
                "macro F1": scores.macro_f1,
                "answered": scores.coverage,
                f"always saying {result.majority_genre}": result.majority_baseline,
            },
            "labels": [rates.genre for rates in scores.per_genre],
            "answers": [[*result.genres, NO_ANSWER][answer] for answer in columns],
            "noAnswer": NO_ANSWER,
            "confusion": confusion[np.ix_(rows, columns)].tolist(),
            "outcomes": self._outcomes(names, ranks, rows, columns) if self.truth else [],
            "rates": [
                {name: value for name, value in asdict(rates).items() if name != "recall_interval"}
                for rates in scores.per_genre
            ],
            "curve": self.curve,
        }

    def _outcomes(
        self,
        names: Sequence[str],
        ranks: NDArray[np.intp],
        rows: NDArray[np.intp],
        columns: NDArray[np.intp],
    ) -> list[dict[str, Any]]:
        """Each artist's cell, the most prominent first. One that is not shown has the rank -1."""
        artists, truth, answers = self.result.methods[0].outcomes
        cells = zip(
            artists.tolist(),
            np.searchsorted(rows, truth).tolist(),
            np.searchsorted(columns, answers % (len(self.result.genres) + 1)).tolist(),
            strict=True,
        )
        return [
            {
                "name": names[artist],
                "rank": ranks[artist],
                "truth": ", ".join(self.truth[artist]),
                "row": row,
                "column": column,
            }
            for artist, row, column in sorted(cells, key=lambda cell: ranks[cell[0]] % len(ranks))
        ]


def genre_accuracy(evidence: Evidence, truth: Sequence[Label], genres: Genres | None) -> Accuracy:
    """The default method, which is told the names of the genres and nothing else."""
    found, outside = by_artist(evidence, truth)
    artists = evidence.artists
    inside = [
        Label(artist=artists.names[row], label=label, artist_id=artists.ids[row])
        for row, labels in found.items()
        for label in labels
    ]
    genres = genres or [(label,) for label in sorted({row.label for row in truth})]
    result = evaluate(evidence, inside, genres=genres)
    low, high = result.methods[0].accuracy_interval
    about = (
        f"{counted(result.artists, 'labelled artist')}; the method saw only the genres' names."
        f" The 95% interval of the accuracy is {low:.1%} to {high:.1%}."
    )
    note = (
        f"Not scored: {counted(len(outside), 'labelled artist')} that the collection lacks, or"
        " has several of. `bandkin add` the file of labels to score them all."
    )
    curve = _voting_curve(evidence, inside, genres)
    return Accuracy("Genres of artists", about, result, curve, note if outside else "", found)


def _voting_curve(
    evidence: Evidence, truth: Sequence[Label], genres: Genres
) -> dict[str, Any] | None:
    try:
        (voted,) = evaluate(evidence, truth, [Recipe(vote=MOST_VOTERS)], genres=genres).methods
    except BandkinError:  # the evidence gives genres but no neighbours
        return None
    return {"axis": "k neighbours voting", "points": list(enumerate(voted.accuracy_by_k))}


def audio_accuracy(result: "AudioEvaluation") -> Accuracy:
    """The first method in detail. The curve is that of the classic nearest-neighbour recipe."""
    first = result.methods[0]
    axis = "k nearest tracks, in the classic recipe"
    curves = (
        {"axis": axis, "points": list(scores.accuracy_by_k.items())}
        for scores in result.methods
        if scores.accuracy_by_k
    )
    about = f"The {first.method} model, on {counted(result.tracks, 'track')}: {result.protocol}."
    return Accuracy("Genres from audio", about, result, next(curves, None))
