import pytest

import bandkin
from analysis.genres import style_features
from crawler.records import Document, Similar
from tests.support.genres import tagged


@pytest.fixture(autouse=True)
def _artists(stock):
    article = "Ann Vale is a modal jazz and hard bop pianist."
    stock(
        ["Ann Vale", "Broad", "Iron", "Silent", "Untagged"],
        tags=[
            tagged("Ann Vale", jazz=10, hard_bop=8, post_bop=6, seen_live=9, american=5),
            tagged("Broad", jazz=10),
            tagged("Iron", heavy_metal=10),
            *(tagged(f"Peer {n}", shoegaze=9) for n in range(8)),
        ],
        similar=[Similar("Untagged", [f"Peer {n}" for n in range(8)], [1] * 8)],
        documents=[Document("1", "Ann Vale", article)],
    )


def test_an_artist_has_as_many_styles_as_the_evidence_supports():
    table = bandkin.styles("ann vale")
    assert list(table.columns)[:5] == ["artist", "style", "confidence", "rank", "artist_id"]
    assert table["style"][0] == "hard bop"
    assert (
        {"post-bop", "modal jazz"}
        <= set(table["style"])
        <= {"hard bop", "post-bop", "modal jazz", "bebop"}
    )
    assert table["confidence"] == sorted(table["confidence"], reverse=True)
    assert table["rank"] == list(range(1, len(table) + 1))
    assert bandkin.styles("Ann Vale", top=1)["style"] == ["hard bop"]


def test_the_subgenre_is_the_best_style_or_empty():
    first = {row.artist: row.style for row in bandkin.styles(top=1)}
    assert first == {"Ann Vale": "hard bop", "Iron": "heavy metal", "Untagged": "shoegaze"}
    for genres in (None, ["Rock", "Cubism"]):
        for row in bandkin.classify(genres=genres):
            assert row.subgenre in (None, first.get(row.artist))
    assert bandkin.classify()["subgenre"][:2] == ["hard bop", None]


def test_explain_gives_the_basis():
    basis = {style.style: style.sources for style in bandkin.explain("Ann Vale").styles}
    assert basis["hard bop"] == ["tags: test", "own article"]
    assert basis["modal jazz"] == ["own article"]
    assert bandkin.explain("Untagged").styles[0].sources == ["similar lists"]


def test_blocks_of_any_size_give_one_result(monkeypatch):
    whole = bandkin.styles().to_dict()
    monkeypatch.setattr(style_features, "BLOCK_ARTISTS", 1)
    assert bandkin.styles().to_dict() == whole


def test_the_command(cli):
    assert "hard bop" in cli("styles", "Ann Vale").stdout
    assert "supports no style" in cli("styles", "Silent").stderr
