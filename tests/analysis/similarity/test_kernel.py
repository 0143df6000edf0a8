from collections import Counter
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from analysis.evidence import sequences
from analysis.evidence.playlists import Playlists
from analysis.knn import formulas, kernel, threaded
from analysis.knn.ranking import Neighbours
from crawler.errors import UsageError

SYMMETRIC = [formulas.pachet, formulas.cosine, formulas.jaccard, formulas.overlap, formulas.ppmi]
PATHS = pytest.mark.parametrize("limit", [np.inf, -1], ids=["scipy", "compiled"])
SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=14)


def slowly(dense, formula, top):
    products = dense.astype(float) @ dense.T
    rows = []
    for a, row in enumerate(products):
        met = [b for b in np.flatnonzero(row) if b != a]
        own = products.diagonal()
        scores = formula(row[met], np.full(len(met), own[a]), own[met], dense.shape[1])
        pairs = [(-score, b) for score, b in zip(np.float32(scores), met, strict=True) if score > 0]
        rows.append([(b, -score, row[b]) for score, b in sorted(pairs)[:top]])
    return rows


def check(limit, dense, formula, top):
    with patch.object(kernel, "COMPILE_ABOVE_PRODUCTS", limit):
        found = kernel.top_products(
            sparse.csr_array(dense), formula, top, symmetric=formula in SYMMETRIC
        )
    for a, expected in enumerate(slowly(dense, formula, top)):
        padding = found.top - len(expected)
        assert found.others[a].tolist() == [b for b, _, _ in expected] + [-1] * padding
        assert found.scores[a].tolist() == [score for _, score, _ in expected] + [0] * padding
        if dense.dtype == bool:
            assert found.counts[a].tolist() == [count for _, _, count in expected] + [0] * padding


@PATHS
@given(
    arrays(bool, SHAPES), st.sampled_from([*SYMMETRIC, formulas.conditional]), st.integers(1, 15)
)
def test_counts_rank_as_the_full_product_does(limit, dense, formula, top):
    check(limit, dense, formula, top)


@PATHS
@given(arrays(np.float32, SHAPES, elements=st.sampled_from([0, 0, 0.5, 1, 3])), st.integers(1, 5))
def test_weights_rank_as_the_full_product_does(limit, dense, top):
    check(limit, dense, formulas.cosine, top)


@pytest.mark.parametrize("dtype", [bool, np.float32])
@pytest.mark.parametrize("formula", [formulas.cosine, formulas.conditional])
def test_threads_and_batches_change_nothing(monkeypatch, dtype, formula):
    monkeypatch.setattr(threaded, "PAIRS_PER_BATCH", 300)
    random = np.random.default_rng(1)
    popularity = random.permutation(3 / np.arange(1, 601))[:, None]
    dense = (random.random((600, 400)) < popularity) * random.integers(1, 4, (600, 400))
    dense[:500, :8] = 1  # lists that outgrow what is gathered at once
    check(-1, dense.astype(dtype), formula, 7)


def test_a_failing_formula_stops_the_threads(monkeypatch):
    monkeypatch.setattr(kernel, "COMPILE_ABOVE_PRODUCTS", -1)
    with pytest.raises(ZeroDivisionError):
        kernel.top_products(sparse.csr_array(np.ones((900, 2), bool)), lambda *_: 1 / 0, 3)


def test_more_pairs_than_fit_are_refused():
    with pytest.raises(UsageError, match="--top 200 or less"):
        Neighbours.empty(1_000_000, 5_000)


@given(arrays(np.float32, (9, 9), elements=st.sampled_from([-1, 0, 0.25, 1])), st.integers(1, 9))
def test_dense_scores_break_ties_by_number(scores, top):
    found = Neighbours.empty(9, top)
    found.fill_from_dense(np.arange(9), scores, np.arange(9))
    for a, row in enumerate(scores):
        best = sorted((b for b in range(9) if b != a and row[b] > 0), key=lambda b: -row[b])
        assert [b for b in found.others[a] if b >= 0] == best[:top]


ENTRY = st.tuples(st.integers(0, 5), st.integers(0, 3))  # an artist, and the step to its position


@given(st.lists(st.lists(ENTRY, max_size=9), max_size=6))
def test_gaps_are_those_of_a_plain_loop(lists):
    placed = [
        list(zip([a for a, _ in one], np.cumsum([s for _, s in one]), strict=True)) for one in lists
    ]
    expected = Counter()
    for entries in placed:
        near = {(q - p - 1, a, b) for (a, p), (b, q) in combinations(entries, 2) if a != b}
        near |= {(gap, b, a) for gap, a, b in near}
        expected.update(cell for cell in near if 0 <= cell[0] < 3 and max(cell[1:]) < 5)
    flat = np.array([entry for entries in placed for entry in entries], np.int32).reshape(-1, 2)
    sizes = np.array([len(entries) for entries in placed], np.int32)
    playlists = Playlists(np.concatenate(([0], np.cumsum(sizes))), *flat.T, sizes, 6)
    with patch.object(sequences, "CHUNK_ENTRIES", 7):
        by_gap = np.array([counts.toarray() for counts in sequences.lists_by_gap(playlists, 5, 3)])
    assert {tuple(cell): by_gap[tuple(cell)] for cell in np.argwhere(by_gap)} == expected
