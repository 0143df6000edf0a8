"""What the page says of each artist: its genre, cluster, place on the map and tags."""

from collections import defaultdict
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.clusters import Taxonomy
from analysis.evidence import Evidence
from analysis.publish.findings import Findings
from analysis.tags import Kind, clean_tags

TAGS_PER_ARTIST = 12
FEWEST_TAGS = 3
PLACES_OF_A_POSITION = 5


def artist_content(findings: Findings, shown: NDArray[np.intp], tagged: Evidence) -> dict[str, Any]:
    """Columns in the order of `shown`. Tags come from `tagged`, which may withhold some."""
    artists, rows = findings.evidence.artists, shown.tolist()
    columns: dict[str, Any] = {
        "name": [artists.names[row] for row in rows],
        "id": [artists.ids[row] for row in rows],
        "mbid": [artists.mbids[row] for row in rows],
    }
    columns |= dict.fromkeys(
        ("genre", "subgenre", "confidence", "cluster", "x", "y"), [None] * len(rows)
    )
    columns["tags"], tags = _tags(tagged, shown)
    namesakes = [rank for rank, row in enumerate(rows) if row in artists.namesakes]
    content = {"artists": columns, "tags": tags, "namesakes": namesakes}
    content |= {"genres": [], "clusters": []}

    if (genres := findings.if_possible(lambda: findings.genres)) is not None:
        genres = genres.take(shown)
        columns["genre"], content["genres"] = genres.coded("genre")
        columns |= {
            name: genres[name] for name in genres.columns if name in ("subgenre", "confidence")
        }
    if (taxonomy := findings.if_possible(lambda: findings.taxonomy)) is not None:
        columns["cluster"], content["clusters"] = _tree(taxonomy, shown)
        columns["x"], columns["y"] = _positions(taxonomy.positions[shown])
    return content


def _tags(evidence: Evidence, shown: NDArray[np.intp]) -> tuple[list[list[int]], list[str]]:
    """Each artist's strongest tags, as numbers into a list of only those that are used."""
    cleaned = clean_tags(evidence)
    weights, names = cleaned.weights[shown], cleaned.tags
    # Tags of no known kind are often private jokes or a fan's own name.
    is_other = np.array([kind is Kind.OTHER for kind in cleaned.kinds], bool)
    strength = weights.data - is_other[weights.indices]
    number_of: defaultdict[int, int] = defaultdict(count().__next__)
    strongest = []
    for start, stop in pairwise(weights.indptr.tolist()):
        order = np.argsort(-strength[start:stop], kind="stable")
        order = order[: np.clip((strength[start:stop] > 0).sum(), FEWEST_TAGS, TAGS_PER_ARTIST)]
        strongest.append([number_of[tag] for tag in weights.indices[start + order].tolist()])
    return strongest, [names[tag] for tag in number_of]


def _tree(taxonomy: Taxonomy, shown: NDArray[np.intp]) -> tuple[list[int], list[dict[str, Any]]]:
    """The smallest cluster of each artist, or -1; and every cluster after its parent."""
    nodes: list[dict[str, Any]] = [
        {"id": f"b{number}", "label": label, "parent": None}
        for number, label in enumerate(taxonomy.broad.labels, 1)
    ]
    parts = np.bincount(taxonomy.parents)
    node_of = []
    fine = zip(taxonomy.fine.labels, taxonomy.parents.tolist(), strict=True)
    for number, (label, parent) in enumerate(fine, 1):
        if parts[parent] > 1:  # an only part would just repeat its parent
            nodes.append({"id": str(number), "label": label, "parent": parent})
        node_of.append(len(nodes) - 1 if parts[parent] > 1 else parent)
    return np.array([*node_of, -1])[taxonomy.fine.of_artist[shown]].tolist(), nodes


def _positions(places: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """x and y within the unit square, with y growing downwards as on a screen."""
    return np.array([places[:, 0], 1 - places[:, 1]], np.float64).round(PLACES_OF_A_POSITION)
