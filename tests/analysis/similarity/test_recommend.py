import pytest

import bandkin
from crawler.records import Listens


@pytest.fixture
def listeners(stock):
    tastes = ["AH"] * 4 + ["AN", "BN", "BM"] + ["H"] * 9
    plays = [Listens(f"u{n}", list(taste), [1] * len(taste)) for n, taste in enumerate(tastes)]
    stock(listens=plays)


def test_scores_are_the_mean_similarity_to_the_liked(listeners):
    table = bandkin.recommend("A", "B", measure="conditional", novelty=0)
    assert [(r.artist, r.score, r.rank, r.because) for r in table] == [
        ("H", pytest.approx(0.8 / 2), 1, "A"),
        ("N", pytest.approx((0.2 + 0.5) / 2), 2, "B, A"),
        ("M", pytest.approx(0.5 / 2), 3, "B"),
    ]


def test_novelty_holds_back_the_hit(listeners):
    assert bandkin.recommend(["A", "B"], measure="conditional", novelty=1)["artist"] == list("NMH")


def test_a_listener_is_offered_only_what_is_new(listeners):
    assert set(bandkin.recommend(listener="u4")["artist"]) >= {"B", "H"}
    assert not set(bandkin.recommend(listener="u4")["artist"]) & {"A", "N"}


def test_namesake_listeners_are_told_apart(listeners, stock):
    stock(name="other", listens=[Listens("u4", ["M"], [1])])
    with pytest.raises(bandkin.BandkinError, match="other:u4 or test:u4"):
        bandkin.recommend(listener="u4")
    assert bandkin.recommend(listener="other:u4", measure="cosine")["artist"] == ["B"]


@pytest.mark.parametrize(
    ("liked", "options", "message"),
    [
        ([], {}, "Name the artists"),
        (["A"], {"novelty": 2}, "between 0 and 1"),
        (["A"], {"top": 0}, "at least 1"),
        (["Nobody"], {}, "not in the collection"),
        ([], {"listener": "u44"}, "Did you mean 'u4'"),
    ],
)
def test_mistakes_are_named(listeners, liked, options, message):
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.recommend(liked, **options)
