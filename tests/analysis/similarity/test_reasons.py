import bandkin
from analysis.evidence import open_evidence
from analysis.similarity.reasons import reasons
from crawler.records import Playlist, Tags


def reason(first, second, **options):
    with open_evidence() as evidence:
        a, b = (evidence.artists.matches(name, everyone=True) for name in (first, second))
        return str(reasons(evidence, a, b, **options)[0])


def test_a_private_tag_is_no_reason(stock):
    known = [Tags(name, ["soul", "funk", "1970s"]) for name in "ABCD"]
    private = [Tags(name, ["drjazzmrfunkmusic", "77davez-all-tracks"]) for name in "ABEF"]
    stock(tags=known + private)
    assert reason("A", "B") == "soul, funk, 1970s"
    assert reason("E", "F") == "2 tags"


def test_a_users_own_terms_are_reasons(stock):
    stock(tags=[Tags(name, ["rotation b", "late slot"]) for name in "AB"])
    assert reason("A", "B") == "rotation b, late slot"


def test_two_styles_are_explained_by_their_genre(stock):
    stock(tags=[Tags("A", ["bebop"]), Tags("B", ["free jazz"]), Tags("C", ["jazz"])])
    assert reason("A", "B") == "jazz"


def test_those_who_never_meet_are_explained_by_a_third(stock_lists):
    stock_lists(*["AB", "BC"] * 3, "XY")
    assert reason("A", "C") == "both like B"


def test_a_measure_is_explained_by_the_evidence_that_it_reads(stock):
    stock(tags=[Tags(name, ["jazz"]) for name in "AB"], playlists=[Playlist("1", ["A", "B"])])
    assert bandkin.similar("A", measure="pachet")["why"] == ["1 playlist"]
    assert bandkin.similar("A")["why"] == ["jazz; 1 playlist"]
