"""Who plays near whom in a playlist."""

from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence.playlists import Playlists

CHUNK_ENTRIES = 1 << 21


def lists_by_gap(lists: Playlists, size: int, gaps: int) -> list[sparse.csr_array]:
    """For each h below `gaps`: in how many lists two items stand with h songs between them.

    The matrices are symmetric and cover the first `size` items. A list counts once for each pair
    and gap, in either order. Gaps are those of the original list.
    """
    cells: list[list[NDArray[np.int64]]] = [[np.empty(0, np.int64)] for _ in range(gaps)]
    for first, last in pairwise(_chunk_bounds(lists, size)):
        for gap, pairs in enumerate(_pairs_by_gap(lists, first, last, size, gaps)):
            cells[gap].append(pairs)
    return [_symmetric_counts(np.concatenate(cells.pop(0)), size) for _ in range(gaps)]


def _chunk_bounds(lists: Playlists, size: int) -> list[int]:
    by_entries = np.searchsorted(lists.starts, np.arange(0, lists.starts[-1], CHUNK_ENTRIES))
    # A list's number within its chunk and a pair of items must fit one integer.
    by_lists = np.arange(0, len(lists), min((1 << 62) // max(size, 1) ** 2, CHUNK_ENTRIES))
    return sorted({*by_entries.tolist(), *by_lists.tolist(), len(lists)})


def _pairs_by_gap(
    lists: Playlists, first: int, last: int, size: int, gaps: int
) -> Iterator[NDArray[np.int64]]:
    entries = slice(lists.starts[first], lists.starts[last])
    kept = lists.artists[entries] < size
    items = lists.artists[entries][kept].astype(np.int64)
    positions = lists.positions[entries][kept]
    owners = np.repeat(np.arange(last - first), np.diff(lists.starts[first : last + 1]))[kept]
    found: list[list[NDArray[np.int64]]] = [[np.empty(0, np.int64)] for _ in range(gaps)]
    left = np.arange(len(items))
    # Guests share a position, so a near song can be any number of entries ahead.
    for ahead in count(1):
        left = left[: np.searchsorted(left, len(items) - ahead)]
        right = left + ahead
        between = np.abs(positions[right] - positions[left]) - 1
        near = (owners[left] == owners[right]) & (between < gaps)
        left, between = left[near], between[near]
        if not len(left):
            break
        a, b = items[left], items[left + ahead]
        keys = (owners[left] * size + np.minimum(a, b)) * size + np.maximum(a, b)
        for gap in range(gaps):
            found[gap].append(keys[(between == gap) & (a != b)])
    for parts in found:
        yield _runs(np.concatenate(parts))[0] % (size * size)


def _symmetric_counts(cells: NDArray[np.int64], size: int) -> sparse.csr_array:
    distinct, repeats = _runs(cells)
    rows, columns = (part.astype(np.int32) for part in np.divmod(distinct, max(size, 1)))
    upper = sparse.csr_array((repeats.astype(np.float32), (rows, columns)), shape=(size, size))
    return upper + upper.T


def _runs(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    return np.unique(keys, return_counts=True)
