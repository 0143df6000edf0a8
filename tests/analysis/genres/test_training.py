import random

import pytest

import bandkin
from crawler.records import Artist, Identified, Listens, Tags
from tests.support.genres import genres_of, tagged


@pytest.mark.parametrize("options", [{}, {"method": "top-tag"}, {"vote": 3}, {"threshold": 1}])
def test_the_user_s_labels_are_never_overruled(stock, options):
    stock([*"ABCDE", "Silent"], tags=[tagged(artist, rock=1) for artist in "ABCDE"])
    given = {"A": "bebop", "Silent": "Polka"}
    rows = {r.artist: r for r in bandkin.classify(genres=["Jazz", "Rock"], train=given, **options)}
    assert (rows["A"].genre, rows["A"].confidence, rows["A"].status) == ("Jazz", 1, "your label")
    assert rows["Silent"].genre == "Polka"


def test_a_genre_without_examples_can_still_be_the_answer(stock):
    genres = {"A": "rock", "B": "rock", "C": "jazz", "D": "jazz", "E": "salsa"}
    stock(tags=[tagged(artist, **{genre: 1}) for artist, genre in genres.items()])
    given = {artist: genres[artist] for artist in "ABCD"}
    assert genres_of(bandkin.classify(genres=["rock", "jazz", "salsa"], train=given)) == genres


@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize("shelves", ["XY", "XYZ"])
def test_private_categories_are_learned_from_listens_alone(stock, shelves, examples):
    generator = random.Random(0)
    truth = {f"{shelf}{n}": f"Shelf {shelf}" for shelf in shelves for n in range(8)}
    listens = [
        Listens(f"{shelf}-{fan}", [f"{shelf}{n}" for n in generator.sample(range(8), 4)], [1] * 4)
        for shelf in shelves
        for fan in range(12)
    ]
    stock([*truth, "Unheard"], listens=listens)
    given = {artist: shelf for artist, shelf in truth.items() if int(artist[1]) < examples}
    assert genres_of(bandkin.classify(train=given)) == truth | {"Unheard": None}


def test_labels_for_strangers_only_are_refused(stock):
    stock(tags=[tagged("A", rock=1)])
    with pytest.raises(bandkin.BandkinError, match="None of the labelled artists"):
        bandkin.classify(train={"B": "rock"})


def test_results_can_be_given_back_as_labels_with_their_namesakes(stock):
    ids = [f"00000000-0000-4000-8000-00000000000{n}" for n in range(4)]
    stock(
        [Artist("Same", mbid) for mbid in ids],
        tags=[Tags(Identified("Same", m), [["jazz", "punk"][n % 2]]) for n, m in enumerate(ids)],
    )
    bandkin.classify().save("genres.tsv")
    scored = bandkin.evaluate_genres("genres.tsv")
    assert (scored.artists, scored.methods[0].accuracy) == (4, 1)
    bandkin.similar(top=1).save("similar.tsv")
    assert bandkin.evaluate_similar("similar.tsv", measure="fused", top=1)["precision"] == [1]
