"""Compiling loops with numba. Importing this module loads it, so only large jobs do."""

from typing import TypeVar, cast

import numba

F = TypeVar("F")


def compiled(function: F) -> F:
    """`numba.njit` without the GIL, cached on disk wherever some folder can be written."""
    try:
        return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # a read-only install with no home: each process compiles for itself
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))
