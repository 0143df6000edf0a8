"""Candidate neighbours by vectors and links: exact, or from an inverted file when large."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from analysis.evidence.sequences import distinct
from analysis.features.views import MOST_ROWS
from analysis.knn.ranking import Neighbours
from analysis.linalg import Floats, Numbers, main_axes, row_blocks, row_dots, row_of_each_cell, unit
from crawler.progress import progress

# Chosen.
ALL_PAIRS_UP_TO = 15_000
BLOCK_CELLS = 1 << 23
# Beyond that, an artist meets a pool of like artists and its strongest links, on shorter vectors.
POOL = 8_000
LINKS_FOLLOWED = 30
SHORT_AXES = 256
CELL_SIZE = 400
CELL_ROUNDS = 3
LEAST_SCORE = 0.01  # less is the noise of the axes


def best_candidates(vectors: Floats, links: sparse.csr_array, top: int) -> Neighbours:
    """Rank by a·b + link(a,b)."""
    size = len(vectors)
    found = Neighbours.empty(size, top)
    described = np.asarray(vectors.any(axis=1))
    only_linked = ~described[row_of_each_cell(links)] & (links.data > LEAST_SCORE)
    found.fill_from_sparse(0, links, links.data * only_linked)
    known = np.flatnonzero(described)
    if len(known) > ALL_PAIRS_UP_TO:
        vectors = shortened(vectors, SHORT_AXES)
    strongest = Neighbours.empty(size, LINKS_FOLLOWED)
    strongest.fill_from_sparse(0, links, links.data)
    with progress("Comparing", len(known)) as task:
        for cell, nearby in _cells(vectors, known):
            followed = strongest.others[cell]
            pool = distinct(np.concatenate((nearby, followed[followed >= 0])))
            pooled, linked_in_pool = vectors[pool], links[cell][:, pool]
            for block in row_blocks(len(cell), len(pool), BLOCK_CELLS):
                rows, linked = cell[block], linked_in_pool[block]
                scores = vectors[rows] @ pooled.T
                scores[row_of_each_cell(linked), linked.indices] += linked.data
                found.fill_from_dense(rows, scores, pool, least=LEAST_SCORE)
                task.done += len(rows)
    return found


def shortened(vectors: Floats, axes: int) -> Floats:
    """The vectors along their main axes, with the lengths that they had."""
    if vectors.shape[1] <= axes:
        return vectors
    short = unit(vectors @ main_axes(vectors[:: len(vectors) // MOST_ROWS + 1], axes))
    short *= np.sqrt(row_dots(vectors, vectors))[:, None]
    return short


def _cells(vectors: Floats, known: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    """Groups of like artists (spherical k-means), each with the members of the nearest groups."""
    if len(known) <= ALL_PAIRS_UP_TO:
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
    # Artists with one and the same tag fall into one group, however many they are. It is cut up.
    starts = np.union1d(members.indptr, np.arange(0, len(known), POOL))
    members = sparse.csr_array((ones, members.indices, starts), (len(starts) - 1, len(vectors)))
    centres, sizes = unit(members @ vectors), np.diff(starts)
    for cell in range(len(sizes)):
        nearest = np.argsort(-(centres @ centres[cell]), kind="stable")
        nearest = nearest[: np.searchsorted(np.cumsum(sizes[nearest]), POOL) + 1]
        yield members[[cell]].indices, members[nearest].indices
