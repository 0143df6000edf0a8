"""The text of millions of rows, assembled without a Python object for each cell."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analysis.export.rows import Syntax, Text, chunks
from analysis.table import Coded, Table

WORD = 8
UNROLLED = 3 * WORD
LONGEST_NUMBER = 25  # "-1.2345678901234567e-308" and a comma
COMMA = ord(",")


def compiled_chunks(table: Table, syntax: Syntax, literals: Sequence[bytes]) -> Iterator[Text]:
    """`rows.text_chunks` for a table of coded columns and arrays of numbers.

    A cell, with the literal that follows it, is a span: a start and a length in one pool of bytes.
    The pool holds the span of every label, and then those of the current chunk's numbers.
    """
    opening, *closings = literals
    closings[-1] += opening  # each row opens the next
    # An artist and its neighbour have one list of labels, which is escaped only once.
    lists = {id(c.labels): c.labels for c in table.columns.values() if isinstance(c, Coded)}
    cells_of = {key: syntax.labels(texts) for key, texts in lists.items()}
    labels = bytearray()
    label_spans = {}
    for (name, column), closing in zip(table.columns.items(), closings, strict=True):
        if isinstance(column, Coded):
            cells = cells_of[id(column.labels)]
            lengths = np.fromiter(map(len, cells), np.int64) + len(closing)
            starts = len(labels) + np.cumsum(lengths) - lengths
            label_spans[name] = np.column_stack((starts, lengths)).astype(np.uint32)
            labels += closing.join(cells) + closing
    widest_row = sum(LONGEST_NUMBER + len(closing) for closing in closings)
    room = next(chunks(table)).stop * widest_row + UNROLLED
    pool, numbers_start = np.concatenate((labels, np.zeros(room, np.uint8))), len(labels)
    del labels, cells_of

    for rows in chunks(table):
        chunk = table.take(rows)
        spans = np.empty((len(closings), len(chunk), 2), np.uint32)
        end = numbers_start
        for place, (name, column) in enumerate(chunk.columns.items()):
            if isinstance(column, Coded):
                spans[place] = label_spans[name].take(np.maximum(column.codes, -1), axis=0)
            else:
                numbers = np.frombuffer(syntax.numbers(np.asarray(column)) + b",", np.uint8)
                closing_bytes = np.frombuffer(closings[place], np.uint8)
                end = _pool_numbers(numbers, closing_bytes, pool, end, spans[place])
        size = int(spans[:, :, 1].sum())
        text = np.empty(len(opening) + size + UNROLLED, np.uint8)
        text[: len(opening)] = np.frombuffer(opening, np.uint8)
        _copy_spans(_words(pool), spans, _words(text[len(opening) :]))
        yield text[:size].data


def _words(text: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """The eight bytes that start at each byte."""
    return np.ndarray(len(text) - WORD + 1, np.uint64, text.data, strides=(1,))


@njit(cache=True)  # type: ignore[untyped-decorator]
def _pool_numbers(
    numbers: NDArray[np.uint8],
    closing: NDArray[np.uint8],
    pool: NDArray[np.uint8],
    end: int,
    spans: NDArray[np.uint32],
) -> int:
    """Append the numbers to the pool, with the closing literal in place of each comma."""
    row, start = 0, end
    for byte in numbers:
        if byte != COMMA:
            pool[np.uint64(end)] = byte
            end += 1
            continue
        for closing_byte in closing:
            pool[np.uint64(end)] = closing_byte
            end += 1
        spans[row, 0], spans[row, 1] = start, end - start
        row, start = row + 1, end
    return end


@njit(cache=True)  # type: ignore[untyped-decorator]
def _copy_spans(
    pool: NDArray[np.uint64],
    spans: NDArray[np.uint32],
    text: NDArray[np.uint64],
) -> Any:
    """Copy whole words: what runs past the end of a span is overwritten by the next."""
    columns, rows, _ = spans.shape
    # Reading ahead, with no branch in the way, lets the cache misses overlap.
    warmed = np.uint64(0)
    for column in range(columns):
        for row in range(rows):
            start = spans[column, row, 0]
            warmed ^= pool[start] ^ pool[start + spans[column, row, 1]]
    end = 0
    for row in range(rows):
        for column in range(columns):
            start, length = spans[column, row, 0], spans[column, row, 1]
            for done in range(0, UNROLLED, WORD):  # nearly every cell, with no branch to guess
                text[np.uint64(end + done)] = pool[np.uint64(start + done)]
            if length > UNROLLED:
                for done in range(UNROLLED, length, WORD):
                    text[np.uint64(end + done)] = pool[np.uint64(start + done)]
            end += length
    return warmed
