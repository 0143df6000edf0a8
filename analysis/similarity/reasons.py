"""Why two artists are neighbours: what the evidence says about both."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.features import KINDS, stored_kinds
from analysis.features.reasons import Reason


def reasons(
    evidence: Evidence,
    artists: Sequence[int] | NDArray[Any],
    others: Sequence[int] | NDArray[Any],
    *,
    kinds: Iterable[str] | None = None,
) -> list[Reason]:
    """One reason for each pair `artists[i]`, `others[i]` of the collection."""
    found = [Reason() for _ in artists]
    if found:
        for kind in stored_kinds(evidence, kinds):
            KINDS[kind].add_reasons(evidence, np.asarray(artists), np.asarray(others), found)
    return found
