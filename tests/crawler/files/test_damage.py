"""Damaged and oversized input gives a result or a message, never another exception."""

import bz2
import gzip
import random
from contextlib import suppress

import openpyxl
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import BandkinError
from crawler.files import inputs
from crawler.files.finding import as_input
from crawler.files.labels import read_judgments, read_labels, read_terms
from crawler.files.listens import read_listens
from crawler.files.tags import read_tags
from crawler.records import Identified
from crawler.store.packing import PACKERS
from tests.crawler.files import test_playlists, test_table
from tests.support.files import names_in, playlists_in, write

SAMPLES = test_table.FORMS | test_playlists.FORMS
DAMAGES = 8


class CheckedIds(dict):
    def __missing__(self, credit):
        assert isinstance(credit, str | Identified)
        return 0


def read_every_way(path):
    for read in (names_in, read_labels, read_judgments, read_terms):
        with suppress(BandkinError):
            assert read(path)
    for read in (read_tags, read_listens, lambda _: playlists_in(path)):
        with suppress(BandkinError):
            for record in read([as_input(path)]):
                PACKERS[type(record)].pack(record, CheckedIds())


@pytest.mark.parametrize("name", SAMPLES)
def test_cut_and_garbled_files(name):
    whole = write(name, SAMPLES[name]).read_bytes()
    chance = random.Random(name)
    for _ in range(DAMAGES):
        start = chance.randrange(len(whole))
        end = start + chance.choice([0, 1, 5, len(whole)])
        junk = chance.choice([b"", b'"', b"\n", b",", b"<", b"[", b"\0", chance.randbytes(1)])
        read_every_way(write(name, whole[:start] + junk + whole[end:]))


KEYS = (
    "artist artists titles tracks track playlist playlists items positions length tags name plays"
)
JSON = st.recursive(
    st.sampled_from([None, True, 1, -1, 1.5, 1e300, "", "A"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


@settings(max_examples=100)
@given(st.lists(JSON, min_size=1, max_size=2))
def test_json_of_any_shape(values):
    read_every_way(write("a.jsonl", b"\n".join(map(orjson.dumps, values))))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><plist>&b;</plist>', "never expanded"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]><plist>&b;</plist>', "never expanded"),
        ("a.xml", "<plist>" * 101, "nested deeper than the limit of 100"),
        ("a.xspf", "<playlist>\n<title>R&B</title></playlist>", "line 2: ill-formed XML.*bare &"),
        ("a.json", "[" * 2000 + "]" * 2000, "not valid JSON.*depth"),
        ("a.json", "[" * 1000 + "]" * 1000, "expected a JSON object"),
        ("a.txt.gz", gzip.compress(b"Low\n" * 99)[:-9], "cannot be unpacked"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not .*text"),
        ("a.xlsx", b"Low\n", "not a readable workbook"),
        ("a.rtf", "{\\rtf1\nLow\\par}", "rtf files are not read"),
    ],
    ids=range(10),
)
def test_refusals(name, content, message):
    with pytest.raises(BandkinError, match=message):
        names_in(write(name, content))


@pytest.mark.parametrize(
    ("limit", "name", "content", "message"),
    [
        ("MAX_LINE", "a.txt", b"a" * (3 << 20), "a line is longer than the limit of 1 MB"),
        ("MAX_WHOLE", "a.json", b"[\n" + b'"a",\n' * (1 << 19), "larger than 1 MB"),
        ("EXPANSION_GRACE", "a.txt.bz2", None, "expands to more than 200 times"),
    ],
    ids=range(3),
)
def test_limits_of_size(limit, name, content, message, monkeypatch):
    monkeypatch.setattr(inputs, limit, inputs.MB)
    with pytest.raises(BandkinError, match=message):
        names_in(write(name, content or bz2.compress(b"Low Low Low\n" * (1 << 18))))


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ100000"] = "Low"
    book.save("a.xlsx")
    with pytest.raises(BandkinError, match="reaches to cell ZZ100000"):
        names_in("a.xlsx")


def test_an_encoding_can_be_named():
    path = write("a.txt", "Motörhead\n", "mac_roman")
    assert names_in(path, encoding="mac_roman") == ["Motörhead"]
    with pytest.raises(BandkinError, match=r"not utf-8 text near 'Mot.*--encoding"):
        names_in(path, encoding="utf-8")
