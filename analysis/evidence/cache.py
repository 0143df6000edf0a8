"""Derived arrays under `state/cache/derived`, keyed by what they were made from."""

import hashlib
import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crawler import VERSION
from crawler.atomic import clear_partials, replacing

Arrays = Mapping[str, NDArray[Any]]

KEPT_PER_NAME = 3
CRC_BYTES = 4
BLOCK_BYTES = 1 << 20


class Cache:
    def __init__(self, state: Path) -> None:
        self.folder = state / "cache" / "derived"

    def get(self, name: str, made_from: object, make: Callable[[], Arrays]) -> Arrays:
        """The arrays saved under `name` and `repr(made_from)`, made now if there are none."""
        digest = hashlib.blake2b(repr((VERSION, made_from)).encode(), digest_size=12).hexdigest()
        path = self.folder / name / f"{digest}.arrays"
        with suppress(OSError, ValueError), path.open("rb") as file:
            size = file.seek(-CRC_BYTES, os.SEEK_END)
            if file.read() == _crc(file, size):
                file.seek(0)
                return {name: np.load(file) for name in np.load(file).tolist()}
        arrays = make()
        with suppress(OSError):  # a cache that cannot be written only costs time
            clear_partials(path.parent)
            with replacing(path) as written:
                # The names, then each array, as .npy. Through a zip file, reading is much slower.
                for array in (np.array(list(arrays), str), *arrays.values()):
                    np.save(written, array, allow_pickle=False)
                written.write(_crc(written, written.tell()))
            by_age = sorted(path.parent.glob("[0-9a-f]*"), key=lambda file: file.stat().st_mtime)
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


def _crc(file: BinaryIO, size: int) -> bytes:
    """Of the first `size` bytes, after which it leaves the file."""
    file.seek(0)
    crc = 0
    for start in range(0, size, BLOCK_BYTES):
        crc = zlib.crc32(file.read(min(BLOCK_BYTES, size - start)), crc)
    return crc.to_bytes(CRC_BYTES)
