import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

import bandkin
from analysis.evaluation import metrics
from crawler.records import Similar, Tags
from tests.support.genres import tagged


def test_coverage_and_both_accuracies(stock):
    truth = {f"A{n}": "Rock" if n < 70 else "Jazz" for n in range(100)}
    stock(truth, tags=[Tags(f"A{n}", ["rock" if n < 54 else "jazz"]) for n in range(60)])
    result = bandkin.evaluate_genres(truth, method="top-tag")
    scores = result["top-tag"]
    assert (scores.coverage, scores.accuracy_answered, scores.accuracy) == (0.6, 0.9, 0.54)
    assert (result.majority_genre, result.majority_baseline) == ("Rock", 0.7)
    assert scores.confusion == [[0, 0, 30], [6, 54, 10]]
    assert scores.macro_recall == pytest.approx(54 / 70 / 2)
    assert (
        scores.macro_recall_interval.low < scores.macro_recall < scores.macro_recall_interval.high
    )


def test_the_truth_is_read_like_any_label(stock):
    stock(tags=[Tags("A", ["Hip-Hop"]), Tags("B", ["jazz"]), Tags("C", ["jazz"])])
    truth = {"a": "hiphop", "B": "bebop", "C": "polka", "Missing": "jazz"}
    result = bandkin.evaluate_genres(truth, genres=["hip hop", "jazz"])
    assert (result.artists, result.not_in_collection) == (4, 1)
    assert result.genres == ["hip hop", "jazz", "polka"]
    assert result["fused"].accuracy == 0.5


def test_a_mistake_inside_the_broad_genre_costs_less(stock):
    said = {"A": "metal", "B": "grunge", "C": "bop", "D": "grunge"}
    stock([*said, "E"], tags=[Tags(artist, [tag]) for artist, tag in said.items()])
    truth = {"A": "Metal", "B": "Metal", "C": "Bop", "D": "Bop", "E": "Grunge"}
    scores = bandkin.evaluate_genres(truth, method="top-tag").methods[0]
    assert scores.weighted_accuracy == pytest.approx(1 - (0.5 + 1.5 + 1) / 5)


def test_accuracy_against_k(stock):
    tags = [Tags("A", ["rock"]), Tags("B", ["jazz"]), Tags("C", ["jazz"])]
    stock(tags=tags, similar=[Similar("A", ["B", "C"], [2, 1])])
    options = {"genres": ["jazz", "rock"], "method": "top-tag", "vote": 2, "neighbours": "similar"}
    result = bandkin.evaluate_genres(dict.fromkeys("ABC", "jazz"), **options)
    assert result.methods[0].accuracy_by_k == pytest.approx([2 / 3, 2 / 3, 1])


@pytest.mark.parametrize("with_file", [False, True])
def test_true_labels_never_reach_a_prediction(stock, with_file):
    generator = random.Random(0)
    truth = {f"A{n}": generator.choice(["Left", "Right"]) for n in range(120)}
    words = [f"w{n}" for n in range(300)]
    stock(tags=[Tags(artist, generator.sample(words, 8)) for artist in truth])
    result = bandkin.evaluate_genres(truth, method="trained", train=truth if with_file else None)
    assert result["trained"].coverage > 0.9
    assert result["trained"].accuracy < 0.65


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 3)), min_size=1))
def test_rates_equal_scikit_learn_s(pairs):
    truth, said = np.array(pairs).T
    ours = metrics.precision_recall_f1(*metrics.margins(metrics.confusion_matrix(truth, said, 4)))
    theirs = precision_recall_fscore_support(truth, said, labels=range(4), zero_division=0)
    assert ours == pytest.approx(np.array(theirs[:3]))


@pytest.mark.parametrize(("right", "total"), [(0, 5), (54, 100), (191, 191)])
def test_the_interval_equals_scipy_s(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert metrics.wilson(right, total) == pytest.approx(tuple(expected), abs=1e-6)


def test_calibration_error_by_hand():
    confidence, right = np.array([1, 0.95, 0.55, 0.55]), np.array([True, False, True, True])
    assert metrics.calibration_error(confidence, right) == pytest.approx((0.95 + 0.9) / 4)


def test_the_commands(stock, cli, tmp_path):
    stock(["[red]A", "B", "C"], tags=[tagged("[red]A", bebop=2), tagged("B", gangsta_rap=2)])
    (tmp_path / "genres.txt").write_text("Bop <SYNONYM> Be-bop\nRap/Hip-Hop\n")
    (tmp_path / "truth.csv").write_text("artist,genre\n[red]A,Bop\nB,Pop\nB,Rap/Hip-Hop\nC,Bop\n")
    cli("classify", "--genres", "genres.txt", "-o", "out.tsv")
    rows = [line.split("\t")[:2] for line in (tmp_path / "out.tsv").read_text().splitlines()]
    assert rows == [["artist", "genre"], ["[red]A", "Bop"], ["B", "Rap/Hip-Hop"], ["C", ""]]
    assert cli("explain", "[red]A").stdout.startswith("[red]A: jazz (bebop), confidence")
    assert json.loads(cli("explain", "C", "--json").stdout)["status"] == "no evidence"
    both = (
        "evaluate",
        "genres",
        "--truth",
        "truth.csv",
        "--method",
        "fused",
        "--method",
        "top-tag",
    )
    scores = json.loads(cli(*both, "--json").stdout)["methods"]
    assert [method["accuracy"] for method in scores] == pytest.approx([2 / 3, 2 / 3])
    assert "Confusion: top-tag" in cli(*both).stdout
    assert "Did you mean" in cli("classify", "--method", "pmc", expect=2).stderr
