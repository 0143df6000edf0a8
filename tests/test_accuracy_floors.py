"""The headline figures on real data, each held a point under its value in docs/benchmarks.md."""

import filelock
import pytest

import bandkin
from benchmarks.clusters import shares_at_home
from benchmarks.evidence import build_evidence

TRUTHS = {"allmusic": "data/allmusic/genres.tsv", "olga": "data/olga/similar.tsv"}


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
    ("kind", "accuracy", "macro_recall"), [("harvest", 0.762, 0.734), ("research", 0.842, 0.734)]
)
def test_genres(store, kind, accuracy, macro_recall):
    truth, config = store("allmusic", kind)
    (scores,) = bandkin.evaluate_genres(truth, config=config).methods
    assert scores.accuracy >= accuracy
    assert scores.macro_recall >= macro_recall


@pytest.mark.parametrize(("kind", "precision"), [("harvest", 0.165), ("research", 0.170)])
def test_similar_artists(store, kind, precision):
    truth, config = store("olga", kind)
    assert (
        bandkin.evaluate_similar(truth, measure="fused", config=config)["precision"][0] >= precision
    )


@pytest.mark.parametrize(("kind", "share"), [("harvest", 0.823), ("research", 0.876)])
def test_regions(store, kind, share):
    shares = shares_at_home(*store("allmusic", kind))
    assert sum(shares.values()) / len(shares) >= share
