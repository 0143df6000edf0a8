import pytest

from crawler.errors import BandkinError
from crawler.files.finding import as_input
from crawler.files.labels import read_judgments, read_labels, read_terms
from crawler.files.listens import read_listens
from crawler.files.tags import read_tags
from tests.support.files import names_in, playlists_in


@pytest.fixture
def data(shared):
    return shared / "data"


def test_users_files(data):
    files = data / "user_files"
    assert len(names_in(files / "itunes12_mac_library.xml")) == 33
    jazz, compilation = playlists_in(files / "itunes12_mac_library.xml")
    assert (jazz.title, len(jazz.artists), len(compilation.artists)) == ("Jazz", 1, 12)
    (legacy,) = playlists_in(files / "legacy_encoding.m3u")
    assert (legacy.artists[0], legacy.artists[4]) == ("3rd Bass", "Butthole Surfers")
    (exportify,) = playlists_in(files / "exportify_app.csv")
    assert exportify.artists == ["Six by Seven", *["Ghostpoet"] * 3]
    (jspf,) = playlists_in(files / "listenbrainz.jspf")
    assert [artist.name for artist in jspf.artists] == ["Mili", "ACE", "工藤ともり", "CHiCO"]
    assert jspf.positions == [0, 1, 1, 1]
    assert names_in(files / "utf8_bom.m3u") == ["Sample artist name"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("user_files/clementine.m3u", 'found no artists.*not "Artist - Title".*239'),
        ("user_files/sonos.xspf", "line 9: ill-formed XML.*bare &"),
        ("jmir_samples/1_1_FeatureValue.xml", "holds no names"),
        ("jmir_samples/1_1_FeatureDescription.xml", "holds no names"),
    ],
)
def test_files_without_artists_say_why(data, file, message):
    with pytest.raises(BandkinError, match=message):
        names_in(data / file)


@pytest.mark.parametrize(
    ("file", "terms"),
    [
        ("1_1_InstanceLabel.xml", ["Silence", "Music", "Applause", "Speech"]),
        ("1_1_ClassOntology.xml", ["Sound", "Speech", "Applause", "Music", "Silence"]),
        ("quoted_nominal_spaces.arff", ["yes", "no"]),
    ],
)
def test_class_labels(data, file, terms):
    assert [term for (term,) in read_terms(data / "jmir_samples" / file)] == terms


def test_every_row_of_the_research_sets_is_read(data):
    for name, rows in (("hetrec", 108_437), ("yes_radio", 215_523)):
        tags = read_tags([as_input(data / name / "artist_tags.tsv.gz")])
        assert sum(len(record.tags) for record in tags) == rows
    assert len(list(read_listens([as_input(data / "hetrec/user_artists.tsv.gz")]))) == 1_892
    for name, entries in (("yes_radio", 190_649), ("rage_tv", 349_271)):
        assert sum(len(playlist.artists) for playlist in playlists_in(data / name)) == entries
    assert len(read_labels(data / "allmusic/genres.tsv")) == 5_532
    assert len(read_judgments(data / "olga/similar.tsv")) == 22_068


def test_a_collection_equals_its_json_lines(data):
    collection, lines = (
        [playlist[:3] for playlist in playlists_in(data / "unveil_playlists" / name)]
        for name in ("collection.json", "playlists.jsonl")
    )
    assert len(lines) == 441
    assert collection == lines
