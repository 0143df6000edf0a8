import random
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import bandkin
from analysis.evidence import open_evidence
from analysis.similarity import discoveries
from analysis.similarity.discovery import models
from crawler.records import Listens, Similar, Tags
from tests.support.files import music_file

SCENES = ("jazz", "punk", "folk")


def scene_of(name):
    return name.split()[0].lower()


def band(scene, number):
    return f"{scene.title()} Act{number}"


def fans():
    draw = random.Random(0)
    for number in range(90):
        names = [band(SCENES[number % 3], n) for n in draw.sample(range(30), 12)]
        yield Listens(f"u{number}", [*names, "Star"], [draw.randint(1, 50) for _ in range(13)])


def tags():
    return [Tags(band(scene, n), [scene, "american"]) for scene in SCENES for n in range(31)]


def lists():
    return [
        Similar(band(scene, n), [band(scene, m) for m in range(n + 1, 30)], range(29 - n, 0, -1))
        for scene in SCENES
        for n in range(20)
    ]


EVIDENCE = {"listens": fans, "tags": tags, "similar": lists}


@pytest.fixture
def listeners(stock):
    tastes = ["AH"] * 4 + ["AN", "BN", "BM"] + ["H"] * 9
    plays = [Listens(f"u{n}", list(taste), [1] * len(taste)) for n, taste in enumerate(tastes)]
    stock(listens=plays)


def test_scores_are_the_mean_similarity_to_the_liked(listeners):
    table = bandkin.recommend("A", "B", measure="conditional", novelty=0)
    assert [(r.artist, r.score, r.rank, r.because) for r in table] == [
        ("H", pytest.approx(0.8 / 2), 1, "A"),
        ("N", pytest.approx((0.2 + 0.5) / 2), 2, "B, A"),
        ("M", pytest.approx(0.5 / 2), 3, "B"),
    ]


def test_novelty_holds_back_the_hit(listeners):
    assert bandkin.recommend(["A", "B"], measure="conditional", novelty=1)["artist"] == list("MNH")


def test_a_listener_is_offered_only_what_is_new(listeners):
    assert set(bandkin.recommend(listener="u4")["artist"]) >= {"B", "H"}
    assert not set(bandkin.recommend(listener="u4")["artist"]) & {"A", "N"}


def test_namesake_listeners_are_told_apart(listeners, stock):
    stock(name="other", listens=[Listens("u4", ["M"], [1])])
    with pytest.raises(bandkin.BandkinError, match="other:u4 or test:u4"):
        bandkin.recommend(listener="u4")
    assert bandkin.recommend(listener="other:u4", measure="cosine")["artist"] == ["B"]


@pytest.mark.parametrize(
    ("liked", "options", "message"),
    [
        (["A"], {"among": "everyone"}, "Choose from: all, collection"),
        ([], {"listener": "u4", "all_listeners": True}, "not both"),
        (["A"], {"novelty": 2}, "between 0 and 1"),
        (["A"], {"top": 0}, "at least 1"),
        (["Nobody"], {}, "does not know Nobody"),
        ([], {"listener": "u44"}, "Did you mean 'u4'"),
    ],
)
def test_mistakes_are_named(listeners, liked, options, message):
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.recommend(liked, **options)


def test_the_default_names_artists_outside_the_collection_with_reasons(stock):
    stock([band("jazz", 0), band("jazz", 1)], similar=lists(), tags=tags())
    table = bandkin.recommend()
    assert len(table) == 10
    assert {scene_of(name) for name in table["artist"]} == {"jazz"}
    assert not {band("jazz", 0), band("jazz", 1)} & set(table["artist"])
    assert all(row.because.startswith("Jazz Act") and "listed by" in row.why for row in table)
    assert table["score"] == sorted(table["score"], reverse=True)
    with open_evidence() as evidence:
        assert discoveries(evidence, 10).table().to_dict() == table.to_dict()
    assert bandkin.recommend(band("jazz", 0), among="collection")["artist"] == [band("jazz", 1)]
    assert band("jazz", 1) not in bandkin.recommend(band("jazz", 0), among="outsiders")["artist"]


@pytest.mark.parametrize("kinds", [*([kind] for kind in EVIDENCE), list(EVIDENCE)], ids="+".join)
def test_a_lopsided_library_gets_offers_for_each_corner(stock, kinds):
    library = [*(band("punk", n) for n in range(18)), band("jazz", 0), band("folk", 0)]
    stock(library, **{kind: EVIDENCE[kind]() for kind in kinds})
    table = bandkin.recommend()
    scenes = [scene_of(name) for name in table["artist"] if name != "Star"]
    assert set(scenes) == set(SCENES)
    assert scenes.count("punk") > max(scenes.count("jazz"), scenes.count("folk"))
    assert all(scene_of(r.artist) in (scene_of(r.because), "star") for r in table)


def test_names_lists_playlists_and_folders_give_one_answer(stock, cli):
    stock(similar=lists())
    names = [band("folk", 3), band("folk", 4)]
    Path("seeds.txt").write_text("\n".join([*names, "Never Heard Of"]))
    Path("mix.m3u").write_text("".join(f"#EXTINF:1,{name} - Song\nx.mp3\n" for name in names))
    for number, name in enumerate(names):
        music_file(f"Music/{number}.flac", artist=name, title="Song")
    expected = bandkin.recommend(*names).to_dict()
    for given in ("seeds.txt", "mix.m3u", Path("Music"), names):
        assert bandkin.recommend(given).to_dict() == expected
    result = cli("recommend", "seeds.txt")
    assert "Skipped Never Heard Of" in result.stderr
    assert expected["artist"][0] in result.stdout


def test_an_artist_that_nobody_has_played_is_offered_and_can_be_liked(stock):
    unplayed = band("jazz", 30)
    stock(listens=fans(), tags=tags())
    offers = bandkin.recommend(band("jazz", 0), top=31)["artist"]
    assert unplayed in offers
    for_unplayed = bandkin.recommend(unplayed)["artist"]
    assert {scene_of(name) for name in for_unplayed} <= {"jazz", "star"}


def test_novelty_changes_the_list(stock):
    stock(similar=lists())
    usual, novel = (bandkin.recommend(band("punk", 19), novelty=n, top=5) for n in (0, 1))
    assert len(set(usual["artist"]) & set(novel["artist"])) <= 2


def test_a_liked_artist_under_another_credit_is_no_discovery(stock):
    others = ["The Miles Davis Quintet", "Gil Evans & Miles Davis", "Miles Kane", "Iron & Wine"]
    stock(similar=[Similar(name, others, [4, 3, 2, 1]) for name in ("Miles Davis", "Wine")])
    assert bandkin.recommend("Miles Davis", "Wine")["artist"] == others[2:]


def test_many_listeners_get_what_each_gets_alone(stock):
    stock(listens=fans(), tags=tags())
    everyone = bandkin.recommend(all_listeners=True, top=3)
    assert list(everyone.columns) == ["listener", "artist", "score", "rank", "artist_id", "because"]
    assert len(everyone) == 90 * 3
    for name in ("u0", "u77"):
        alone = bandkin.recommend(listener=name, top=3)
        rows = [(r.artist, r.rank, r.because) for r in everyone if r.listener == name]
        assert rows == [(r.artist, r.rank, r.because) for r in alone]
    assert bandkin.recommend(listener=["u5", "u2"], top=1)["listener"] == ["u5", "u2"]


def test_the_list_model_is_ridge_regression_where_its_axes_are_all(monkeypatch):
    monkeypatch.setattr(models, "LISTS_PER_AXIS", 1)
    monkeypatch.setattr(models, "AXES_PER_ROOT", 100)
    played = np.float32(np.random.default_rng(0).random((12, 40)) < 0.6)
    members, taste = sparse.csr_array(played.T), played[:1] * (np.arange(40) < 20)
    model = models.ListModel(members, None, models.ListModel.fit(members, None))
    damped = np.vstack([taste, played]) * played.sum(axis=0) ** models.POPULARITY_POWER
    query, *rows = damped / np.linalg.norm(damped, axis=1, keepdims=True)
    kernel = np.array(rows) @ np.array(rows).T
    least = np.linalg.eigvalsh(kernel)[0]
    ridge = kernel + (models.RIDGE - 1) * least * np.eye(12)
    expected = np.linalg.solve(ridge, np.array(rows) @ query) @ played * models.RIDGE * least
    assert model.scores(sparse.csr_array(taste))[0] == pytest.approx(expected, abs=1e-3)


def test_the_evaluation_hides_listens_from_every_method(stock):
    stock(listens=fans(), tags=tags())
    figures = {row.method: row for row in bandkin.evaluate_recommend()}
    assert list(figures) == ["bandkin", "als", "popularity"]
    # Within a scene the artists are drawn at random, so only a leak could find them all.
    assert figures["popularity"].recall < 0.3 < figures["bandkin"].recall < 0.7


def test_an_evaluation_needs_listeners_with_enough_artists(listeners):
    with pytest.raises(bandkin.BandkinError, match="No listener has played 10"):
        bandkin.evaluate_recommend()


def test_a_filter_gives_its_places_to_the_corner_that_it_suits(stock):
    stock([band(scene, n) for scene in SCENES for n in range(4)], similar=lists(), tags=tags())
    assert {scene_of(row.because) for row in bandkin.recommend(genre="punk")} == {"punk"}


def test_a_table_in_memory_is_read_as_its_file_would_be(stock):
    liked = [band("jazz", 1), band("punk", 2)]
    stock(liked, similar=lists())
    expected, table = bandkin.recommend(liked).to_dict(), bandkin.export("artists")
    for given in (table, table.to_pandas(), {"artist": liked}):
        assert bandkin.recommend(given).to_dict() == expected
    for nothing in ([], ""):
        with pytest.raises(bandkin.UsageError, match="No liked artist"):
            bandkin.recommend(nothing)
    with pytest.raises(bandkin.UsageError, match="must be a string"):
        bandkin.recommend(iter([1]))
