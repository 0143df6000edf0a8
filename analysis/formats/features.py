"""A result as instances × features, which is how ARFF, ACE XML and `.npz` see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from analysis.formats.frame import Coded, Frame, type_of
from analysis.formats.rows import Syntax
from analysis.formats.shapes import (
    Pairs,
    artist_facts,
    distinct,
    entities,
    key_column,
    numbers_of,
    pair_values,
    paired,
    pairs_of,
)

CLASS_COLUMNS = ("genre", "label")


@dataclass
class Features:
    ids: list[str]
    names: list[str]
    feature_ids: Sequence[str]
    features: Sequence[str]
    values: sparse.csr_array  # a stored NaN is unknown
    absent_is_zero: bool
    classes: list[str | None]  # of each instance
    class_names: list[str]

    def rows(self, syntax: Syntax) -> Iterator[tuple[list[int], list[bytes]]]:
        """Each instance's stored features, and their values as text."""
        starts = self.values.indptr.tolist()
        for start, stop in pairwise(starts):
            numbers = syntax.numbers(self.values.data[start:stop])
            yield self.values.indices[start:stop].tolist(), numbers.split(b",")[: stop - start]


def features_of(table: Frame) -> Features:
    """A table of pairs is pivoted. In any other, each column of numbers is a feature."""
    pairs = pairs_of(table)
    return _pivoted(table, pairs) if pairs else _wide(table)


def class_column(table: Frame) -> str | None:
    return next((name for name in CLASS_COLUMNS if name in table.columns), None)


def write_npz(table: Frame, file: BinaryIO) -> None:
    """What `scipy.sparse.load_npz` reads, with the labels as further arrays."""
    found = features_of(table)
    matrix = found.values
    labels = {
        "rows": found.names,
        "row_ids": found.ids,
        "columns": found.features,
        "column_ids": found.feature_ids,
    }
    if any(found.classes):
        labels["classes"] = [name or "" for name in found.classes]
    arrays: dict[str, Any] = {name: np.array(texts, str) for name, texts in labels.items()}
    arrays |= {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    np.savez_compressed(file, format=b"csr", shape=matrix.shape, _is_array=True, **arrays)


def _pivoted(table: Frame, pairs: Pairs) -> Features:
    subjects = entities(table, pairs.subject)
    others = entities(table, pairs.other, among=subjects if pairs.other == "neighbour" else None)
    columns, feature_ids = Coded(others.of_row, others.keys)
    features: Sequence[str] = others.names
    if pairs.subject in ("artist", "term") and _has_several_sources(table):
        # Each source has its own scale, so their values are never added up.
        sources = table.coded("source")
        columns, feature_ids = paired(sources, Coded(others.of_row, others.keys))
        features = paired(sources, Coded(others.of_row, others.names)).labels
    shape = (len(subjects.keys), len(features))
    matrix = sparse.csr_array((pair_values(table, pairs), (subjects.of_row, columns)), shape=shape)

    classes = _classes(artist_facts(table, subjects), len(subjects.keys))
    # As in jWebMiner, the classes that a table of hit counts offers are its columns.
    class_names = _class_names(classes if pairs.absent_is_zero else [*others.names])
    return Features(
        ids=subjects.keys,
        names=subjects.names,
        feature_ids=feature_ids,
        features=features,
        values=matrix,
        absent_is_zero=pairs.absent_is_zero,
        classes=classes,
        class_names=class_names,
    )


def _wide(table: Frame) -> Features:
    subject = next(iter(table.columns))
    features = [name for name, column in table.columns.items() if type_of(column) in (int, float)]
    dense = np.zeros((len(table), 0))
    if features:
        dense = np.column_stack([numbers_of(table, name) for name in features])
    rows, columns = np.indices(dense.shape)
    classes = _classes(table, len(table))
    return Features(
        ids=distinct([str(key) for key in table[key_column(table, subject)]]),
        names=[str(name) for name in table[subject]],
        feature_ids=features,
        features=features,
        values=sparse.csr_array((dense.ravel(), (rows.ravel(), columns.ravel())), dense.shape),
        absent_is_zero=False,
        classes=classes,
        class_names=_class_names(classes),
    )


def _has_several_sources(table: Frame) -> bool:
    return "source" in table.columns and len(entities(table, "source").keys) > 1


def _classes(table: Frame | None, instances: int) -> list[str | None]:
    column = None if table is None else class_column(table)
    known = table[column] if table is not None and column else []
    return [*(name or None for name in known), *[None] * (instances - len(known))]


def _class_names(classes: list[str | None]) -> list[str]:
    return sorted({name for name in classes if name})
