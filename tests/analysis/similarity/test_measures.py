from math import log, log2, sqrt

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

import bandkin
from analysis import counts
from analysis.counts import Hits
from analysis.knn import formulas
from analysis.similarity import measures
from analysis.similarity.measures import MEASURES
from crawler.records import Document, Listens, Playlist, Similar, Tags

UNVEIL = ("ABCDE", "AAAAB", "CACB", "F")


def test_pachet_gives_the_scores_and_counts_of_unveil_js(stock_lists):
    stock_lists(*UNVEIL)
    rows = [(r.artist + r.neighbour, r.score, r[6]) for r in bandkin.similar(measure="pachet")]
    third, sixth = approx(2 / 3), approx(5 / 6)
    assert rows == [
        *[("AB", 1, 3), ("AC", sixth, 2), ("AD", third, 1), ("AE", third, 1)],
        *[("BA", 1, 3), ("BC", sixth, 2), ("BD", third, 1), ("BE", third, 1)],
        *[("CA", sixth, 2), ("CB", sixth, 2), ("CD", 0.75, 1), ("CE", 0.75, 1)],
        *[("DE", 1, 1), ("DC", 0.75, 1), ("DA", third, 1), ("DB", third, 1)],
        *[("ED", 1, 1), ("EC", 0.75, 1), ("EA", third, 1), ("EB", third, 1)],
    ]


@pytest.mark.parametrize(
    ("measure", "a_to_b", "b_to_a"),
    [
        ("conditional", 2 / 3, 1),
        ("cosine", 2 / sqrt(6), 2 / sqrt(6)),
        ("jaccard", 2 / 3, 2 / 3),
        ("overlap", 1, 1),
        ("ppmi", log2(4 * 2 / 6), log2(4 * 2 / 6)),
    ],
)
def test_a_playlist_counts_once_for_a_pair(stock_lists, ranked, measure, a_to_b, b_to_a):
    stock_lists("AAB", "AB", "AC", "D")
    found = ranked(measure=measure)
    assert (found["A"]["B"], found["B"]["A"]) == approx((a_to_b, b_to_a))
    assert "A" not in found["A"]
    assert bandkin.similar("B", measure=measure)["count"] == [2]


@pytest.mark.parametrize("measure", ["cosine", "fused"])
def test_an_artist_without_data_is_reported_and_is_nobodys_neighbour(
    stock, ranked, caplog, measure
):
    tags = [Tags("A", ["jazz", "soul"], [1, 1]), Tags("B", ["jazz", "soul"], [2, 2])]
    stock("ABCD", tags=[*tags, Tags("C", ["funk", "soul"], [1, 1])])
    found = ranked(measure=measure)
    assert list(found["A"]) == ["B", "C"]
    if measure == "cosine":
        assert found["A"] == {"B": 1, "C": 0.5}
    assert not any("D" in row for row in [found, *found.values()])
    assert "No neighbours for D: no data" in caplog.text


def test_baccigalupo_counts_both_directions_at_the_original_positions(stock, ranked):
    lists = [Playlist("1", list("ABCDE")), Playlist("2", list("BA"), positions=[0, 3])]
    stock("ABDE", playlists=lists)
    found = ranked(measure="baccigalupo")
    assert found["A"] == approx({"B": 1.64, "D": 0.64})
    assert found["E"] == approx({"D": 1, "B": 0.64})


def test_popularity_normalisation_gives_the_published_row():
    weights = sparse.csr_array([[0.0, 4, 1, 0], [4, 0, 0, 1], [1, 0, 0, 2], [0, 1, 2, 0]])
    assert formulas.popularity_normalised(weights)[:2] == approx([1, -2 / 7])


def test_adjacent_pachet_counts_only_neighbours_in_the_programme(stock_lists, ranked):
    stock_lists("ABC", "BAB", "A")
    assert ranked("A", measure="pachet-adjacent") == {"A": {"B": approx((2 / 3 + 2 / 2) / 2)}}


def test_indirect_pachet_is_pearsons_correlation_and_links_strangers(stock_lists, ranked):
    words = ("AX", "AY", "AZ", "BX", "BY", "BZ", "CD", "CDE", "FG", "HI", "JK")
    stock_lists(*words)
    names = sorted(set("".join(words)))
    lists = np.array([[name in word for word in words] for name in names], float)
    shares = lists @ lists.T / lists.sum(axis=1)
    expected = dict(zip(names, np.corrcoef((shares + shares.T) / 2)[0], strict=True))
    found = ranked("A", measure="pachet-indirect")["A"]
    assert "B" in found
    assert found == approx({b: r for b, r in expected.items() if r > 0 and b != "A"}, abs=1e-4)


def test_indirect_pachet_refuses_more_than_it_can_hold(stock_lists, monkeypatch):
    monkeypatch.setattr(measures, "MOST_FOR_CORRELATION", 2)
    stock_lists("ABC")
    with pytest.raises(bandkin.BandkinError, match="at most 2 "):
        bandkin.similar(measure="pachet-indirect")


def test_bm25_saturates_plays(stock, ranked):
    stock(listens=[Listens("u", ["A", "B"], [6, 2]), Listens("v", ["C"], [4])])
    idf = log(1 + (3 - 2 + 0.5) / (2 + 0.5))
    a, b = (idf * n * 2.2 / (n + 1.2 * (0.25 + 0.75 * n / 4)) for n in (6, 2))
    assert ranked("A", measure="bm25") == {"A": {"B": approx(a * b)}}


EVIDENCE = {
    "tags": {
        "tags": [
            Tags(a, [t])
            for a, t in zip(
                ("Ann", "Bob", "Cyd", "Dot"), ("jazz", "jazz", "punk", "punk"), strict=True
            )
        ]
    },
    "playlists": {"playlists": [Playlist("1", ["Ann", "Bob"]), Playlist("2", ["Cyd", "Dot"])]},
    "listens": {
        "listens": [Listens("u", ["Ann", "Bob"], [3, 1]), Listens("v", ["Cyd", "Dot"], [1, 1])]
    },
    "text": {
        "documents": [
            Document("1", "", "Horns by Ann with Bob."),
            Document("2", "", "Loud shows from Cyd or Dot."),
        ]
    },
    "similar": {"similar": [Similar("Ann", ["Bob"], [0.9]), Similar("Dot", ["Cyd"], [7])]},
}


@pytest.mark.parametrize("kind", EVIDENCE)
def test_every_measure_finds_the_obvious_pairs_in_all_it_can_read(stock, ranked, kind):
    stock(["Ann", "Bob", "Cyd", "Dot"], **EVIDENCE[kind])
    for name, measure in MEASURES.items():
        if kind in measure.kinds:
            found = {a: list(row) for a, row in ranked(measure=name, evidence=kind).items()}
            assert found == {"Ann": ["Bob"], "Bob": ["Ann"], "Cyd": ["Dot"], "Dot": ["Cyd"]}, name


@pytest.mark.parametrize("kind", EVIDENCE)
@pytest.mark.parametrize("artists", [["Ann"], ["Ann", "Cyd"], ["Xia", "Yul"]])
def test_no_measure_invents_a_neighbour(stock, kind, artists):
    stock(artists, **EVIDENCE[kind])
    for name, measure in MEASURES.items():
        if kind in measure.kinds:
            assert len(bandkin.similar(measure=name)) == 0, name


def test_pachet_prefers_playlists_and_pools_the_kinds_that_are_named(stock):
    stock(**EVIDENCE["tags"], **EVIDENCE["playlists"])
    assert bandkin.similar("Ann", measure="pachet")["count"] == [1]
    assert bandkin.similar("Ann", measure="pachet", evidence=["tags", "playlists"])["count"] == [2]


def test_hit_counts_are_clamped_and_need_no_single_counts(stock, ranked, monkeypatch):
    pairs = sparse.csr_array([[0.0, 80, 5], [80, 0, 0], [5, 0, 0]])
    singles = np.array([100, 50, np.nan])
    monkeypatch.setattr(counts, "hit_pairs", lambda _: Hits(pairs, singles, singles))
    monkeypatch.setattr(counts, "has_hits", bool)
    stock("ABC", tags=[Tags("A", ["jazz"])])
    found = ranked(measure="conditional", evidence="hits")
    assert found == {"A": approx({"B": 0.5, "C": 0.05}), "B": {"A": 1}, "C": {"A": 1}}
    assert bandkin.similar("A")["why"] == ["80 hits", "5 hits"]
    with pytest.raises(bandkin.UsageError, match="hits only on its own"):
        bandkin.similar(measure="cosine", evidence=["hits", "tags"])


def test_a_formula_of_the_users_own(stock_lists, ranked):
    stock_lists(*UNVEIL)
    dice = ranked("A", measure=lambda both, a, b, total: 2 * both / (a + b))
    assert dice == {"A": approx({"B": 1, "C": 0.8, "D": 0.5, "E": 0.5})}
    only_rare = ranked("A", measure=lambda both, a, b, total: np.where(b == 1, total, np.nan))
    assert only_rare == {"A": {"D": 4, "E": 4}}
    with pytest.raises(bandkin.UsageError, match="one score for each pair"):
        bandkin.similar(measure=lambda *_: 1)
    with pytest.raises(bandkin.UsageError, match="a function of arrays"):
        bandkin.similar(measure=lambda first, second: 1)


def test_songs_are_compared_whatever_their_case_or_guests(stock):
    lists = [
        Playlist("1", ["A", "B feat. C", "C"], ["ONE", "Two", ""]),
        Playlist("2", ["A", "B", "A", "Z"], ["One", "two", "Three", "Four"]),
    ]
    stock("ABC", playlists=lists)
    table = bandkin.similar("A", measure="pachet", songs=True)
    assert [(r.song, r.neighbour, r.neighbour_song, r.score) for r in table] == [
        ("One", "B", "Two", 1),
        ("One", "A", "Three", 0.75),
        ("Three", "A", "One", 0.75),
        ("Three", "B", "Two", 0.75),
    ]
    for measure in MEASURES.keys() - {"ppmi", "pachet-indirect"}:
        assert len(bandkin.similar(measure=measure, songs=True)), measure


def test_songs_need_titles(stock_lists):
    stock_lists("AB")
    with pytest.raises(bandkin.BandkinError, match="have titles"):
        bandkin.similar(songs=True)


def test_hit_counts_serve_beside_outsiders(stock, monkeypatch):
    pairs, singles = sparse.csr_array([[0.0, 80, 5], [80, 0, 0], [5, 0, 0]]), np.full(3, 100.0)
    monkeypatch.setattr(counts, "hit_pairs", lambda _: Hits(pairs, singles, singles))
    monkeypatch.setattr(counts, "has_hits", bool)
    stock("ABC", tags=[Tags("A", ["jazz"]), Tags("Z", ["jazz"])])
    expected = {"B": "80 hits", "C": "5 hits", "Z": "jazz"}
    assert {r.neighbour: r.why for r in bandkin.similar("A", among="all")} == expected
    assert {r.artist: r.why for r in bandkin.recommend("A")} == expected
    found = bandkin.similar("A", among="all", measure="conditional", evidence="hits")
    assert found["score"] == approx([0.8, 0.05])
