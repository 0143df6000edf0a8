"""The headline figures on real data, each held a point under its value in docs/benchmarks.md."""

from statistics import mean

import filelock
import pytest

import bandkin
from benchmarks.clusters import shares_at_home
from benchmarks.evidence import build_evidence
from benchmarks.genre_truths import is_fitted_to, labelled, rym_genres, style_key

TRUTHS = {
    "rym": "data/rym/genres.tsv",
    "allmusic": "data/allmusic/genres.tsv",
    "olga": "data/olga/similar.tsv",
}


@pytest.fixture
def store(shared, tmp_path_factory, worker_id):
    """`store("olga", "harvest")` gives the truth and a configuration. Workers share the stores."""
    base = tmp_path_factory.getbasetemp()

    def store(artists, kind):
        folder = (base if worker_id == "master" else base.parent) / f"{artists}-{kind}"
        with filelock.FileLock(f"{folder}.lock"):
            if not folder.exists():
                build_evidence(folder, shared / TRUTHS[artists], kind)
        return shared / TRUTHS[artists], {"state": str(folder / "state")}

    return store


@pytest.mark.parametrize(
    ("kind", "accuracy", "macro_recall"), [("harvest", 0.830, 0.747), ("research", 0.848, 0.761)]
)
def test_genres(store, kind, accuracy, macro_recall):
    truth, config = store("allmusic", kind)
    (scores,) = bandkin.evaluate_genres(truth, config=config).methods
    assert scores.accuracy >= accuracy
    assert scores.macro_recall >= macro_recall
    assert scores.calibration_error <= 0.045


def test_a_list_that_does_not_fit_everyone(store):
    _, config = store("allmusic", "harvest")
    listed = ["Jazz", "Blues", "Country", "Reggae", "Electronic", "Folk"]
    true = {row.artist: row.label for row in labelled("allmusic") if not is_fitted_to(row.artist)}
    rows = [row for row in bandkin.classify(genres=listed, config=config) if row.artist in true]
    others = [row.confidence or 0 for row in rows if true[row.artist] not in listed]
    assert mean(r.genre == true[r.artist] for r in rows if true[r.artist] in listed) >= 0.892
    assert mean(confidence > 0 for confidence in others) <= 0.121
    assert mean(confidence >= 0.8 for confidence in others) <= 0.036


def test_styles(store):
    _, config = store("rym", "harvest")
    first = {row.artist: style_key(row.style) for row in bandkin.styles(top=1, config=config)}
    true = {a: [style_key(genre.name) for genre in genres] for a, genres in rym_genres().items()}
    assert mean(first.get(artist) in true[artist] for artist in true) >= 0.556


@pytest.mark.parametrize(("kind", "precision"), [("harvest", 0.175), ("research", 0.177)])
def test_similar_artists(store, kind, precision):
    """A guard, not a score: the shipped ranking has seen a quarter of these links."""
    truth, config = store("olga", kind)
    assert (
        bandkin.evaluate_similar(truth, measure="fused", config=config)["precision"][0] >= precision
    )


@pytest.mark.parametrize(("kind", "share"), [("harvest", 0.85), ("research", 0.884)])
def test_regions(store, kind, share):
    shares = shares_at_home(*store("allmusic", kind))
    assert sum(shares.values()) / len(shares) >= share


def test_recommendations(shared):
    bandkin.import_listens(shared / "data/hetrec/user_artists.tsv.gz")
    bandkin.import_tags(shared / "data/hetrec/artist_tags.tsv.gz")
    ours, als, _ = bandkin.evaluate_recommend(seed=2)
    assert ours.recall >= max(0.208, als.recall)
    assert ours.hits <= 0.55
