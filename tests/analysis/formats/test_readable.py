import numpy as np
from rich.cells import cell_len

from analysis.formats.readable import aligned_lines
from analysis.table import Coded, Table


def test_columns_line_up_with_wide_characters_and_unknowns():
    table = Table("t", {"artist": ["坂本龍一", "Can"], "score": [0.5, None], "rank": [1, 10]})
    assert list(aligned_lines(table)) == [
        "artist    score  rank",
        "坂本龍一  0.500     1",
        "Can                10",
    ]


def test_a_name_cannot_steer_the_terminal():
    table = Table("t", {"artist": ["[red]a\x1b[2J\nb\u202e"]})
    assert list(aligned_lines(table))[1] == "[red]a\ufffd[2J\ufffdb\ufffd"


def test_only_text_is_shortened_to_fit():
    table = Table("t", {"artist": ["x" * 90], "why": ["y" * 90], "count": [1234567]})
    line = list(aligned_lines(table, 60))[1]
    assert cell_len(line) <= 60
    assert line.count("…") == 2
    assert line.endswith("1234567")


def test_ids_appear_only_for_namesakes():
    def header(names):
        ids = Coded(np.arange(2), ["a", "b"])
        return next(aligned_lines(Table("t", {"artist": names, "artist_id": ids}))).split()

    assert header(["Nirvana", "Hole"]) == ["artist"]
    assert header(Coded(np.arange(2), ["Nirvana", "Nirvana"])) == ["artist", "artist_id"]


def test_a_long_table_streams_whole_but_previews_short():
    table = Table("numbers", {"n": np.arange(25_000)})
    assert [int(line) for line in list(aligned_lines(table))[1:]] == list(range(25_000))
    assert repr(table).splitlines()[-2:] == ["19", "[numbers: the first 20 of 25,000 rows]"]


def test_a_notebook_shows_names_as_text():
    assert "<td>&lt;b&gt;R&amp;B</td>" in Table("t", {"artist": ["<b>R&B"]})._repr_html_()


def test_single_precision_reads_as_written():
    assert Table("t", {"x": np.array([0.8, np.nan], np.float32)}).to_dict() == {"x": [0.8, None]}
