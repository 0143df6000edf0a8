"""`export`: the stored evidence, and reading it back in."""

import json
from pathlib import Path

import networkx
import pytest

import bandkin
from crawler.records import Playlist, Tags
from tests.support.exports import HOSTILE, scenes

AGAIN = {"state": "again"}


def test_playlists_keep_original_positions_and_length(stock):
    played = Playlist("7", ["X", "A", "X", "B", "A"], ["x", "One", "x", "", "Two"], "Mix")
    stock(["A", "B"], playlists=[played, Playlist("8", ["X", "Y"])])
    bandkin.export("playlists", "out.json")
    (item,) = json.loads(Path("out.json").read_text("utf-8"))["items"].values()
    del item["artist_ids"]
    assert item == {
        "name": "Mix",
        "artists": ["A", "B", "A"],
        "songs": ["A - One", "", "A - Two"],
        "positions": [1, 3, 4],
        "song_count": 3,
        "length": 5,
    }
    assert bandkin.export("playlists", everyone=True)["artist"] == [*played.artists, "X", "Y"]


def test_tags_come_strongest_first_with_their_source(stock):
    stock(["A", "B"], name="one", tags=[Tags("A", ["pop", "Rock"], [1, 9]), Tags("X", ["pop"])])
    stock(name="two", tags=[Tags("A", ["pop"], [0.3])])
    assert [row[:4] for row in bandkin.export("tags")] == [
        ("A", "Rock", 9, "one"),
        ("A", "pop", 1, "one"),
        ("A", "pop", 0.3, "two"),
    ]
    assert bandkin.export("clean-tags")["tag"] == ["pop", "rock"]


@pytest.mark.parametrize("extension", [".tsv", ".csv", ".jsonl", ".json"])
@pytest.mark.parametrize(
    ("what", "columns"),
    [
        ("tags", ("artist", "tag", "weight")),
        ("listens", ("artist", "plays")),
        ("playlists", ("position", "artist", "title", "length")),
    ],
)
def test_an_export_imports_as_the_same_evidence(stock, what, columns, extension):
    stock(**scenes(5, HOSTILE))
    artists = bandkin.export("artists", f"artists{extension}")
    first = bandkin.export(what, f"out{extension}")
    bandkin.add(f"artists{extension}", config=AGAIN)
    getattr(bandkin, f"import_{what}")(f"out{extension}", config=AGAIN)
    assert list(bandkin.export("artists", config=AGAIN)) == list(artists)
    second = bandkin.export(what, config=AGAIN)
    assert sorted(second.select(*columns)) == sorted(first.select(*columns))


def test_the_graph_has_positions_genres_and_named_clusters(stock):
    stock(**scenes())
    bandkin.add(["Nobody Knows"])
    bandkin.export("similar", "out.gexf")
    graph = networkx.read_gexf("out.gexf")
    nodes = {node["label"]: node for node in graph.nodes.values()}
    assert nodes["Reggae Act 3"]["genre"] == "reggae"
    assert nodes["Reggae Act 3"]["cluster_label"].split(" / ")[0] in ("reggae", "dub")
    assert "viz" not in nodes.pop("Nobody Knows")
    assert len({tuple(node["viz"]["position"].values()) for node in nodes.values()}) == 36
    assert graph.number_of_edges() >= 36 * 5


@pytest.mark.parametrize(
    "what", ["artists", "tags", "track-tags", "clean-tags", "playlists", "listens", "similar-lists"]
)
def test_an_empty_store_exports_empty_tables(stock, what):
    stock()
    assert len(bandkin.export(what, "out.json")) == 0
    assert json.loads(Path("out.json").read_text("utf-8"))["items"] == {}


def test_the_command_prints_writes_and_refuses(stock, cli):
    stock(["Can"], tags=[Tags("Can", ["krautrock"], [100])])
    assert cli("export", "tags").stdout.split()[4:] == ["Can", "krautrock", "100", "test"]
    assert "Wrote out.tsv (1 row)." in cli("export", "artists", "-o", "out.tsv").stderr
    assert Path("out.tsv").read_text("utf-8").startswith("artist\tmbid\tstatus\tartist_id")
    assert "Did you mean 'tags'?" in cli("export", "tag", expect=2).stderr
    assert "names no format" in cli("export", "tags", "-o", "out.xlsx", expect=2).stderr
    assert "bandkin counts" in cli("export", "counts", expect=1).stderr
