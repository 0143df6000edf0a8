"""Gathering the rows of each playlist, listener or artist, in any order and bounded memory."""

import marshal
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

ROWS_IN_MEMORY = 200_000


def grouped(pairs: Iterable[tuple[K, V]]) -> Iterator[tuple[K, list[V]]]:
    """Each key with all its values, both in order of appearance. Values are plain tuples.

    A long input waits in a temporary file, where each key has one run for each batch it is in.
    """
    remaining = iter(pairs)
    batch = _batch(remaining)
    if sum(map(len, batch.values())) < ROWS_IN_MEMORY:
        yield from batch.items()
        return
    runs: defaultdict[K, array[int]] = defaultdict(lambda: array("q"))  # offset, size, offset…
    with tempfile.TemporaryFile(prefix="bandkin-") as spill:
        end = 0
        while batch:
            for key, values in batch.items():
                size = spill.write(marshal.dumps(values))
                runs[key].extend((end, size))
                end += size
            batch = _batch(remaining)
        for key, places in runs.items():
            values = []
            for offset, size in zip(places[::2], places[1::2], strict=True):
                spill.seek(offset)
                values += marshal.loads(spill.read(size))
            yield key, values


def _batch(pairs: Iterator[tuple[K, V]]) -> dict[K, list[V]]:
    batch = defaultdict(list)
    for key, value in islice(pairs, ROWS_IN_MEMORY):
        batch[key].append(value)
    return batch
