"""What two artists share, in the words of a reason."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.linalg import Numbers, row_sizes
from crawler.wording import counted

CELLS_AT_ONCE = 5_000_000


@dataclass(slots=True)
class Reason:
    """What two artists share. `str(reason)` says it in a line."""

    tags: list[str] = field(default_factory=list)
    shared: dict[str, int] = field(default_factory=dict)  # by noun: {"playlist": 12}
    remarks: list[str] = field(default_factory=list)  # "listed by lastfm"

    def __bool__(self) -> bool:
        return bool(self.tags or self.shared or self.remarks)

    def __str__(self) -> str:
        counts = [counted(number, noun) for noun, number in self.shared.items()]
        parts = map(", ".join, (self.tags, counts, self.remarks))
        return "; ".join(filter(None, parts)) or "alike only indirectly"


def add_counts(noun: str, counts: NDArray[Any], found: list[Reason]) -> None:
    for pair in np.flatnonzero(counts):
        found[pair].shared[noun] = int(counts[pair])


def in_common(
    matrix: sparse.csr_array, a: Numbers, b: Numbers
) -> Iterator[tuple[slice, sparse.csr_array]]:
    """Some of the pairs at a time, and the products of their rows, cell by cell."""
    sizes = row_sizes(matrix)
    batch = np.cumsum(sizes[a] + sizes[b]) // CELLS_AT_ONCE
    for start, end in pairwise([*np.flatnonzero(np.diff(batch, prepend=-1)).tolist(), len(a)]):
        yield slice(start, end), matrix[a[start:end]].multiply(matrix[b[start:end]])
