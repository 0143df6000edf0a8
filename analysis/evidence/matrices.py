"""Tags, listens and services' similar lists, as they were stored, with a row for every artist."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence.snapshot import Evidence, per_evidence
from crawler.store import reading
from crawler.store.dumps import STATISTICS
from crawler.store.origins import SOURCE, Origin


class RawTags(NamedTuple):
    """One origin's tags, uncleaned and on its own scale."""

    origin: Origin
    weights: sparse.csr_array  # artist × tag
    tags: list[str]


@per_evidence
def raw_tags(evidence: Evidence, *, of_tracks: bool = False) -> list[RawTags]:
    """The tags of each origin. A list without weights gets 1 / rank.

    Where several credits are one artist, a tag keeps its largest weight. With `of_tracks`,
    a weight is the number of the artist's tracks that carry the tag.
    """
    loaded = (_origin_tags(evidence, origin, of_tracks) for origin in evidence.origins("tags"))
    return [tags for tags in loaded if tags.weights.nnz]


def _origin_tags(evidence: Evidence, origin: Origin, of_tracks: bool) -> RawTags:
    column_of: defaultdict[str, int] = defaultdict(count().__next__)
    credits, sizes, packed_weights = [], [], []
    columns: list[int] = []
    for credit, names_json, weights in reading.tags(evidence.db, origin.id, of_tracks=of_tracks):
        names = orjson.loads(names_json)
        credits.append(credit)
        sizes.append(len(names))
        columns += map(column_of.__getitem__, names)
        packed_weights.append(weights or (1 / np.arange(1, len(names) + 1, dtype="<f4")).tobytes())
    tags, sorted_column = _sorted_labels(column_of)
    values = unpack(packed_weights, "<f4")
    matrix = _matrix(
        np.repeat(evidence.artist_of_credit[credits], sizes),
        sorted_column[columns],
        np.ones_like(values) if of_tracks else values,
        (len(evidence.artists), len(tags)),
        repeats=np.add if of_tracks else np.maximum,
    )
    return RawTags(origin, matrix, tags)


class Listens(NamedTuple):
    plays: sparse.csr_array  # artist × listener
    listeners: list[tuple[str, str]]  # the origin's name and the listener


@per_evidence
def listens(evidence: Evidence) -> Listens:
    """Plays by every listener; those of different origins are different people."""
    column_of: defaultdict[tuple[int, str], int] = defaultdict(count().__next__)
    columns, credits, plays = [], [], []
    origins = evidence.origins("listens")
    for place, origin in enumerate(origins):
        for listener, packed_credits, packed_plays in reading.listens(evidence.db, origin.id):
            columns.append(column_of[place, listener])
            credits.append(packed_credits)
            plays.append(packed_plays)
    listeners, sorted_column = _sorted_labels(column_of)
    matrix = _matrix(
        evidence.artist_of_credit[unpack(credits, "<i4")],
        np.repeat(sorted_column[columns], packed_sizes(credits)),
        unpack(plays, "<f4"),
        (len(evidence.artists), len(listeners)),
        repeats=np.add,
    )
    return Listens(matrix, [(origins[place].name, name) for place, name in listeners])


def listener_names(evidence: Evidence, *, public: bool = False) -> list[tuple[str, str]]:
    """Origin and listener, as shown. A service's are numbered; if `public`, so are all."""
    origins = evidence.origins("listens")
    services = {STATISTICS, *(origin.name for origin in origins if origin.kind == SOURCE)}
    return [
        (origin, f"{origin} listener {number}" if public or origin in services else name)
        for number, (origin, name) in enumerate(listens(evidence).listeners, 1)
    ]


@per_evidence
def similar_lists(evidence: Evidence) -> dict[str, sparse.csr_array]:
    """Each service's own scores, artist × neighbour, on its own scale."""
    lists = {}
    for origin in evidence.origins("similar"):
        credits, neighbours, scores = zip(*reading.similar(evidence.db, origin.id), strict=True)
        rows = np.repeat(evidence.artist_of_credit[list(credits)], packed_sizes(neighbours))
        columns = evidence.artist_of_credit[unpack(neighbours, "<i4")]
        rows[rows == columns] = -1
        shape = (len(evidence.artists),) * 2
        lists[origin.name] = _matrix(rows, columns, unpack(scores, "<f4"), shape, np.maximum)
    return lists


def unpack(packed: Iterable[bytes], dtype: str) -> NDArray[Any]:
    return np.frombuffer(b"".join(packed), dtype)


def packed_sizes(packed: Iterable[bytes]) -> NDArray[np.int64]:
    return np.fromiter(map(len, packed), np.int64) // 4


def counted_cells(cells: NDArray[np.int64], shape: tuple[int, int]) -> sparse.csr_array:
    """How often each cell, `row × width + column`, occurs."""
    distinct, repeats = np.unique(cells, return_counts=True)
    return _from_sorted_cells(distinct, repeats.astype(np.float32), shape)


def _from_sorted_cells(
    cells: NDArray[np.int64], values: NDArray[np.float32], shape: tuple[int, ...]
) -> sparse.csr_array:
    starts = np.searchsorted(cells, np.arange(shape[0] + 1) * shape[1]).astype(np.int32)
    columns = (cells % max(shape[1], 1)).astype(np.int32)
    return sparse.csr_array((values, columns, starts), shape=shape)


def _sorted_labels(column_of: dict[Any, int]) -> tuple[list[Any], NDArray[np.int32]]:
    """Columns in sorted order, so that a matrix does not depend on the order of its input."""
    labels = sorted(column_of)
    sorted_column = np.empty(len(labels), np.int32)
    sorted_column[[column_of[label] for label in labels]] = np.arange(len(labels))
    return labels, sorted_column


def _matrix(
    rows: NDArray[np.int32],
    columns: NDArray[np.int32],
    values: NDArray[np.float32],
    shape: tuple[int, ...],
    repeats: np.ufunc,
) -> sparse.csr_array:
    kept = (rows >= 0) & (columns >= 0) & (values > 0)
    if repeats is np.add:  # SciPy's own way needs no sort of everything
        return sparse.csr_array((values[kept], (rows[kept], columns[kept])), shape=shape)
    cells = rows[kept].astype(np.int64) * shape[1] + columns[kept]
    order = np.argsort(cells, kind="stable")
    cells = cells[order]
    starts = np.flatnonzero(np.diff(cells, prepend=-1))
    merged = repeats.reduceat(values[kept][order], starts)
    return _from_sorted_cells(cells[starts], merged, shape)
