"""The likeliest neighbours by vectors and links."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.similarity.fusion.embedding import Vectors, unit
from analysis.similarity.ranking import Neighbours, row_blocks, row_of_each_cell
from crawler.progress import progress

Rows: TypeAlias = NDArray[np.intp]

# Up to this many artists, all pairs are compared; beyond, each meets about this many.
POOL = 12_000
CELL_SIZE = 400
CELL_ROUNDS = 3
LEAST_LIKENESS = 0.01  # less is the noise of the axes


def likeliest(vectors: Vectors, links: sparse.csr_array, top: int) -> Neighbours:
    """Rank by a·b + link(a,b)."""
    size = len(vectors)
    found = Neighbours.empty(size, top)
    known = np.flatnonzero(vectors.any(axis=1) | (np.diff(links.indptr) > 0))
    place = np.empty(size, np.intp)
    with progress("Comparing", len(known)) as task:
        for cell, nearby in _cells(vectors, known):
            pool = np.union1d(nearby, links[cell].indices)
            place[pool] = np.arange(len(pool))
            pooled = vectors[pool]
            for block in row_blocks(len(cell), len(pool)):
                rows = cell[block]
                likeness, linked = vectors[rows] @ pooled.T, links[rows]
                likeness[row_of_each_cell(linked), place[linked.indices]] += linked.data
                found.fill_from_dense(rows, likeness, pool, least=LEAST_LIKENESS)
                task.done += len(rows)
    return found


def _cells(vectors: Vectors, known: Rows) -> Iterator[tuple[Rows, Rows]]:
    """Groups of like artists (spherical k-means), each with the members of the nearest groups."""
    if len(known) <= 2 * POOL:
        yield known, known
        return
    count = len(known) // CELL_SIZE
    centres = unit(vectors[np.random.default_rng(0).choice(known, count, replace=False)])
    for _ in range(CELL_ROUNDS):
        blocks = row_blocks(len(known), max(count, vectors.shape[1]))
        cell_of = np.concatenate([(vectors[known[b]] @ centres.T).argmax(axis=1) for b in blocks])
        ones = np.ones(len(known), np.float32)
        members = sparse.csr_array((ones, (cell_of, known)), shape=(count, len(vectors)))
        centres = unit(members @ vectors)
    sizes = np.diff(members.indptr)
    for cell in np.flatnonzero(sizes):
        nearest = np.argsort(-(centres @ centres[cell]), kind="stable")
        nearest = nearest[: np.searchsorted(np.cumsum(sizes[nearest]), POOL) + 1]
        yield members[[cell]].indices, members[nearest].indices
