"""Operations on the rows of dense arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK_CELLS = 1 << 21
SHORTEST = 1e-6  # a row shorter than this is rounding noise, and has no direction


def unit(rows: NDArray[Any]) -> NDArray[np.float32]:
    """Rows of length 1; an empty one stays empty."""
    lengths = np.sqrt(np.einsum("...j,...j->...", rows, rows))[..., None]
    return np.asarray(rows / np.maximum(lengths, SHORTEST), np.float32)


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    odds: NDArray[Any] = np.exp(scores - scores.max(-1, keepdims=True))
    odds /= odds.sum(-1, keepdims=True)
    return odds


def row_blocks(size: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[NDArray[np.intp]]:
    """The rows of a `size` × `width` array, in blocks of about `cells` cells."""
    step = max(cells // max(width, 1), 1)
    return (np.arange(start, min(start + step, size)) for start in range(0, size, step))
