"""Evaluations in the shape that `page/accuracy.js` draws."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.evaluation.scorecard import Scorecard, Scores
from analysis.evidence import Evidence
from analysis.genres import Recipe, evaluate
from analysis.genres.given import Genres
from crawler.files.labels import Label
from crawler.wording import counted

if TYPE_CHECKING:
    from analysis.audio.evaluation import AudioEvaluation

MOST_VOTERS = 10
NO_ANSWER = "no answer"


def genre_accuracy(
    evidence: Evidence, truth: Sequence[Label], genres: Genres | None
) -> dict[str, Any]:
    """The default method, which is told the names of the genres and nothing else."""
    result = evaluate(evidence, truth, [Recipe(), Recipe(vote=MOST_VOTERS)], genres=genres)
    alone, voted = result.methods
    low, high = alone.accuracy_interval
    about = (
        f"{counted(result.artists, 'labelled artist')}; the method saw only the genres' names."
        f" The 95% interval of the accuracy is {low:.1%} to {high:.1%}."
    )
    curve = {"axis": "k neighbours voting", "points": list(enumerate(voted.accuracy_by_k))}
    return _content("Genres of artists", about, result, curve)


def audio_accuracy(result: "AudioEvaluation") -> dict[str, Any]:
    """The first method in detail. The curve is that of the classic nearest-neighbour recipe."""
    first = result.methods[0]
    axis = "k nearest tracks, in the classic recipe"
    curves = (
        {"axis": axis, "points": list(scores.accuracy_by_k.items())}
        for scores in result.methods
        if scores.accuracy_by_k
    )
    about = f"The {first.method} model, on {counted(result.tracks, 'track')}: {result.protocol}."
    return _content("Genres from audio", about, result, next(curves, None))


def _content(
    title: str, about: str, result: Scorecard[Any], curve: dict[str, Any] | None
) -> dict[str, Any]:
    """The first method's figures; its confusion matrix without the empty rows and columns."""
    scores: Scores = result.methods[0]
    confusion = np.array(scores.confusion)
    labelled = np.flatnonzero(confusion.any(axis=1))
    answered = np.union1d(labelled, np.flatnonzero(confusion.any(axis=0)))
    return {
        "title": title,
        "about": about,
        "figures": {
            "accuracy": scores.accuracy,
            "macro recall": scores.macro_recall,
            "macro F1": scores.macro_f1,
            "answered": scores.coverage,
            f"always saying {result.majority_genre}": result.majority_baseline,
        },
        "labels": [rates.genre for rates in scores.per_genre],
        "answers": [[*result.genres, NO_ANSWER][answer] for answer in answered],
        "confusion": confusion[np.ix_(labelled, answered)].tolist(),
        "rates": [
            {name: value for name, value in asdict(rates).items() if name != "recall_interval"}
            for rates in scores.per_genre
        ],
        "curve": curve,
    }
