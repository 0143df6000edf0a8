"""What the analysis says of artists and of albums' sound. Each part is worked out on first use."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from analysis.audio.verdicts import TrackGenres, Verdict
from analysis.evidence import Evidence
from analysis.features import amounts_of
from analysis.genres import Classification, Recipe, classify
from analysis.genres.arrays import GIVEN
from analysis.genres.given import Genres
from analysis.genres.methods import DEFAULT_METHOD, TRAINED_METHOD
from analysis.tags import Tag, vocabulary_of
from analysis.tags.cleaning import clean_tags
from crawler.files.labels import Label

LEAST_MENTION = 0.1  # chosen: the weight from which an artist's tag counts as a mention


class Answer(NamedTuple):
    """An artist's row in the result of `classify`."""

    artist: str
    genre: str | None
    confidence: float | None
    status: str
    closest: str | None
    by_sound_alone: bool

    @property
    def is_given(self) -> bool:
        return self.status == GIVEN


class Answers:
    def __init__(self, evidence: Evidence, genres: Genres | None, train: Sequence[Label]) -> None:
        self.evidence, self.genres, self.train = evidence, genres, train

    @cached_property
    def classification(self) -> Classification:
        recipe = Recipe(TRAINED_METHOD if self.train else DEFAULT_METHOD)
        return classify(self.evidence, self.genres, recipe, self.train)

    @cached_property
    def of_artist(self) -> list[Answer]:
        cultural = amounts_of(self.evidence, set(self.classification.problem.kinds) - {"audio"})
        rows = self.classification.table().select(*Answer._fields[:-1])
        return [
            Answer._make((*row, not cultural[artist] and row.status != GIVEN))
            for artist, row in enumerate(rows)
        ]

    @cached_property
    def styles(self) -> dict[int, list[tuple[str, float]]]:
        """By artist, with their confidences, best first."""
        found = defaultdict(list)
        if self.classification.labels.are_genres:
            styles = self.classification.styles
            columns = (styles.artist.tolist(), styles.style.tolist(), styles.confidence.tolist())
            for artist, style, confidence in zip(*columns, strict=True):
                found[artist].append((styles.names[style], confidence))
        return found

    def mentioned(self, artist: int) -> list[Tag]:
        """An artist's styles and its stronger tags."""
        tags = [vocabulary_of(self.evidence).read(style) for style, _ in self.styles[artist]]
        if "tags" in self.classification.problem.kinds:
            cleaned = clean_tags(self.evidence)
            row = cleaned.weights[[artist]]
            tags += [cleaned.entries[tag] for tag in row.indices[row.data >= LEAST_MENTION]]
        return tags

    @cached_property
    def sound(self) -> TrackGenres | None:
        return self.classification.sound if self.evidence.origins("tracks") else None

    def verdict(self, files: Sequence[Path]) -> Verdict | None:
        """By the sound of those of the files that were imported."""
        rows = self._rows(files)
        return self.sound.verdict(rows) if self.sound and rows else None

    def are_spoken(self, files: Sequence[Path]) -> bool:
        return bool(self.sound and self.sound.spoken(self._rows(files)))

    def _rows(self, files: Sequence[Path]) -> list[int]:
        return [row for file in files if (row := self._row_of.get(file)) is not None]

    @cached_property
    def _row_of(self) -> dict[Path, int]:
        return {
            track.file: row for row, track in enumerate(self.sound.tracks if self.sound else ())
        }
