"""The page's data comes in parts, which `page/parts.js` reads as they are needed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from analysis.formats.rows import as_json

ARTISTS_IN_A_PART = 250

Shown: TypeAlias = NDArray[np.intp]  # the collection's rows on the page, the most prominent first
Columns: TypeAlias = dict[str, Any]  # each has a value for every shown artist, in that order


class Content(NamedTuple):
    summary: dict[str, Any]  # is in the page itself
    parts: dict[str, Any]  # by name


class Numbering:
    """Gives each text the next number on first sight."""

    def __init__(self) -> None:
        self._number_of: defaultdict[str, int] = defaultdict(count().__next__)

    def __call__(self, texts: Iterable[str]) -> list[int]:
        return list(map(self._number_of.__getitem__, texts))

    def texts(self) -> list[str]:
        return list(self._number_of)


class NeighbourLists(NamedTuple):
    """One measure's neighbours of each shown artist in turn, in parallel sequences."""

    starts: NDArray[np.intp]  # of each artist's, and the end
    ranks: NDArray[np.intp]
    scores: NDArray[np.float64]
    reasons: list[str]

    def of_artists(self, start: int, stop: int, numbered: Numbering) -> list[Any]:
        """Each neighbour as its rank, its score and the lines of its reason."""
        pairs = slice(self.starts[start], self.starts[stop])
        columns = self.ranks[pairs].tolist(), self.scores[pairs].tolist(), self.reasons[pairs]
        entries = [
            (rank, score, *numbered(reason.split("; ")))
            for rank, score, reason in zip(*columns, strict=True)
        ]
        return split_by_sizes(entries, np.diff(self.starts[start : stop + 1]).tolist())


def ranks_of(shown: Shown, size: int) -> NDArray[np.intp]:
    """The rank on the page of each of `size` rows, or -1; and -1 for the row -1."""
    ranks = np.full(size + 1, -1)
    ranks[shown] = np.arange(len(shown))
    return ranks


def split_by_sizes(values: Sequence[Any], sizes: Iterable[int]) -> list[Any]:
    end = 0
    return [values[end : (end := end + size)] for size in sizes]


def detail_parts(
    details: Columns, neighbours: Sequence[NeighbourLists], size: int
) -> Iterator[tuple[str, orjson.Fragment]]:
    """The details of some artists at a time. Texts that recur are numbers into `phrases`.

    Each part becomes JSON at once, which takes a tenth of the memory of its lists.
    """
    for number, start in enumerate(range(0, size, ARTISTS_IN_A_PART)):
        stop, numbered = min(start + ARTISTS_IN_A_PART, size), Numbering()
        part = {name: column[start:stop] for name, column in details.items()}
        for name in ("tags", "kinds"):
            part[name] = list(map(numbered, part[name]))
        by_measure = [lists.of_artists(start, stop, numbered) for lists in neighbours]
        part["neighbours"] = [[lists[n] for lists in by_measure] for n in range(stop - start)]
        yield f"details-{number}", orjson.Fragment(as_json(part | {"phrases": numbered.texts()}))
