"""Evaluations in the shape that `page/accuracy.js` draws."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.evidence import Evidence
from analysis.genres import Recipe, evaluate, metrics
from analysis.genres.given import Genres
from crawler.files.labels import Label
from crawler.wording import counted

if TYPE_CHECKING:
    from analysis.audio.scorecard import AudioEvaluation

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
    return _content("Genres of artists", about, result.genres, alone.confusion, curve)


def audio_accuracy(result: "AudioEvaluation") -> dict[str, Any]:
    """The first method in detail. The curve is that of the classic nearest-neighbour recipe."""
    first = result.methods[0]
    confusion = np.pad(first.confusion, ((0, 0), (0, 1)))
    axis = "k nearest tracks, in the classic recipe"
    curves = (
        {"axis": axis, "points": list(scores.accuracy_by_k.items())}
        for scores in result.methods
        if scores.accuracy_by_k
    )
    about = f"The {first.method} model, on {counted(result.tracks, 'track')}: {result.protocol}."
    return _content("Genres from audio", about, result.genres, confusion, next(curves, None))


def _content(
    title: str, about: str, genres: list[str], cells: Any, curve: dict[str, Any] | None
) -> dict[str, Any]:
    """`cells` is true genre × answer, with a last column for no answer."""
    confusion = np.array(cells)
    right, sizes, said = metrics.margins(confusion)
    precision, recall, f1 = metrics.precision_recall_f1(right, sizes, said)
    labelled, answered = np.flatnonzero(sizes), np.flatnonzero(np.append(sizes + said, 0))
    if confusion[:, -1].any():
        answered = np.append(answered, len(genres))
    return {
        "title": title,
        "about": about,
        "figures": {
            "accuracy": right.sum() / sizes.sum(),
            "macro recall": recall[labelled].mean(),
            "macro F1": f1[labelled].mean(),
            "answered": said.sum() / sizes.sum(),
            f"always saying {genres[sizes.argmax()]}": sizes.max() / sizes.sum(),
        },
        "labels": [genres[genre] for genre in labelled],
        "answers": [[*genres, NO_ANSWER][answer] for answer in answered],
        "confusion": confusion[np.ix_(labelled, answered)].tolist(),
        "rates": [
            {
                "genre": genres[genre],
                "size": sizes[genre],
                "precision": precision[genre] if said[genre] else None,
                "recall": recall[genre],
                "f1": f1[genre],
            }
            for genre in labelled
        ],
        "curve": curve,
    }
