"""What the page says of each artist: its genre, styles, cluster, place, facts and tags."""

from dataclasses import dataclass, field
from itertools import compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.clusters import Taxonomy
from analysis.evidence import Evidence
from analysis.evidence.facts import artist_facts
from analysis.genres import Styles
from analysis.publish.findings import Findings
from analysis.publish.report.parts import Columns, Numbering, Shown, split_by_sizes
from analysis.similarity.filters import CAREER_FROM_AGE, listener_counts
from analysis.table import Table
from analysis.tags import Kind, clean_tags
from crawler.store.facts import articles

MOST_TAGS = 8
FEWEST_TAGS = 3
PLACES_OF_A_POSITION = 5
PLACES_OF_A_CONFIDENCE = 2


@dataclass
class ArtistContent:
    """`index` is what the map, the filters and the search need of everyone at once."""

    index: Columns = field(default_factory=dict)
    details: Columns = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)


def artist_content(findings: Findings, shown: Shown, quotable: Evidence) -> ArtistContent:
    content = described_artists(findings.evidence, shown, quotable)
    content.summary |= {"genres": [], "styles": [], "clusters": []}
    content.details["kinds"] = _kinds(findings.items_per_artist, shown)
    if (genres := findings.if_possible(lambda: findings.genres)) is not None:
        _add_genres(content, genres.take(shown))
        _add_styles(content, findings.classification.styles, shown)
    if (taxonomy := findings.if_possible(lambda: findings.taxonomy)) is not None:
        _add_clusters(content, taxonomy, shown)
    return content


def described_artists(evidence: Evidence, rows: Shown, quotable: Evidence) -> ArtistContent:
    """What is known also of artists outside the collection. Tags come from `quotable`."""
    content = ArtistContent()
    _add_identities(content, evidence, rows)
    _add_facts(content, evidence, rows)
    content.details["tags"] = _strongest_tags(quotable, rows)
    return content


def _add_identities(content: ArtistContent, evidence: Evidence, shown: Shown) -> None:
    artists, rows = evidence.artists, shown.tolist()
    language = evidence.config.source("wikidata").model_dump()["language"]
    titles = articles(evidence.db, language)
    content.summary["wikipedia"] = language
    content.index["name"] = [artists.names[row] for row in rows]
    content.index["id"] = [artists.ids[row] for row in rows]
    content.details["mbid"] = [artists.mbids[row] for row in rows]
    content.details["article"] = [titles.get(artists.mbids[row], "") for row in rows]
    content.details["possiblyMixed"] = [int(row in artists.namesakes) for row in rows]


def _add_facts(content: ArtistContent, evidence: Evidence, shown: Shown) -> None:
    facts = artist_facts(evidence)
    kind, begin, end = facts.type[shown], facts.begin[shown], facts.end[shown]
    index = {
        "country": facts.country[shown].tolist(),
        "activeFrom": _whole(begin + CAREER_FROM_AGE * (kind == "Person")),
        "activeUntil": _whole(end),
        "listeners": _whole(listener_counts(evidence)[shown]),
    }
    content.index |= {name: column for name, column in index.items() if any(column)}
    content.details |= {"type": kind.tolist(), "begin": _whole(begin), "end": _whole(end)}


def _add_genres(content: ArtistContent, genres: Table) -> None:
    content.index["genre"], content.summary["genres"] = genres.coded("genre")
    content.details["status"] = genres["status"]
    content.details["confidence"] = _rounded(genres["confidence"])
    unanswered = zip(genres["closest"], genres["genre"], strict=True)
    content.details["closest"] = [None if genre else closest for closest, genre in unanswered]
    if "corrected" in genres.columns:
        content.details["corrected"] = genres["corrected"]


def _add_styles(content: ArtistContent, styles: Styles, shown: Shown) -> None:
    """A style that the user gave is the same as a found one of its name."""
    sizes = np.bincount(styles.artist, minlength=styles.evidence.artists.size).tolist()
    names = split_by_sizes([styles.names[style] for style in styles.style.tolist()], sizes)
    confidences = split_by_sizes((100 * styles.confidence).round().astype(int).tolist(), sizes)
    numbered = Numbering()
    content.index["styles"] = [numbered(names[row]) for row in shown.tolist()]
    content.index["stylePercents"] = [confidences[row] for row in shown.tolist()]
    content.summary["styles"] = numbered.texts()


def _add_clusters(content: ArtistContent, taxonomy: Taxonomy, shown: Shown) -> None:
    """Every cluster after its parent. An artist has the smallest that it is in, or -1."""
    nodes: list[dict[str, Any]] = [
        {"id": f"b{number}", "label": label, "parent": None}
        for number, label in enumerate(taxonomy.broad.labels, 1)
    ]
    parts = np.bincount(taxonomy.parents)
    node_of = []
    fine = zip(taxonomy.fine.labels, taxonomy.parents.tolist(), strict=True)
    for number, (label, parent) in enumerate(fine, 1):
        repeats_parent = parts[parent] == 1 and label == nodes[parent]["label"]
        if not repeats_parent:
            nodes.append({"id": str(number), "label": label, "parent": parent})
        node_of.append(parent if repeats_parent else len(nodes) - 1)
    content.summary["clusters"] = nodes
    content.index["cluster"] = np.array([*node_of, -1])[taxonomy.fine.of_artist[shown]]
    x, y = taxonomy.positions[shown].T.astype(np.float64)
    content.index["x"] = x.round(PLACES_OF_A_POSITION).tolist()
    content.index["y"] = (1 - y).round(PLACES_OF_A_POSITION).tolist()  # downwards, as on a screen


def _strongest_tags(evidence: Evidence, rows: NDArray[np.intp]) -> list[list[str]]:
    cleaned = clean_tags(evidence)
    weights, names = cleaned.weights[rows], cleaned.tags
    # Tags of no known kind are often private jokes or a fan's own name.
    is_other = np.array([kind is Kind.OTHER for kind in cleaned.kinds], bool)
    strength = weights.data - is_other[weights.indices]
    strongest = []
    for start, stop in pairwise(weights.indptr.tolist()):
        order = np.argsort(-strength[start:stop], kind="stable")
        order = order[: min(max((strength[start:stop] > 0).sum(), FEWEST_TAGS), MOST_TAGS)]
        strongest.append([names[tag] for tag in weights.indices[start + order].tolist()])
    return strongest


def _kinds(items: dict[str, NDArray[Any]], shown: Shown) -> list[list[str]]:
    """The kinds of evidence that each artist has."""
    has = np.array([counts[shown] > 0 for counts in items.values()]).reshape(len(items), len(shown))
    return [list(compress(items, row)) for row in has.T.tolist()]


def _whole(numbers: NDArray[np.float64]) -> list[int | None]:
    return [None if number != number else int(number) for number in numbers.tolist()]


def _rounded(confidences: list[float | None]) -> list[float]:
    return list(np.array(confidences, np.float64).round(PLACES_OF_A_CONFIDENCE).tolist())
