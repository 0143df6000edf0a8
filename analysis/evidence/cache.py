"""Derived arrays under `state/cache/derived`, keyed by what they were made from."""

import hashlib
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
