"""A vote: what one source says about each artist's genre by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.linalg import Floats, matrix_of
from analysis.tags import Tag
from analysis.tags.cleaning import banned_tags


@dataclass(frozen=True)
class Vote:
    source: str
    shares: Floats  # collection × label; a row sums to 0 without evidence, and near 1 with much
    terms: sparse.csr_array | None = None  # collection × tag: the tags or words behind it
    tags: Sequence[Tag] = ()


def neutral_on_unknown(shares: NDArray[Any], known: NDArray[np.bool_]) -> Floats:
    """A source does not vote against a label that it does not know: that gets an even share."""
    even = shares.sum(axis=1, keepdims=True) / len(known) * ~known
    return np.asarray(shares * known.mean() + even * known.any(), np.float32)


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
