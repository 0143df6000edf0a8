"""Genres and labelled artists, as the calls take them: from a file or from Python."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from analysis.evaluation.outside import as_mapping
from crawler.errors import UsageError
from crawler.files.inputs import PathLike
from crawler.files.labels import Label, read_labels, read_terms

GenresLike: TypeAlias = PathLike | Iterable[str | Sequence[str]]
LabelsLike: TypeAlias = PathLike | Iterable[Any]  # a file, a table, or a mapping to genres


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
    given: Any = as_mapping(labels)
    if not isinstance(given, Mapping) or not isinstance(given.get("artist", ""), str):
        return [] if given is None else read_labels(given)
    texts = (*given, *given.values())
    if not given or not all(isinstance(text, str) and text.strip() for text in texts):
        raise UsageError("Give at least one labelled artist, each with a label that is a text.")
    return [Label(artist, label) for artist, label in given.items()]
