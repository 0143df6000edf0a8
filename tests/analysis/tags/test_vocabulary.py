import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.tags import Kind, Vocabulary, tag_key
from analysis.tags.vocabulary import _read_outline
from crawler.config.tags import TagSettings
from crawler.errors import BandkinError

VOCABULARY = Vocabulary()


def test_the_bundled_tree_is_sound():
    genres = [tag for tag in VOCABULARY.tags.values() if tag.kind is Kind.GENRE]
    assert len(genres) > 1000
    for tag in VOCABULARY.tags.values():
        assert all(VOCABULARY.tags[parent].kind is Kind.GENRE for parent in tag.parents), tag
    assert {VOCABULARY.lineage(tag)[-1] for tag in genres} <= set(VOCABULARY.broad)


def test_no_bundled_spelling_means_two_things():
    meaning = {}
    for file in ("genres.txt", "other_tags.txt"):
        for name, _, aliases, _ in _read_outline(file):
            for spelling in (name, *aliases):
                assert meaning.setdefault(tag_key(spelling.strip("*?")), name) == name


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["Hip-Hop", "hip hop", "hiphop", "RAP"], "hip hop"),
        (["r&b", "rnb", "R and B", "Rhythm & Blues"], "r&b"),
        (["drum & bass", "dnb", "Drum'n'Bass", "drum n bass"], "drum and bass"),
        (["Rock 'n' Roll", "rock & roll", "Rock’n’Roll", "rock-n-roll"], "rock and roll"),
        (["Norteño", "norteno music"], "norteno"),
        (["80's", "80s", "Eighties"], "1980s"),
    ],
)
def test_spellings_of_one_tag(spellings, name):
    assert {VOCABULARY.read(spelling).name for spelling in spellings} == {name}


@pytest.mark.parametrize(
    ("spelling", "kind", "parents"),
    [
        ("british", Kind.PLACE, ()),
        ("melancholic", Kind.MOOD, ()),
        ("1994", Kind.ERA, ()),
        ("albums i own", Kind.PERSONAL, ()),
        ("my favourite rock", Kind.PERSONAL, ()),
        ("German Hip-Hop", Kind.GENRE, ("hip hop",)),
        ("Trap (music genre)", Kind.GENRE, ("southern hip hop",)),
        ("Music of Cuba", Kind.PLACE, ("cuban music",)),
        ("jazz and blues", Kind.OTHER, ("blues", "jazz")),
        ("not emo", Kind.OTHER, ()),
        ("and", Kind.OTHER, ()),
        ("ロック", Kind.OTHER, ()),
    ],
)
def test_kinds(spelling, kind, parents):
    tag = VOCABULARY.read(spelling)
    assert (tag.kind, tag.parents) == (kind, parents)


@given(st.text())
def test_any_text_is_read_and_keeps_its_kind_under_its_own_name(text):
    tag = VOCABULARY.read(text)
    assert VOCABULARY.read(tag.name).kind is tag.kind


def test_users_extend_and_override():
    settings = TagSettings(
        genres={"Pirate Folk": "sea stuff", "sea stuff": "", "ska": "punk", "Thrash": "punk"},
        aliases={"arr": "pirate folk", "garage": "uk garage"},
        kinds={"lounge": "mood"},
    )
    changed = Vocabulary(settings)
    assert changed.lineage(changed.read("ARR")) == ["pirate folk", "sea stuff"]
    assert "sea stuff" in changed.broad
    assert changed.lineage(changed.read("2 tone")) == ["2 tone", "ska", "punk", "rock"]
    assert changed.read("thrash").parents == ("punk",)
    assert changed.read("thrash metal").parents == ("metal",)
    assert changed.read("garage").name == "uk garage"
    assert changed.read("lounge").kind is Kind.MOOD


@pytest.mark.parametrize(
    ("genres", "message"),
    [({"x": "rokc"}, "not a known genre. Did you mean 'rock'"), ({"rock": "punk"}, "own ancestor")],
)
def test_a_broken_tree_is_refused(genres, message):
    with pytest.raises(BandkinError, match=message):
        Vocabulary(TagSettings(genres=genres))


def test_a_service_s_genre_names_are_genres():
    wider = Vocabulary(more_genres=["pirekua", "cavernous death metal"])
    assert wider.read("Pirekua").kind is Kind.GENRE
    assert wider.read("cavernous death metal").parents == ("death metal",)
