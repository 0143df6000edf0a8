import pytest

from analysis.tags import Vocabulary
from analysis.tags.labels import Labels

VOCABULARY = Vocabulary()


def labels(*names):
    return Labels([name.split("=") for name in names], VOCABULARY)


def winner(listed, tag):
    shares = listed.shares([VOCABULARY.read(tag)]).toarray()[0]
    assert shares.sum() <= 1.0001
    return listed.names[shares.argmax()] if shares.any() else None


@pytest.mark.parametrize(
    ("names", "tag", "expected"),
    [
        (["Rap/Hip-Hop", "Jazz"], "gangsta rap", "Rap/Hip-Hop"),
        (["Stage & Screen", "Jazz"], "film score", "Stage & Screen"),
        (["Stage & Screen", "Jazz"], "broadway", "Stage & Screen"),
        (["Folk, World, & Country", "Rock"], "bluegrass", "Folk, World, & Country"),
        (["Drum & Bass", "Electronic"], "jungle", "Drum & Bass"),
        (["Singer/Songwriter", "Rock"], "singer-songwriter", "Singer/Songwriter"),
        (["Pop/Rock", "Jazz"], "death metal", "Pop/Rock"),
        (["Rock", "Metal"], "death metal", "Metal"),
        (["Rock", "Blues"], "blues rock", "Rock"),
        (["Jazz", "Blues"], "blues rock", "Blues"),
        (["Jazz", "Pop"], "vocal jazz", "Jazz"),
        (["Baroque", "Romantic", "Bop"], "late romantic", "Romantic"),
        (["Grunge", "Jazz"], "rock", "Grunge"),
        (["Loud=heavy metal=punk", "Quiet=ambient"], "thrash", "Loud"),
        (["Happy", "Sad"], "cheerful", "Happy"),
        (["Rock", "Jazz"], "salsa", None),
    ],
)
def test_a_tag_counts_toward_the_nearest_label(names, tag, expected):
    assert winner(labels(*names), tag) == expected


def test_spellings_of_one_label_are_one_label():
    listed = labels("Hip-Hop", "hiphop", "Jazz")
    assert listed.names == ["Hip-Hop", "Jazz"]
    assert [listed.nearest(name) for name in ("HIP HOP", "bebop", "polka")] == [0, 1, -1]


def test_a_genre_and_its_alias_may_be_two_labels():
    names = ["Rap", "Hip Hop", "A+", "A-"]
    assert list(map(labels(*names).nearest, names)) == [0, 1, 2, 3]
    assert labels("Jazz", "Rap").nearest("hip-hop") == 1


def test_families_are_roots_of_the_tree():
    families = labels("Metal", "Alternative Rock", "Bop", "Cubism").families()
    assert families == ["rock", "rock", "jazz", "cubism"]
