"""The one shape of every result: named columns of equal length."""

import os
from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray


class Coded(NamedTuple):
    """A long column of few distinct texts: `labels[code]`, or unknown for a negative code."""

    codes: NDArray[np.integer[Any]]
    labels: Sequence[str]


# An unknown value is None in a list and NaN in an array.
Column: TypeAlias = Sequence[Any] | NDArray[Any] | Coded


@dataclass(frozen=True)
class Table:
    """A result. Iterate over its rows, take `table["score"]`, or `save` it.

    `kind` says which result it is: "similar", "genres", "clusters", "counts"…
    """

    kind: str
    columns: Mapping[str, Column]

    def __len__(self) -> int:
        first = next(iter(self.columns.values()))
        return len(first.codes if isinstance(first, Coded) else first)

    def __getitem__(self, name: str) -> list[Any]:
        column = self.columns[name]
        if isinstance(column, Coded):
            return [column.labels[code] if code >= 0 else None for code in column.codes.tolist()]
        if isinstance(column, np.ndarray):
            return [None if value != value else value for value in column.tolist()]
        return list(column)

    def __iter__(self) -> Iterator[Any]:
        row = namedtuple("Row", list(self.columns), rename=True)  # type: ignore[misc]
        return map(row, *(self[name] for name in self.columns))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table in the format that the extension names."""
        from analysis.export import save

        save(self, path)
