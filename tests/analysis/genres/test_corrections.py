from pathlib import Path

import pytest

import bandkin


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

    def test_a_correction_waits_for_a_removed_artist(self):
        bandkin.correct("Low", genre="Rock")
        bandkin.remove("Low")
        assert stored() == []
        bandkin.add(["LOW"])
        assert stored() == [("LOW", "Rock", None)]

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
