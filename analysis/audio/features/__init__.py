"""A window of sound as a vector. Columns are named `group.block.number`.

The constants of these modules are chosen, on GTZAN, unless a paper is cited beside them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.audio.features import classic, quality, spectra
from analysis.audio.features.arrays import Array, Blocks
from analysis.audio.features.harmony import harmony
from analysis.audio.features.resampling import resampled, resampled_exactly
from analysis.audio.features.rhythm import rhythm
from analysis.audio.features.timbre import timbre

GROUPS = {"timbre": timbre, "rhythm": rhythm, "harmony": harmony}
_PROBE_SECONDS = 5


class Vectors(NamedTuple):
    """The features of some tracks, and what they were computed from."""

    rows: Array  # track × feature
    seconds: Array
    bandwidths: Array  # in Hz

    @classmethod
    def of_full_clips(cls, rows: Array) -> "Vectors":
        return cls(rows, np.full(len(rows), np.inf), np.full(len(rows), np.inf))

    def take(self, tracks: Array) -> "Vectors":
        return Vectors(*(values[tracks] for values in self))

    def compensated(self) -> Array:
        """Rows of `FULL`, as they would be for long, full-band sound."""
        return quality.compensated(*self)


@dataclass(frozen=True)
class FeatureSet:
    """Models and cached vectors refer to a set by name, so new definitions need a new name."""

    name: str
    rate: int
    width: int
    blocks: Callable[[Array], Blocks]
    resample: Callable[[Array, int, int], Array]

    def vector(self, samples: Array) -> Array:
        values = map(np.ravel, self.blocks(samples).values())
        return np.concatenate(list(values), dtype=np.float32)

    @cached_property
    def layout(self) -> dict[str, slice]:
        """The columns of each block."""
        probe = np.random.default_rng(0).random(_PROBE_SECONDS * self.rate, np.float32)
        layout, start = {}, 0
        for name, values in self.blocks(probe).items():
            layout[name] = slice(start, start := start + np.size(values))
        return layout

    def column_names(self) -> list[str]:
        return [
            f"{block}.{number}"
            for block, columns in self.layout.items()
            for number in range(columns.stop - columns.start)
        ]


def _full_blocks(samples: Array) -> Blocks:
    series = spectra.spectra_of(samples)
    return {
        f"{group}.{name}": values
        for group, describe in GROUPS.items()
        for name, values in describe(series).items()
    }


FULL = FeatureSet("full-1", spectra.RATE, 1912, _full_blocks, resampled)
CLASSIC = FeatureSet("classic-1", classic.RATE, 37, classic.blocks, resampled_exactly)
FEATURE_SETS = {features.name: features for features in (FULL, CLASSIC)}
