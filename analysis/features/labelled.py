"""The evidence as matrices for a researcher's own methods."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from analysis.evaluation.outside import MatrixLike, as_matrix, in_collection_order
from analysis.evidence import Evidence
from analysis.features import KINDS, stored_kinds
from analysis.linalg import column_sizes, first_rows, unit_rows, with_idf
from analysis.table import Matrix
from crawler.errors import UsageError


def labelled_matrix(evidence: Evidence, kind: str, *, everyone: bool = False) -> Matrix:
    """A row for each artist of the collection, or for `everyone` whom this kind has rows for."""
    (kind,) = stored_kinds(evidence, [kind])
    values, columns = KINDS[kind].labelled(evidence)
    size, artists = values.shape[0] if everyone else evidence.artists.size, evidence.artists
    values = sparse.csr_array(first_rows(values, size), dtype=np.float32, copy=True)
    return Matrix(values, artists.names[:size], list(columns), artists.ids[:size])


def estimator_features(evidence: Evidence, kinds: Iterable[str], given: MatrixLike | None) -> Any:
    """Collection × feature: the `given` matrix, or else the stored kinds side by side.

    Each kind's rows have length 1. Counts are weighted by log(1 + x) × IDF, and columns of fewer
    than two artists are left out.
    """
    if given is not None:
        if (matrix := as_matrix(given, evidence.artists)) is None:
            raise UsageError("`features` must be a matrix, with a row for each artist.")
        return in_collection_order(matrix, evidence.artists)
    parts = []
    for name in stored_kinds(evidence, kinds):
        rows = sparse.csr_array(KINDS[name].cached_rows(evidence), dtype=np.float32)
        rows = rows[:, np.flatnonzero(column_sizes(rows) > 1)]
        parts.append(unit_rows(with_idf(rows.log1p()) if KINDS[name].columns_are_lists else rows))
    return sparse.hstack(parts, format="csr", dtype=np.float32)
