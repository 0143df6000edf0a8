"""Views and traits from the words that documents use of each artist. The constants are chosen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.features.scope import Scope
from analysis.features.views import (
    AXES,
    NARROW_AXES,
    WIDE_AXES,
    Description,
    Traits,
    View,
    embedded,
)
from analysis.linalg import column_sizes, row_sizes, unit_rows, with_idf
from analysis.text.bags import FIRST_YEAR, PRONOUNS, YEARS, cached_bags

RARE_WORDS = 1 / 400  # words that a smaller share of the artists have are left out of a view
YEAR_SPREAD = 3
EARLIEST_YEAR = 1920  # all before it is equally long ago
YEAR_QUANTILES = {"first years": 0.15, "middle years": 0.5}
YEARS_A_STEP, STEPS_BETWEEN_PRONOUNS = 5, 3


def described_by_words(scope: Scope, cited: NDArray[Any], written: NDArray[Any]) -> Description:
    """`cited` and `written` are the amounts of others' documents and of the artist's own."""
    size = scope.size
    near, wide, openings, article, lead = (
        scope.rows(bag)[:size] for bag in cached_bags(scope.evidence)
    )

    def view(name: str, words: sparse.csr_array, amounts: NDArray[Any], axes: int) -> View:
        least = np.count_nonzero(row_sizes(words)) * RARE_WORDS
        common = words[:, np.flatnonzero(column_sizes(words) > least)]
        return View(name, embedded(with_idf(common.log1p()), size, axes), amounts)

    years = wide[:, YEARS] + article[:, YEARS]
    everything = 2 * near + wide / 2 + openings / 2 + article + 10 * lead
    views = [
        view("words", everything, cited, WIDE_AXES),
        view("near words", near + 3 * lead, cited + written / 2, AXES),
        view("article", article, written * 2, AXES),
        View("years", embedded(_blurred(years), size, NARROW_AXES), years.sum(axis=1) / 2),
    ]
    traits = [_period(years + 3 * lead[:, YEARS]), _persons(near + article)]
    return Description(views, {}, traits, {"lead words": unit_rows(with_idf(lead.log1p()))})


def _blurred(years: sparse.csr_array) -> sparse.csr_array:
    """Artist × year under a Gaussian kernel, so that 1968 is like 1970."""
    steps = np.arange(years.shape[1])
    distances = (steps[:, None] - steps[::YEAR_SPREAD]) / YEAR_SPREAD
    blur = sparse.csr_array(np.exp(-(distances**2) / 2).round(2).astype(np.float32))
    return (years @ blur).sqrt()


def _period(years: sparse.csr_array) -> Traits:
    """Quantiles of the years that are named with each artist."""
    skipped = EARLIEST_YEAR - FIRST_YEAR
    so_far = years[:, skipped:].toarray().cumsum(axis=1) + years[:, :skipped].sum(axis=1)[:, None]
    totals = so_far[:, -1:]
    found = [(so_far < share * totals).sum(axis=1) for share in YEAR_QUANTILES.values()]
    values = (np.column_stack(found) / YEARS_A_STEP).astype(np.float32)
    return Traits(list(YEAR_QUANTILES), values, 2 * totals[:, 0])


def _persons(words: sparse.csr_array) -> Traits:
    """How often an artist is "she" or "they", beside "he"."""
    counts = np.column_stack([words[:, columns].sum(axis=1) for columns in PRONOUNS.values()])
    totals = counts.sum(axis=1)
    shares = STEPS_BETWEEN_PRONOUNS * counts / totals.clip(min=1)[:, None]
    return Traits(list(PRONOUNS), shares.astype(np.float32), totals)
