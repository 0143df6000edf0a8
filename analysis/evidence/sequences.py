"""Who plays near whom in a playlist."""

from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence.matrices import counted_cells
from analysis.evidence.playlists import Playlists

CHUNK_ENTRIES = 1 << 18
PARTS_BY_GAP = (25, 20, 16)  # whole numbers add up exactly, so equal scores tie


def distance_weights(lists: Playlists, size: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Baccigalupo's W = d₀ + 0.8 d₁ + 0.64 d₂, and d₀ + d₁ + d₂ in the same cells.

    d_h counts the playlists in which h songs separate the two, in either order.
    Baccigalupo, Plaza and Donaldson 2008.
    """
    weights = counts = sparse.csr_array((size, size), dtype=np.float32)
    for parts, lists_at_gap in zip(
        PARTS_BY_GAP, lists_by_gap(lists, size, len(PARTS_BY_GAP)), strict=True
    ):
        weights, counts = weights + parts * lists_at_gap, counts + lists_at_gap
    weights.data /= PARTS_BY_GAP[0]
    return weights, counts


def lists_by_gap(lists: Playlists, size: int, gaps: int) -> list[sparse.csr_array]:
    """For each h below `gaps`: in how many lists two items stand with h songs between them.

    The matrices are symmetric and cover the first `size` items. A list counts once for each pair
    and gap, in either order. Gaps are those of the original list.
    """
    cells: list[list[NDArray[np.int64]]] = [[np.empty(0, np.int64)] for _ in range(gaps)]
    for first, last in pairwise(_chunk_bounds(lists, size)):
        for gap, pairs in enumerate(_pairs_by_gap(lists, first, last, size, gaps)):
            cells[gap].append(pairs)
    uppers = (counted_cells(np.concatenate(cells.pop(0)), (size, size)) for _ in range(gaps))
    return [upper + upper.T for upper in uppers]


def distinct(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    keys.sort()  # several times as fast as the hashing of `np.unique`
    return np.asarray(keys[np.diff(keys, prepend=-1) != 0])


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
        yield distinct(np.concatenate(parts)) % (size * size)
