"""What each kind of evidence says about an artist's genre by itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.audio import evidence as audio
from analysis.counts import hits_against, pcm
from analysis.evidence import Evidence, per_evidence
from analysis.genres import prose
from analysis.genres.arrays import Floats, matrix_of, shares_of
from analysis.linalg import divide_rows
from analysis.similarity.kinds import collection_vectors
from analysis.tags import Tag, clean_tags, origin_tags
from analysis.tags.cleaning import banned_tags
from analysis.tags.labels import Labels
from analysis.text import corpus

# How much evidence counts as half convincing, in the unit of each source.
TAG_DOUBT = 0.3  # top tags
ARTICLE_DOUBT = 0.3  # 1 / rank of a genre word
NEARBY_DOUBT = 1.5  # genre words
DOCUMENT_DOUBT = 3.0  # documents or playlists
HIT_DOUBT = 5.0  # hits
SOUND_DOUBT = 0.3  # tracks

TAG_POWER = 2.5  # a tag of half the top weight counts for a sixth
FEW_TAGGERS = 2  # in units of an origin's smallest weight
SIZE_POWER = 0.5  # hits are divided by this power of a genre's total; PCM uses 1


@dataclass(frozen=True)
class Vote:
    source: str
    shares: Floats  # collection × label; a row sums to 0 without evidence, and near 1 with much
    terms: sparse.csr_array | None = None  # collection × tag: the tags or words behind it
    tags: Sequence[Tag] = ()


@per_evidence
def votes_of(evidence: Evidence, labels: Labels, kind: str, profile: str | None) -> list[Vote]:
    """The votes that one kind of evidence casts. `profile` picks among the hit counts."""
    voters: dict[str, Callable[[Evidence, Labels], Iterator[Vote]]] = {
        "tags": _tags,
        "text": _text,
        "playlists": _playlist_titles,
        "hits": partial(_hits, profile=profile),
        "audio": _sound,
    }
    cast = voters[kind](evidence, labels) if kind in voters else ()
    return [vote for vote in cast if vote.shares.any()]


@per_evidence
def tag_shares(evidence: Evidence, labels: Labels) -> Floats:
    """The vote of the tags, for the artists outside the collection too."""
    nothing = np.zeros((len(evidence.artists), len(labels)), np.float32)
    return shares_of(sum(origin_shares(evidence, labels).values(), nothing), TAG_DOUBT)


def origin_shares(evidence: Evidence, labels: Labels) -> dict[str, Floats]:
    """Each origin's vote. It is weaker for an artist whose top tag has few taggers."""
    origins = {name: tags for name, tags in origin_tags(evidence).items() if tags.weights.nnz}
    to_labels = labels.shares(clean_tags(evidence).entries)
    shares = {}
    for name, tags in origins.items():
        largest = tags.weights.max(axis=1).toarray()
        relative = divide_rows(tags.weights, largest).power(TAG_POWER)
        backing = largest / (largest + FEW_TAGGERS * tags.weights.data.min())
        backing = backing[:, None] / backing.max()  # an origin without weights loses nothing
        shares[name] = shares_of((relative @ to_labels).toarray(), TAG_DOUBT) * backing
    return shares


def _tags(evidence: Evidence, labels: Labels) -> Iterator[Vote]:
    tags, size = clean_tags(evidence), evidence.artists.size
    yield Vote("tags", tag_shares(evidence, labels)[:size], tags.weights[:size], tags.entries)


def _text(evidence: Evidence, labels: Labels) -> Iterator[Vote]:
    tags, words = prose.lexicon(evidence, labels).tags, prose.genre_words(evidence, labels)
    to_labels = labels.shares(tags)
    for source, (artist, word, weight), doubt in (
        ("own article", prose.in_own_articles(evidence, labels), ARTICLE_DOUBT),
        ("nearby words", prose.near_names(evidence, labels), NEARBY_DOUBT),
    ):
        terms = matrix_of(weight, artist, words.tag[word], (evidence.artists.size, len(tags)))
        terms = _without_banned(evidence, terms, tags)
        yield Vote(source, shares_of((terms @ to_labels).toarray(), doubt), terms, tags)

    shape = (len(corpus(evidence)), len(tags))
    topics = matrix_of(1 / words.rank, words.document, words.tag, shape) @ to_labels
    counts = prose.mentioned_elsewhere(evidence) @ _row_shares(topics, ARTICLE_DOUBT)
    yield Vote("document topics", shares_of(counts.toarray(), DOCUMENT_DOUBT))


def _playlist_titles(evidence: Evidence, labels: Labels) -> Iterator[Vote]:
    named = prose.in_playlist_titles(evidence, labels)
    if named.nnz:
        tags = prose.lexicon(evidence, labels).tags
        lists = collection_vectors(evidence, "playlists")
        terms = _without_banned(evidence, lists @ _row_shares(named, 0), tags)
        counts = (terms @ labels.shares(tags)).toarray()
        yield Vote("playlist titles", shares_of(counts, DOCUMENT_DOUBT), terms, tags)


def _hits(evidence: Evidence, labels: Labels, profile: str | None) -> Iterator[Vote]:
    hits = hits_against(evidence, labels.synonyms, profile=profile)
    if hits is not None:
        totals = hits.counts.sum(axis=1)[:, None]
        shares = shares_of(pcm(hits.counts, SIZE_POWER).toarray()) * totals / (totals + HIT_DOUBT)
        yield Vote("hit counts", _fair_to_unheard(shares, hits.counts.sum(axis=0) > 0))


def _sound(evidence: Evidence, labels: Labels) -> Iterator[Vote]:
    sound, size = audio.artist_sound(evidence), evidence.artists.size
    kept = sound.artists < size
    if kept.any():
        tags = [labels.vocabulary.read(genre) for genre in sound.genres]
        heard = np.zeros((size, len(tags)), np.float32)
        tracks = sound.tracks[kept, None]
        heard[sound.artists[kept]] = sound.probabilities[kept] * tracks / (tracks + SOUND_DOUBT)
        terms = _without_banned(evidence, sparse.csr_array(heard), tags)
        shares = (terms @ labels.shares(tags)).toarray()
        heard_of = labels.holding(tags).sum(axis=0) > 0
        yield Vote("sound", _fair_to_unheard(shares, heard_of), terms, tags)


def _fair_to_unheard(shares: NDArray[Any], heard_of: NDArray[np.bool_]) -> Floats:
    """A source does not speak against a label that it does not know: that gets an even share."""
    even = shares.sum(axis=1, keepdims=True) / len(heard_of) * ~heard_of
    return np.asarray(shares * heard_of.mean() + even * heard_of.any(), np.float32)


def _row_shares(matrix: sparse.csr_array, doubt: float) -> sparse.csr_array:
    return divide_rows(matrix, matrix.sum(axis=1) + doubt)


def _without_banned(
    evidence: Evidence, terms: sparse.csr_array, tags: Sequence[Tag]
) -> sparse.csr_array:
    column_of = {tag.name: column for column, tag in enumerate(tags)}
    cells = {(a, column_of[tag.name]) for a, tag in banned_tags(evidence) if tag.name in column_of}
    if not cells:
        return terms
    rows, columns = zip(*cells, strict=True)
    return terms - terms * matrix_of(np.ones(len(cells)), rows, columns, terms.shape)
