"""A researcher's own method, beside bandkin's."""

import json
from pathlib import Path

import numpy as np
import pandas
import pytest
from scipy import sparse, stats
from sklearn.decomposition import TruncatedSVD
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import bandkin
from analysis.evaluation.paired import paired_test
from analysis.features import KINDS
from crawler.records import Document, Similar
from tests.support.exports import scenes

NAMES = sorted(scenes(6)["artists"])
TRUTH = {name: name.split()[0].lower() for name in NAMES}
GENRES = ["jazz", "metal", "reggae"]


@pytest.fixture
def store(stock):
    stock(**scenes(6))


def test_the_paired_tests_are_scipys():
    first, second = np.random.default_rng(0).random((2, 80)) ** [[1], [2]]
    expected = stats.ttest_rel(first, second)
    assert paired_test(first, second)[1:] == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )
    a, b = first > 0.5, second > 0.5
    assert paired_test(a, b).p == pytest.approx(
        stats.binomtest((a & ~b).sum(), (a ^ b).sum()).pvalue
    )
    assert paired_test(a, a) == paired_test(first, first) == (0, 0, 0, 1)


def test_each_kind_of_evidence_is_a_labelled_matrix(store, stock):
    text = Document("1", "Liner notes", "Jazz Act 1 met Metal Act 2, and Jazz Act 1 left.")
    stock(
        name="more", documents=[text], similar=[Similar("Jazz Act 1", ["X", "Jazz Act 2"], [9, 5])]
    )
    cells = {
        "tags": ("jazz", 1),
        "text": ("Liner notes", 2),
        "similar": ("Jazz Act 2", 0.5),
    }
    for kind in KINDS.keys() - {"hits", "audio"}:
        matrix = bandkin.matrix(kind)
        assert matrix.rows == NAMES
        assert matrix.row_ids == bandkin.export("artists")["artist_id"]
        assert matrix.values.shape == (len(NAMES), len(matrix.columns))
        if kind in cells:
            assert matrix.values[1, matrix.columns.index(cells[kind][0])] == cells[kind][1]
    plays = bandkin.matrix("listens", everyone=True)
    for row in bandkin.export("listens", everyone=True).head(20):
        cell = plays.rows.index(row.artist), plays.columns.index(row.listener)
        assert plays.values[cell] == row.plays
    with pytest.raises(bandkin.BandkinError, match="No audio evidence"):
        bandkin.matrix("audio")


def test_the_same_genres_score_the_same_in_every_form(store, cli):
    said = TRUTH | dict.fromkeys(NAMES[:6], "metal")
    frame = pandas.DataFrame({"artist": list(said), "genre": list(said.values())})
    frame[::-1].to_csv("mine.csv", index=False)
    scores = np.array([[genre == said[name] for genre in GENRES] for name in NAMES], float)
    forms = {
        "file": "mine.csv",
        "frame": frame,
        "mapping": said,
        "rows": frame.to_dict("records"),
        "array": scores,
        "labelled": bandkin.Matrix(sparse.csr_array(scores[::-1, ::-1]), NAMES[::-1], GENRES[::-1]),
        "wide": pandas.DataFrame(scores, NAMES, GENRES),
    }
    result = bandkin.evaluate_genres(TRUTH | {"Absent": "jazz"}, method=forms)
    assert result.summary()["method"] == ["fused", *forms]
    assert result.summary()["accuracy"] == pytest.approx([18 / 19] + [12 / 19] * len(forms))
    assert result.differences()["p"] == pytest.approx([2 / 2**6] * len(forms))
    assert result["file"].calibration_error is None
    for alone in (said, frame, scores, bandkin.classify(genres=GENRES)):
        assert len(bandkin.evaluate_genres(TRUTH, method=alone).methods) == 2

    frame.assign(genre=list(TRUTH.values())).to_csv("truth.csv", index=False)
    shown = cli("evaluate", "genres", "--truth", "truth.csv", "--method", "mine.csv", "--json")
    (comparison,) = json.loads(shown.stdout)["comparisons"]
    assert (comparison["method"], comparison["against"]) == ("mine.csv", "fused")


def test_an_estimator_learns_in_folds_and_never_from_whom_it_is_scored_on(store):
    learners = [LogisticRegression(), LinearSVC(), make_pipeline(TruncatedSVD(4), GaussianNB())]
    result = bandkin.evaluate_genres(TRUTH, method=learners, folds=3)
    assert result.summary()["method"] == [
        "fused",
        "trained",
        "LogisticRegression",
        "LinearSVC",
        "GaussianNB",
    ]
    assert min(result.summary()["accuracy"]) > 0.9
    assert len(result.comparisons) == 6
    # These features only say who is who, so a model that saw its test cases would be perfect.
    memory = bandkin.evaluate_genres(
        TRUTH, method=["fused", KNeighborsClassifier(1)], features=np.eye(len(NAMES)), folds=3
    )
    assert memory["KNeighborsClassifier"].accuracy < 0.5


def test_the_same_neighbours_score_the_same_in_every_form(store):
    vectors = np.random.default_rng(0).random((len(NAMES), 5))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = units @ units.T
    pairs = [(a, b, scores[i, j]) for i, a in enumerate(NAMES) for j, b in enumerate(NAMES)]
    frame = pandas.DataFrame(pairs, columns=["artist", "similar", "score"])
    frame.to_csv("mine.tsv", sep="\t", index=False)
    sparse.save_npz("mine.npz", sparse.csr_array(scores))
    order = np.argsort(-scores, axis=1)
    forms = {
        "file": "mine.tsv",
        "npz": Path("mine.npz"),
        "frame": frame,
        "two spellings": frame.assign(
            artist=frame.artist.where(frame.index % 2 == 0, frame.artist.str.upper())
        ),
        "lists": {name: [NAMES[n] for n in row] for name, row in zip(NAMES, order, strict=True)},
        "distances": scores - 2,
        "labelled": pandas.DataFrame(scores, NAMES, NAMES).iloc[::-1],
        "vectors": vectors,
        "sparse vectors": sparse.csr_array(vectors),
        "estimator": NearestNeighbors(metric="cosine"),
    }
    truth = [{"artist": a, "similar": b} for a, b, _ in pairs if TRUTH[a] == TRUTH[b]]
    table = bandkin.evaluate_similar(truth, measure=forms, features=vectors, top=3)
    plain = np.mean(
        [TRUTH[NAMES[n]] == TRUTH[NAMES[i]] for i, row in enumerate(order) for n in row[1:4]]
    )
    assert table["measure"] == ["fused", *forms]
    assert table["precision"] == pytest.approx([1] + [plain] * len(forms))
    assert table["difference"][1:] == pytest.approx([plain - 1] * len(forms))
    assert max(table["p"][1:]) < 0.001


def test_bandkins_own_neighbours_given_back_do_not_differ(store):
    bandkin.similar().save("own.npz")
    truth = {"artist": NAMES, "genre": [GENRES[n % 3] for n in range(len(NAMES))]}
    table = bandkin.evaluate_similar(
        truth, measure=[bandkin.similar(), "own.npz", TruncatedSVD(3)], top=4
    )
    assert table["measure"] == ["fused", "answers", "own.npz", "TruncatedSVD"]
    assert (table["difference"][1:3], table["p"][1:3]) == ([0, 0], [1, 1])
    assert table["difference"][3] == pytest.approx(table["same_genre"][3] - table["same_genre"][0])


def test_two_lambdas_are_two_rows(store):
    formulas = [lambda both, a, b, n: both, lambda both, a, b, n: 1 / both]
    table = bandkin.evaluate_similar(measure=formulas, evidence="playlists")
    assert table["measure"] == ["<lambda>", "<lambda> (2)"]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (np.ones((3, 3)), "a row for each of the 18 artists"),
        (LogisticRegression, "not its class"),
        (bandkin.Matrix(np.ones((2, 2)), ["A"]), "but labels for"),
        ({"Nobody": ["jazz"]}, "no artist of the collection"),
        ("absent.csv", "absent.csv"),
        ("fussed", "Did you mean 'fused'"),
        ([3], "not a method"),
    ],
)
def test_a_method_that_cannot_be_scored_says_why(store, method, message):
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.evaluate_genres(TRUTH, method=method)
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.evaluate_similar({"artist": NAMES, "genre": NAMES}, measure=method)
