"""The text of millions of rows, assembled without a Python object for each cell."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from analysis.export.rows import Syntax, chunks
from analysis.table import Coded, Table

COMMA = ord(",")
NOT_A_NUMBER = -1


def compiled_chunks(table: Table, syntax: Syntax, literals: Sequence[bytes]) -> Iterator[bytes]:
    """`rows.text_chunks` for a table of coded columns and arrays of numbers.

    Every cell is a piece from one pool: a label with the literal before it, or the literal alone
    where a number follows. The last literal is a column of its own.
    """
    columns = list(table.columns.values())
    pieces: list[bytes] = []
    firsts = []
    for literal, column in zip(literals, [*columns, None], strict=True):
        firsts.append(len(pieces))
        if isinstance(column, Coded):
            pieces += [literal + syntax.unknown]
            pieces += [literal + label for label in syntax.labels(column)[:-1]]
        else:
            pieces.append(literal)
    pool = np.frombuffer(b"".join(pieces), np.uint8)
    starts = np.cumsum([0, *map(len, pieces)]).astype(np.uint32)
    del pieces

    for rows in chunks(table):
        chunk = table.take(rows)
        cells = np.empty((len(literals), len(chunk)), np.uint32)
        cells[:] = np.array(firsts)[:, None]
        cursors = np.full(len(literals), NOT_A_NUMBER)
        numbers = bytearray()
        for place, column in enumerate(chunk.columns.values()):
            if isinstance(column, Coded):
                if column.codes.max() >= len(column.labels):  # the loop checks no bounds
                    raise IndexError("a code has no label")
                cells[place] += np.maximum(column.codes, -1).astype(np.uint32) + 1
            else:
                cursors[place] = len(numbers)
                numbers += syntax.numbers(np.asarray(column)) + b","
        yield _assemble(pool, starts, cells, np.frombuffer(numbers, np.uint8), cursors).data


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _assemble(
    pool: NDArray[np.uint8],
    starts: NDArray[np.uint32],
    cells: NDArray[np.uint32],
    numbers: NDArray[np.uint8],
    cursors: NDArray[np.int64],
) -> Any:
    size = len(numbers)
    for piece in cells.ravel():
        size += starts[piece + 1] - starts[piece]
    text = np.empty(size, np.uint8)
    # Unsigned indices spare numba its test for negative ones.
    end, one = uint64(0), uint64(1)
    for row in range(cells.shape[1]):
        for column in range(cells.shape[0]):
            piece = uint64(cells[column, row])
            source, stop = uint64(starts[piece]), uint64(starts[piece + one])
            while source < stop:
                text[end] = pool[source]
                end += one
                source += one
            if cursors[column] != NOT_A_NUMBER:
                source = uint64(cursors[column])
                while numbers[source] != COMMA:
                    text[end] = numbers[source]
                    end += one
                    source += one
                cursors[column] = source + one
    return text[:end]
