"""Why two artists are neighbours: what the evidence says about both."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.features import KINDS, stored_kinds
from analysis.features.reasons import Reason, in_common
from analysis.linalg import largest_in_row
from analysis.similarity.search import neighbours

NEAREST = 50  # chosen
QUOTED_KINDS = ("tags", "similar", "hits")  # a reason repeats their rows; of others it gives totals


def reasons(
    evidence: Evidence,
    artists: Sequence[int] | NDArray[Any],
    others: Sequence[int] | NDArray[Any],
    *,
    kinds: Iterable[str] | None = None,
    quotable: Evidence | None = None,
) -> list[Reason]:
    """One reason for each pair `artists[i]`, `others[i]`, from these kinds of evidence.

    Two who share nothing are explained by a neighbour that they have in common. For
    publishing, `quotable` is the part of the evidence whose rows may be repeated.
    """
    found = [Reason() for _ in artists]
    if found:
        a, b, used = np.asarray(artists), np.asarray(others), stored_kinds(evidence, kinds)
        for kind in used:
            source = (quotable or evidence) if kind in QUOTED_KINDS else evidence
            if KINDS[kind].is_stored(source):
                KINDS[kind].add_reasons(source, a, b, found)
        are_listed = np.maximum(a, b) < evidence.artists.size
        pairs = np.flatnonzero(are_listed & [not reason for reason in found])
        if len(pairs):
            graph = neighbours(evidence, kinds=used, top=NEAREST).graph()
            for part, both in in_common(graph.maximum(graph.T), a[pairs], b[pairs]):
                for row, pair in enumerate(pairs[part]):
                    for third, _ in largest_in_row(both, row, 1):
                        found[pair].remarks.append(f"both like {evidence.artists.names[third]}")
    return found
