"""The page's data comes in parts, which `page/parts.js` reads as they are needed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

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


def ranks_of(shown: Shown, size: int) -> NDArray[np.intp]:
    """The rank on the page of each of `size` rows, or -1; and -1 for the row -1."""
    ranks = np.full(size + 1, -1)
    ranks[shown] = np.arange(len(shown))
    return ranks


def split_by_sizes(values: Sequence[Any], sizes: Iterable[int]) -> list[Any]:
    end = 0
    return [values[end : (end := end + size)] for size in sizes]


def detail_parts(details: Columns, size: int) -> Iterator[tuple[str, Columns]]:
    """The details of some artists at a time. Texts that recur are numbers into `phrases`."""
    for number, start in enumerate(range(0, size, ARTISTS_IN_A_PART)):
        part = {name: column[start : start + ARTISTS_IN_A_PART] for name, column in details.items()}
        numbered = Numbering()
        for name in ("tags", "kinds"):
            part[name] = list(map(numbered, part[name]))
        part["neighbours"] = [
            [[(*pair, *numbered(why.split("; "))) for *pair, why in found] for found in lists]
            for lists in part["neighbours"]
        ]
        yield f"details-{number}", part | {"phrases": numbered.texts()}
