"""Which artists are described and compared."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.playlists import Playlists, playlists
from analysis.linalg import Numbers, padded


@dataclass(frozen=True)
class Scope:
    """The first `size` artists, or the `chosen` ones, or the items of other playlists.

    Chosen artists are numbered from 0, and all others follow them, as outsiders follow the
    collection. So a description is always of the first `size` rows.
    """

    evidence: Evidence
    size: int
    lists: Playlists | None = None  # in place of the stored ones
    chosen: Numbers | None = None  # `size` artists, in rising order

    @property
    def artists(self) -> Numbers:
        return np.arange(self.size) if self.chosen is None else self.chosen

    def rows(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """Artist × column, renumbered."""
        if self.chosen is None:
            return matrix
        return padded(matrix, len(self._order))[self._order]

    def pairs(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """Artist × artist, renumbered."""
        return self.rows(self.rows(matrix.T.tocsr()).T.tocsr())

    def playlists(self) -> Playlists:
        return self._playlists if self.lists is None else self.lists

    @cached_property
    def _playlists(self) -> Playlists:
        stored = playlists(self.evidence)
        if self.chosen is None:
            return stored
        return replace(stored, artists=np.argsort(self._order).astype(np.int32)[stored.artists])

    @cached_property
    def _order(self) -> Numbers:
        is_other = np.ones(len(self.evidence.artists), np.bool_)
        is_other[self.chosen] = False
        return np.argsort(is_other, kind="stable")
