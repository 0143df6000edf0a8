from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import bandkin
from analysis.clusters.affinity import affinities
from crawler.records import Playlist


def slow_affinities(weights, genre, genres):
    size = len(weights)
    normalised, shares = np.zeros((size, size)), np.zeros((size, genres))
    for x in range(size):
        others = np.arange(size) != x
        deviations = weights[x, others] - weights[x, others].mean()
        normalised[x, others] = deviations / (np.abs(deviations).max() or 1)
        totals = np.array([weights[x, genre == g].sum() for g in range(genres)])
        shares[x] = totals / (totals.sum() or 1)
    return (normalised @ shares / size + 1) / 2


def test_a_worked_example():
    weights = sparse.csr_array([[0.0, 4, 1, 0], [4, 0, 0, 1], [1, 0, 0, 2], [0, 1, 2, 0]])
    found = affinities(weights, np.array([0, 0, 1, 1]), 2)
    assert found[0] == pytest.approx([0.558333, 0.441667], abs=1e-6)


@pytest.mark.parametrize("density", [0.1, 0.5, 1])
def test_the_sparse_formula_equals_the_dense_one(density):
    rng = np.random.default_rng(0)
    upper = np.triu(rng.integers(1, 9, (12, 12)) * (rng.random((12, 12)) < density), 1)
    weights, genre = (upper + upper.T).astype(float), rng.integers(-1, 3, 12)
    found = affinities(sparse.csr_array(weights), genre, 3)
    assert found == pytest.approx(slow_affinities(weights, genre, 3))


def test_an_artist_played_with_another_genre_is_a_bridge_to_it(stock, cli):
    jazz, dub = [f"j{n}" for n in range(9)], [f"d{n}" for n in range(6)]
    lists = [scene[n:] + scene[:n] for scene in (jazz, [*dub, "stray"]) for n in range(6)]
    stock(playlists=[Playlist(str(n), artists) for n, artists in enumerate(lists)])
    rows = [f"{a}\tjazz" for a in [*jazz, "stray"]] + [f"{a}\tdub" for a in dub]
    Path("labels.tsv").write_text("\n".join(["artist\tgenre", *rows]))

    table = bandkin.affinity("labels.tsv")
    assert [(row.artist, row.genre) for row in table if row.role == "bridge"] == [("stray", "dub")]
    assert all(row.artist[0] == row.genre[0] for row in table if row.role == "core")
    assert max(table["centrality"]) == 100
    assert "stray" in cli("affinity", "labels.tsv", "--summary").stdout
    assert len(bandkin.affinity(summary=True)) == 2


def test_affinity_without_playlists_names_the_command():
    with pytest.raises(bandkin.BandkinError, match="import playlists"):
        bandkin.affinity()
