"""What an artist, an album or a track sounds like, and whether that may be relied on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from analysis.audio.tracks import StoredTrack

BUILT_IN_MODEL = "the built-in model"
LIBRARY_MODEL = "a model of your library"
OWN_MODEL = "your model"

SPOKEN = "speech, not music"
UNLIKE = "unlike the genres that the model knows"
UNLISTED = "it sounds like none of the listed genres"
UNCLEAR = "no one genre stands out in its sound"

# Chosen.
LEAST_CONFIDENCE = 0.25
TRUSTED_CONFIDENCE = 0.7  # above `models.CEILING`


class Verdict(NamedTuple):
    label: int | None
    confidence: float
    reason: str  # why there is no label; else empty
    trusted: bool  # enough to overrule a tag or an artist's genre


@dataclass(frozen=True)
class TrackGenres:
    """The imported tracks by sound alone. `rows` are places in `tracks`."""

    model: str
    tracks: "list[StoredTrack]"
    artists: NDArray[Any]  # each track's row in the evidence; -1 for none
    probabilities: NDArray[np.float32]  # track × answer; a row sums to 1 at most
    refusals: dict[int, str]  # by track: why its row is zero
    known: NDArray[np.bool_]  # the answers that the model could give
    labels: int  # the answers are that many labels, then the unlisted genres

    def knows(self, label: int) -> bool:
        return bool(self.known[label])

    def spoken(self, rows: Sequence[int]) -> bool:
        return 2 * sum(self.refusals.get(row) == SPOKEN for row in rows) > len(rows)

    def verdict(self, rows: Sequence[int]) -> Verdict:
        mean, reason = self._mean(rows)
        if reason:
            return Verdict(None, 0.0, reason, False)
        label, confidence = int(mean.argmax()), round(float(mean.max()), 4)
        if confidence < LEAST_CONFIDENCE or label >= self.labels:
            return Verdict(None, 0.0, UNLISTED if label >= self.labels else UNCLEAR, False)
        trusted = self.model != BUILT_IN_MODEL and confidence >= TRUSTED_CONFIDENCE
        return Verdict(label, confidence, "", trusted)

    def by_artist(self, size: int) -> NDArray[np.float32]:
        """Artist × answer, for the first `size` artists."""
        means = np.zeros((size, len(self.known)), np.float32)
        order = np.argsort(self.artists, kind="stable").tolist()
        for artist, rows in groupby(order, self.artists.tolist().__getitem__):
            if 0 <= artist < size:
                means[artist], _ = self._mean(list(rows))
        return means

    def _mean(self, rows: Sequence[int]) -> tuple[NDArray[np.float32], str]:
        """Over the tracks that are music, so a skit does not count; or why most are refused."""
        reasons = Counter(self.refusals[row] for row in rows if row in self.refusals)
        if 2 * reasons.total() > len(rows):
            return np.zeros(len(self.known), np.float32), reasons.most_common(1)[0][0]
        music = len(rows) - reasons.total() + reasons[UNLIKE]
        return self.probabilities[list(rows)].sum(0) / music, ""
