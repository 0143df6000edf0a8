"""Each shown artist's neighbours under several measures, and what each pair shares."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.publish.findings import Findings
from analysis.similarity import neighbours
from analysis.similarity.measures import DEFAULT_MEASURE, KEPT_TOP, MEASURES
from analysis.similarity.reasons import reasons
from analysis.similarity.search import kinds_for

NEIGHBOURS_SHOWN = 10
SIGNIFICANT_DIGITS = 3
MOST_FOR_COSINE = 20_000  # nearly all pairs share some tag, so its cost grows with their number
# The measures shown by default, each where its evidence is stored: a title and a line about it.
USUAL = {
    DEFAULT_MEASURE: ("All evidence", "The default: every kind of evidence weighed together."),
    "cosine": ("Cosine", "The angle between two artists' rows of evidence."),
    "pachet": (
        "Pachet",
        "How often two artists occur together, as a share of how often each does.",
    ),
    "baccigalupo": ("Baccigalupo", "How often one is played within three songs of the other."),
}


def measure_content(
    findings: Findings, shown: NDArray[np.intp], asked: Sequence[str], kinds: Sequence[str]
) -> dict[str, Any]:
    """Neighbours are numbered by their place in `shown`; those not shown are left out."""
    evidence = findings.evidence
    possible = [name for name in USUAL if set(kinds).intersection(MEASURES[name].kinds)]
    if evidence.artists.size > MOST_FOR_COSINE and "cosine" in possible:
        possible.remove("cosine")
    measures = [_measure(evidence, shown, name) for name in dict.fromkeys(asked or possible)]
    measures = [measure for measure in measures if any(measure["others"])]
    shared = _shared(evidence, shown, measures[0]["others"], kinds) if measures else {}
    return {"measures": measures, "shared": shared}


def _measure(evidence: Evidence, shown: NDArray[np.intp], name: str) -> dict[str, Any]:
    found = neighbours(evidence, measure=name, top=KEPT_TOP)
    place_of = np.full(evidence.artists.size + 1, -1)  # the last is where the padding points
    place_of[shown] = np.arange(len(shown))
    others = place_of[found.others[shown]]
    kept = (others >= 0) & (np.cumsum(others >= 0, axis=1) <= NEIGHBOURS_SHOWN)
    sizes = kept.sum(axis=1).tolist()
    scores = found.scores[shown][kept].astype(np.float64)
    scale = 10 ** (SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(scores)))
    title, about = USUAL.get(name, (name, ""))
    return {
        "name": name,
        "title": title,
        "about": f"{about} From {', '.join(kinds_for(evidence, name, None))}.".lstrip(),
        "others": _rows(others[kept].tolist(), sizes),
        "scores": _rows((np.round(scores * scale) / scale).tolist(), sizes),
    }


def _shared(
    evidence: Evidence, shown: NDArray[np.intp], others: list[list[int]], kinds: Sequence[str]
) -> dict[str, list[list[int]]]:
    """The playlists, listeners and documents of each pair. The page finds shared tags itself."""
    counted = [kind for kind in kinds if kind in ("playlists", "listens", "text")]
    if not counted:
        return {}
    sizes = list(map(len, others))
    flat = shown[[other for row in others for other in row]]
    counts: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(flat))
    for pair, reason in enumerate(reasons(evidence, np.repeat(shown, sizes), flat, kinds=counted)):
        for noun, number in reason.shared.items():
            counts[noun][pair] = number
    return {noun: _rows(numbers, sizes) for noun, numbers in counts.items()}


def _rows(values: list[Any], sizes: list[int]) -> list[list[Any]]:
    end = 0
    return [values[end : (end := end + size)] for size in sizes]
