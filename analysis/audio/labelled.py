"""Labelled tracks, from a table or genre folders, and which of them must stay together."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from analysis.audio.extraction import Extracted, Extractor
from analysis.audio.features.arrays import TINY, Array
from analysis.audio.models import Model, Nearest
from analysis.audio.tracks import listed_file
from analysis.audio.training import Examples, fit_classic, fit_linear
from crawler.errors import BandkinError
from crawler.files.inputs import PathLike, shown
from crawler.files.music import audio_files, read_song
from crawler.files.table import TableReader
from crawler.names import is_placeholder, loose_key, name_key, split_guests
from crawler.progress import log, progress
from crawler.wording import counted

# All chosen.
LEAST_PER_GENRE = 2
# Two tracks are one recording if their mean squared difference, in variances, is below this.
# For unrelated tracks it is about 2.
SAME_RECORDING = 0.1
_COMPARED_COLUMNS = 256
_ROWS_AT_ONCE = 1_000


class Labelled(NamedTuple):
    file: Path
    genre: str
    artist: str = ""
    split: str = ""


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


def read_labelled(labels: PathLike) -> list[Labelled]:
    """Each file once, sorted. Where the table names no artist, the file's tags do."""
    path = Path(labels).expanduser()
    spellings: dict[str, str] = {}
    found: dict[str, Labelled] = {}
    for track in _in_folders(path) if path.is_dir() else _in_table(labels):
        genre = spellings.setdefault(name_key(track.genre), track.genre)
        first = found.setdefault(os.path.realpath(track.file), track._replace(genre=genre))
        if first.genre != genre:
            raise BandkinError(
                f"{labels}: {shown(track.file)} is labelled both {first.genre!r} and {genre!r}."
                " Give each file one genre."
            )
    if len(spellings) < 2:
        raise BandkinError(
            f"{labels}: found {len(spellings)} of the two or more genres needed. Give a table of"
            " file and genre, or a folder that holds one folder for each genre."
        )
    return sorted(map(_with_artist, found.values()))


def _in_folders(root: Path) -> Iterator[Labelled]:
    for file in audio_files(root):
        genre, *below = file.relative_to(root).parts
        if below:
            yield Labelled(file, shown(genre))
        else:
            log.warning("Skipped %s: it is in no genre's folder.", shown(file))


def _in_table(path: PathLike) -> Iterator[Labelled]:
    table = TableReader(path, ("file", "genre"), ("artist", "split"))
    for file, genre, artist, split in table:
        yield Labelled(listed_file(table.source, file), genre, artist, split.casefold())
    for line in table.source.tally.lines():
        log.info("%s", line)


def _with_artist(track: Labelled) -> Labelled:
    if track.artist or not os.access(track.file, os.R_OK) or not track.file.is_file():
        return track
    return track._replace(artist=read_song(track.file).artist)


def artist_keys(credit: str) -> list[str]:
    """Everyone on a track. Keys are loose: to join two artists by mistake only errs on caution."""
    keys = (name_key(name) for part in credit.split(";") for name in split_guests(part))
    return [loose_key(key) for key in keys if not is_placeholder(key)]


def examples_of(tracks: list[Labelled], extracted: Extracted) -> Examples:
    """The usable tracks. Those that share an artist or a recording, however indirectly, group."""
    usable = [tracks[place] for place in extracted.usable]
    genres, labels, counts = np.unique(
        [track.genre for track in usable], return_inverse=True, return_counts=True
    )
    if (counts >= LEAST_PER_GENRE).sum() < 2:
        raise BandkinError(
            f"At least two genres need {LEAST_PER_GENRE} usable tracks each; twenty each is a fair"
            " start."
        )
    first_track: dict[str, int] = {}
    links = [
        (row, first_track.setdefault(key, row))
        for row, track in enumerate(usable)
        for key in artist_keys(track.artist)
    ]
    ends = np.array([*links, *enumerate(_first_copies(extracted.vectors.rows))]).T
    graph = sparse.coo_array((np.ones(ends.shape[1]), ends), shape=(len(usable),) * 2)
    groups = connected_components(graph, directed=False)[1]
    return Examples(extracted.vectors, labels, groups, tuple(genres.tolist()))


def skipped_files(tracks: list[Labelled], extracted: Extracted) -> dict[str, str]:
    return {shown(tracks[place].file): reason for place, reason in extracted.skipped.items()}


def train(tracks: list[Labelled], kind: type[Model], extractor: Extractor) -> tuple[Model, Trained]:
    extracted = extractor.extract([track.file for track in tracks], kind.features)
    examples = examples_of(tracks, extracted)
    skipped = skipped_files(tracks, extracted)
    learned = partial(Trained, len(examples.labels), list(examples.genres), skipped)
    if kind is Nearest:
        return fit_classic(examples), learned({}, [], None)
    with progress("Fitting"):
        model, settings, accuracy = fit_linear(examples)
    return model, learned(settings.weights, sorted(settings.dropped), accuracy)


def _first_copies(vectors: Array) -> Iterator[int]:
    """For each track, the first that is the same recording: usually itself."""
    columns = vectors[:, :: max(vectors.shape[1] // _COMPARED_COLUMNS, 1)]
    points = (columns - columns.mean(0)) / (columns.std(0) + TINY) / columns.shape[1] ** 0.5
    lengths = np.square(points).sum(1)
    for start in range(0, len(points), _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        distances = (
            lengths[start:end, None] + lengths[:end] - 2 * points[start:end] @ points[:end].T
        )
        yield from (distances < SAME_RECORDING).argmax(1).tolist()
