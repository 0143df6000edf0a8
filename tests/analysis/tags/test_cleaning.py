import pytest

from analysis.evidence import open_evidence
from analysis.evidence.matrices import raw_tags
from analysis.tags import clean_tags
from crawler.records import Tags


def tagged(artist, weights):
    return Tags(artist, list(weights), list(weights.values()))


def cleaned(artist, **settings):
    with open_evidence({"tags": settings}) as evidence:
        tags = clean_tags(evidence)
        row = tags.weights[[evidence.artists.find(artist)]]
        return pytest.approx({tags.tags[c]: w for c, w in zip(row.indices, row.data, strict=True)})


def test_personal_tags_and_the_own_name_go_but_stay_stored(stock):
    weights = {"seen live": 100, "radiohead": 90, "alternative rock": 70, "british": 35}
    stock(tags=[tagged("Radiohead", weights | {"albums i own": 20, " ": 5})])
    assert cleaned("Radiohead") == {"alternative rock": 1, "british": 0.5}
    with open_evidence() as evidence:
        assert "seen live" in raw_tags(evidence)[0].tags


@pytest.mark.parametrize("order", [1, -1])
def test_spellings_keep_their_largest_weight_in_any_order(stock, order):
    weights = [("Hip-Hop", 100), ("hip hop", 60), ("hiphop", 10), ("trip-hop", 30)]
    stock(tags=[tagged("A", dict(weights[::order]))])
    assert cleaned("A") == {"hip hop": 1, "trip hop": 0.3}


def test_nothing_is_cut_into_pieces(stock):
    tags = ["r&b", "rnb", "drum & bass", "dnb", "post-punk", "punk", "Folk, World, & Country"]
    stock(tags=[tagged("A", dict.fromkeys(tags, 1))])
    names = ["r&b", "drum and bass", "post-punk", "punk", "folk, world, & country"]
    assert cleaned("A") == dict.fromkeys(names, 1)


def test_a_name_is_dropped_for_its_own_artist_only(stock):
    stock(tags=[tagged("Jungle", {"jungle": 9, "funk": 3}), tagged("Producer", {"jungle": 9})])
    assert cleaned("Jungle") == {"funk": 1}
    assert cleaned("Producer") == {"jungle": 1}


def test_origins_are_averaged_on_one_scale(stock):
    stock(name="one", tags=[tagged("A", {"pop": 100, "rock": 50}), tagged("B", {"jazz": 2})])
    stock(name="two", tags=[tagged("A", {"pop": 3})])
    assert cleaned("A") == {"pop": 1, "rock": 0.25}
    assert cleaned("B") == {"jazz": 1}


def test_ignoring_and_banning(stock, caplog):
    stock(tags=[tagged(artist, {"indie": 8, "black metal": 4, "pop": 2}) for artist in "AB"])
    settings = {"ignore": ["Indie"], "ban": {"a": ["Black-Metal"], "Nobody": ["pop"]}}
    assert cleaned("A", **settings) == {"pop": 1}
    assert cleaned("B", **settings) == {"black metal": 1, "pop": 0.5}
    assert "'Nobody' is not in the collection" in caplog.text


def test_ignoring_an_alias_spares_the_other_spellings(stock):
    stock(tags=[tagged("A", {"indie": 8, "indie rock": 4})])
    assert cleaned("A", ignore=["indie"]) == {"indie rock": 1}
    assert cleaned("A", ignore=["indie rock"]) == {}


def test_a_store_with_no_useful_tag(stock):
    stock(tags=[tagged("A", {"seen live": 1})])
    assert cleaned("A") == {}
