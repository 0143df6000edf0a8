from analysis.evidence import open_evidence
from analysis.evidence.matrices import listens, raw_tags, similar_lists
from crawler.records import Listens, Similar, Tags


def test_spellings_of_one_artist_keep_the_largest_tag_weight(stock):
    stock(tags=[Tags("Abba", ["pop", "disco"], [3, 2]), Tags("ABBA", ["pop"], [5])])
    with open_evidence() as evidence:
        ((_, weights, tags),) = raw_tags(evidence)
    assert (tags, weights.toarray().tolist()) == (["disco", "pop"], [[2, 5]])


def test_tags_without_weights_get_the_inverse_of_their_rank(stock):
    stock(tags=[Tags("A", ["b", "a"])])
    with open_evidence() as evidence:
        assert raw_tags(evidence)[0].weights.toarray().tolist() == [[0.5, 1]]


def test_plays_add_up_and_listeners_of_two_sets_stay_apart(stock):
    stock(name="one", listens=[Listens("u", ["A", "a", "-"], [1, 2, 9]), Listens("u", ["B"], [4])])
    stock(name="two", listens=[Listens("u", ["B"], [7])])
    with open_evidence() as evidence:
        plays, listeners = listens(evidence)
    assert listeners == [("one", "u"), ("two", "u")]
    assert plays.toarray().tolist() == [[3, 0], [4, 7]]


def test_a_service_cannot_list_an_artist_as_its_own_neighbour(stock):
    stock(similar=[Similar("A", ["a", "B"], [1, 0.5])])
    with open_evidence() as evidence:
        assert similar_lists(evidence)["test"].toarray().tolist() == [[0, 0.5], [0, 0]]
