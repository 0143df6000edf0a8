from math import log2
from pathlib import Path

import pytest
from pytest import approx

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.playlists import playlists
from analysis.similarity.evaluation import held_out


def evaluated(truth, **options):
    Path("truth.csv").write_text(truth)
    (row,) = bandkin.evaluate_similar("truth.csv", measure="pachet", top=2, **options)
    return row


def test_precision_and_ndcg_count_an_artist_without_neighbours_as_wrong(stock_lists, caplog):
    stock_lists("AB", "AB", "AC", artists="ABCD")  # A: B, C;  B: A;  C: A
    row = evaluated("artist,similar\nA,C\nb,A\nB,D\nD,A\nA,Stranger\n")
    assert row.precision == approx((1 / 2 + 1 / 2 + 0) / 3)
    assert row.ndcg == approx((1 / log2(3) + 1 / (1 + 1 / log2(3)) + 0) / 3)
    assert (row.coverage, row.reach, row.largest_hub) == (0.75, 0.75, 2)
    assert row.popularity == approx((5 / 6 + 5 / 6 + 3 / 6 + 1 / 6) / 4)
    assert "Left out 1 artist of the truth, such as 'Stranger'" in caplog.text


def test_genre_agreement_passes_over_unlabelled_neighbours(stock_lists):
    stock_lists("AB", "AB", "AC", "EF", artists="ABCDEF")
    row = evaluated("artist,genre\nA,Jazz\nB,jazz\nC,Punk\nD,Punk\nE,Folk\n")
    assert (row.first_same_genre, row.same_genre) == approx((2 / 4, 2 / 9))


@pytest.mark.parametrize(
    ("truth", "message"),
    [("artist,similar\nX,Y\n", "says nothing about"), ("artist,year\nA,1\n", "artist and genre")],
)
def test_a_useless_truth_is_refused(stock_lists, truth, message):
    stock_lists("AB")
    with pytest.raises(bandkin.BandkinError, match=message):
        evaluated(truth)


def test_continuation_never_learns_from_a_held_out_list_or_its_copy(stock_lists):
    stock_lists(*[(f"a{n}", f"b{n}") for n in range(40)] * 2)
    with open_evidence() as evidence:
        split = held_out(playlists(evidence), evidence.artists.size)
    assert 0 < split.seeds.shape[0] < 40
    assert set(bandkin.evaluate_similar()["continuation"]) == {0}


def test_continuation_rewards_pairs_that_recur(stock_lists):
    stock_lists(*[(f"a{n % 4}", f"b{n % 4}", f"c{n}") for n in range(80)])
    assert bandkin.evaluate_similar(measure="pachet")["continuation"] == [0.5]


def test_the_default_beats_pachet_on_real_playlists(shared):
    labels = shared / "data/c224a/genres.tsv"
    bandkin.add(labels)
    bandkin.import_playlists(shared / "data/unveil_playlists/playlists.jsonl")
    fused, pachet = bandkin.evaluate_similar(labels, measure=["fused", "pachet"])
    assert 0.545 < pachet.first_same_genre < 0.575
    assert fused.first_same_genre > 0.68
