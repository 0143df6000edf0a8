import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import bandkin
from analysis.features.graphs import bipartite_graph
from crawler.records import Document, Listens, Playlist, Similar
from tests.support.genres import genres_of, tagged


def test_one_artist_gets_a_broad_genre_and_a_subgenre(stock):
    stock(["Radiohead"], tags=[tagged("Radiohead", seen_live=100, alternative_rock=70, british=40)])
    table = bandkin.classify()
    assert list(table.columns)[:4] == ["artist", "genre", "confidence", "artist_id"]
    (row,) = table
    assert (row.genre, row.subgenre, row.status) == ("rock", "alternative rock", "classified")
    assert 0.6 < row.confidence < 1


def test_agreeing_sources_outvote_a_vandal_and_each_vote_is_shown(stock):
    peers = [f"Peer {n}" for n in range(10)]
    stock(name="one", tags=[tagged("Singer", black_metal=100, pop=90)])
    stock(name="two", tags=[tagged(artist, pop=5) for artist in ["Singer", *peers]])
    stock(
        name="three", tags=[tagged("Singer", pop=1)], similar=[Similar("Singer", peers, [1] * 10)]
    )
    why = bandkin.explain("singer")
    votes = {vote.source: next(iter(vote.genres)) for vote in why.votes}
    assert why.genre == "pop"
    assert [votes["tags: one"], votes["tags: two"], votes["similar lists"]] == [
        "metal",
        "pop",
        "pop",
    ]
    assert {neighbour.artist for neighbour in why.neighbours} <= set(peers)
    banned = bandkin.explain("Singer", config={"tags": {"ban": {"Singer": ["black metal"]}}})
    assert "metal" not in str(banned.votes)


def test_no_guess_without_evidence_and_none_below_the_threshold(stock):
    tags = [tagged("Sure", jazz=9), tagged("Torn", jazz=9, rock=9), tagged("Vague", awesome=9)]
    stock(["Absent", "Sure", "Torn", "Vague"], tags=tags)
    table = bandkin.classify(genres=["Jazz", "Rock"], threshold=0.9)
    assert table["genre"] == [None, "Jazz", None, None]
    assert table["status"] == ["no evidence", "classified", "unknown", "no evidence"]
    assert table["confidence"][0] is None


def test_ranked_genres(stock):
    stock(["Absent", "Torn"], tags=[tagged("Torn", jazz=9, rock=7)])
    table = bandkin.classify(genres=["Rock", "Jazz", "Folk"], top=5)
    assert table["genre"] == [None, "Jazz", "Rock", "Folk"]
    assert table["rank"][1:] == [1, 2, 3]
    assert 0.8 < sum(table["confidence"][1:]) < 1  # the rest is for the unlisted genres


def test_text_alone(stock):
    stock(
        ["Ann Vale", "The Country Pops", "Tom Reed"],
        documents=[
            Document(
                "1", "Ann Vale", "Ann Vale is a bebop pianist. She left the country for good."
            ),
            Document(
                "2", "News", "The thrash metal band The Country Pops played. " + "Rain. " * 40
            ),
            Document("3", "Tom Reed", "Tom Reed has a house in the country."),
        ],
    )
    table = bandkin.classify()
    assert table["genre"] == ["jazz", "metal", None]
    assert table["subgenre"][0] == "bebop"
    (quote,) = bandkin.explain("Ann Vale").sentences
    assert quote.sentence == "Ann Vale is a bebop pianist."


def test_an_infobox_s_genres_weigh_like_the_opening(stock):
    text = (
        "They began. "
        + "Rain fell. " * 40
        + "They met rock, rock and rock.\nGenres: House, techno."
    )
    stock(["Vale"], documents=[Document("1", "Vale", text, about="Vale")])
    (vote, *_) = bandkin.explain("Vale").votes
    assert vote.terms == {"rock": 1.83, "house": 1, "techno": 0.5}


def test_other_categories_go_through_the_same_code(stock):
    stock(
        ["Paul Roux", "Jean Blanc"],
        documents=[
            Document("1", "Paul Roux", "Paul Roux was a Cubist painter who liked jazz."),
            Document("2", "Jean Blanc", "Jean Blanc led Fauvism, and later met Cubism."),
        ],
    )
    table = bandkin.classify(genres=[("Cubism", "Cubist"), "Fauvism"])
    assert genres_of(table) == {"Jean Blanc": "Fauvism", "Paul Roux": "Cubism"}
    assert "subgenre" not in table.columns


def test_playlist_titles_alone(stock):
    lists = [
        Playlist("1", ["A", "B"], title="Sunday JAZZ"),
        Playlist("2", ["C", "D"], title="punk rock mix"),
        Playlist("3", ["D", "E"], title="for the car"),
    ]
    stock(playlists=lists)
    table = bandkin.classify()
    assert table["genre"] == ["jazz", "jazz", "punk", "punk", None]
    assert table["closest"][-1] in ("punk", "rock")  # a guess from the playlist shared with D


@pytest.mark.parametrize(
    "evidence",
    [
        {"playlists": [Playlist("1", ["A", "Outsider"]), Playlist("2", ["B", "Stranger"])]},
        {
            "listens": [
                Listens("1", ["A", "Outsider"], [1, 1]),
                Listens("2", ["B", "Stranger"], [1, 1]),
            ]
        },
        {"similar": [Similar("A", ["Outsider"], [1]), Similar("Stranger", ["B"], [1])]},
    ],
)
def test_company_gives_an_untagged_artist_a_genre(stock, evidence):
    stock(
        ["A", "B", "C"], tags=[tagged("Outsider", dub=1), tagged("Stranger", techno=1)], **evidence
    )
    assert bandkin.classify(closed=True)["genre"] == ["reggae", "electronic", None]
    with pytest.raises(bandkin.BandkinError, match="names any of the genres"):
        bandkin.classify(evidence=next(iter(evidence)))


def test_genre_sizes_are_estimated(stock):
    stock(tags=[tagged("Torn", jazz=1, rock=1), *(tagged(f"R{n}", grunge=1) for n in range(30))])
    assert genres_of(bandkin.classify(genres=["Jazz", "Rock"]))["R0"] == "Rock"
    stock(["R0", "Faint"], name="more", playlists=[Playlist("1", ["Faint", "Torn", "R1"])])
    assert genres_of(bandkin.classify(genres=["Jazz", "Rock"], closed=True))["Faint"] == "Rock"


@given(
    arrays(np.float32, (6, 4), elements=st.sampled_from([0, 1, 3])),
    arrays(np.float32, (6, 3), elements=st.sampled_from([0, 0.25, 1])),
)
def test_propagation_equals_the_artist_by_artist_sum(members, beliefs):
    members[0, 0] = 1
    graph = bipartite_graph("test", sparse.csr_array(members), 4)
    heard = np.zeros((4, 3))
    for artist, other, context in np.ndindex(4, 6, 4):
        if other != artist:
            rest = members[:, context].sum() - members[artist, context]
            weight = members[artist, context] * members[other, context] / (rest + 1)
            heard[artist] += weight * beliefs[other]
    total = heard.sum(axis=1, keepdims=True) + (members.T @ beliefs).sum() / members.sum()
    assert graph.propagate(beliefs) == pytest.approx(heard / np.maximum(total, 1e-9), abs=1e-4)
