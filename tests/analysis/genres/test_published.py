from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandkin
from analysis.genres.published import majority_vote
from bandkin.sandbox import Sandbox
from crawler.records import Document, Similar, Tags
from tests.support.counts import sandbox_config, world_of
from tests.support.genres import genres_of, tagged

GENRES = ["Jazz", "Rock"]


def test_top_tag_takes_the_highest_genre_tag(stock):
    stock(
        ["A", "B", "C"],
        tags=[
            tagged("A", mellow=100, saxophone=90, grunge=50, jazz=40, bebop=40),
            tagged("B", rock=1, bebop=1, swing=1),
            tagged("C", polka=1),
        ],
    )
    assert bandkin.classify(genres=GENRES, method="top-tag")["genre"] == ["Rock", "Jazz", None]


def test_track_filtering(stock):
    stock(tags=[tagged("A", rock=100, jazz=50), tagged("B", rock=1)])
    with pytest.raises(bandkin.BandkinError, match="needs tags of tracks"):
        bandkin.classify(method="top-tag-tracks")
    tracks = [Tags("A", ["jazz", "rock"], track="One"), Tags("A", ["jazz"], track="Two")]
    stock(name="tracks", tags=tracks)
    assert bandkin.classify(genres=GENRES, method="top-tag-tracks")["genre"] == ["Jazz", "Rock"]


def test_reciprocal_ranks(stock):
    stock(tags=[Tags("A", ["mellow", "jazz", "grunge", "rock"])])
    table = bandkin.classify(genres=GENRES, method="tag-rank", top=2)
    assert table["confidence"] == pytest.approx([2 / 3, 1 / 3], abs=1e-4)


def test_pcm_and_its_mix_with_tags(stock):
    texts = ["Ann rock", "Ann rock", "Ann jazz", "Bob rock", "Bob rock", "Bob rock"]
    documents = [Document(str(n), "", text) for n, text in enumerate(texts)]
    stock(["Ann", "Bob"], documents=documents, tags=[tagged("Ann", rock=1)])
    ann = next(iter(bandkin.classify(genres=GENRES, method="pcm")))
    assert (ann.genre, ann.confidence) == ("Jazz", pytest.approx((1 / 2) / (1 / 2 + 2 / 6)))
    ann = next(iter(bandkin.classify(genres=GENRES, method="jwebminer")))
    assert (ann.genre, ann.confidence) == ("Rock", pytest.approx((0.4 + 1) / 2))


def test_harvested_hit_counts_alone_and_profiles_side_by_side(stock):
    texts = ["Ann jazz"] * 3 + ["Ann rock review", "Bob rock review", "Bob rock"]
    truth = {"Ann": "Jazz", "Bob": "Rock"}
    profiles = {"all": {}, "reviews": {"require": ["review"]}}
    stock(truth)
    with Sandbox(world_of(*texts)) as sandbox:
        config = sandbox_config(sandbox, "wikipedia", profiles=profiles)
        for profile in profiles:
            bandkin.counts(against=GENRES, sources=["wikipedia"], profile=profile, config=config)
    result = bandkin.evaluate_genres(
        truth, method=["pcm", "fused"], profile=profiles, config=config
    )
    assert {scores.name: scores.accuracy for scores in result.methods} == {
        "pcm (all)": 1,
        "pcm (reviews)": 0.5,
        "fused (all)": 1,
        "fused (reviews)": 0.5,
    }


@pytest.mark.parametrize("method", ["pm", "dm"])
def test_text_methods(stock, method):
    texts = ["He likes jazz artists such as Ann Vale.", "Bob Reed and other rock bands came."]
    stock(["Ann Vale", "Bob Reed"], documents=[Document(text, "", text) for text in texts])
    assert bandkin.classify(genres=GENRES, method=method)["genre"] == GENRES


def test_a_service_s_own_list_picks_the_voters(stock):
    genres = {"A": "rock", "B": "jazz", "C": "jazz", "D": "rock"}
    lists = [Similar("A", ["Outsider", "B", "C", "D"], [1, 0.9, 0.8, 0.7])]
    stock(genres, tags=[Tags(artist, [genre]) for artist, genre in genres.items()], similar=lists)
    answers = [
        genres_of(bandkin.classify(method="top-tag", vote=k, neighbours="similar"))["A"]
        for k in (1, 2, 3)
    ]
    assert answers == ["rock", "jazz", "rock"]


@given(st.lists(st.integers(-1, 2), min_size=6, max_size=6), st.permutations(range(-1, 6)))
def test_the_vote_equals_counting_by_hand(initial, order):
    scores = np.eye(4, dtype=np.float32)[initial][:, :3]
    neighbours = np.array([[n for n in order if n != a][:4] for a in range(6)], np.int32)
    for artist, votes in enumerate(majority_vote(scores, neighbours)):
        ballots = [initial[n] for n in (artist, *neighbours[artist]) if n >= 0 and initial[n] >= 0]
        expected = Counter(ballots).most_common(1)[0][0] if ballots else None
        assert (votes.argmax() if votes.any() else None) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "top-tags"}, "Did you mean 'top-tag'"),
        ({"method": "pcm"}, "bandkin counts --against"),
        ({"method": "dm"}, "bandkin import documents"),
        ({"method": "top-tag", "evidence": "text"}, "cannot use text"),
        ({"method": "trained"}, "--train"),
        ({"evidence": "audio"}, "bandkin import audio"),
        ({"profile": "titles"}, "--profile titles"),
        ({"neighbours": "tags"}, "--vote"),
        ({"vote": 2, "neighbours": "similar"}, "bandkin harvest"),
        ({"vote": -1}, "--vote"),
        ({"threshold": 50}, "from 0 to 1"),
        ({"top": 0}, "--top"),
        ({"genres": []}, "at least one genre"),
        ({"genres": "Jazz,Rock"}, "in a file, one a line"),
    ],
)
def test_mistakes_name_their_remedy(stock, options, message):
    stock(tags=[tagged("A", rock=1)])
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.classify(**options)
