"""From the raw counts of several sources and sites to one count a cell, as jWebMiner does it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.counts.layers import Layer
from analysis.counts.scores import (
    NORMALISATIONS,
    SCORES,
    Cells,
    Floats,
    Indices,
    Score,
)
from crawler.errors import UsageError, choose

Flags = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """How counts become scores. None of it costs a request."""

    name: str
    exponent: float | None = None
    normalise: str = "none"
    equalise_sources: bool = True
    equalise_sites: bool = True
    weights: Mapping[str, float] = field(default_factory=dict)  # by source

    def __post_init__(self) -> None:
        choose("normalisation", self.normalise, NORMALISATIONS)
        if self.exponent is not None and self.score.exponent is None:
            able = ", ".join(name for name, score in SCORES.items() if score.exponent)
            raise UsageError(f"The score {self.name!r} has no exponent. These have one: {able}.")
        if not 0 <= self.power <= 1:
            raise UsageError("The exponent must lie between 0 (raw counts) and 1.")
        if self.normalise != "none" and "size" in self.score.needs:
            raise UsageError(f"The score {self.name!r} is not a share, so it cannot be normalised.")
        if not all(0 < weight < math.inf for weight in self.weights.values()):
            raise UsageError("A source's weight must be a number above 0.")

    @property
    def score(self) -> Score:
        return SCORES[self.name]

    @property
    def power(self) -> float:
        return (self.score.exponent or 1) if self.exponent is None else self.exponent


class Combined:
    """The layers at the same cells: all of them, or without `zeros` those that are not zero.

    A table of pairs gives `keys`, a number for each distinct search: no term meets its own.
    """

    def __init__(
        self, layers: Sequence[Layer], scoring: Scoring, *, keys: Indices | None, zeros: bool
    ) -> None:
        self.layers = layers
        self.scoring = scoring
        anywhere = sum((layer.pairs for layer in layers[1:]), layers[0].pairs)
        if zeros:
            row, column = np.indices(anywhere.shape, np.int32).reshape(2, -1)
        else:
            row, column = anywhere.tocoo().coords
        kept = slice(None) if keys is None else keys[row] != keys[column]
        self.row, self.column = row[kept], column[kept]
        self._is_dense, self._is_pairs = zeros, keys is not None
        alone = len(layers) == 1 and not zeros
        self.raw = [anywhere.data[kept]] if alone else [self.at(layer.pairs) for layer in layers]

    def at(self, matrix: sparse.csr_array) -> Floats:
        if not len(self.row):
            return np.empty(0)
        values = (matrix.toarray() if self._is_dense else matrix)[self.row, self.column]
        return np.asarray(values, np.float64)

    @cached_property
    def count(self) -> Floats:
        """The plain sum, unknown if any part of it is."""
        return sum(self.raw[1:], self.raw[0])

    @cached_property
    def estimated(self) -> list[Flags]:
        none = np.zeros(len(self.row), np.bool_)
        masks = (layer.estimated for layer in self.layers)
        return [self.at(mask) > 0 if mask is not None and mask.nnz else none for mask in masks]

    @cached_property
    def impossible(self) -> list[Flags]:
        """Estimates can put a pair above one of its terms."""
        return [raw > held for raw, held in zip(self.raw, self._held, strict=True)]

    @cached_property
    def factors(self) -> list[float]:
        """α · β · u for each layer, times its source's weight.

        α scales every source's total down to the smallest, and β every site's. A source or site
        without hits takes no part in that, or it would zero the whole table.
        """
        scoring = self.scoring
        # Among pairs, the terms and the others have the same single counts.
        needs = [n for n in scoring.score.needs if n != "size"][: 1 if self._is_pairs else None]
        by_source: defaultdict[str, float] = defaultdict(float)
        by_site: defaultdict[str, float] = defaultdict(float)
        site_weights: defaultdict[str, float] = defaultdict(float)
        for layer, raw in zip(self.layers, self.raw, strict=True):
            singles = (getattr(layer, name) for name in needs)
            total = float(sum(map(np.nansum, (raw, *singles))))
            by_source[layer.source] += total
            by_site[layer.site] += total
            site_weights[layer.source] += layer.weight
        return [
            (_scale(by_source, layer.source) if scoring.equalise_sources else 1)
            * (_scale(by_site, layer.site) if scoring.equalise_sites else 1)
            * (layer.weight / site_weights[layer.source])
            * scoring.weights.get(layer.source, 1)
            for layer in self.layers
        ]

    @cached_property
    def cells(self) -> Cells:
        """The processed counts."""
        count = self._weighted(self._held)
        of_terms = self._weighted([layer.of_terms for layer in self.layers])
        of_others = self._weighted([layer.of_others for layer in self.layers])
        size = self._weighted([np.array(_size(layer)) for layer in self.layers])
        return Cells(self.row, self.column, count, of_terms, of_others, float(size))

    @cached_property
    def scores(self) -> Floats:
        scores = self.scoring.score.function(self.cells, self.scoring.power)
        return NORMALISATIONS[self.scoring.normalise](scores, self.row)

    @cached_property
    def _held(self) -> list[Floats]:
        """Each pair's count, held down to those of its terms."""
        held = []
        for layer, raw in zip(self.layers, self.raw, strict=True):
            ceiling = np.fmin(layer.of_terms[self.row], layer.of_others[self.column])
            held.append(np.where(raw > ceiling, ceiling, raw) if layer.singles_bound_pairs else raw)
        return held

    def _weighted(self, values: Sequence[Floats]) -> Floats:
        terms = [value * factor for value, factor in zip(values, self.factors, strict=True)]
        return sum(terms[1:], terms[0])


def _scale(totals: Mapping[str, float], name: str) -> float:
    return min(filter(None, totals.values())) / totals[name] if totals[name] else 1


def _size(layer: Layer) -> float:
    """Where the source does not tell N, the sum of the single counts stands in for it."""
    if math.isnan(layer.size):
        return float(np.nansum(layer.of_terms) + np.nansum(layer.of_others))
    return float(np.nanmax([layer.size, *layer.of_terms, *layer.of_others]))
