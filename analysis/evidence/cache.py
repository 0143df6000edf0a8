"""Derived arrays under `state/cache/derived`, keyed by what they were made from."""

import hashlib
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crawler import VERSION
from crawler.atomic import replacing

Arrays = Mapping[str, NDArray[Any]]

KEPT_PER_NAME = 3


class Cache:
    def __init__(self, state: Path) -> None:
        self.folder = state / "cache" / "derived"

    def get(self, name: str, made_from: object, make: Callable[[], Arrays]) -> Arrays:
        """The arrays saved under `name` and `repr(made_from)`, made now if there are none."""
        digest = hashlib.blake2b(repr((VERSION, made_from)).encode(), digest_size=12).hexdigest()
        path = self.folder / name / f"{digest}.npz"
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as saved:
            return dict(saved)
        arrays = make()
        with suppress(OSError):  # a cache that cannot be written only costs time
            with replacing(path) as file:
                np.savez(file, allow_pickle=False, **arrays)
            by_age = sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)
            for stale in by_age[:-KEPT_PER_NAME]:
                stale.unlink()
        return arrays

    def matrix(
        self, name: str, made_from: object, make: Callable[[], sparse.csr_array]
    ) -> sparse.csr_array:
        return unpacked_matrix(self.get(name, made_from, lambda: packed_matrix(make())))


def packed_matrix(matrix: sparse.csr_array) -> Arrays:
    return {
        part: np.asarray(getattr(matrix, part)) for part in ("data", "indices", "indptr", "shape")
    }


def unpacked_matrix(saved: Arrays) -> sparse.csr_array:
    cells = saved["data"], saved["indices"], saved["indptr"]
    return sparse.csr_array(cells, tuple(saved["shape"]))
