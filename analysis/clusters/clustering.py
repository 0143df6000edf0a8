"""The steps of clustering: vectors, fine clusters, regions, names and positions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components

from analysis.clusters import grouping, regions
from analysis.clusters.descriptions import describe
from analysis.clusters.layout import positions
from analysis.clusters.naming import cluster_names
from analysis.clusters.taxonomy import ranked_members
from analysis.clusters.vectors import artist_vectors, neighbour_graph
from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.features import popularity
from analysis.linalg import Floats, Numbers, row_dots, row_sizes, sums_by, unit
from analysis.similarity import neighbours
from analysis.similarity.items import Items
from analysis.similarity.measures import pachet_profiles
from analysis.similarity.vectors import neighbour_embedding
from crawler.errors import BandkinError

# Chosen.
NEIGHBOURS = 20
MOST_FOR_A_TREE = 5_000
SMALLEST_COMPONENT = 5  # of undescribed artists in a large graph, for them to be placed
GENRE_WEIGHT = 0.7  # of the distribution over broad genres, beside a vector of length 1
POPULARITY_POWER, POPULARITY_PSEUDO_COUNT = 0.1, 20  # typical artists are well attested


def find_clusters(
    evidence: Evidence, kinds: Sequence[str], method: str, count: int | None, seed: int
) -> Arrays:
    size = evidence.artists.size
    if method == "auto":
        method = "hierarchical" if size <= grouping.MOST_LEAVES else "graph"
    if method != "graph" and size > MOST_FOR_A_TREE:
        raise BandkinError(
            f"The {method} method holds every pair, so it takes at most {MOST_FOR_A_TREE:,}"
            f" artists, not {size:,}. Use --method graph."
        )
    words, amounts = describe(evidence, ("tags", "text")), popularity(evidence, kinds)
    if method == "pachet":
        placed, vectors = pachet_profiles(Items(evidence, size, kinds=kinds))
        _check_enough(placed)
        fine, genres = _pachet_groups(vectors, count), regions.no_genres(len(placed))
    else:
        nearest = neighbours(evidence, kinds=kinds, top=NEIGHBOURS)
        graph = neighbour_graph(nearest)
        used = words if {"tags", "text"} <= {*kinds} else describe(evidence, kinds)
        genres = regions.broad_genres(evidence, kinds, graph, used)
        word_counts = row_sizes(used.weights)
        placed = np.flatnonzero(
            (_is_linked(graph) | (word_counts > 0)) & ~genres.is_guess(amounts, word_counts)
        )
        _check_enough(placed)
        graph, genres = graph[placed][:, placed], genres.of(placed)
        vectors = artist_vectors(
            graph, neighbour_embedding(nearest, rounds=0)[placed], used.weights[placed], seed
        )
        vectors = unit(np.hstack([vectors, GENRE_WEIGHT * genres.probabilities]))
        fine = _fine_groups(graph, vectors, method, count)
        fine = regions.within_genres(vectors, fine, genres, may_add=count is None)

    fine, parents = _in_order(fine, regions.region_of_clusters(vectors, fine, genres))
    words = words._replace(weights=words.weights[placed])
    arrays: dict[str, NDArray[Any]] = {
        "parents": parents,
        "positions": _spread(positions(vectors, fine, parents, seed).round(5), placed, size),
    }
    typical = {}
    for level, group in (("fine", fine), ("broad", parents[fine])):
        typicality = _typicality(vectors, group, amounts[placed])
        typical[level] = [
            [evidence.artists.names[placed[member]] for member in members[:2]]
            for members in ranked_members(group, typicality)
        ]
        arrays[level] = np.full(size, -1)
        arrays[level][placed] = group
        arrays[f"{level}_typicality"] = _spread(typicality, placed, size)
    names = cluster_names(fine, parents, genres, words, typical["fine"], typical["broad"])
    return arrays | {"fine_labels": np.array(names[0]), "broad_labels": np.array(names[1])}


def _is_linked(graph: sparse.csr_array) -> NDArray[np.bool_]:
    _, component = connected_components(graph)
    least = SMALLEST_COMPONENT if graph.shape[0] > MOST_FOR_A_TREE else 2
    return np.asarray(np.bincount(component)[component] >= least)


def _check_enough(placed: Numbers) -> None:
    if len(placed) < 2:
        raise BandkinError(
            "The evidence links no two artists of the collection, so there is nothing to cluster."
            " Get more with `bandkin harvest` or `bandkin import`."
        )


def _pachet_groups(profiles: Floats, count: int | None) -> Numbers:
    """Average linkage on (1 − ρ) / 2. Pachet, Westermann and Laigre 2001 name no linkage."""
    distances = (1 - profiles @ profiles.T)[np.triu_indices(len(profiles), 1)].clip(0) / 2
    return grouping.cut(linkage(distances, "average"), np.arange(len(profiles)), profiles, count)


def _fine_groups(
    graph: sparse.csr_array, vectors: Floats, method: str, count: int | None
) -> Numbers:
    start = np.arange(len(vectors))
    if method == "graph" and graph.nnz:
        clusters = count or grouping.usual_count(len(vectors))
        start = grouping.communities(graph, vectors, clusters)
    tree, leaf = grouping.ward_tree(vectors, start)
    return grouping.refined(vectors, grouping.cut(tree, leaf, vectors, count))


def _in_order(fine: Numbers, parents: Numbers) -> tuple[Numbers, Numbers]:
    """Number the regions from the largest down, and so the fine clusters within each."""
    broad_order = np.argsort(-np.bincount(parents[fine]), kind="stable")
    parents = np.argsort(broad_order)[parents]
    order = np.lexsort((-np.bincount(fine), parents))
    return np.argsort(order)[fine], parents[order]


def _typicality(vectors: Floats, group: Numbers, amounts: NDArray[Any]) -> Floats:
    """The cosine with the centre of the cluster, relative to its most typical member."""
    centres = unit(sums_by(group, vectors))
    merit = (
        row_dots(vectors, centres[group]).clip(1e-3)
        * (POPULARITY_PSEUDO_COUNT + amounts) ** POPULARITY_POWER
    )
    best = np.zeros(len(centres))
    np.maximum.at(best, group, merit)
    return np.asarray((merit / best[group]).round(4), np.float32)


def _spread(values: NDArray[Any], placed: Numbers, size: int) -> Floats:
    spread = np.full((size, *values.shape[1:]), np.nan, np.float32)
    spread[placed] = values
    return spread
