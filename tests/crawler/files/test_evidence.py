import pytest

from crawler.errors import BandkinError
from crawler.files.finding import as_input, find_inputs
from crawler.files.labels import Label, read_judgments, read_labels, read_terms
from crawler.files.listens import read_listens
from crawler.files.tags import read_tags
from crawler.records import Identified, Listens
from tests.support.files import MBIDS, itunes_library, playlists_in, source, write

ACE_LABELS = """<classifications_file><comments/><data_set><data_set_id>Low</data_set_id>
<classification><section><class>R&amp;B</class></section><class>Pop</class></classification>
</data_set></classifications_file>"""


@pytest.mark.parametrize(
    ("text", "tags", "weights"),
    [
        ("artist,tag,count\nA,pop,3\nB,x,1\nA,soul,5", ["pop", "soul"], [3, 5]),
        ("artist,tag,rank\nA,pop,2\nB,x,1\nA,soul,1", ["soul", "pop"], None),
        ("artist,tag\nA,pop\nB,x\nA,soul", ["pop", "soul"], None),
        ("user,artist,tag\n1,A,pop\n1,A,soul\n2,A,soul", ["pop", "soul"], [1, 2]),
        ("artist,track,tag,weight\nA,a,pop,3\nA,b,pop,4", ["pop"], [7]),
        ('artist,tags\nA,"pop, r&b"', ["pop", "r&b"], None),
        ('artist,tags\nA,"Folk, World, & Country;pop"', ["Folk, World, & Country", "pop"], None),
        ('artist,tag\nA,"sad, slow"', ["sad, slow"], None),
    ],
)
def test_tags(text, tags, weights):
    first = next(read_tags([source("a.csv", text)]))
    assert (first.artist, list(first.tags)) == ("A", tags)
    assert (first.weights and list(first.weights)) == weights


def test_a_genre_column_is_not_taken_for_tags():
    with pytest.raises(BandkinError, match="no column is named 'tag'"):
        next(read_tags([source("a.csv", "artist,genre\nA,pop\n")]))


def test_a_table_of_another_kind_is_refused_or_in_a_folder_passed_over():
    tags = write("data/tags.csv", "artist,tag,count\nA,pop,3\n")
    write("data/plays.csv", "user,artist,count\n1,B,2\n")
    write("data/README.txt", "About these files")
    with pytest.raises(BandkinError, match="table of tags"):
        next(read_listens([as_input(tags)]))
    with pytest.raises(BandkinError, match="no playlist, position or title column"):
        playlists_in(tags)
    files = find_inputs("data", None)
    assert [record.artist for record in read_tags(files)] == ["A"]
    assert [record.artists for record in read_listens(files)] == [["B"]]


def test_a_listeners_plays_add_up_across_rows_and_files():
    totals = source("a.csv", "user,artist,plays\n1,A,2\n2,A,1\n1,A,3\n1,B,0\n")
    history = source("b.csv", f"user_id,artist_name,artist_mbid\n1,A,\n1,C,{MBIDS[0]}\n")
    assert list(read_listens([totals, history])) == [
        Listens("1", ["A", Identified("C", MBIDS[0])], [6, 1]),
        Listens("2", ["A"], [1]),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("me.csv", "artist,track\nA,x\nA,y\n"),
        ("me.json", '[{"artistName": "A", "msPlayed": 3e4}, {"artistName": "A", "msPlayed": 4e4}]'),
        ("me.jsonl", '{"track_metadata": {"artist_name": "A"}}\n' * 2),
        ("me.jsonl", '{"artist": {"mbid": "", "#text": "A"}, "name": "x"}\n' * 2),
        ("me.xml", itunes_library([{"Artist": "A", "Play Count": 2}, {"Artist": "B"}])),
    ],
)
def test_one_persons_history(name, content):
    assert list(read_listens([source(name, content)])) == [Listens("me", ["A"], [2])]


def test_labels_and_judgments():
    labels = [Label("Low", "R&B"), Label("Low", "Pop")]
    assert read_labels(write("a.csv", "Genre;Artist\nR&B;Low\nPop;Low\nPop;Low\n")) == labels
    assert read_labels(write("a.xml", ACE_LABELS)) == labels
    assert read_judgments(write("b.csv", "source,target\nLow,Can\n")) == [("Low", "Can")]
    with pytest.raises(BandkinError, match="holds no labels"):
        read_labels(write("a.csv", "artist,genre\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "R&B\r\n\r\nPop\r\npop\r\n"),
        ("a.csv", "artist,genre\nA,R&B\nB,Pop\nC,Pop\n"),
        ("a.xml", ACE_LABELS),
        (
            "a.arff",
            "@relation r\n@attribute x {a}\n@ATTRIBUTE 'a b' {R&B,\n'Pop'} % c\n@data\na,Pop",
        ),
    ],
)
def test_terms(name, content):
    assert read_terms(write(name, content)) == [("R&B",), ("Pop",)]


def test_synonyms_and_arff_escapes():
    assert read_terms(write("a.txt", "Bop <SYNONYM> Bebop <SYNONYM> Be-bop\nFolk, World\n")) == [
        ("Bop", "Bebop", "Be-bop"),
        ("Folk, World",),
    ]
    arff = r"""@attribute c {'Rock \'n\' Roll','100\%',"a,b"}"""
    assert read_terms(write("a.arff", arff)) == [("Rock 'n' Roll",), ("100%",), ("a,b",)]
    with pytest.raises(BandkinError, match="line 1: the last @attribute must list the classes"):
        read_terms(write("a.arff", "@attribute x numeric\n@data\n"))
