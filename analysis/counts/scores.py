"""Scores of pairs from their counts. C(a) counts the pages with a, and C(a,b) those with both.

An unknown count is NaN: it gives an unknown score, and the sums over a row or column leave it out.
A ratio whose count is zero is zero, whatever its divisor.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from analysis.knn import formulas
from crawler.errors import choose

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.integer[Any]]


class Cells(NamedTuple):
    """Cells of a table of terms × others, among them all that are not zero."""

    row: Indices
    column: Indices
    joint: Floats  # C(a,b), by cell
    of_terms: Floats  # C(a), by row
    of_others: Floats  # C(b), by column
    size: float  # N, the number of pages

    @property
    def singles(self) -> tuple[Floats, Floats]:
        """C(a) and C(b), by cell."""
        return self.of_terms[self.row], self.of_others[self.column]


def sums(values: Floats, line: Indices) -> Floats:
    """For each cell, the sum of the known values in its row or column."""
    return np.bincount(line, np.nan_to_num(values))[line].astype(np.float64)


def ratio(values: Floats, divisors: Floats | float) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return _defined(values, values / divisors)


def _defined(values: Floats, quotients: Floats) -> Floats:
    return np.where(values == 0, 0, np.where(np.isinf(quotients), np.nan, quotients))


def raw_count(cells: Cells, _: float) -> Floats:
    return cells.joint


def mutual_share(cells: Cells, exponent: float) -> Floats:
    """CO1: C(a,b) / (1 + Σ_c C(a,c) · Σ_d C(d,b)). Geleijnse & Korst 2006. Symmetric."""
    both = sums(cells.joint, cells.row) * sums(cells.joint, cells.column)
    return ratio(cells.joint, (1 + both) ** exponent)


def popularity_adjusted(cells: Cells, _: float) -> Floats:
    """CO2: C(a,b) / C(b) · (1 − |C(a) − C(b)| / max_c C(c)). Ellis et al. 2002."""
    a, b = cells.singles
    largest = np.nan_to_num(np.concatenate([cells.of_terms, cells.of_others])).max()
    likeness = 1 - ratio(np.abs(a - b), largest)
    return ratio(cells.joint * np.where(cells.joint == 0, 0, likeness), b)


def of_formula(formula: formulas.Formula) -> Callable[[Cells, float], Floats]:
    """A measure of similarity as a score. CT1 (Schedl et al. 2006) is `conditional`."""

    def score(cells: Cells, _: float) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return _defined(cells.joint, formula(cells.joint, *cells.singles, cells.size))

    return score


def reverse_conditional(cells: Cells, exponent: float) -> Floats:
    """CT2, P(a|b): C(a,b) / C(b). Schedl, Pohle, Knees & Widmer 2006."""
    return ratio(cells.joint, cells.singles[1] ** exponent)


def pcm(cells: Cells, exponent: float) -> Floats:
    """CT3: C(a,b) / (1 + Σ_c C(c,b)). Geleijnse & Korst 2006."""
    return ratio(cells.joint, (1 + sums(cells.joint, cells.column)) ** exponent)


def row_share(cells: Cells, _: float) -> Floats:
    """CT4: C(a,b) / (1 + Σ_c C(a,c))."""
    return ratio(cells.joint, 1 + sums(cells.joint, cells.row))


def ngd(cells: Cells, _: float) -> Floats:
    """(log max(C(a), C(b)) − log C(a,b)) / (log N − log min(C(a), C(b))).

    Cilibrasi & Vitányi 2007. A symmetric distance, undefined for terms that never meet.
    """
    a, b = map(_log, cells.singles)
    size = _log(np.array(cells.size))
    return ratio(np.maximum(a, b) - _log(cells.joint), size - np.minimum(a, b))


def pmi(cells: Cells, _: float) -> Floats:
    """log₂(N · C(a,b) / (C(a) · C(b))). Symmetric, and undefined for terms that never meet."""
    a, b = cells.singles
    return _log(ratio(cells.joint * cells.size, a * b))


def _log(values: Floats) -> Floats:
    return np.log2(np.where(values > 0, values, np.nan))


class Score(NamedTuple):
    """`exponent` is its default power of the divisor; None if it has none to set."""

    function: Callable[[Cells, float], Floats]
    needs: tuple[str, ...] = ()  # the fields of Cells beside the counts
    exponent: float | None = None
    is_distance: bool = False


_SINGLES = ("of_terms", "of_others")
SCORES = {
    "count": Score(raw_count),
    "mutual-share": Score(mutual_share, exponent=1),
    "popularity-adjusted": Score(popularity_adjusted, _SINGLES),
    "conditional": Score(of_formula(formulas.conditional), ("of_terms",)),
    "reverse-conditional": Score(reverse_conditional, ("of_others",), exponent=1),
    "pcm": Score(pcm, exponent=1),
    "tempered-pcm": Score(pcm, exponent=0.5),
    "row-share": Score(row_share),
    "overlap": Score(of_formula(formulas.overlap), _SINGLES),
    "ngd": Score(ngd, (*_SINGLES, "size"), is_distance=True),
    "pmi": Score(pmi, (*_SINGLES, "size")),
}
SHORT_NAMES = {
    "co1": "mutual-share",
    "co2": "popularity-adjusted",
    "ct1": "conditional",
    "ct2": "reverse-conditional",
    "ct3": "pcm",
    "ct4": "row-share",
}
DEFAULT_FOR_PAIRS, DEFAULT_AGAINST = "mutual-share", "tempered-pcm"


def score_name(name: str) -> str:
    """The readable name of a score that is given by either of its names."""
    return choose("score", name.lower(), {**{name: name for name in SCORES}, **SHORT_NAMES})


NORMALISATIONS: dict[str, Callable[[Floats, Indices], Floats]] = {
    "none": lambda scores, _: scores,
    "rows": lambda scores, row: ratio(scores, sums(scores, row)),
    "table": lambda scores, _: ratio(scores, float(np.nansum(scores))),
}
