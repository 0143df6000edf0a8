"""Each shown artist's neighbours under several measures, and what each pair shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.evidence import Evidence
from analysis.publish.findings import Findings
from analysis.publish.report.parts import NeighbourLists, Shown, ranks_of
from analysis.similarity import neighbours
from analysis.similarity.measures import DEFAULT_MEASURE, KEPT_TOP, MEASURES
from analysis.similarity.reasons import reasons
from analysis.similarity.search import kinds_for

NEIGHBOURS_SHOWN = 10
SIGNIFICANT_DIGITS = 3
PAIRS_AT_ONCE = 100_000  # a reason takes far more memory than its text
MOST_FOR_COSINE = 20_000  # nearly all pairs share some tag, so its cost grows with their number
USUAL = (DEFAULT_MEASURE, "cosine", "pachet", "baccigalupo")  # each where its evidence is stored
DESCRIPTIONS = {
    DEFAULT_MEASURE: ("All evidence", "The default: every kind of evidence weighed together."),
    "cosine": ("Cosine", "The angle between two artists' rows of evidence."),
    "pachet": (
        "Pachet",
        "How often two artists occur together, as a share of how often each does.",
    ),
    "pachet-adjacent": (
        "Pachet, adjacent",
        "How often one is played right after the other, as a share of how often each is played.",
    ),
    "pachet-indirect": (
        "Pachet, indirect",
        "How far two artists occur with the same others, even if never with each other.",
    ),
    "baccigalupo": ("Baccigalupo", "How often one is played within three songs of the other."),
    "baccigalupo-normalised": (
        "Baccigalupo, normalised",
        "How much more often than usual one is played within three songs of the other.",
    ),
    "conditional": ("Conditional", "The share of the lists with this artist that hold the other."),
    "jaccard": ("Jaccard", "The lists that hold both artists, as a share of those with either."),
    "overlap": ("Overlap", "The lists that hold both, as a share of those with the rarer artist."),
    "ppmi": ("PPMI", "How much more often two artists occur together than by chance, in bits."),
    "bm25": ("BM25", "What two artists share, weighted as in a search engine: rare things count."),
}


def measure_content(
    findings: Findings, shown: Shown, asked: Sequence[str], quotable: Evidence
) -> tuple[list[dict[str, Any]], list[NeighbourLists]]:
    """The measures, and the neighbours under each. Reasons quote `quotable`."""
    evidence, stored = findings.evidence, set(findings.items_per_artist)
    usual = [name for name in USUAL if stored.intersection(MEASURES[name].kinds)]
    if evidence.artists.size > MOST_FOR_COSINE and "cosine" in usual:
        usual.remove("cosine")
    measures, lists = [], []
    for name in dict.fromkeys(asked or usual):
        kinds = kinds_for(evidence, name, None)
        title, about = DESCRIPTIONS.get(name, (name, ""))
        found = _neighbours(evidence, shown, name, kinds, quotable)
        if len(found.ranks):
            measures.append({"name": name, "title": title, "about": about, "kinds": kinds})
            lists.append(found)
        else:
            findings.missing.append(
                f"The measure “{title}” is left out: its evidence ({', '.join(kinds)}) links no"
                " two of these artists."
            )
    return measures, lists


def _neighbours(
    evidence: Evidence, shown: Shown, measure: str, kinds: Sequence[str], quotable: Evidence
) -> NeighbourLists:
    """Those that are not shown are left out."""
    found = neighbours(evidence, measure=measure, top=KEPT_TOP)
    ranks = ranks_of(shown, evidence.artists.size)[found.others[shown]]
    kept = (ranks >= 0) & (np.cumsum(ranks >= 0, axis=1) <= NEIGHBOURS_SHOWN)
    sizes, ranks = kept.sum(axis=1), ranks[kept]
    scores = found.scores[shown][kept].astype(np.float64)
    scale = 10 ** (SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(scores)))
    rounded = np.round(scores * scale) / scale
    artists, others, why = np.repeat(shown, sizes), shown[ranks], list[str]()
    for start in range(0, len(others), PAIRS_AT_ONCE):
        pairs = artists[start : start + PAIRS_AT_ONCE], others[start : start + PAIRS_AT_ONCE]
        why += map(str, reasons(evidence, *pairs, kinds=kinds, quotable=quotable))
    return NeighbourLists(np.append(0, sizes.cumsum()), ranks, rounded, why)
