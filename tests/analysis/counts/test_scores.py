"""The formulas against worked examples, and how sources and sites combine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from analysis.counts import CountTables, pcm
from analysis.counts.combining import Scoring
from analysis.counts.layers import Layer
from analysis.counts.scores import SCORES, score_name
from crawler.hits.jobs import CountJob, Site
from crawler.hits.search import Scope
from tests.support.counts import cells


def layer(pairs, of_terms=None, of_others=None, *, source="s", site="*", weight=1, size=np.nan):
    pairs = sparse.csr_array(np.array(pairs, float))
    singles = (
        np.array([None] * length if given is None else given, float)
        for given, length in zip((of_terms, of_others), pairs.shape, strict=True)
    )
    return Layer(source, site, weight, "pages", pairs, *singles, size)


def tables(score, *layers, pairs=False, zeros=None, top=None, **scoring):
    terms, others = ([(str(n),) for n in range(length)] for length in layers[0].pairs.shape)
    job = CountJob(
        "s", "pages", "plain", [Site(Scope(), 1)], terms, None if pairs else others, False
    )
    return CountTables([job], layers, Scoring(name=score_name(score), **scoring), None, zeros, top)


def scored(score, *layers, **options):
    matrix = np.zeros(layers[0].pairs.shape)
    for (a, b), value in cells(tables(score, *layers, **options).scores, "score").items():
        matrix[int(a), int(b)] = np.nan if value is None else value
    return matrix


CROSS = layer([[420, 60], [300, 2]], [1000, 500], [26000, 1000])
PAIRS = layer([[100, 20, 5], [20, 50, 1], [5, 1, 10]], [100, 50, 10], [100, 50, 10], size=1000)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("ct1", [[0.42, 0.06], [0.6, 0.004]]),
        ("ct2", [[0.016154, 0.06], [0.011538, 0.002]]),
        ("ct3", [[0.582524, 0.952381], [0.416089, 0.031746]]),
        ("ct4", [[0.873181, 0.124740], [0.990099, 0.006601]]),
    ],
)
def test_cross_tabulation(score, expected):
    assert scored(score, CROSS) == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("co1", [[0, 0.038023, 0.033113], [0.038023, 0, 0.007874], [0.033113, 0.007874, 0]]),
        ("co2", [[0, 0.2, 0.05], [0.1, 0, 0.06], [0.005, 0.012, 0]]),
        ("overlap", [[0, 0.4, 0.5], [0.4, 0, 0.1], [0.5, 0.1, 0]]),
        ("pmi", [[0, 2, 2.321928], [2, 0, 1], [2.321928, 1, 0]]),
    ],
)
def test_co_occurrence(score, expected):
    assert scored(score, PAIRS, pairs=True) == pytest.approx(np.array(expected), abs=1e-6)


def test_normalised_google_distance():
    counts = layer([[20.8e6, 0]], [130e6], [26e6, 5], size=25.27e12)
    assert tables("ngd", counts).scores["score"] == [pytest.approx(0.13292, abs=1e-5), None]


def test_the_exponent_goes_from_raw_counts_to_pcm():
    assert scored("pcm", CROSS, exponent=0).tolist() == [[420, 60], [300, 2]]
    assert scored("tempered-pcm", CROSS)[0, 1] == pytest.approx(60 / 63**0.5)
    assert pcm(CROSS.pairs, 0.5).toarray() == pytest.approx(scored("tempered-pcm", CROSS))


def test_rows_or_the_table_sum_to_one_and_an_empty_row_stays_zero():
    counts = layer([[3, 1], [0, 0], [4, 0]])
    assert scored("count", counts, normalise="rows").tolist() == [[0.75, 0.25], [0, 0], [1, 0]]
    assert scored("count", counts, normalise="table")[2, 0] == 0.5


def test_sources_and_sites_are_equalised_and_weighted():
    layers = [
        layer([[90, 10]], source="big", site="x", weight=3),
        layer([[20, 80]], source="big", site="y", weight=1),
        layer([[5, 15]], source="small", site="x", weight=3),
        layer([[0, 0]], source="small", site="y", weight=1),
    ]
    alpha, beta = 20 / 200, 100 / 120
    first = 90 * alpha * beta * 0.75 + 20 * alpha * 0.25 + 5 * beta * 0.75 * 2
    found = tables("count", *layers, weights={"small": 2})
    assert cells(found.processed)["0", "0"] == pytest.approx(first)
    assert cells(found.scores)["0", "0"] == 115
    assert sorted(filter(None, found.raw["count"])) == [5, 10, 15, 20, 80, 90]
    unequal = scored("count", *layers, equalise_sources=False, equalise_sites=False)
    assert unequal[0, 0] == 95 * 0.75 + 20 * 0.25


def test_a_site_without_hits_does_not_zero_the_table():
    layers = layer([[3, 1]], site="x"), layer([[0, 0]], site="y")
    assert scored("count", *layers, normalise="rows").tolist() == [[0.75, 0.25]]


def test_a_count_is_unknown_while_any_site_is():
    found = tables("pcm", layer([[3, 1]], site="x"), layer([[1, np.nan]], site="y")).scores
    assert (found["count"], found["note"]) == ([4, None], [None, "unknown"])
    assert found["score"][1] is None


def test_top_keeps_each_terms_best():
    found = tables("ngd", PAIRS, pairs=True, top=1).scores
    assert list(cells(found)) == [("0", "1"), ("1", "0"), ("2", "0")]


counts = st.sampled_from([0, 0, 1, 7, 1e9, np.nan])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("score", SCORES)
@given(arrays(float, (5, 3), elements=counts))
def test_scores_stay_in_range_and_do_not_depend_on_listing_zeros(score, values):
    made = layer(values[:3], values[3], values[4])
    found = scored(score, made)
    assert not np.isinf(found).any()
    assert np.isnan(found[np.isnan(values[:3])]).all()
    if score not in ("count", "tempered-pcm", "ngd", "pmi"):
        assert not ((found < 0) | (found > 1)).any()
    met = values[:3] != 0
    np.testing.assert_allclose(scored(score, made, zeros=False)[met], found[met])
