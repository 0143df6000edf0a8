import random

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.text import (
    corpus,
    document_counts,
    mentions,
    pattern_counts,
    sentence,
    subjects,
    term_mentions,
)
from crawler.records import Artist, Document
from tests.support.text import documents, evidence_of

ARTISTS = ["Bush", "Hole", "Yes", "The Who", "Prince", "Can", "Miles Davis", "Radiohead"]
ARTISTS += ["Hank Williams", "Hank Williams Jr.", "Earth Wind and Fire", "The Rolling Stones"]
ORDINARY = [
    "The dog dug a hole under a bush, and yes, the prince can see the who and the why.",
    "He joined a quintet.",
]
MEANINGS = {
    "The band Bush toured with Hole.": ["Bush", "Hole"],
    "Hole released an album.": ["Hole"],
    "When Prince sang, Yes and the Who listened.": ["Prince", "The Who", "Yes"],
    "The Who played Leeds.": ["The Who"],
    "Bush, Hole and Radiohead were there.": ["Bush", "Hole", "Radiohead"],
    "She liked Bush's second record.": ["Bush"],
    "Radiohead are from Oxford.": ["Radiohead"],
    "i saw radiohead and miles davis by a bush": ["Miles Davis", "Radiohead"],
    "He led the Miles Davis Quintet.": ["Miles Davis"],
    "A Rolling Stones song by Earth, Wind & Fire.": ["Earth Wind and Fire", "The Rolling Stones"],
    "It was Hank Williams, Jr. who sang.": ["Hank Williams Jr."],
    "George Bush met Prince Charles.": [],
    "A letter from George W. Bush arrived.": [],
    "They met Kate Bush. Later, Bush left.": [],
    "She met the Prince of Wales.": [],
    "Yes, he said. Hole in the wall.": [],
    'He sang "Yes" and Can\'t Stop.': [],
    "A report by the WHO appeared.": [],
    "It was ten miles. Davis drove to Bushwick.": [],
}


def named_in(evidence, **options):
    found, names = mentions(evidence, **options), evidence.artists.names
    return [
        sorted({names[artist] for artist in found.term[found.document == document]})
        for document in range(len(found.lengths))
    ]


@pytest.mark.parametrize("spell", [str, str.lower, str.upper])
def test_case_and_context_tell_artists_from_ordinary_words(stock, spell):
    with evidence_of(stock, map(spell, ARTISTS), *ORDINARY, *MEANINGS) as evidence:
        found = dict(zip([*ORDINARY, *MEANINGS], named_in(evidence), strict=True))
    expected = dict.fromkeys(ORDINARY, ()) | MEANINGS
    assert found == {text: list(map(spell, names)) for text, names in expected.items()}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_sentence_is_judged_alike_in_a_tiny_corpus(stock, text):
    with evidence_of(stock, ARTISTS, *ORDINARY, text) as evidence:
        assert named_in(evidence)[-1] == MEANINGS[text]


def test_a_lower_case_list_of_ordinary_words_is_taken_as_words(stock):
    with evidence_of(stock, ["jazz", "swing"], "She likes jazz and swing.") as evidence:
        assert named_in(evidence) == [["jazz", "swing"]]


def test_literal_matching_takes_every_whole_word(stock):
    with evidence_of(stock, ARTISTS, ORDINARY[0], "Bushwick") as evidence:
        assert named_in(evidence, literal=True) == [
            ["Bush", "Can", "Hole", "Prince", "The Who", "Yes"],
            [],
        ]


def test_the_corpus_teaches_which_name_is_mostly_a_place(stock):
    rng = random.Random(0)
    people = [f"{first} {last}" for first in ("Ada", "Ugo", "Ines") for last in ("Kolt", "Varn")]
    towns = ["Lyon", "Oslo", "Turin", "Verona"]
    texts = [
        f"She grew up in {rng.choice(towns)} before working with {rng.choice(people)} there."
        for _ in range(200)
    ]
    texts += [f"He was working with Ada Kolt and {band} there." for band in ("Verona", "Zorbix")]
    with evidence_of(stock, [*people, "Verona", "Zorbix"], *texts) as evidence:
        named = named_in(evidence)
    assert [n for n, names in enumerate(named) if "Verona" in names] == [200]
    assert "Zorbix" in named[201]


def test_a_surname_with_one_bearer_matches_the_full_name(stock):
    texts = ["A pond by Claude Monet.", "It was Claude Monet who painted. Then Monet slept."]
    with evidence_of(stock, ["Monet"], *texts) as evidence:
        assert mentions(evidence).matrix().toarray().tolist() == [[1, 2]]


def test_an_alias_is_a_mention_and_equal_spellings_count_once(stock):
    artist = Artist("Björk", aliases=["Bjork", "Björk Guðmundsdóttir"])
    text = "It is by Bjork, born Björk Guðmundsdóttir."
    with evidence_of(stock, [artist], ("A title", text)) as evidence:
        found = mentions(evidence)
        assert found.size.tolist() == [1, 2]
        assert [f"A title\n{text}"[offset:][:5] for offset in found.offset] == ["Bjork", "Björk"]
        assert sentence(evidence, 0, found.offset[0]) == text


def test_terms_take_the_longest_match_and_stop_at_punctuation(stock):
    terms = ["rock", "Punk Rock", ("R&B", "rhythm and blues"), "hip hop"]
    text = "Punk-rock, punk. Rock, R & B, rhythm & blues, R. B. Greaves, Hip-Hop, hip, hop."
    with evidence_of(stock, [], text) as evidence:
        assert term_mentions(evidence, terms).term.tolist() == [1, 0, 2, 2, 3]


def test_new_artists_and_new_documents_are_seen(stock):
    def count(config):
        with open_evidence(config) as evidence:
            return len(mentions(evidence))

    assert count(stock(["Nina Simone"])) == 0
    assert count(stock(documents=documents("Nina Simone met Miles Davis."))) == 1
    assert count(stock(["Miles Davis"])) == 2
    assert count(stock(documents=documents("?"))) == 0


def test_own_articles_are_known_by_subject_or_title(stock):
    pages = documents(
        ("Chicago", "Chicago is a city on a lake."),
        ("Chicago (band)", "Chicago is a rock band."),
        ("Chicago (Chicago album)", "An album by the band."),
        ("Bill Evans (saxophonist)", "A saxophonist, with a much longer article."),
        ("Bill Evans", "Bill Evans was a jazz pianist."),
    )
    pages += [Document("a", "Symbol", "Text.", about="Prince"), Document("b/Dr. Dre.txt", "", "Hi")]
    config = stock(["Chicago", "Bill Evans", "Prince", "Dr. Dre"], documents=pages)
    with open_evidence(config) as evidence:
        titles, names = corpus(evidence).titles, evidence.artists.names
        assert {titles[n]: names[a] for n, a in enumerate(subjects(evidence)) if a >= 0} == {
            "Chicago (band)": "Chicago",
            "Bill Evans": "Bill Evans",
            "Symbol": "Prince",
            "Dr. Dre": "Dr. Dre",
        }


@pytest.mark.parametrize(
    ("title", "opening"),
    [
        ("Chicago", "Chicago is the most populous city in Illinois."),
        ("Chicago", "Chicago is a 2002 musical film."),
        ("Chicago", "Chicago (born 1950) is an English football player."),
        ("Chicago", "Chicago is an American painter."),
        ("Chicago (typeface)", "It has round letters."),
    ],
)
def test_an_article_on_a_namesake_says_nothing_about_the_artist(stock, title, opening):
    pages = documents(
        (title, f"{opening} Chicago gave the world house music, and Chicago loves techno."),
        ("Bo By", "Bo By is a jazz singer."),
    )
    stock(["Chicago", "Bo By"], documents=pages)
    assert [(row.genre, row.status) for row in bandkin.classify() if row.artist == "Chicago"] == [
        (None, "no evidence")
    ]


def test_pm_counts_the_published_phrases_and_follows_lists(stock):
    texts = [
        "She heard jazz musicians such as Ann Ax, Bo By and Cy Cu. Years later came Di Do.",
        "He knew Cy Cu, Di Do and other folk singers, and jazz artists like Ann Ax.",
        "Bo By likes folk.",
    ]
    with evidence_of(stock, ["Ann Ax", "Bo By", "Cy Cu", "Di Do"], *texts) as evidence:
        counts = pattern_counts(evidence, ["jazz", ("country", "folk")])
    assert counts.toarray().tolist() == [[2, 0], [1, 0], [1, 1], [0, 1]]


def test_dm_adds_the_mentions_in_both_directions(stock):
    pages = [
        Document("a", "", "She plays jazz, jazz and some folk.", about="Ann Ax"),
        Document("b", "", "Bo By plays folk. We like Bo By."),
    ]
    with open_evidence(stock(["Ann Ax", "Bo By"], documents=pages)) as evidence:
        assert document_counts(evidence, ["jazz", "folk"]).toarray().tolist() == [[2, 1], [0, 3]]
