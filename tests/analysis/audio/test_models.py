import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import bandkin
from analysis.audio import ridge
from analysis.audio.features import FULL, Vectors
from analysis.audio.models import BUILT_IN, load_model, save_model
from analysis.audio.training import Examples, Settings, fit_classic, fit_linear
from crawler.errors import BandkinError
from tests.support.audio import STYLES, song, write
from tests.support.command import ROOT

VERSION_1 = ROOT / "tests/released/model-v1.npz"


def examples(size, width=FULL.width, telling=slice(None), strength=0.1, seed=0):
    """Three genres that differ in the `telling` columns; an artist has two tracks."""
    centres = np.random.default_rng(1).normal(size=(3, width)) * strength
    groups = np.arange(size) // 2
    vectors = np.random.default_rng([seed, 2]).normal(size=(size, width))
    vectors[:, telling] += centres[groups % 3][:, telling]
    return Examples(Vectors.of_full_clips(np.float32(vectors)), groups % 3, groups, ("a", "b", "c"))


@pytest.mark.parametrize("size", [2, 12], ids=["few tracks", "more tracks than features"])
def test_held_out_scores_equal_those_of_refitting_without_each_group(monkeypatch, size):
    monkeypatch.setattr(ridge, "ROWS_AT_ONCE", 7)
    data, importance = examples(36, width=10), np.linspace(0.2, 2, 36)
    points, targets = data.vectors.rows, np.eye(3)[data.labels] - 1 / 3
    groups = list(np.arange(36).reshape(-1, size))
    held_out = ridge.Ridge(points, targets, 2, importance).held_out(groups)
    design = np.c_[points, np.ones(36)]
    for out in groups:
        rest = (np.delete(values, out, axis=0) for values in (design, targets, importance))
        slow = Ridge(2, fit_intercept=False).fit(*rest)
        np.testing.assert_allclose(held_out[out], slow.predict(design[out]), atol=1e-4)


def test_tuning_finds_the_group_that_matters():
    harmony = slice(FULL.layout["harmony.intervals"].start, None)
    weights = fit_linear(examples(120, telling=harmony, strength=0.2)).settings.weights
    assert weights["harmony"] > max(weights["timbre"], weights["rhythm"])


def test_confidence_matches_accuracy_on_new_tracks():
    model = fit_linear(examples(400, strength=0.07), Settings.of()).model
    new = examples(1_000, strength=0.07, seed=1)
    chances = model.probabilities(new.vectors)
    accuracy = (chances.argmax(1) == new.labels).mean()
    assert 0.5 < accuracy < 0.95
    assert chances.max(1).mean() == pytest.approx(accuracy, abs=0.06)


def test_the_classic_recipe_is_min_max_and_five_neighbours_and_survives_saving():
    old, new = examples(60, width=37), examples(30, width=37, seed=1)
    save_model(fit_classic(old), Path("model"))
    peer = make_pipeline(MinMaxScaler(), KNeighborsClassifier(5)).fit(old.vectors.rows, old.labels)
    ours = load_model(Path("model")).probabilities(new.vectors)
    np.testing.assert_allclose(ours, peer.predict_proba(new.vectors.rows))


def test_a_version_1_model_still_opens_and_still_knows_its_genres():
    files = [write(f"{style}.wav", song(style, 50)) for style in STYLES]
    table = bandkin.audio_classify(*files, model=VERSION_1)
    assert table["genre"] == list(STYLES)
    assert table["confidence"] == pytest.approx([0.864, 0.873, 0.886], abs=0.01)


def test_the_built_in_model_holds_nothing_per_clip():
    with np.load(BUILT_IN / "genres.npz") as saved:
        shapes = {saved[name].shape for name in saved}
    assert shapes == {(), (3,), (10,), (10, 4), (FULL.width,), (FULL.width, 10)}


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("code ran"),)


def altered(**changes):
    with np.load(VERSION_1) as saved:
        np.savez("model.npz", **{**saved, **changes})
    return Path("model.npz")


def test_loading_runs_no_code():
    Path("model.pkl").write_bytes(pickle.dumps(Trap()))
    for path in (Path("model.pkl"), altered(bias=np.array([Trap()]))):
        with pytest.raises(BandkinError, match="not a bandkin audio model"):
            load_model(path)
    assert not Path("code ran").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3}, "newer bandkin"),
        ({"bias": np.zeros(7)}, "damaged"),
        ({"bias": np.full(3, np.nan)}, "damaged"),
        ({"features": "other"}, "damaged"),
        ({"gate": np.zeros(3)}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_used_says_so(changes, message):
    with pytest.raises(BandkinError, match=message):
        load_model(altered(**changes))
