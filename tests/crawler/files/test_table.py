import bz2
import csv
import gzip
import io
import lzma
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import BandkinError, UsageError
from crawler.files.table import TableReader
from tests.support.files import source, workbook

ROWS = [
    ("Björk", "art pop", 0.5),
    ("Tyler, The Creator", "rap", 1200),
    ('"Weird Al" Yankovic', "comedy", 3),
    ("311", "rock", 12.25),
]
TSV = "artist\ttag\tweight\n" + "".join(f"{a}\t{t}\t{w}\n" for a, t, w in ROWS)


def delimited(rows=ROWS, header=("artist", "tag", "weight"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
        archive.writestr(f"__MACOSX/._{name}", "junk")
    return data.getvalue()


def read(name, content, **options):
    table = TableReader(source(name, content, **options), ("artist", "tag"), ("weight",))
    number = table.numbers("weight")
    return [(artist, tag, number(weight)) for artist, tag, weight in table]


COMMAS = [(a, t, str(w).replace(".", ",")) for a, t, w in ROWS]
FORMS = {
    "bare quotation marks.tsv": TSV,
    "excel.tsv": delimited(delimiter="\t"),
    "all quoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "plain.csv": delimited(),
    "tabs.csv": TSV,
    "pipes.txt": delimited(delimiter="|"),
    "german.csv": "sep=;\n" + delimited(COMMAS, delimiter=";"),
    "bom.csv": delimited().encode("utf-8-sig"),
    "unicode text.txt": TSV.encode("utf-16"),
    "windows.csv": delimited().encode("cp1252"),
    "old mac.tsv": TSV.replace("\n", "\r"),
    "titled.csv": "Artists and tags,,\nMay,,\n,,\n" + delimited() + ",,\n\nTotal,,1215.75\n",
    "headings.csv": delimited(header=(" Artist Name ", "TAG_NAME", "Score")),
    "typed.csv": "artist, tag, weight\nBjörk, art pop, .5\n"
    '"Tyler, The Creator" , rap, 1200\n"Weird Al" Yankovic, comedy, 3\n311, rock, 12.25',
    "joined.tsv": TSV.replace("311", "artist\ttag\tweight\n311"),
    "A.TSV.GZ": gzip.compress(TSV.encode()),
    "a.tsv.bz2": bz2.compress(TSV.encode()),
    "a.tsv.xz": lzma.compress(TSV.encode()),
    "a.zip": zipped("a.tsv", TSV),
    "a.xlsx": workbook(
        notes=[["About this"]],
        data=[["My tags"], [], ["Artist", "Tag", "Weight"], *ROWS[:3], [311, "rock", 12.25]],
    ),
    "a.jsonl": '{"artist": "Björk", "tags": {"art pop": 0.5}}\n\n'
    '{"artist": "Tyler, The Creator", "tags": [{"name": "rap", "count": 1200}]}\n'
    '{"artist": "\\"Weird Al\\" Yankovic", "tags": ["comedy"], "weights": ["3"]}\n'
    '{"Artist": 311, "Tag": "rock", "Weight": 12.25}',
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_result(name):
    assert read(name, FORMS[name]) == ROWS


CELLS = st.text('ab é,;\t|"\n', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS, st.integers(0, 999))), st.sampled_from(",;|"))
def test_what_the_csv_module_writes_reads_back(rows, separator):
    assert read("a.csv", delimited(rows, delimiter=separator)) == rows


def test_a_quotation_mark_in_tsv_swallows_nothing():
    text = 'artist\ttag\tweight\n"Heroes"\t12"\t1\n"Open\tpop\nLow\t"slow\t2\n'
    assert read("a.tsv", text) == [
        ('"Heroes"', '12"', 1),
        ('"Open', "pop", None),
        ("Low", '"slow', 2),
    ]


@pytest.mark.parametrize(
    ("heading", "texts", "values"),
    [
        ("weight", ["1.234", "2"], [1.234, 2]),
        ("weight", ["1.234", "0,5"], [1234, 0.5]),
        ("weight", ["1,234", "0,5"], [1.234, 0.5]),
        ("weight", ["1,234", "2.5", "1e3"], [1234, 2.5, 1000]),
        ("count", ["1.234", "1,234", "1\u00a0234", "7"], [1234, 1234, 1234, 7]),
        ("count", ["1.234", "0.25", "n/a"], [1.234, 0.25, None]),
    ],
)
def test_a_column_shows_what_its_marks_mean(heading, texts, values):
    text = f"artist;tag;{heading}\n" + "".join(f"A;x;{text}\n" for text in texts)
    assert [weight for _, _, weight in read("a.csv", text)] == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("artist;tag;weight\nA;x;1,234\n", "line 2: .*'1,234' can mean 1234 or 1.234"),
        ("artist,tag,weight\nA,x,1\nB,x,lots\n", "line 3: .*'lots' is not a number"),
        ("artist,tag,weight\nA,x,-1\n", "'-1' is not a number of zero or more"),
        ("artist,tag,weight\nA,x,1e99\n", "too large"),
        ("artist,tag\nTyler, The Creator,rap\n", "line 2: it has 3 cells, but the header has 2"),
        ('artist,tag\n"Low,slow\nCan,kraut\n', "line 2: a quotation mark is opened and never"),
        ("artist,mood\nLow,sad\n", "no column is named 'tag'; found 'artist', 'mood'.*--column"),
        ('{"artist": "Low", "mood": "sad"}', "no column is named 'tag'; found 'artist', 'mood'"),
        ("\n\n", "it is empty"),
    ],
)
def test_errors_name_the_place_and_the_cause(text, message):
    with pytest.raises(BandkinError, match=message):
        read("a.csv", text)


def test_columns_can_be_chosen_by_heading_or_number():
    assert read("a.csv", "who,tag,mood\nLow,x,sad", columns={"artist": "Who", "tag": "mood"}) == [
        ("Low", "sad", None)
    ]
    numbers = {"artist": 2, "tag": "1", "weight": 3}
    assert read("a.csv", "sad;Low;2\n", columns=numbers) == [("Low", "sad", 2)]
    with pytest.raises(BandkinError, match="no column is named 'Votes'"):
        read("a.tsv", TSV, columns={"weight": "Votes"})
    with pytest.raises(UsageError, match="Did you mean 'weight'"):
        read("a.tsv", TSV, columns={"wieght": "x"})


def test_the_first_fitting_sheet_is_read_unless_another_is_chosen():
    book = workbook(one=[["artist", "tag"], ["A", "x"]], two=[["artist", "tag"], *[["B", "y"]] * 2])
    assert read("a.xlsx", book) == [("A", "x", None)]
    assert read("a.xlsx", book, sheet="two") == [("B", "y", None)] * 2
    with pytest.raises(BandkinError, match="no sheet is named 'too'"):
        read("a.xlsx", book, sheet="too")


def test_what_is_skipped_is_counted():
    table = TableReader(source("a.csv", "Title\nartist,tag\nA,\n,x\nB,y\n"), ("artist", "tag"))
    assert list(table) == [("B", "y")]
    assert table.source.tally.lines() == [
        "Skipped lines above the header: 1 ('Title').",
        "Skipped rows with no tag: 1 (line 3).",
        "Skipped rows with no artist: 1 (line 4).",
    ]
