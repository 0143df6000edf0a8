"""Genre words in documents and playlist titles, and which artists they describe."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.linalg import matrix_of
from analysis.tags import Kind, Tag, vocabulary_of
from analysis.tags.labels import Labels
from analysis.tags.vocabulary import Spelling
from analysis.text import Mentions, mentions, subjects, term_mentions
from analysis.text.phrases import Phrases, ranges
from analysis.text.words import split_words
from crawler.store import reading

# An everyday word such as "house" is a genre if one of these, or a genre, follows it closely.
MUSIC_WORDS = (
    *("music", "band", "bands", "group", "groups", "duo", "trio", "act", "acts", "artist"),
    *("artists", "musician", "musicians", "singer", "singers", "vocalist", "songwriter"),
    *("guitarist", "pianist", "composer", "producer", "star", "scene", "song", "songs"),
    *("album", "albums", "chart", "charts", "hit", "hits", "genre", "style", "radio"),
)
MUSIC_WORD_REACH = 2
# Phrases that hold a genre's name and say nothing about anyone's genre.
IDIOMS = (
    *("rock and roll hall of fame", "rock hall", "top of the pops", "soap opera"),
    *("dance band", "dance bands", "dance orchestra", "african american", "house of blues"),
    *("world albums", "world digital", "world music award", "world music awards", "pop culture"),
    *("pop idol", "hard rock cafe", "soul train", "little rock", "rock band video game"),
)
LIST_HEADING = "genres"  # a harvested article ends with its infobox: "Genres: Post-punk, dub."
LIST_WORDS = 40
OPENING_WORDS = 60  # where a document says what it is about; only there do hints count
OPENING_BONUS = 3  # for a name there, such as the band of the document's subject
NEAR_WORDS = 20  # on either side of a name
NEAR_DECAY = 5  # words over which a genre word loses 63% of its weight


class Lexicon(NamedTuple):
    """What to look for: every genre, the words that hint at one, and the labels' own names."""

    tags: list[Tag]
    spellings: list[Spelling]
    tag_of_spelling: NDArray[np.int32]


@dataclass(frozen=True)
class GenreWords:
    """Parallel arrays with an entry for each genre word, by document and position."""

    tag: NDArray[np.int32]  # in the lexicon
    document: NDArray[np.int32]
    place: NDArray[np.int64]  # as `Mentions.places`
    offset: NDArray[np.int32]
    rank: NDArray[np.intp]  # 1 for the first of a document, or of its closing list; then 2…


class Attributions(NamedTuple):
    """Genre words that describe artists."""

    artist: NDArray[np.int32]
    word: NDArray[np.intp]  # in `GenreWords`
    weight: NDArray[np.float64]


def lexicon(evidence: Evidence, labels: Labels) -> Lexicon:
    return _lexicon(evidence, labels.further_tags)


@per_evidence
def _lexicon(evidence: Evidence, further_tags: tuple[Tag, ...]) -> Lexicon:
    vocabulary = vocabulary_of(evidence)
    tags = [tag for tag in vocabulary.tags.values() if tag.kind is Kind.GENRE or tag.parents]
    tags = list(dict.fromkeys([*tags, *further_tags]))
    spellings = [
        [
            spelling
            for spelling in vocabulary.spellings.get(tag.name, [Spelling(tag.name, False)])
            if not vocabulary.is_ignored(tag, spelling.text)
        ]
        for tag in tags
    ]
    numbers = np.repeat(np.arange(len(tags), dtype=np.int32), list(map(len, spellings)))
    return Lexicon(tags, [spelling for listed in spellings for spelling in listed], numbers)


def in_documents(evidence: Evidence, labels: Labels) -> GenreWords:
    """The lexicon's words in the documents, but not in everyday use or in an artist's name."""
    return _in_documents(evidence, labels.further_tags)


@per_evidence
def _in_documents(evidence: Evidence, further_tags: tuple[Tag, ...]) -> GenreWords:
    tags, spellings, numbers = _lexicon(evidence, further_tags)
    terms = [*(text for text, _ in spellings), *MUSIC_WORDS, *IDIOMS, LIST_HEADING]
    found = term_mentions(evidence, terms)
    places = found.places()

    is_musical = np.zeros(len(terms), np.bool_)
    is_musical[: len(spellings)] = [tags[number].kind is Kind.GENRE for number in numbers]
    is_musical[len(spellings) :][: len(MUSIC_WORDS)] = True
    gaps = np.diff(places) - found.size[:-1]
    followed = np.append((gaps < MUSIC_WORD_REACH) & is_musical[found.term[1:]], False)
    listed = _in_closing_list(found, heading=len(terms) - 1)

    kept = np.flatnonzero((found.term < len(spellings)) & ~_inside(places, mentions(evidence)))
    everyday = np.array([spelling.everyday for spelling in spellings], np.bool_)
    kept = kept[followed[kept] | listed[kept] | ~everyday[found.term[kept]]]
    sought = {tag for tag in further_tags if tag.kind is not Kind.MOOD}  # "happy" is in any text
    only_hints = np.array([tag.kind is not Kind.GENRE and tag not in sought for tag in tags])
    kept = kept[(found.position[kept] < OPENING_WORDS) | ~only_hints[numbers[found.term[kept]]]]

    parts = 2 * found.document[kept].astype(np.int64) + listed[kept]
    ranks = np.arange(1, len(kept) + 1) - np.searchsorted(parts, parts)
    tag = numbers[found.term[kept]]
    return GenreWords(tag, found.document[kept], places[kept], found.offset[kept], ranks)


def _in_closing_list(found: Mentions, heading: int) -> NDArray[np.bool_]:
    """Which mentions follow a heading near the end of their document."""
    closing = (found.term == heading) & (
        found.lengths[found.document] - found.position < LIST_WORDS
    )
    latest = np.maximum.accumulate(np.where(closing, found.document, -1))
    return np.asarray(latest == found.document)


def _inside(places: NDArray[np.int64], names: Mentions) -> NDArray[np.bool_]:
    ends = np.concatenate(([-1], np.maximum.accumulate(names.places() + names.size)))
    return np.asarray(ends[np.searchsorted(names.places(), places, "right")] > places)


def in_own_articles(evidence: Evidence, labels: Labels) -> Attributions:
    """The n-th genre word of an artist's own article weighs 1 / n: openings define."""
    words = in_documents(evidence, labels)
    subject = subjects(evidence)[words.document]
    word = np.flatnonzero(subject >= 0)
    return Attributions(subject[word], word, 1 / words.rank[word])


def near_names(evidence: Evidence, labels: Labels) -> Attributions:
    """Genre words around an artist's name in other documents, weighed by distance."""
    words, names = in_documents(evidence, labels), mentions(evidence)
    elsewhere = subjects(evidence)[names.document] != names.term
    places = names.places()[elsewhere]
    first = np.searchsorted(words.place, places - NEAR_WORDS)
    name, word = ranges(first, np.searchsorted(words.place, places + NEAR_WORDS) - first)
    distances = np.abs(words.place[word] - places[name])
    return Attributions(names.term[elsewhere][name], word, np.exp(-distances / NEAR_DECAY))


@per_evidence
def mentioned_elsewhere(evidence: Evidence) -> sparse.csr_array:
    """Artist × document, without own articles: the root of the mentions, more for early ones."""
    names = mentions(evidence)
    kept = subjects(evidence)[names.document] != names.term
    cells = names.term[kept], names.document[kept], (evidence.artists.size, len(names.lengths))
    early = OPENING_BONUS * np.exp(-names.position[kept] / OPENING_WORDS)
    return matrix_of(np.ones(len(early)), *cells).sqrt() + matrix_of(early, *cells)


def in_playlist_titles(evidence: Evidence, labels: Labels) -> sparse.csr_array:
    """Playlist × lexicon tag. "Punk rock" outweighs the "rock" inside it."""
    tags, spellings, numbers = lexicon(evidence, labels)
    titles = [
        title
        for origin in evidence.origins("playlists")
        for _, title, _ in reading.playlist_texts(evidence.db, origin.id)
    ]
    words, phrases = split_words(titles), Phrases([text for text, _ in spellings])
    phrase, start = phrases.find(words)
    title = np.searchsorted(words.first_word, start, "right") - 1
    return matrix_of(phrases.sizes[phrase] ** 2, title, numbers[phrase], (len(titles), len(tags)))
