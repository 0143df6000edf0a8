import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.similarity.filters import Filters, most_listened
from crawler.records import Identified, Similar, Tags
from crawler.store.facts import ArtistFacts, Popularity

# Name: tags, type, country, first year, last year, listeners.
ARTISTS = {
    "Bop": ({"bebop": 9}, "Person", "US", 1920, 1955, 9000),
    "Trip": ({"trip hop": 9, "electronic": 9, "jazz": 1}, "Group", "GB", 1991, None, 500),
    "Child": ({"techno": 4}, "Person", "JP", 1990, None, 20),
    "Blank": ({}, "", "", None, None, 7777),
}


@pytest.fixture(autouse=True)
def _stocked(stock):
    credits = [Identified(name, f"{n:08}-0000-4000-8000-{n:012}") for n, name in enumerate(ARTISTS)]
    rows = list(zip(credits, ARTISTS.values(), strict=True))
    stock(
        ["Seed"],
        name="listenbrainz",
        similar=[
            Similar("Seed", credits, [4, 3, 2, 1]),
            *(ArtistFacts(credit.mbid, *row[1:5]) for credit, row in rows[:-1]),
            *(Popularity(credit.mbid, row[5], row[5]) for credit, row in rows),
        ],
        tags=[Tags(credit, list(row[0]), list(row[0].values())) for credit, row in rows[:-1]],
    )


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"genre": "Jazz"}, {"Bop"}),
        ({"genre": "Trip-Hop"}, {"Trip"}),
        ({"genre": "electronic"}, {"Trip", "Child"}),
        ({"genre": ["jazz", "techno"]}, {"Bop", "Child"}),
        ({"genre": "reggae"}, set()),
        ({"country": ["uk", "JP"]}, {"Trip", "Child"}),
        ({"active": "1990-1999"}, {"Trip"}),
        ({"active": "1950s"}, {"Bop"}),
        ({"active": "2010-"}, {"Trip", "Child"}),
        ({"active": (None, 1991)}, {"Bop", "Trip"}),
        ({"max_listeners": 500}, {"Trip", "Child"}),
        ({"max_listeners": 500, "country": "JP"}, {"Child"}),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value),
)
def test_filters_choose_among_outsiders(filters, expected):
    assert set(bandkin.recommend(**filters)["artist"]) == expected
    assert set(bandkin.similar("Seed", among="all", **filters)["neighbour"]) == expected


def test_each_filter_says_whom_it_dropped_for_want_of_the_fact(cli):
    err = cli("recommend", "--country", "GB", "--active", "1995").stderr
    assert "--country dropped 1 artist with no known country" in err
    assert "--active dropped 1 artist with no known years" in err


def test_a_correction_overrules_the_tags():
    bandkin.add(["Trip", "Blank"])
    bandkin.correct("Trip", genre="Jazz")
    bandkin.correct("Blank", style="bebop")
    assert set(bandkin.recommend("Seed", genre="jazz")["artist"]) == {"Bop", "Trip", "Blank"}
    assert bandkin.recommend("Seed", genre="electronic")["artist"] == ["Child"]


def test_a_corrected_style_overrules_other_styles_but_not_the_genre():
    bandkin.add(["Bop"])
    bandkin.correct("Bop", style="funk")
    for genre, expected in {"jazz": ["Bop"], "funk": ["Bop"], "bebop": []}.items():
        assert bandkin.recommend("Seed", genre=genre)["artist"] == expected


def test_a_subgenre_counts_for_its_main_parent_only(stock):
    tags = [Tags("Riff", ["hard rock", "blues rock"], [9, 9]), Tags("Shred", ["doom metal"], [9])]
    stock(tags=tags, similar=[Similar("Seed", ["Riff", "Shred"], [2, 1])])
    for genre, expected in {"hard rock": ["Riff"], "metal": ["Shred"], "blues": []}.items():
        assert bandkin.recommend("Seed", genre=genre)["artist"] == expected


def test_the_most_listened_pass_the_filters():
    with open_evidence() as evidence:
        found = most_listened(evidence, 1, Filters.of(genre="electronic"))
        assert [evidence.artists.names[artist] for artist in found] == ["Trip"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"genre": "jaz"}, "Did you mean 'jazz'"),
        ({"genre": " "}, "needs a name"),
        ({"country": "Japan"}, "two-letter code"),
        ({"active": "1999-1990"}, "such as 1990-1999"),
        ({"active": "-"}, "such as 1990-1999"),
        ({"max_listeners": -1}, "negative"),
    ],
)
def test_mistakes_are_named(filters, message):
    with pytest.raises(bandkin.UsageError, match=message):
        bandkin.recommend(**filters)
