"""The genres that a researcher's own method gives to the artists of the collection."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from analysis.evaluation import outside
from analysis.genres.arrays import UNKNOWN
from analysis.linalg import Floats, Numbers
from analysis.tags.labels import Labels
from crawler.errors import UsageError
from crawler.files.labels import Label, read_labels
from crawler.identity.artists import Artists
from crawler.progress import log


def given_genres(artists: Artists, labels: Labels, method: Any) -> Numbers:
    """Each artist's label or UNKNOWN: its first row in a table, or its best column in a matrix."""
    if (matrix := outside.as_matrix(method, artists)) is not None:
        if not matrix.columns and matrix.values.shape[1] != len(labels):
            raise UsageError(
                f"A matrix of scores needs a column for each genre: {', '.join(labels.names)}."
                " A matrix of features goes to `features`, with an estimator as the method."
            )
        scores = outside.in_collection_order(matrix, artists)
        scores = scores.toarray() if sparse.issparse(scores) else scores
        best = np.nan_to_num(scores, nan=-np.inf).argmax(axis=1)
        numbers = _label_numbers(labels, matrix.columns or labels.names)
        return np.where(np.nan_to_num(scores).any(axis=1), numbers[best], UNKNOWN)
    if callable(method):
        raise UsageError("A function is no genre method. Give its answers, or an estimator.")
    if isinstance(method, Mapping) and "artist" not in method:
        rows = [Label(artist, str(genre)) for artist, genre in method.items()]
    else:
        rows = read_labels(method)
    names = [row.artist for row in rows]
    owners = outside.artist_numbers(artists, names, [row.artist_id for row in rows])
    outside.warn_of_strangers(names, owners)
    owners, firsts = np.unique(owners, return_index=True)
    genres = np.full(artists.size, UNKNOWN)
    genres[owners[owners >= 0]] = _label_numbers(
        labels, [rows[n].label for n in firsts[owners >= 0]]
    )
    return genres


def fitted_genres(
    estimator: Any, features: Any, splits: Iterable[tuple[Numbers, Any]], size: int
) -> tuple[Numbers, Floats]:
    """Each artist's label and its probability, or NaN, from a fresh copy for each split.

    A split is the artists to classify, and each artist's label to learn from or UNKNOWN.
    """
    from sklearn.base import clone

    if not hasattr(estimator, "predict"):
        raise UsageError(f"{type(estimator).__name__} has no `predict`. Give a classifier.")
    features = outside.estimator_input(estimator, features)
    genres, confidence = np.full(size, UNKNOWN), np.full(size, np.nan, np.float32)
    for tested, taught in splits:
        known = np.flatnonzero(taught != UNKNOWN)
        classes, codes = np.unique(taught[known], return_inverse=True)
        model = clone(estimator, safe=False)
        model.fit(features[known], codes)
        said = np.asarray(model.predict(features[tested]))
        if not np.isin(said, codes).all():
            raise UsageError(f"{type(estimator).__name__} predicts no classes. Give a classifier.")
        genres[tested] = classes[said.astype(np.intp)]
        if hasattr(model, "predict_proba"):
            confidence[tested] = model.predict_proba(features[tested]).max(axis=1)
    return genres, confidence


def _label_numbers(labels: Labels, names: Sequence[str]) -> Numbers:
    number_of = {name: labels.nearest(name) for name in dict.fromkeys(names)}
    if strange := [name for name, number in number_of.items() if number == UNKNOWN]:
        log.warning("None of the genres, and so no answer: %s.", ", ".join(strange[:5]))
    return np.array([number_of[name] for name in names], np.intp)
