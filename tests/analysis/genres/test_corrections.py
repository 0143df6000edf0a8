from pathlib import Path

import pytest

import bandkin
from crawler.records import Document, Similar, Tags
from tests.support.genres import tagged


def stored():
    return [(row.artist, row.genre, row.style) for row in bandkin.correct()]


@pytest.fixture
def _artists():
    bandkin.add(["Low", "Nina Simone", "Sigur Rós"])


@pytest.mark.usefixtures("_artists")
class TestStoring:
    def test_each_part_is_replaced_by_itself_and_forgotten_together(self):
        bandkin.correct("low", genre="Pop", style=["slowcore", "Slow-core", "dream pop"])
        bandkin.correct("Low", genre=["Rock", "Folk"])
        genres = [("Low", "Rock", None), ("Low", "Folk", None)]
        assert stored() == [*genres, ("Low", None, "slowcore"), ("Low", None, "dream pop")]
        bandkin.correct("Low", forget=True)
        assert stored() == []

    def test_one_text_may_list_several(self):
        bandkin.correct("Low", genre="Rock, Folk", style="slowcore; dream pop")
        genres = [("Low", "Rock", None), ("Low", "Folk", None)]
        assert stored() == [*genres, ("Low", None, "slowcore"), ("Low", None, "dream pop")]
        Path("mine.csv").write_text('artist,genre\nLow,"Pop, Jazz"\n')
        bandkin.correct(from_file="mine.csv")
        assert stored()[:2] == [("Low", "Pop", None), ("Low", "Jazz", None)]

    def test_a_correction_waits_for_a_removed_artist(self):
        bandkin.correct("Low", genre="Rock")
        bandkin.remove("Low")
        assert stored() == []
        bandkin.add(["LOW"])
        assert stored() == [("LOW", "Rock", None)]

    def test_it_is_honoured_without_any_evidence_and_a_slip_is_pointed_out(self, caplog):
        bandkin.correct("Low", genre="Rock", style="slowcor")
        assert "Did you mean 'slowcore'" in caplog.text
        assert bandkin.classify()["genre"] == ["rock", None, None]
        assert bandkin.styles()["style"] == ["slowcor"]
        assert bandkin.explain("Low").headline() == "Low: rock (slowcor), your label."

    def test_a_sheet_is_stored_and_the_list_reads_back(self):
        sheet = "Artist,Genre,Styles\nsigur ros,Rock,post-rock; ambient\nLow,,\n"
        Path("mine.csv").write_text(sheet, "utf-8")
        bandkin.correct(from_file="mine.csv").save("all.tsv")
        before = stored()
        assert [row[1:] for row in before] == [
            ("Rock", None),
            (None, "post-rock"),
            (None, "ambient"),
        ]
        bandkin.correct("Sigur Rós", forget=True)
        bandkin.correct(from_file="all.tsv")
        assert stored() == before

    def test_a_sheet_with_a_mistake_stores_nothing(self):
        Path("mine.csv").write_text("artist,genre\nLow,Rock\nNina Simon,Jazz\n", "utf-8")
        with pytest.raises(bandkin.BandkinError, match=r"line 3.*Nina Simone"):
            bandkin.correct(from_file="mine.csv")
        assert stored() == []

    @pytest.mark.parametrize(
        "options", [{"artist": "Low"}, {"genre": "Rock"}, {"artist": "Low", "genre": " "}]
    )
    def test_half_a_correction_is_refused(self, options):
        with pytest.raises(bandkin.UsageError):
            bandkin.correct(**options)


@pytest.fixture
def _evidence(stock):
    stock(
        ["Bebop", "Friend", "Synth", "Thrash"],
        tags=[
            tagged("Bebop", jazz=10, bebop=9, cool_jazz=7),
            tagged("Synth", techno=10, acid_house=8),
            tagged("Thrash", thrash_metal=10, speed_metal=7),
        ],
        similar=[Similar("Friend", ["Synth"], [1])],
    )


def answer(artist, **options):
    (row,) = (row for row in bandkin.classify(**options) if row.artist == artist)
    return row


def edit(file, old, new):
    text = Path(file).read_text("utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new, 1), "utf-8")


@pytest.mark.usefixtures("_evidence")
class TestHonouring:
    @pytest.mark.parametrize(
        "options",
        [{}, {"method": "top-tag"}, {"vote": 2}, {"threshold": 1}, {"train": {"Synth": "Pop"}}],
    )
    def test_every_method_keeps_and_marks_a_correction(self, options):
        bandkin.correct("Synth", genre="Jazz")
        row = answer("Synth", genres=["Jazz", "Pop"], **options)
        assert (row.genre, row.confidence, row.status) == ("Jazz", 1, "your label")
        assert (row.corrected, row.subgenre) == ("genre", None)

    def test_a_correction_is_mapped_to_the_list_or_else_shown_as_given(self):
        bandkin.correct("Synth", genre=["Hard Bop", "JAZZ", "Pop"])
        assert answer("Synth").genre == "Hard Bop"
        ranked = [row.genre for row in bandkin.classify(top=3) if row.artist == "Synth"]
        assert ranked == ["Hard Bop", "jazz", "pop"]
        assert answer("Synth", genres=["Jazz", "Electronic"]).genre == "Jazz"
        row = answer("Synth", genres=["Rock", "Electronic"])
        assert (row.genre, row.status, row.closest) == (None, "other", "Hard Bop")

    def test_styles_replace_those_of_the_evidence(self):
        bandkin.correct("Synth", style=["Vale Sound", "dub"])
        styles = [(row.style, row.confidence, row.status) for row in bandkin.styles("Synth")]
        assert styles == [("Vale Sound", 1, "your label"), ("dub", 1, "your label")]
        assert (answer("Synth").subgenre, answer("Synth").corrected) == ("Vale Sound", "styles")
        assert bandkin.explain("Synth").styles[0].sources == ["your label"]

    def test_it_informs_other_artists(self):
        assert answer("Friend").closest == "electronic"
        bandkin.correct("Synth", genre="Jazz", style="bebop")
        assert answer("Friend").closest == "jazz"
        assert bandkin.similar("Synth", evidence="tags")["neighbour"][0] == "Bebop"

    def test_it_does_not_flatter_an_evaluation(self):
        truth = {"Bebop": "Jazz", "Synth": "Jazz", "Friend": "Electronic"}
        before = bandkin.evaluate_genres(truth).methods[0].accuracy
        bandkin.correct("Synth", genre="Jazz")
        assert bandkin.evaluate_genres(truth).methods[0].accuracy == before < 1

    @pytest.mark.parametrize("genres", [None, ["Jazz", "Electronic"]])
    def test_only_the_edits_of_a_result_are_stored(self, genres):
        bandkin.classify(genres=genres).save("genres.tsv")
        bandkin.correct(from_file="genres.tsv")
        assert stored() == []
        edit("genres.tsv", f"Synth\t{answer('Synth', genres=genres).genre}", "Synth\tPop")
        edit("genres.tsv", f"\t{answer('Bebop').subgenre}\t", "\thard bop\t")
        bandkin.correct(from_file="genres.tsv")
        assert stored() == [("Bebop", None, "hard bop"), ("Synth", "Pop", None)]
        bandkin.correct(from_file="genres.tsv")  # the other rows are out of date now
        assert stored() == [("Bebop", None, "hard bop"), ("Synth", "Pop", None)]

    def test_only_the_edits_of_a_list_of_styles_are_stored(self):
        bandkin.styles().save("styles.csv")
        edit("styles.csv", "speed metal", "groove metal")
        bandkin.correct(from_file="styles.csv")
        assert stored() == [("Thrash", None, "thrash metal"), ("Thrash", None, "groove metal")]


def test_a_correction_does_not_overturn_a_neighbour_with_clear_tags(stock):
    names = ["Anvil Head", "Blade Storm", "Cold Iron"]
    tags = [Tags(name, ["thrash metal", "metal"], [9, 5]) for name in names[:2]]
    stock(names, tags=tags, similar=[Similar(name, names[:1], [1]) for name in names[1:]])
    stock(name="text", documents=[Document("1", "Tour", "Anvil Head toured with Blade Storm.")])
    bandkin.correct("Anvil Head", genre="country")
    assert bandkin.classify()["closest"] == ["country", "metal", "country"]
