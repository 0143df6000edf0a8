import json
from pathlib import Path

import pytest

import bandkin
from analysis.similarity import measures, search
from analysis.similarity.discovery.recommender import DEFAULT_NOVELTY
from bandkin.cli import recommend
from bandkin.cli import similar as commands
from crawler.records import Listens, Playlist, Similar, Tags


@pytest.fixture
def stocked(stock):
    stock(
        ["Portishead", "Tricky", "Slayer", "Nobody Yet"],
        tags=[
            Tags("Portishead", ["Trip Hop", "british", "seen live"]),
            Tags("Tricky", ["trip-hop", "british", "seen live"]),
            Tags("Slayer", ["thrash metal", "british"]),
        ],
        playlists=[Playlist(key, ["Tricky", "Portishead"], ["Aftermath", "Roads"]) for key in "12"],
        listens=[Listens("u", ["Tricky", "Portishead"], [1, 2])],
        similar=[Similar("Tricky", ["Portishead"], [1])],
    )


def test_one_artist_is_answered_with_reasons_and_without_numba(stocked, cli):
    out = cli("similar", "portishead", prelude="import sys; sys.modules['numba'] = None").stdout
    assert out.split()[:5] == ["artist", "neighbour", "score", "rank", "why"]
    assert "hop, british; 2 playlists, 1 listener; listed by test" in out.splitlines()[1]


def test_files_have_the_fixed_columns_and_every_artist(stocked, cli):
    err = cli("similar", "--measure", "pachet", "-o", "out.tsv").stderr
    header, first, _ = Path("out.tsv").read_text().splitlines()
    assert header == "artist\tneighbour\tscore\trank\tartist_id\tneighbour_id\tcount"
    assert first.startswith("Portishead\tTricky\t1")
    assert "No neighbours for Nobody Yet, Slayer" in err
    bandkin.similar().save("out.json")
    assert "Nobody Yet" in Path("out.json").read_text()


def test_songs_recommendations_and_figures_are_printed(stocked, cli):
    assert "Tricky Aftermath Portishead Roads" in " ".join(cli("similar", "--songs").stdout.split())
    assert cli("recommend", "Tricky").stdout.splitlines()[1].startswith("Portishead")
    Path("truth.tsv").write_text("artist\tsimilar\nTricky\tPortishead\n")
    out = cli("evaluate", "similar", "--truth", "truth.tsv", "--top", 1, "--json").stdout
    assert [row["precision"] for row in json.loads(out)["measures"]] == [1, 1, 1, 1]


def test_answers_are_cached_but_never_stale(stocked, stock, monkeypatch):
    assert bandkin.similar("Slayer", measure="jaccard")["neighbour"] == ["Portishead", "Tricky"]
    with monkeypatch.context() as patch:
        patch.setattr(measures, "top_products", None)
        assert len(bandkin.similar("Slayer", measure="jaccard", top=20)) == 2
    ignoring = {"tags": {"ignore": ["british"]}}
    assert len(bandkin.similar("Slayer", measure="jaccard", config=ignoring)) == 0
    stock(name="more", tags=[Tags("Nobody Yet", ["thrash metal"])])
    first = next(iter(bandkin.similar("Slayer", measure="jaccard")))
    assert (first.neighbour, first.why) == ("Nobody Yet", "thrash metal")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"artist": "Portished"}, bandkin.BandkinError, "Did you mean 'Portishead'"),
        ({"measure": "pachett"}, bandkin.UsageError, "Did you mean 'pachet'"),
        ({"evidence": "tag"}, bandkin.UsageError, "Did you mean 'tags'"),
        ({"evidence": "text"}, bandkin.BandkinError, "bandkin import documents"),
        ({"evidence": "tags", "measure": "baccigalupo"}, bandkin.UsageError, "reads playlists"),
        ({"evidence": "tags", "songs": True}, bandkin.UsageError, "--songs cannot use tags"),
        ({"top": 0}, bandkin.UsageError, "at least 1"),
    ],
)
def test_mistakes_are_named(stocked, options, error, message):
    with pytest.raises(error, match=message):
        bandkin.similar(**options)


def test_an_empty_store_says_what_to_run():
    with pytest.raises(bandkin.BandkinError, match="bandkin harvest"):
        bandkin.similar()


def test_the_commands_offer_what_the_library_has():
    assert commands._MEASURES.replace(" or ", ", ").split(", ") == list(measures.MEASURES)
    defaults = {DEFAULT_NOVELTY, measures.DEFAULT_MEASURE, search.DEFAULT_TOP, "all", False, None}
    assert set(recommend.recommend.__defaults__) == defaults
