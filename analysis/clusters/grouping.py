"""Groups of vectors: a tree built bottom-up, cut where the groups are distinct."""

from collections.abc import Callable
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist

from analysis.knn.ranking import Neighbours
from analysis.linalg import (
    Floats,
    Numbers,
    matrix_of,
    row_blocks,
    row_dots,
    row_of_each_cell,
    sums_by,
    unit,
)

Tree = NDArray[np.float64]  # a SciPy linkage
Bonus = Callable[[Numbers], NDArray[Any]]  # some rows × group, added to their cosines

# Chosen.
MOST_LEAVES = 2_000  # a tree holds every pair of its leaves
MOST_BROAD = 14
LEAST_COHESION = 0.15  # the cosine of a fine cluster with the rest of its broad one
FEW = 20  # so many clusters are allowed to any collection in which they stand out
STANDS_OUT = 0.5  # the silhouette from which the data, and not their size, set the count
NEARLY_AS_DISTINCT = 0.93  # of the best silhouette
CUTS_TRIED = 24
ALIKE = 1e-3  # the height of a tree over equal vectors
REFINING_ROUNDS = 8
LEAVES_PER_CLUSTER = 6


def usual_count(artists: int) -> int:
    return max(min(round(sqrt(2 * artists)), artists // 3), 1)


def ward_tree(vectors: Floats, group: Numbers) -> tuple[Tree, Numbers]:
    """Ward's tree over groups, and the leaf of each vector.

    SciPy takes no weights, so a group stands in it as often as its size calls for.
    """
    sizes = np.bincount(group)
    copies = np.ceil(sizes / max(len(group) / MOST_LEAVES, 1)).astype(np.intp)
    leaves = np.repeat(sums_by(group, vectors) / sizes[:, None], copies, axis=0)
    return linkage(pdist(leaves), "ward"), (np.cumsum(copies) - 1)[group]


def communities(graph: sparse.csr_array, vectors: Floats, clusters: int) -> Numbers:
    """Small groups to be the leaves of a tree, more of them than `clusters`.

    In each round every group picks, among those that the graph links it to, the one that costs
    least by Ward's rule, and the cheaper half of these joins is made (after Sarfraz et al. 2019).
    """
    wanted = max(min(MOST_LEAVES // 2, LEAVES_PER_CLUSTER * clusters), clusters)
    group = np.arange(len(vectors))
    while (count := group.max() + 1) > wanted:
        centres, links = (
            unit(sums_by(group, vectors)),
            sums_by(group, sums_by(group, graph).T).tocsr(),
        )
        rows, sizes = row_of_each_cell(links), np.bincount(group)
        for block in row_blocks(links.nnz, vectors.shape[1]):
            a, b = rows[block], links.indices[block]
            distances = 1 + ALIKE - row_dots(centres[a], centres[b])
            links.data[block] = (1 / sizes[a] + 1 / sizes[b]) / distances
        first = Neighbours.empty(count, 1)
        first.fill_from_sparse(0, links, links.data)
        joining = np.argsort(-first.scores[:, 0], kind="stable")[: min(count - wanted, count // 2)]
        joining = joining[first.others[joining, 0] >= 0]
        if not len(joining):
            break
        joins = matrix_of(np.ones(len(joining)), joining, first.others[joining, 0], (count, count))
        group = connected_components(joins, directed=False)[1][group]
    # Where the graph has too many components, the smallest join the most similar of the others.
    largest = np.argsort(-np.bincount(group), kind="stable")[:wanted]
    centres = unit(sums_by(group, vectors))[largest]
    return renumbered(np.where(np.isin(group, largest), group, largest[_nearest(vectors, centres)]))


def cut(tree: Tree, leaf: Numbers, vectors: Floats, count: int | None) -> Numbers:
    """`count` groups; by default √(2n), unless the groups of another cut clearly stand out."""

    def groups(count: int) -> Numbers:
        return renumbered(fcluster(tree, count, "maxclust")[leaf])

    if count is not None:
        return groups(count)
    usual = usual_count(len(leaf))
    most = max(usual, min(len(leaf) // 2, FEW))
    tried = {*range(2, min(most, FEW) + 1), *np.geomspace(2, max(usual, 2), CUTS_TRIED).round()}
    counts = np.array(sorted(tried), np.intp)
    distinct = np.array([_silhouette(vectors, groups(count)) for count in counts])
    if distinct.max() < STANDS_OUT:
        return groups(usual if tree[-1, 2] > ALIKE else 1)
    # Of several natural levels, the finest: the last peak that is nearly as high as any.
    peaks = np.diff(distinct, prepend=-1) > 0
    return groups(counts[peaks & (distinct >= NEARLY_AS_DISTINCT * distinct.max())][-1])


def broad_groups(vectors: Floats, fine: Numbers) -> Numbers:
    """The broad group of each fine one: √(n/2) of them, or more to keep unlike ones apart."""
    fewest = min(max(round(sqrt(len(fine) / 2)), 2), MOST_BROAD)
    sums = sums_by(fine, vectors)
    broad = np.arange(len(sums))
    if len(broad) <= fewest:
        return broad
    tree, leaf = ward_tree(vectors, fine)
    for count in range(fewest, MOST_BROAD + 1):
        broad[fine] = cut(tree, leaf, vectors, count)
        siblings = sums_by(broad, sums)[broad] - sums
        cohesion = row_dots(unit(sums), unit(siblings))
        if (cohesion[np.bincount(broad)[broad] > 1] >= LEAST_COHESION).all():
            break
    return broad


def refined(vectors: Floats, group: Numbers, bonus: Bonus | None = None) -> Numbers:
    """Spherical k-means from a given start, since a tree never takes a merger back."""
    count = group.max() + 1
    for _ in range(REFINING_ROUNDS):
        sums = sums_by(group, vectors)
        moved = _nearest(vectors, unit(np.pad(sums, ((0, count - len(sums)), (0, 0)))), bonus)
        if np.array_equal(moved, group):
            break
        group = moved
    return renumbered(group)


def renumbered(group: NDArray[Any]) -> Numbers:
    return np.unique(group, return_inverse=True)[1]


def _nearest(vectors: Floats, centres: Floats, bonus: Bonus | None = None) -> Numbers:
    nearest = np.empty(len(vectors), np.intp)
    for rows in row_blocks(len(vectors), len(centres)):
        nearest[rows] = (vectors[rows] @ centres.T + (bonus(rows) if bonus else 0)).argmax(axis=1)
    return nearest


def _silhouette(vectors: Floats, group: Numbers) -> float:
    """The mean of (b − a) / max(a, b) over a sample, by cosine distance (Rousseeuw 1987).

    a is the mean distance to the rest of an artist's group, and b that to the nearest other group.
    """
    sizes = np.bincount(group)
    if len(sizes) < 2:
        return 0.0
    sample = slice(None, None, len(group) // MOST_LEAVES + 1)
    distances = sizes - vectors[sample] @ sums_by(group, vectors).T
    own = np.arange(len(distances)), group[sample]
    within = distances[own] / np.maximum(sizes[own[1]] - 1, 1)
    distances[own] = np.inf
    between = (distances / sizes).min(axis=1)
    widths = (between - within) / np.maximum(np.maximum(between, within), 1e-3)
    return float(np.mean(widths * (sizes[own[1]] > 1)))
