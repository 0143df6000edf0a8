"""Named columns of equal length: what every format writes."""

from collections import defaultdict, namedtuple
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

PREVIEW_ROWS = 20


class Coded(NamedTuple):
    """A long column of few distinct texts: `labels[code]`, or unknown for a negative code."""

    codes: NDArray[np.integer[Any]]
    labels: Sequence[str]


# An unknown value is None in a list and NaN in an array.
Column: TypeAlias = Sequence[Any] | NDArray[Any] | Coded
Rows: TypeAlias = slice | NDArray[np.integer[Any]]


@dataclass(frozen=True, repr=False)
class Frame:
    """`kind` says which result it is: "similar", "genres", "clusters", "counts"…

    `artists` lists everyone the result is about, with the columns `artist` and `artist_id`. Those
    without a row here still get an item in a Collection, a node in a graph and a row in a matrix.
    """

    kind: str
    columns: Mapping[str, Column]
    artists: "Frame | None" = None

    def __len__(self) -> int:
        first = next(iter(self.columns.values()))
        return len(first.codes if isinstance(first, Coded) else first)

    def __getitem__(self, name: str) -> list[Any]:
        return values_of(self.columns[name])

    def __iter__(self) -> Iterator[Any]:
        row = namedtuple("Row", list(self.columns), rename=True)  # type: ignore[misc]
        return map(row, *(self[name] for name in self.columns))

    def head(self, rows: int = PREVIEW_ROWS) -> Self:
        return self.take(slice(rows))

    def take(self, rows: Rows) -> Self:
        """The rows in a slice, or at an array of row numbers."""
        return replace(self, columns={n: rows_of(c, rows) for n, c in self.columns.items()})

    def select(self, *names: str) -> Self:
        return replace(self, columns={name: self.columns[name] for name in names})

    def coded(self, name: str) -> Coded:
        """A column as codes. Unless it is coded already, they follow first appearance."""
        column = self.columns[name]
        if isinstance(column, Coded):
            return column
        code_of: defaultdict[str, int] = defaultdict(count().__next__)
        codes = [-1 if value is None else code_of[str(value)] for value in self[name]]
        return Coded(np.array(codes, np.int32), list(code_of))

    def to_dict(self) -> dict[str, list[Any]]:
        """Column name → values, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        return {name: self[name] for name in self.columns}


def values_of(column: Column) -> list[Any]:
    if isinstance(column, Coded):
        return [column.labels[code] if code >= 0 else None for code in column.codes.tolist()]
    if isinstance(column, np.ndarray):
        if column.dtype == np.float32:  # 0.8, not 0.800000011920929
            text = orjson.dumps(np.ascontiguousarray(column), option=orjson.OPT_SERIALIZE_NUMPY)
            return list(orjson.loads(text))
        return [None if value != value else value for value in column.tolist()]
    return list(column)


def rows_of(column: Column, rows: Rows) -> Column:
    if isinstance(column, Coded):
        return Coded(column.codes[rows], column.labels)
    if isinstance(column, np.ndarray):
        return column[rows]
    return column[rows] if isinstance(rows, slice) else [column[row] for row in rows.tolist()]


def type_of(column: Column) -> type:
    """`bool`, `int` or `float` for a column of those, and `str` for any other."""
    if isinstance(column, Coded):
        return str
    if isinstance(column, np.ndarray) and column.dtype != object:
        kinds = {column.dtype.kind}
    else:
        kinds = {np.dtype(type_).kind for type_ in set(map(type, column)) - {type(None)}}
    if not kinds or not kinds <= set("biuf"):
        return str
    return float if "f" in kinds else bool if kinds == {"b"} else int
