"""`counts` and `query` as a user runs them."""

import json
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Document, Sandbox, World
from tests.support.counts import cells, sandbox_config, world_of
from tests.support.harvesting import configure, rows

PAINTERS = world_of("Monet, impressionism", "Monet: an impressionist", "Braque, cubism, Monet")


def test_painters_against_movements_need_no_collection(cli):
    Path("painters.txt").write_text("Monet\nBraque\n!!!\n")
    Path("movements.txt").write_text("Impressionism <SYNONYM> impressionist\nCubism\n")
    command = ("counts", "--terms", "painters.txt", "--against", "movements.txt")
    with Sandbox(PAINTERS) as sandbox:
        configure(sandbox, "wikipedia", add=False)
        run = cli(*command, "--score", "CT1", "-o", "scores.tsv")
        queries = cli(*command, "--table", "queries").stdout
    table = [line.split("\t") for line in Path("scores.tsv").read_text().splitlines()]
    assert [row[:3] for row in table[1:]] == [
        ["Monet", "Impressionism", "2"],
        ["Monet", "Cubism", "1"],
        ["Braque", "Cubism", "1"],
        ["Braque", "Impressionism", "0"],
        ["!!!", "Impressionism", ""],
        ["!!!", "Cubism", ""],
    ]
    assert float(table[1][3]) == pytest.approx(2 / 3)
    assert "No search can find '!!!'" in run.stderr
    assert '"impressionist" -"Impressionism"' in queries
    assert len(sandbox.requests) == 5


def test_a_query_is_shown_with_its_count_and_hits_and_not_stored(cli):
    with Sandbox(PAINTERS) as sandbox:
        configure(sandbox, "wikipedia", add=False)
        shown = cli("query", "Monet", "cubism", "--profile", "no-shops").stdout.splitlines()
        (tried,) = json.loads(cli("query", "Monet", "--hits", "2", "--json").stdout)
    assert shown[:2] == ["wikipedia: 1 article", '  query: "Monet" "cubism" -"mp3" -"store"']
    assert shown[3].strip() == "Braque, cubism, Monet"
    assert (tried["count"], len(tried["hits"])) == (3, 2)
    assert not rows("SELECT * FROM queries")


def test_a_query_of_the_corpus():
    Path("notes.txt").write_text("He painted. Monet liked ponds.")
    bandkin.import_documents("notes.txt")
    (tried,) = bandkin.try_query("Monet", "ponds", sources=["corpus"])
    assert (tried.count, tried.hits[0].text) == (1, "Monet liked ponds.")


@pytest.mark.parametrize(
    ("source", "method"), [("wikipedia", "pm"), ("serpapi", "pm"), ("wikipedia", "dm")]
)
def test_the_linear_methods_fetch_their_text(source, method):
    world = World(
        documents=[
            Document("Grunge", "They heard grunge bands such as Screaming Trees on the radio."),
            Document("Bebop", "There were jazz musicians like Thelonious Monk in town."),
            Document("Soup", "Nothing to see."),
        ]
    )
    with Sandbox(world) as sandbox:
        config = sandbox_config(sandbox, source)
        bandkin.add(["Screaming Trees", "Thelonious Monk"], config=config)
        wish = {"against": ["grunge", "jazz"], "sources": [source], "method": method}
        planned = bandkin.plan_counts(**wish, config=config)[source].requests
        found = bandkin.counts(**wish, config=config)
    met = {cell for cell, count in cells(found.scores).items() if count}
    assert met == {("Screaming Trees", "grunge"), ("Thelonious Monk", "jazz")}
    assert set(found.raw["unit"]) == {"occurrences"}
    assert found.requests == planned
    assert not rows("SELECT * FROM documents WHERE about IS NOT NULL OR text LIKE '%span%'")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pairs": False}, "either --pairs or --against"),
        ({"against": ["x"]}, "either --pairs or --against"),
        ({"sources": ["lastfm"]}, "Unknown source of counts"),
        ({"profile": "no-shop"}, "Did you mean 'no-shops'"),
        ({"score": "pmj"}, "Did you mean 'pmi'"),
        ({"score": "overlap", "exponent": 0.5}, "has no exponent"),
        ({"exponent": 2}, "between 0"),
        ({"score": "ngd", "normalise": "rows"}, "cannot be normalised"),
        ({"weights": {"corpus": 2}}, "not among the sources"),
        ({"weights": {"wikipedia": 0}}, "above 0"),
        ({"method": "pm"}, "--against a list"),
        ({"terms": ["a"]}, "too few terms"),
        ({"terms": list(map(str, range(8001)))}, "more than the 64,000,000"),
    ],
)
def test_a_mistake_is_caught_before_any_request(options, message):
    with Sandbox(PAINTERS) as sandbox, pytest.raises(bandkin.BandkinError, match=message):
        config = sandbox_config(sandbox, "wikipedia")
        bandkin.counts(**{"pairs": True, "terms": ["a", "b"], **options}, config=config)
    assert not sandbox.requests
