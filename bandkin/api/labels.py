"""Genres and labelled artists, as the calls take them: from a file or from Python."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from crawler.errors import UsageError
from crawler.files.inputs import PathLike
from crawler.files.labels import Label, read_labels, read_terms

GenresLike: TypeAlias = PathLike | Iterable[str | Sequence[str]]
LabelsLike: TypeAlias = PathLike | Mapping[str, str]


def genres_from(genres: GenresLike | None) -> list[tuple[str, ...]] | None:
    if genres is None:
        return None
    if isinstance(genres, str | os.PathLike):
        if "," in Path(genres).name and not Path(genres).expanduser().exists():
            raise UsageError(f"{genres}: no such file. Write the genres in a file, one a line.")
        return read_terms(genres)
    listed = [(label,) if isinstance(label, str) else tuple(label) for label in genres]
    if not listed or not all(label and all(map(str.strip, label)) for label in listed):
        raise UsageError("`genres` must hold at least one genre, and none may be blank.")
    return listed


def labels_from(labels: LabelsLike | None) -> list[Label]:
    if not isinstance(labels, Mapping):
        return [] if labels is None else read_labels(labels)
    if not labels or not all(map(str.strip, labels.values())):
        raise UsageError("Give at least one labelled artist, and no blank label.")
    return [Label(artist, label) for artist, label in labels.items()]
