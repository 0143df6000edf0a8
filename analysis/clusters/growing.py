"""The steps of clustering: vectors, groups, names and positions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components

from analysis.clusters import grouping
from analysis.clusters.descriptions import describe
from analysis.clusters.layout import positions
from analysis.clusters.naming import cluster_names
from analysis.clusters.taxonomy import ranked_members
from analysis.clusters.vectors import Numbers, Vectors, artist_vectors, links, sums_by
from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.linalg import unit
from analysis.similarity import neighbours
from crawler.errors import BandkinError

NEIGHBOURS = 20
MOST_FOR_A_TREE = 5_000
SMALLEST_ISLAND = 5  # in a large graph, fewer undescribed artists apart from the rest are unplaced
RENOWN = 0.1  # the power by which well-attested artists are preferred as typical ones


def grow(
    evidence: Evidence, kinds: Sequence[str], method: str, count: int | None, seed: int
) -> Arrays:
    size, rng = evidence.artists.size, np.random.default_rng(seed)
    if method == "auto":
        method = "hierarchical" if size <= grouping.MOST_LEAVES else "graph"
    if method != "graph" and size > MOST_FOR_A_TREE:
        raise BandkinError(
            f"The {method} method holds every pair, so it takes at most {MOST_FOR_A_TREE:,}"
            f" artists, not {size:,}. Use --method graph."
        )
    words = describe(evidence, ("tags", "text"))
    if method == "pachet":
        graph = neighbours(evidence, kinds=kinds, measure="pachet", top=size).graph()
        placed = _placed(np.diff(graph.indptr) > 0)
        graph = graph[placed][:, placed]
        vectors, fine = _pachet(graph, count)
    else:
        graph = links(neighbours(evidence, kinds=kinds, top=NEIGHBOURS))
        used = words if {"tags", "text"} <= {*kinds} else describe(evidence, kinds)
        _, island = connected_components(graph)
        linked = np.bincount(island)[island] >= (SMALLEST_ISLAND if size > MOST_FOR_A_TREE else 2)
        placed = _placed(linked | (np.diff(used.weights.indptr) > 0))
        graph = graph[placed][:, placed]
        vectors = artist_vectors(graph, used.weights[placed], rng)
        fine = _fine_groups(graph, vectors, method, count)

    fine, parents = _in_order(fine, grouping.broad_groups(vectors, fine))
    words = words._replace(weights=words.weights[placed])
    renown = (NEIGHBOURS + graph.sum(axis=1) + np.diff(words.weights.indptr)) ** RENOWN
    arrays: dict[str, NDArray[Any]] = {
        "parents": parents,
        "positions": _spread(positions(vectors, fine, parents, rng).round(5), placed, size),
    }
    for level, group in (("fine", fine), ("broad", parents[fine])):
        typicality = _typicality(vectors, group, renown)
        typical = [
            [evidence.artists.names[placed[member]] for member in members]
            for members in ranked_members(group, typicality)
        ]
        arrays[level] = np.full(size, -1)
        arrays[level][placed] = group
        arrays[f"{level}_labels"] = np.array(cluster_names(group, words, typical))
        arrays[f"{level}_typicality"] = _spread(typicality, placed, size)
    return arrays


def _placed(known: NDArray[np.bool_]) -> Numbers:
    if np.count_nonzero(known) < 2:
        raise BandkinError(
            "The evidence links no two artists of the collection, so there is nothing to cluster."
            " Get more with `bandkin harvest` or `bandkin import`."
        )
    return np.flatnonzero(known)


def _pachet(scores: sparse.csr_array, count: int | None) -> tuple[Vectors, Numbers]:
    """Average linkage on (1 − ρ) / 2, where ρ correlates two artists' rows of scores.

    Pachet, Westermann and Laigre 2001; they do not name their linkage.
    """
    rows = scores.toarray() + np.eye(scores.shape[0])
    vectors = unit(rows - rows.mean(axis=1, keepdims=True))
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(rows), 1)].clip(0) / 2
    return vectors, grouping.cut(
        linkage(distances, "average"), np.arange(len(rows)), vectors, count
    )


def _fine_groups(
    graph: sparse.csr_array, vectors: Vectors, method: str, count: int | None
) -> Numbers:
    start = np.arange(len(vectors))
    if method == "graph" and graph.nnz:
        clusters = count or grouping.usual_count(len(vectors))
        start = grouping.communities(graph, vectors, clusters)
    tree, leaf = grouping.ward_tree(vectors, start)
    return grouping.settled(vectors, grouping.cut(tree, leaf, vectors, count))


def _in_order(fine: Numbers, parents: Numbers) -> tuple[Numbers, Numbers]:
    """Number the broad clusters from the largest down, and so the fine ones within each."""
    broad_order = np.argsort(-np.bincount(parents[fine]), kind="stable")
    parents = np.argsort(broad_order)[parents]
    order = np.lexsort((-np.bincount(fine), parents))
    return np.argsort(order)[fine], parents[order]


def _typicality(vectors: Vectors, group: Numbers, renown: NDArray[Any]) -> NDArray[np.float32]:
    """Closeness to the centre of the cluster, relative to its most typical member."""
    centres = unit(sums_by(group, vectors))
    merit = np.einsum("ij,ij->i", vectors, centres[group]).clip(1e-3) * renown
    best = np.zeros(len(centres))
    np.maximum.at(best, group, merit)
    return np.asarray((merit / best[group]).round(4), np.float32)


def _spread(values: NDArray[Any], placed: Numbers, size: int) -> NDArray[np.float32]:
    spread = np.full((size, *values.shape[1:]), np.nan, np.float32)
    spread[placed] = values
    return spread
