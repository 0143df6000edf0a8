"""Each format through a reader that is not ours."""

import csv
import gzip
import json
import shutil
import subprocess
from pathlib import Path

import arff
import jsonschema
import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scipy import sparse

from analysis.formats import FORMATS, PLAYLISTS, format_of, rows
from analysis.publish.dataset import SCHEMA
from analysis.table import Coded, Table
from crawler.errors import BandkinError, UsageError
from tests.support.exports import HOSTILE

TABLE_FORMATS = [extension for extension in FORMATS if extension not in PLAYLISTS]

WEKA = Path("/usr/share/java/weka.jar")
NAMES = [*HOSTILE, "?", "bell\x08ringer"]
IDS = [f"id{number}" for number in range(len(NAMES))]
LONER = Table("artists", {"artist": [*NAMES, "Loner"], "artist_id": [*IDS, "loner"]})


def similar():
    """Each artist is like the next. The last is like an outsider, and one score is unknown."""
    own = np.arange(len(NAMES))
    scores = (1 / (own + 1) ** 8).astype(np.float32)
    scores[2] = np.nan
    columns = {
        "artist": Coded(own, NAMES),
        "neighbour": Coded(own + 1, [*NAMES, "Outsider"]),
        "score": scores,
        "rank": np.ones(len(own), int),
        "artist_id": Coded(own, IDS),
        "neighbour_id": Coded(own + 1, [*IDS, "outsider"]),
    }
    return Table("similar", columns, LONER)


def genres():
    labels = ["R&B", None, "Rock 'n' Roll"] * (len(NAMES) // 3)
    confidence = [None if label is None else 3e-8 for label in labels]
    columns = {"artist": NAMES, "genre": labels, "confidence": confidence, "artist_id": IDS}
    return Table("genres", columns, LONER)


def counts():
    columns = {"term": ["A", "A", "B", "B"], "other": ["R&B", "Pop Rap"] * 2}
    return Table("counts", columns | {"count": [3, 0, None, 1], "score": [1e-9, 0.0, None, 0.5]})


def saved(table, name):
    table.save(name)
    return Path(name).read_bytes().decode()


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def collection(table):
    found = strict_json(saved(table, "out.json"))
    jsonschema.validate(found, json.loads(SCHEMA.read_text("utf-8")))
    assert_declared(found["properties"], found["items"])
    return found


def assert_declared(properties, items):
    types = {"string": str, "number": (int, float), "boolean": bool, "collection": dict}
    for item in items.values():
        for key, value in item.items():
            declared = properties[key]
            for single in [value] if declared["unique"] else value:
                assert single is None or isinstance(single, types[declared["type"]])
            if declared["type"] == "collection":
                assert_declared(declared["properties"], value)


def test_tsv_is_exact_and_unknown_is_empty():
    lines = [line.split("\t") for line in saved(similar(), "out.tsv").split("\n")[:-1]]
    assert lines[0] == ["artist", "neighbour", "score", "rank", "artist_id", "neighbour_id"]
    assert [line[0] for line in lines[1:]] == ["'" * (n[0] == "=") + n for n in NAMES]
    assert [line[2] for line in lines[1:4]] == ["1.0", "0.00390625", ""]


@pytest.mark.parametrize(
    ("text", "guarded"),
    [(text, True) for text in ("=CALL(1)", "=1", "+cmd|x", "-SUM(A1)", "@A1!B", "'=x")]
    + [(text, False) for text in ("+44", "-M-", "@home", "!!!", "Sunn O)))", "'Til (x)")],
)
def test_tsv_guards_what_a_spreadsheet_would_run(text, guarded):
    assert saved(Table("t", {"a": [text]}), "out.tsv") == "a\n" + "'" * guarded + text + "\n"


def test_a_tab_or_line_break_cannot_shift_a_tsv():
    table = Table("t", {"a": ["x\ty\r\nz"], "b": [1]})
    assert saved(table, "out.tsv") == "a\tb\nx y  z\t1\n"


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+44", "'+44"),
        ("-M-", "'-M-"),
        ("@x", "'@x"),
        ("\tx", "'\tx"),
        ("\rx", "'\rx"),
        ("'=x", "''=x"),
        ("'Til Tuesday", "'Til Tuesday"),
        ('a,"b"\nc', 'a,"b"\nc'),
    ],
)
def test_csv_escapes_formulas_but_not_numbers(text, cell):
    Table("t", {"artist": [text], "score": [-1.5]}).save("out.csv")
    with Path("out.csv").open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file))[1] == [cell, "-1.5"]


def test_json_lines_hold_every_row():
    lines = saved(similar(), "out.jsonl").split("\n")[:-1]
    assert list(map(strict_json, lines)) == [row._asdict() for row in similar()]


def test_a_similarity_collection_nests_and_keeps_artists_without_rows():
    items = collection(similar())["items"]
    assert list(items) == [*IDS, "loner"]
    assert items["id0"] == {
        "source": NAMES[0],
        "similar_items": {"id1": {"name": NAMES[1], "score": 1.0, "rank": 1}},
    }
    assert items["id2"]["similar_items"]["id3"]["score"] is None
    assert items["loner"] == {"source": "Loner", "similar_items": {}}


def test_a_flat_collection_is_keyed_by_artist():
    items = collection(genres())["items"]
    assert items["id0"]["genre"] == "R&B"
    assert items["loner"] == {"artist": "Loner", "artist_id": "loner"}


def test_rows_of_one_subject_are_gathered_in_their_order():
    table = counts().take(np.array([0, 3, 1, 2]))
    items = collection(table)["items"]
    assert {term: list(item["others"]) for term, item in items.items()} == {
        "A": ["R&B", "Pop Rap"],
        "B": ["Pop Rap", "R&B"],
    }


def test_repeated_keys_lose_no_row():
    flat = Table("genres", {"artist": ["A", "A"], "genre": ["x", "y"], "artist_id": ["a", "a"]})
    assert [item["genre"] for item in collection(flat)["items"].values()] == ["x", "y"]
    twice = counts().take(np.array([0, 0, 1]))
    assert len(collection(twice)["items"]["A"]["others"]) == 3


def test_arff_of_columns_puts_the_class_last():
    found = arff.loads(saved(genres(), "out.arff"))
    assert found["attributes"][-1] == ("genre", ["R&B", "Rock 'n' Roll"])
    assert [row[0] for row in found["data"]] == NAMES
    assert found["data"][:2] == [[NAMES[0], 3e-8, "id0", "R&B"], [NAMES[1], None, "id1", None]]


def test_arff_of_counts_keeps_zero_and_unknown_apart():
    found = arff.loads(saved(counts(), "out.arff"))
    assert [name for name, _ in found["attributes"]] == ["term", "R&B", "Pop Rap", "class"]
    assert found["data"] == [["A", 1e-9, 0.0, None], ["B", None, 0.5, None]]


def test_arff_of_tags_is_sparse_and_keeps_sources_apart():
    columns = {"artist": ["A", "A", "B"], "tag": ["rock", "rock", "artist"], "weight": [5, 7, 1]}
    text = saved(Table("tags", columns | {"source": ["one", "two", "one"]}), "out.arff")
    found = arff.loads(text)
    names = [name for name, _ in found["attributes"]]
    assert "{0 B,2 1.0}" in text
    assert dict(zip(names, found["data"][0], strict=True)) == {
        "artist": "A",
        "one:rock": 5,
        "one:artist": 0,
        "two:rock": 7,
    }


def ace(name):
    return etree.parse(name, etree.XMLParser(dtd_validation=True))


def test_ace_writes_four_valid_files():
    genres().save("out.xml")
    shown = [name.replace("\x08", "\ufffd") for name in NAMES]
    assert ace("out.xml").xpath("//data_set_id/text()") == shown
    assert ace("out.xml").xpath("//data_set[position() < 3]//v/text()") == ["3e-8"]
    assert ace("out.definitions.xml").xpath("//feature/*/text()") == ["confidence", "false", "1"]
    assert ace("out.classes.xml").xpath("//data_set[1]//class/text()") == ["R&B"]
    assert ace("out.taxonomy.xml").xpath("//class_name/text()") == ["R&B", "Rock 'n' Roll"]


@pytest.mark.skipif(not shutil.which("xmllint"), reason="needs xmllint, from libxml2-utils")
@pytest.mark.parametrize("table", [similar, genres, counts])
def test_xmllint_accepts_ace(table):
    table().save("out.xml")
    subprocess.run(["xmllint", "--valid", "--noout", "--nonet", *Path().glob("*.xml")], check=True)


def test_ace_refuses_an_empty_result_and_keeps_the_old_file():
    before = saved(counts(), "out.xml")
    with pytest.raises(BandkinError, match="no valid empty file"):
        counts().head(0).save("out.xml")
    assert Path("out.xml").read_text("utf-8") == before


def test_every_edge_of_a_graph_ends_at_a_node():
    similar().save("out.gexf")
    declared = set(etree.parse("out.gexf").xpath("//*[local-name() = 'node']/@id"))
    graph = networkx.read_gexf("out.gexf")
    assert set(graph) == declared == {*IDS, "loner", "outsider"}
    assert [graph.nodes[id_]["label"] for id_ in IDS[:-1]] == NAMES[:-1]
    assert graph.edges["id1", "id2"]["weight"] == 1 / 256
    assert graph.number_of_edges() == len(NAMES) - 1  # the unknown score is no edge


def test_npz_loads_in_scipy_without_pickles():
    similar().save("out.npz")
    matrix, labels = sparse.load_npz("out.npz"), np.load("out.npz", allow_pickle=False)
    assert labels["rows"].tolist() == [*NAMES, "Loner"]
    assert labels["column_ids"].tolist() == [*IDS, "loner", "outsider"]
    assert matrix.shape == (len(NAMES) + 1, len(NAMES) + 2)
    assert matrix[1, 2] == 1 / 256
    assert np.isnan(matrix[2, 3])


@pytest.mark.parametrize("extension", [*TABLE_FORMATS, ".tsv.gz"])
@pytest.mark.parametrize("table", [similar, genres, counts])
def test_the_same_table_gives_the_same_bytes(table, extension, monkeypatch):
    table().save(f"one{extension}")
    monkeypatch.setattr("time.time", lambda: 2e9)
    table().save(f"two{extension}")
    assert Path(f"one{extension}").read_bytes() == Path(f"two{extension}").read_bytes()


@pytest.mark.parametrize("extension", sorted({*TABLE_FORMATS} - {".xml"}))
@pytest.mark.parametrize("table", [similar, genres, counts])
def test_an_empty_table_is_written(table, extension):
    table().head(0).save(f"out{extension}")
    readers = {
        ".json": lambda path: strict_json(path.read_text("utf-8")),
        ".gexf": networkx.read_gexf,
        ".npz": sparse.load_npz,
    }
    assert readers.get(extension, Path.read_bytes)(Path(f"out{extension}")) is not None


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_a_file_name_that_is_not_utf8_is_written(extension):
    Table("audio genres", {"file": ["caf\udce9.mp3"], "confidence": [0.5]}).save(f"out{extension}")
    assert extension == ".npz" or b"caf" in Path(f"out{extension}").read_bytes()


@pytest.mark.skipif(not WEKA.exists(), reason="needs Debian's weka")
@pytest.mark.parametrize(("table", "instances"), [(similar, 16), (genres, 15), (counts, 2)])
def test_weka_reads_arff(table, instances):
    table().save("out.arff")
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", WEKA, "weka.core.Instances", "out.arff"]
    summary = subprocess.run(command, capture_output=True, check=True).stdout
    assert b"Num Instances:  %d\n" % instances in summary


def test_gzip_holds_the_plain_file():
    similar().save("out.CSV.gz")
    assert gzip.decompress(Path("out.CSV.gz").read_bytes()).decode() == saved(similar(), "out.csv")


@pytest.mark.parametrize(
    ("name", "message"),
    [("out.jsn", "Did you mean '.json'"), ("out", "names no format"), ("a.npz.gz", "Leave out")],
)
def test_a_name_without_a_format_is_refused(name, message):
    with pytest.raises(UsageError, match=message):
        format_of(name)


def test_an_interrupted_export_leaves_the_old_file(monkeypatch):
    class Interrupting:
        def __str__(self):
            raise KeyboardInterrupt

    monkeypatch.setattr(rows, "CELLS_PER_CHUNK", 1000)
    before = saved(counts(), "out.tsv")
    with pytest.raises(KeyboardInterrupt):
        Table("t", {"a": ["a long cell"] * 50_000 + [Interrupting()]}).save("out.tsv")
    assert {path.name: path.read_text("utf-8") for path in Path().iterdir()} == {"out.tsv": before}


@given(
    labels=st.lists(st.text(max_size=60), min_size=1, max_size=4),
    cells=st.lists(st.tuples(st.integers(-2, 99), st.floats(), st.integers(-(2**62), 2**62))),
    literals=st.lists(st.binary(max_size=30), min_size=5, max_size=5),
    syntax=st.sampled_from([rows.JSON, rows.Syntax(str.encode, b"")]),
)
def test_chunked_rows_equal_a_plain_loop(labels, cells, literals, syntax):
    codes, floats, integers = zip(*cells or [(0, 0, 0)], strict=True)
    codes = np.array([code % len(labels) if code >= 0 else code for code in codes])
    columns = {"a": Coded(codes, labels), "b": np.array(floats), "c": np.array(integers)}
    table = Table("t", columns | {"d": codes > 0})
    expected = b"".join(
        b"".join(literal + syntax.cell(cell) for literal, cell in zip(literals, row, strict=False))
        + literals[-1]
        for row in table
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rows, "CELLS_PER_CHUNK", 12)
        assert b"".join(rows.text_chunks(table, syntax, literals)) == expected
