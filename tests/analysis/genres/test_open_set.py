"""Lists that do not fit everyone, labels inside labels, and small collections."""

import numpy as np
import pytest

import bandkin
from analysis.genres.classes import Classes
from analysis.tags import Vocabulary
from analysis.tags.labels import Labels
from crawler.records import Document, Playlist
from tests.support.genres import genres_of, tagged

THRASH = tagged("Thrash", thrash_metal=100, metal=60, speed_metal=40, industrial=5)
SALSA = tagged("Salsa", salsa=100, latin=90, cuban=40)
BEBOP = tagged("Bebop", jazz=100, bebop=70)


def answers(**options):
    return {row.artist: (row.status, row.genre, row.closest) for row in bandkin.classify(**options)}


def test_an_artist_who_fits_no_label_is_named_for_what_it_is(stock):
    stock(tags=[THRASH, BEBOP])
    genres = ["Jazz", "Electronic"]
    assert answers(genres=genres) == {
        "Bebop": ("classified", "Jazz", "Jazz"),
        "Thrash": ("other", None, "metal"),
    }
    assert answers(genres=genres, threshold=0) == answers(genres=genres)
    why = bandkin.explain("Thrash", genres=genres)
    assert "none of the listed genres, but metal (thrash metal)" in why.headline()
    assert None not in bandkin.classify(genres=genres, closed=True)["genre"]
    assert None not in bandkin.classify(genres=genres, method="top-tag")["genre"]


def test_training_keeps_the_set_open_unless_the_labels_cover_the_genre(stock):
    metal = [tagged(f"M{n}", thrash_metal=9) for n in range(6)]
    stock(tags=[BEBOP, tagged("Techno", techno=9), *metal])
    train = {"Bebop": "Jazz", "Techno": "Electronic"}
    assert answers(train=train)["M5"] == ("other", None, "metal")
    train |= {f"M{n}": "Electronic" for n in range(5)}
    assert answers(train=train)["M5"][1] == "Electronic"


@pytest.mark.parametrize(
    ("label", "outsider", "insider", "family"),
    [
        ("Bossa Nova", SALSA, tagged("In", bossa_nova=100, latin=50, jazz=20), "latin"),
        ("Zydeco", tagged("Out", world=9), tagged("In", zydeco=9, world=4), "world"),
        ("Grunge", tagged("Out", rock=9, classic_rock=5), tagged("In", rock=9, grunge=9), "rock"),
    ],
)
def test_a_broad_tag_never_proves_a_narrow_label(stock, label, outsider, insider, family):
    stock(tags=[outsider, insider])
    found = answers(genres=[label, "Hip Hop"])
    assert found.pop("In")[1] == label
    assert list(found.values()) == [("other", None, family)]


@pytest.mark.parametrize("company", [0, 70])
@pytest.mark.parametrize(
    ("broad", "narrow", "tags"),
    [
        ("Pop", "K-Pop", {"k_pop": 100, "pop": 70, "korean": 60}),
        ("Pop", "K-Pop", {"k_pop": 1, "pop": 1, "dance_pop": 1}),
        ("Rock", "Progressive Rock", {"progressive_rock": 100, "classic_rock": 90, "rock": 70}),
        ("Electronic", "Synthpop", {"electronic": 100, "synthpop": 90, "new_wave": 50}),
        ("Metal", "Death Metal", {"metal": 10, "melodic_death_metal": 8}),
    ],
)
def test_the_narrowest_supported_label_wins(stock, broad, narrow, tags, company):
    others = [tagged(f"B{n}", **{broad: 100}) for n in range(company + 1)]
    stock(tags=[tagged("Narrow", **tags), *others])
    found = genres_of(bandkin.classify(genres=[broad, narrow, "Jazz"]))
    assert (found["Narrow"], found["B0"]) == (narrow, broad)


@pytest.mark.parametrize("size", [3, 60, 600])
def test_the_mix_of_a_collection_does_not_overrule_an_artist_s_tags(stock, size):
    rock = [tagged(f"R{n}", rock=9, indie_rock=7, american=3) for n in range(size)]
    stock(tags=[tagged("Lone", jazz=9, rock=3, american=3), *rock])
    assert answers()["Lone"][1] == "jazz"


def test_a_guess_is_unknown_by_default(stock):
    stock(["Ann Vale", "Bebop"], tags=[BEBOP], playlists=[Playlist("1", ["Ann Vale", "Bebop"])])
    status, genre, closest = answers()["Ann Vale"]
    assert (status, genre) == ("unknown", None)
    assert "too uncertain" in bandkin.explain("Ann Vale").headline()
    assert answers(closed=True)["Ann Vale"][1] == answers(threshold=0)["Ann Vale"][1] == closest


def test_the_order_of_the_list_does_not_matter(stock):
    stock(tags=[THRASH, SALSA, BEBOP, tagged("Ska", ska=9, punk=4)])
    genres = ["Ska/Punk", "Rock", "Metal", "Death Metal", "Jazz"]
    forward, backward = bandkin.classify(genres=genres), bandkin.classify(genres=genres[::-1])
    assert forward["genre"] == backward["genre"] == ["Jazz", None, "Ska/Punk", "Metal"]
    assert forward["confidence"] == pytest.approx(backward["confidence"], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_every_genre_counts_wholly_for_the_classes_of_any_list(seed):
    vocabulary = Vocabulary()
    tags = [tag for tag in vocabulary.tags.values() if tag.kind == "genre"]
    chosen = np.random.default_rng(seed).choice(len(tags), (20, 2))
    classes = Classes(Labels([(tags[a].name, tags[b].name) for a, b in chosen], vocabulary))
    assert classes.above(tags).sum(axis=1).min() > 0.999
    assert set(classes.answer) == set(range(len(classes.names)))


def test_a_few_mentions_of_ordinary_words_prove_little(stock):
    hymns = "{} is a gospel singer of holy hymns. The gospel hymn {} was a hit."
    documents = [
        Document(f"{name} {n}", f"Singer {n}", hymns.format(f"Singer {n}", name))
        for name in ("Holy Holy", "Anneke Valerius")
        for n in range(2)
    ]
    names = ["Anneke Valerius", "Holy Holy", "Bebop", "Salsa", "Thrash"]
    stock(names, documents=documents, tags=[BEBOP, SALSA, THRASH])
    rows = {row.artist: row for row in bandkin.classify()}
    assert (rows["Holy Holy"].confidence or 0) < 0.45 < 0.9 < rows["Anneke Valerius"].confidence
    assert rows["Holy Holy"].subgenre is None


def test_a_mood_needs_the_artist_s_own_evidence(stock):
    text = "Bebop is a jazz band. " + "Rain fell. " * 40 + 'Its song "Happy" was a hit.'
    cheerful = tagged("Cheerful", happy=9, jazz=9)
    stock(["Bebop", "Cheerful"], tags=[BEBOP, cheerful], documents=[Document("1", "Bebop", text)])
    assert bandkin.classify(genres=["Happy", "Sad"])["genre"] == [None, "Happy"]


def test_company_under_a_broad_tag_proves_no_narrow_label(stock):
    bossa = [tagged(f"B{n}", bossa_nova=9, latin=9) for n in range(40)]
    stock(tags=[tagged("Latin Act", latin=9), *bossa])
    assert answers(genres=["Bossa Nova", "Jazz"])["Latin Act"] == ("other", None, "latin")
