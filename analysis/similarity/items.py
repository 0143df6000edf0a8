"""What is compared, artists or songs, and the evidence to compare them on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.playlists import Playlists, playlists
from analysis.linalg import first_rows, row_sizes, unit_rows
from analysis.similarity.kinds import collection_vectors


@dataclass(frozen=True)
class Items:
    """The artists of the collection."""

    evidence: Evidence
    kinds: Sequence[str]

    @property
    def size(self) -> int:
        return self.evidence.artists.size

    def playlists(self) -> Playlists:
        return playlists(self.evidence)

    def vectors(self, kind: str) -> sparse.csr_array:
        return collection_vectors(self.evidence, kind)

    def holders(self) -> sparse.csr_array:
        """Item × list, boolean. A list is a playlist, a listener, a document or a tag."""
        return _side_by_side([self.vectors(kind).astype(bool, copy=False) for kind in self.kinds])

    def weights(self) -> sparse.csr_array:
        """Item × list with the stored weights. Several kinds are first brought to one scale."""
        parts = [self.vectors(kind) for kind in self.kinds]
        return _side_by_side([unit_rows(part) for part in parts] if len(parts) > 1 else parts)

    def amounts(self) -> NDArray[np.int64]:
        """How many lists hold each item."""
        return np.sum([row_sizes(self.vectors(kind)) for kind in self.kinds], axis=0)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class InPlaylists(Items):
    """The first `count` items of other playlists than the stored ones."""

    lists: Playlists
    count: int

    @property
    def size(self) -> int:
        return self.count

    def playlists(self) -> Playlists:
        return self.lists

    def vectors(self, kind: str) -> sparse.csr_array:
        if kind == "playlists":
            return first_rows(self.lists.holders, self.count)
        return super().vectors(kind)


def _side_by_side(parts: list[sparse.csr_array]) -> sparse.csr_array:
    return parts[0] if len(parts) == 1 else sparse.hstack(parts, format="csr")
