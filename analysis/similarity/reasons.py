"""Why two artists are neighbours: what the evidence says about both."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.similarity.kinds import collection_vectors, stored_kinds
from analysis.tags import clean_tags

Rows: TypeAlias = Sequence[int] | NDArray[np.integer]

TAGS_NAMED = 3
PAIRS_AT_ONCE = 5_000
_COUNTED = {"playlists": "playlist", "listens": "listener", "text": "document"}


@dataclass(slots=True)
class Reason:
    """What two artists share. `str(reason)` says it in a line."""

    tags: list[str] = field(default_factory=list)
    shared: dict[str, int] = field(default_factory=dict)  # by noun: {"playlist": 12}

    def __str__(self) -> str:
        counts = [f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in self.shared.items()]
        parts = [", ".join(self.tags), ", ".join(counts)]
        return "; ".join(filter(None, parts)) or "found among the same artists"


def reasons(
    evidence: Evidence, artists: Rows, others: Rows, *, kinds: Iterable[str] | None = None
) -> list[Reason]:
    """One reason for each pair `artists[i]`, `others[i]` of the collection."""
    found = [Reason() for _ in artists]
    for kind in stored_kinds(evidence, kinds):
        vectors = sparse.csr_array(collection_vectors(evidence, kind))
        for start in range(0, len(found), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            both = vectors[artists[part]].multiply(vectors[others[part]])
            if kind in _COUNTED:
                for reason, count in zip(found[part], np.diff(both.indptr).tolist(), strict=True):
                    if count:
                        reason.shared[_COUNTED[kind]] = count
            elif kind == "tags":
                names = clean_tags(evidence).tags
                for row, reason in enumerate(found[part]):
                    cells = slice(both.indptr[row], both.indptr[row + 1])
                    best = both.indices[cells][np.argsort(-both.data[cells])[:TAGS_NAMED]]
                    reason.tags = [names[tag] for tag in best]
    return found
