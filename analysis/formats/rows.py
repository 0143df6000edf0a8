"""Rows as text, a chunk at a time. Every line-based format is a `Syntax` and some literals."""

from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from analysis.formats.frame import Coded, Column, Frame, rows_of, values_of

CELLS_PER_CHUNK = 100_000


class Syntax(NamedTuple):
    """How a format writes a text, and an unknown value. Numbers look the same in all of them."""

    text: Callable[[str], bytes]
    unknown: bytes

    def cell(self, value: object) -> bytes:
        if isinstance(value, str):
            return self.text(str(value))
        if isinstance(value, list | tuple):
            return as_json(value) if self is JSON else self.text("; ".join(map(str, value)))
        if value is None or (isinstance(value, float | np.floating) and not isfinite(value)):
            return self.unknown
        return (
            as_json(value) if isinstance(value, int | float | np.generic) else self.text(str(value))
        )

    def numbers(self, values: NDArray[Any]) -> bytes:
        """The shortest texts that read back as the same numbers, between commas."""
        text = as_json(np.ascontiguousarray(values))[1:-1]
        return text if np.isfinite(values).all() else text.replace(b"null", self.unknown)

    def labels(self, labels: Sequence[str]) -> list[bytes]:
        """The cell of each code. The last is the unknown value, where the code -1 points."""
        return [*map(self.text, map(str, labels)), self.unknown]


def as_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def _json_text(text: str) -> bytes:
    # A file's name may hold bytes that are not UTF-8.
    return orjson.dumps(text if text.isascii() else text.encode(errors="replace").decode())


JSON = Syntax(_json_text, b"null")


def is_number_array(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "biuf"


def chunks(table: Frame) -> Iterator[slice]:
    step = max(CELLS_PER_CHUNK // len(table.columns), 1)
    return (slice(start, start + step) for start in range(0, len(table), step))


def _cell_reader(column: Column, syntax: Syntax) -> Callable[[slice], list[bytes]]:
    """A function from a slice of rows to their cells."""
    if isinstance(column, Coded) and len(column.labels) <= len(column.codes):
        labels = np.array(syntax.labels(column.labels), object)
        return lambda rows: labels[np.maximum(column.codes[rows], -1)].tolist()
    if isinstance(column, np.ndarray) and is_number_array(column):
        return lambda rows: syntax.numbers(column[rows]).split(b",")
    return lambda rows: list(map(syntax.cell, values_of(rows_of(column, rows))))


def text_chunks(table: Frame, syntax: Syntax, literals: Sequence[bytes]) -> Iterator[bytes]:
    """Whole rows of text: a literal before every cell, and one more after the last."""
    readers = [_cell_reader(column, syntax) for column in table.columns.values()]
    pieces = [piece for literal in literals for piece in (literal, b"")][:-1]
    for rows in chunks(table):
        cells = [read(rows) for read in readers]
        text = pieces * len(cells[0])
        for place, column_cells in enumerate(cells):
            text[2 * place + 1 :: len(pieces)] = column_cells
        yield b"".join(text)
