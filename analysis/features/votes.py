"""A vote: the genres, or other tags, that one source gives each artist."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence
from analysis.linalg import Floats, matrix_of, shares_of
from analysis.tags import Tag
from analysis.tags.cleaning import banned_tags


@dataclass(frozen=True)
class Vote:
    source: str
    terms: sparse.csr_array  # artist × tag, for the collection at least
    tags: Sequence[Tag]
    pseudo_count: float = 0.0  # the sum of terms at which the vote has half its strength
    support: Floats | float = 1.0  # artist × 1, in 0 to 1: a further factor of that strength
    origin: str = ""  # where a source votes once for each
    is_partial: bool = False  # it could name no tag but these, as hit counts cannot

    def shares(self, of_tag: sparse.csr_array) -> Floats:
        """Artist × class, from tag × class. A row sums to 0 without evidence, near 1 with much."""
        shares = shares_of((self.terms @ of_tag).toarray(), self.pseudo_count)
        return np.asarray(shares * self.support, np.float32)


def without_banned(
    evidence: Evidence, terms: sparse.csr_array, tags: Sequence[Tag]
) -> sparse.csr_array:
    """Artist × tag, without the cells of `[tags.ban]`."""
    column_of = {tag.name: column for column, tag in enumerate(tags)}
    cells = {(a, column_of[tag.name]) for a, tag in banned_tags(evidence) if tag.name in column_of}
    if not cells:
        return terms
    rows, columns = zip(*cells, strict=True)
    return terms - terms * matrix_of(np.ones(len(cells)), rows, columns, terms.shape)
