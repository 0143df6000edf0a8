"""The neighbours that a researcher's own method gives, among the artists of the collection."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evaluation import outside
from analysis.knn.formulas import cosine
from analysis.knn.kernel import top_products
from analysis.knn.ranking import check_pairs
from analysis.linalg import row_blocks, unit
from crawler.errors import UsageError
from crawler.identity.artists import Artists
from crawler.records import Similar

Ranked = NDArray[np.int32]  # artist × place; a short row ends in -1


def outside_neighbours(
    artists: Artists, method: Any, top: int, features: Callable[[], Any]
) -> Ranked:
    """From lists, a matrix of scores, vectors to compare by cosine, or an estimator."""
    top = check_pairs(artists.size, top)
    if outside.is_estimator(method):
        return _of_estimator(method, outside.estimator_input(method, features()), top)
    matrix = outside.as_matrix(method, artists)
    if matrix is None:
        return _of_lists(artists, _read_lists(method), top)
    if matrix.columns[: len(matrix.rows)] == matrix.rows:
        names, ids = matrix.columns, [*matrix.row_ids, *[""] * len(matrix.columns)]
    elif not matrix.columns and matrix.values.shape[1] == len(matrix.rows):
        names, ids = matrix.rows, [*matrix.row_ids, *[""] * len(matrix.rows)]
    else:
        names, ids = matrix.columns, []
    others = outside.artist_numbers(artists, names, ids[: len(names)])
    values = outside.in_collection_order(matrix, artists)
    # A few tags bear artists' names, so it takes most of the columns, or of the collection.
    if 2 * (others >= 0).sum() <= min(len(others), artists.size):
        return _of_vectors(values, top)
    if sparse.issparse(values):
        cells = values.tocoo()
        return _best(cells.row, others[cells.col], cells.data, artists.size, top)
    return _of_dense(
        lambda rows: values[rows][:, others >= 0], others[others >= 0], artists.size, top
    )


def _of_estimator(estimator: Any, features: Any, top: int) -> Ranked:
    from sklearn.base import clone

    fresh = clone(estimator, safe=False)
    if hasattr(fresh, "kneighbors"):
        found = fresh.fit(features).kneighbors(n_neighbors=top, return_distance=False)
        return np.asarray(found, np.int32)
    if not hasattr(fresh, "fit_transform"):
        raise UsageError(
            f"{type(estimator).__name__} gives no neighbours. An estimator needs `kneighbors`, as"
            " NearestNeighbors has, or `fit_transform`, as TruncatedSVD has."
        )
    return _of_vectors(fresh.fit_transform(features), top)


def _of_vectors(vectors: Any, top: int) -> Ranked:
    if sparse.issparse(vectors):
        rows = sparse.csr_array(vectors, dtype=np.float32)
        return top_products(rows, cosine, top, symmetric=True).others
    units = unit(np.nan_to_num(np.asarray(vectors, np.float32)))
    return _of_dense(lambda rows: units[rows] @ units.T, np.arange(len(units)), len(units), top)


def _of_dense(
    scores_of: Callable[[NDArray[np.intp]], NDArray[Any]],
    others: NDArray[np.intp],
    size: int,
    top: int,
) -> Ranked:
    cells = []
    last = max(len(others) - top - 1, 0)  # an artist's own score may be among the best
    for rows in row_blocks(size, len(others)):
        scores = scores_of(rows)
        scores = np.where(np.isnan(scores) | (scores == 0), -np.inf, scores)
        floors = np.partition(scores, last, axis=1)[:, last, None]
        row, column = np.nonzero((scores >= floors) & (scores > -np.inf))
        cells.append((rows[row], others[column], scores[row, column]))
    artists, neighbours, values = map(np.concatenate, zip(*cells, strict=True))
    return _best(artists, neighbours, values, size, top)


def _read_lists(answers: Any) -> list[Similar]:
    from crawler.files.finding import as_input
    from crawler.files.similar import read_similar

    if isinstance(answers, Mapping) and "artist" not in answers:
        lists = {name: [v] if isinstance(v, str) else v for name, v in answers.items()}
        return [Similar(a, b, range(len(b), 0, -1)) for a, b in lists.items()]
    source = as_input(answers)
    if not (found := list(read_similar([source]))):
        raise source.error(" ".join(["it holds no similar artists.", *source.tally.lines()]))
    return found


def _of_lists(artists: Artists, lists: list[Similar], top: int) -> Ranked:
    def numbers(credits: list[Any]) -> NDArray[np.intp]:
        names = [credit if isinstance(credit, str) else credit.name for credit in credits]
        return outside.artist_numbers(artists, names, [getattr(c, "mbid", "") for c in credits])

    owners = numbers([each.artist for each in lists])
    outside.warn_of_strangers([str(getattr(e.artist, "name", e.artist)) for e in lists], owners)
    rows = np.repeat(owners, [len(each.neighbours) for each in lists])
    others = numbers([credit for each in lists for credit in each.neighbours])
    # Two spellings of one artist give two lists, which merge by score; order breaks a tie.
    scores = np.concatenate([each.scores for each in lists])
    places = np.argsort(np.argsort(-scores, kind="stable"))
    return _best(rows, others, -1.0 - places, artists.size, top)


def _best(
    rows: NDArray[Any], others: NDArray[Any], scores: NDArray[Any], size: int, top: int
) -> Ranked:
    """From cells. A score of 0 or NaN is no answer, and an artist is not its own neighbour."""
    kept = (rows >= 0) & (others >= 0) & (rows != others) & (scores != 0) & ~np.isnan(scores)
    order = np.flatnonzero(kept)[np.lexsort((others[kept], -scores[kept], rows[kept]))]
    cells = rows[order].astype(np.int64) * size + others[order]
    order = order[np.sort(np.unique(cells, return_index=True)[1])]
    rows, others = rows[order], others[order]
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    ranked = np.full((size, top), -1, np.int32)
    ranked[rows[places < top], places[places < top]] = others[places < top]
    return ranked
