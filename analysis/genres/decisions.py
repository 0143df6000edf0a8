"""From probabilities to answers: a label, none of them, or "I don't know"."""

from dataclasses import dataclass

import numpy as np

from analysis.genres.arrays import GIVEN, OTHER, STATUSES, UNKNOWN, best_of
from analysis.genres.given import Corrected
from analysis.linalg import Floats, Numbers

# Chosen.
LEAST_CONFIDENCE = 0.35  # below it a label is a guess
LEAST_OTHER = 0.5  # for the two likeliest unlisted genres together


@dataclass(frozen=True)
class Decisions:
    names: dict[str, int]  # the labels, the unlisted genres, and then any of the user's own
    genres: Numbers  # collection × rank; UNKNOWN where there is none
    confidence: Floats  # the same shape
    closest: Numbers  # collection: the first genre, or else the likeliest
    status: Numbers  # collection, in STATUSES

    def overrule(self, corrected: Corrected) -> None:
        for artist, answers in corrected.answers.items():
            numbers = list(map(self._number, answers[: self.genres.shape[1]]))
            self.genres[artist], self.confidence[artist] = UNKNOWN, 1
            self.genres[artist, : len(numbers)], self.closest[artist] = numbers, numbers[0]
            self.status[artist] = STATUSES.index(GIVEN)
        for artist, name in corrected.unlisted.items():
            self.genres[artist], self.closest[artist] = UNKNOWN, self._number(name)
            self.status[artist] = STATUSES.index(OTHER)

    def _number(self, name: str) -> int:
        return self.names.setdefault(name, len(self.names))


def decide(
    probabilities: Floats,
    names: list[str],
    listed: int,
    known: Numbers | None,
    *,
    top: int,
    threshold: float,
    may_guess: bool,
) -> Decisions:
    """`probabilities` is collection × name, and the first `listed` names are the labels."""
    scores, unlisted = probabilities[:, :listed], probabilities[:, listed:]
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :top]
    confidence = np.take_along_axis(scores, ranked, axis=1)
    is_guess = confidence[:, 0] < LEAST_CONFIDENCE
    is_other = is_guess & (np.sort(unlisted, axis=1)[:, -2:].sum(axis=1) >= LEAST_OTHER)
    answered = (confidence > 0) & (confidence >= np.float32(threshold))
    answered[is_other if may_guess else is_guess] = False

    closest = np.where(answered[:, 0], ranked[:, 0], best_of(probabilities))
    if is_other.any():
        closest[is_other] = listed + unlisted[is_other].argmax(axis=1)
    is_given = np.zeros_like(is_other) if known is None else known != UNKNOWN
    status = np.select([is_given, answered[:, 0], is_other, closest != UNKNOWN], range(4), 4)
    numbers = {name: number for number, name in enumerate(names)}
    return Decisions(numbers, np.where(answered, ranked, UNKNOWN), confidence, closest, status)
