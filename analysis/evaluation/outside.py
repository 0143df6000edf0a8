"""A researcher's own methods, in the forms that an evaluation takes them.

Each is answers (a file, a table or a mapping), a matrix, or a scikit-learn estimator.
"""

import os
import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.formats import FORMATS
from analysis.formats.shapes import distinct
from analysis.table import Matrix
from crawler.errors import BandkinError, UsageError
from crawler.identity.artists import Artists
from crawler.progress import log
from crawler.wording import counted

MOST_DENSE_CELLS = 100_000_000  # chosen: 400 MB
_SUFFIXES = {*FORMATS, ".txt", ".xlsx", ".gz"}
_LABELS = ("rows", "columns", "row_ids")


class Estimator(Protocol):
    def fit(self, *args: Any, **kwargs: Any) -> Any: ...


# Arrays and data frames are iterable too.
MatrixLike: TypeAlias = Matrix | Iterable[Any] | os.PathLike[str]
Outside: TypeAlias = MatrixLike | Estimator


def named_methods(given: Any, built_in: Collection[str]) -> dict[str, Any]:
    """One method or several, each under a name of its own. A file's name becomes a Path."""
    if isinstance(given, Mapping) and not _is_answers(given, built_in):
        return {str(name): _checked(method, built_in) for name, method in given.items()}
    if given is None:
        return {}
    several = _is_several(given)
    listed = list(given) if several else [given]
    if several and listed and all(_is_row(row) for row in listed):
        listed = [listed]  # the rows of one table
    methods = [
        _checked(method, built_in)
        for place, method in enumerate(listed)
        if not (isinstance(method, str) and method in _texts(listed[:place]))
    ]
    others = [method for method in methods if not isinstance(method, str)]
    names = iter(distinct(list(map(_name_of, others)), taken=tuple(built_in)))
    return {method if isinstance(method, str) else next(names): method for method in methods}


def as_mapping(given: Any) -> Any:
    """A pandas Series as a dict; anything else as it is."""
    return given.to_dict() if hasattr(given, "to_frame") and hasattr(given, "items") else given


def is_estimator(method: object) -> bool:
    if isinstance(method, type):
        raise UsageError(f"Give an estimator, as in {method.__name__}(), not its class.")
    return callable(getattr(method, "fit", None))


def as_matrix(given: Any, artists: Artists) -> Matrix | None:
    """None if it is no matrix. One without labels has the rows of `export("artists")`."""
    if isinstance(given, str | os.PathLike) and Path(given).suffix.lower() == ".npz":
        given = _read_npz(Path(given).expanduser())
    if hasattr(given, "select_dtypes") and given.select_dtypes("number").shape == given.shape:
        given = Matrix(given.to_numpy(), list(map(str, given.index)), list(map(str, given.columns)))
    if isinstance(given, np.ndarray) or sparse.issparse(given):
        if given.ndim != 2 or given.shape[0] != artists.size:
            raise UsageError(
                f"A matrix needs a row for each of the {artists.size:,} artists, in the order of"
                f" `export artists`, not the shape {given.shape}. bandkin.Matrix takes named rows."
            )
        given = Matrix(given, artists.names[: artists.size], row_ids=artists.ids[: artists.size])
    if not isinstance(given, Matrix):
        return None
    values = (
        sparse.csr_array(given.values)
        if sparse.issparse(given.values)
        else np.asarray(given.values)
    )
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise UsageError("A matrix must have two dimensions and hold only numbers.")
    labelled = len(given.rows), len(given.columns) or values.shape[1]
    if values.shape != labelled or len(given.row_ids) not in (0, len(given.rows)):
        raise UsageError(f"The matrix has the shape {values.shape}, but labels for {labelled}.")
    return Matrix(values, list(given.rows), list(given.columns), list(given.row_ids))


def artist_numbers(
    artists: Artists, names: Sequence[str], ids: Sequence[str] = ()
) -> NDArray[np.intp]:
    """The row of each in the collection; -1 if it is not there, or there more than once."""
    pairs = list(zip(names, ids or [""] * len(names), strict=True))
    found = {(n, i): (i and artists.matches(i)) or artists.matches(n) for n, i in set(pairs)}
    return np.array([found[pair][0] if len(found[pair]) == 1 else -1 for pair in pairs], np.intp)


def in_collection_order(matrix: Matrix, artists: Artists) -> Any:
    """Its values with a row for each artist of the collection; zeros for one that it lacks."""
    numbers = artist_numbers(artists, matrix.rows, matrix.row_ids)
    warn_of_strangers(matrix.rows, numbers)
    rows, firsts = np.unique(numbers, return_index=True)
    cells = rows[rows >= 0], firsts[rows >= 0]
    shape = (artists.size, len(numbers))
    return (
        sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape) @ matrix.values
    )


def warn_of_strangers(names: Sequence[str], numbers: NDArray[np.intp]) -> None:
    unknown_names = list(
        dict.fromkeys(names[place] for place in np.flatnonzero(numbers < 0).tolist())
    )
    if not (numbers >= 0).any():
        raise BandkinError(f"The method knows no artist of the collection: {unknown_names[:3]}…")
    if unknown_names:
        log.warning(
            "Left out %s of the method, such as %r: not in the collection, or ambiguous there.",
            counted(len(unknown_names), "artist"),
            unknown_names[0],
        )


def estimator_input(estimator: Any, features: Any) -> Any:
    """Sparse features stay so for an estimator that takes them, or where they are too many."""
    from sklearn.utils import get_tags

    if not sparse.issparse(features):
        return features
    takes_sparse = hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.sparse
    if not takes_sparse and np.prod(features.shape) <= MOST_DENSE_CELLS:
        return features.toarray()
    cells = features.data, features.indices.astype(np.int32), features.indptr.astype(np.int32)
    return sparse.csr_array(cells, shape=features.shape)


def _is_several(given: object) -> bool:
    is_one = (
        isinstance(given, str | Mapping) or hasattr(given, "columns") or hasattr(given, "shape")
    )
    return isinstance(given, Iterable) and not is_one and not is_estimator(given)


def _is_row(given: Any) -> bool:
    return hasattr(given, "_asdict") or (
        isinstance(given, Mapping) and isinstance(given.get("artist"), str)
    )


def _is_answers(given: Mapping[Any, Any], built_in: Collection[str]) -> bool:
    """A table's columns, or an answer for each artist; otherwise it names methods."""
    if "artist" in given:
        return True
    return bool(given) and all(
        isinstance(answer, list | tuple)
        or (isinstance(answer, str) and answer not in built_in and not _is_file(answer))
        for answer in given.values()
    )


def _texts(values: Iterable[object]) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def _is_file(text: str) -> bool:
    return os.path.isfile(text) or Path(text).suffix.lower() in _SUFFIXES  # noqa: PTH113


def _checked(method: Any, built_in: Collection[str]) -> Any:
    forms = (Iterable, Matrix, os.PathLike)
    if not (
        isinstance(method, forms)
        or is_estimator(method)
        or callable(method)
        or hasattr(method, "columns")
    ):
        raise UsageError(
            f"{method!r} is not a method. Give a name, answers, a matrix or an estimator."
        )
    is_file = isinstance(method, str) and method not in built_in and _is_file(method)
    return Path(method) if is_file else as_mapping(method)


def _name_of(method: Any) -> str:
    if isinstance(method, os.PathLike):
        return Path(method).name
    if is_estimator(method):
        return type(method.steps[-1][1] if hasattr(method, "steps") else method).__name__
    if callable(method):
        return str(getattr(method, "__name__", "function"))
    is_matrix = isinstance(method, Matrix | np.ndarray) or sparse.issparse(method)
    return "matrix" if is_matrix else "answers"


def _read_npz(path: Path) -> Any:
    """As `export` writes it, or a bare one from `scipy.sparse.save_npz`."""
    try:
        values = sparse.load_npz(path)
        with np.load(path) as saved:
            if "rows" not in saved:
                return values
            labels: list[Any] = [saved[name].tolist() if name in saved else [] for name in _LABELS]
        return Matrix(values, *labels)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise BandkinError(
            f"{path}: not a matrix as scipy.sparse.save_npz writes it ({error})."
        ) from None
