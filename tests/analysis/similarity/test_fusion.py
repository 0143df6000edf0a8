import random
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse

import bandkin
from analysis.audio import evidence as audio
from analysis.features import KINDS
from analysis.features.views import embedded
from analysis.linalg import unit
from analysis.similarity.fusion import candidates
from crawler.records import Document, Listens, Playlist, Similar, Tags
from crawler.store.imports import store_import

SCENES = {"jazz": "horns swing club", "punk": "loud squat riot", "folk": "fiddle ballad village"}


def members(scene):
    return [f"{scene.title()}band Number{n}" for n in range(12)]


def world():
    """Three scenes. Each of the first five members of a scene is known to one kind only."""
    draw = random.Random(0)
    made = {kind: [] for kind in ("tags", "playlists", "listens", "documents", "similar")}
    for scene, words in SCENES.items():
        known = {kind: [members(scene)[n], *members(scene)[5:]] for n, kind in enumerate(made)}
        for name in known["tags"]:
            made["tags"].append(Tags(name, [scene, *draw.sample(words.split(), 2), "american"]))
        for name in known["similar"]:
            made["similar"].append(Similar(name, draw.sample(known["similar"], 3), [3, 2, 1]))
        for n in range(20):
            key = f"{scene}{n}"
            made["playlists"].append(Playlist(key, [*draw.sample(known["playlists"], 3), "Star"]))
            made["listens"].append(
                Listens(key, [*draw.sample(known["listens"], 3), "Star"], [5] * 4)
            )
            first, second = draw.sample(known["documents"], 2)
            made["documents"].append(Document(key, "", f"The {words} of {first} and of {second}."))
    return made


def test_an_artist_known_to_one_kind_gets_neighbours_from_its_scene(stock, ranked):
    stock(**world())
    stock([name for scene in SCENES for name in members(scene)] + ["Star"])
    found = ranked(top=5)
    for scene in SCENES:
        for name in members(scene):
            assert len(found[name]) == 5
            assert set(found[name]) <= set(members(scene)), name
    assert all(0 < score < 1 for row in found.values() for score in row.values())


def test_artists_that_share_no_kind_are_still_compared(stock, ranked):
    stock([name for scene in SCENES for name in members(scene)], **world())
    only_tags, *_, only_text = members("jazz")[:4]
    assert only_text in ranked(only_tags, top=11)[only_tags]


def test_the_order_of_the_input_and_the_process_change_nothing(cli, tmp_path):
    for seed in (1, 2):
        (tmp_path / str(seed)).mkdir()
        config = {"state": tmp_path / str(seed) / "state"}
        bandkin.add([name for scene in SCENES for name in members(scene)], config=config)
        for kind, records in world().items():
            random.Random(seed).shuffle(records)
            store_import(config["state"], "test", kind, records)
        cli("similar", "-o", "out.tsv", cwd=tmp_path / str(seed), env={"PYTHONHASHSEED": str(seed)})
    first = (tmp_path / "1/out.tsv").read_text()
    assert first.count("\n") > 300
    assert first == (tmp_path / "2/out.tsv").read_text()


def test_one_chance_meeting_does_not_beat_many(stock_lists, ranked):
    stock_lists(*["AB", "BA", "AC", "BC", "BD", "CD", "DE"] * 6, "AZ", "Z")
    assert list(ranked("A")["A"])[:2] == ["B", "C"]


def test_sound_alone_finds_neighbours(stock, ranked, monkeypatch):
    vectors = unit(np.array([[1, 0.1], [1, 0.2], [-1, 0.3]], np.float32))
    sound = audio.Sound(np.array([0, 1, 3]), np.array([2, 1, 1]), vectors)
    monkeypatch.setattr(audio, "artist_sound", lambda _: sound)
    monkeypatch.setattr(KINDS["audio"], "is_stored", bool)
    stock("ABCD")
    assert ranked("A", measure="cosine") == {"A": {"B": pytest.approx(vectors[0] @ vectors[1])}}
    assert [(r.neighbour, r.why) for r in bandkin.similar("A")] == [("B", "alike in sound")]


def test_cells_find_nearly_all_exact_candidates_and_every_link(monkeypatch):
    draw = np.random.default_rng(0)
    centres = draw.normal(size=(30, 16))[draw.integers(30, size=1500)]
    vectors = unit(np.float32(centres + draw.normal(0, 0.5, centres.shape)))
    far = int(np.argmin(vectors @ vectors[0]))
    links = sparse.csr_array(([3.0], ([0], [far])), shape=(1500, 1500), dtype=np.float32)
    exact = candidates.best_candidates(vectors, links, 10).others
    monkeypatch.setattr(candidates, "ALL_PAIRS_UP_TO", 0)
    monkeypatch.setattr(candidates, "POOL", 300)
    monkeypatch.setattr(candidates, "CELL_SIZE", 30)
    found = candidates.best_candidates(vectors, links, 10).others
    assert found[0, 0] == far
    assert (found[:, :, None] == exact[:, None, :]).any(axis=2).mean() > 0.95


def test_a_description_that_no_one_shares_gives_no_vector():
    vectors = embedded(sparse.csr_array(np.float32([[1, 1, 0], [1, 1, 0], [0, 0, 1]])), 3, 8)
    assert vectors @ vectors[0] == pytest.approx([1, 1, 0], abs=1e-5)


def test_no_cell_grows_with_artists_who_are_all_alike_or_only_linked(monkeypatch):
    monkeypatch.setattr(candidates, "ALL_PAIRS_UP_TO", 0)
    monkeypatch.setattr(candidates, "POOL", 50)
    monkeypatch.setattr(candidates, "CELL_SIZE", 20)
    vectors = np.zeros((600, 2), np.float32)
    vectors[:400, 0] = 1
    cells = list(candidates._cells(vectors, np.arange(400)))
    assert sorted(np.concatenate([cell for cell, _ in cells])) == list(range(400))
    assert max(len(nearby) for _, nearby in cells) <= 100
    links = sparse.csr_array(([0.5], ([599], [3])), shape=(600, 600), dtype=np.float32)
    found = candidates.best_candidates(vectors, links, 5).others
    assert (found[:400] >= 0).all()
    assert found[599].tolist() == [3, -1, -1, -1, -1]


def test_equal_evidence_gives_equal_scores(stock):
    stock(tags=[Tags(name, ["rock"]) for name in "ABCD"])
    assert len(set(bandkin.similar()["score"])) == 1


def test_the_nearest_vectors_are_mostly_the_neighbours(stock, ranked):
    stock([*(name for scene in SCENES for name in members(scene)), "Unknown Act"], **world())
    table = bandkin.export("vectors", "vectors.npz")
    vectors, names = sparse.load_npz("vectors.npz").toarray(), np.array(table["artist"])
    assert vectors.shape == (36, 128)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    found, nearest = ranked(top=5), names[np.argsort(-vectors @ vectors.T, axis=1)[:, 1:6]]
    shared = [len({*found[name]} & {*row}) for name, row in zip(names, nearest, strict=True)]
    assert np.mean(shared) > 3


def test_an_artist_in_every_list_takes_no_memory_by_the_square(stock):
    names = [f"Act {number}" for number in range(6000)]
    stock(similar=[Similar(a, ["Star", b], [2, 1]) for a, b in pairwise(names)])
    tracemalloc.start()
    bandkin.similar()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250e6


def test_too_large_a_result_is_refused_before_any_evidence_is_weighed(stock, monkeypatch):
    stock(tags=[Tags(name, ["rock"]) for name in "ABCDE"])
    monkeypatch.setattr("analysis.knn.ranking.MOST_PAIRS", 10)
    monkeypatch.setattr(KINDS["tags"], "describe", lambda _: pytest.fail("the work began"))
    with pytest.raises(bandkin.UsageError, match="Use --top 2 or less"):
        bandkin.similar(top=4)
