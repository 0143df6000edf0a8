"""Bags of the words that documents use around each artist."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays, packed_matrix, unpacked_matrix
from analysis.evidence.matrices import counted_cells
from analysis.text.corpus import contents
from analysis.text.mentions import RULES_VERSION, Mentions, mentions
from analysis.text.phrases import ranges
from analysis.text.subjects import subjects
from analysis.text.words import split_words

# Chosen.
NEAR_WORDS = 8
WIDE_WORDS = 40
OPENING_WORDS = 50
COLUMN_BITS = 22
BATCH_CHARACTERS = 100_000
BATCHES_PER_SUM = 100
FIRST_YEAR, LAST_YEAR = 1500, 2049

# The first columns are these words, whether any document has them or not.
_YEARS = [str(year) for year in range(FIRST_YEAR, LAST_YEAR + 1)]
_PRONOUNS = {"he": ("he", "his", "him"), "she": ("she", "her"), "they": ("they", "their", "band")}
_FIXED = [*_YEARS, *chain.from_iterable(_PRONOUNS.values())]
YEARS = slice(len(_YEARS))
PRONOUNS = {name: list(map(_FIXED.index, words)) for name, words in _PRONOUNS.items()}


class Bags(NamedTuple):
    """Counts, artist × word. Words are told apart by a hash."""

    near: sparse.csr_array  # around mentions in others' documents
    wide: sparse.csr_array
    openings: sparse.csr_array  # of the documents that mention the artist
    article: sparse.csr_array  # the artist's own
    lead: sparse.csr_array  # its opening


def cached_bags(evidence: Evidence) -> Bags:
    def make() -> Arrays:
        return packed_matrix(sparse.vstack(bags_of_words(evidence), format="csr"))

    saved = unpacked_matrix(evidence.cache.get("bags", (evidence.revision, RULES_VERSION), make))
    size = evidence.artists.size
    return Bags(*(saved[n * size : (n + 1) * size] for n in range(len(Bags._fields))))


def bags_of_words(evidence: Evidence) -> Bags:
    found, subject = mentions(evidence), subjects(evidence)
    shape = (evidence.artists.size, 1 << COLUMN_BITS)
    bags = [_CellCounter(shape) for _ in Bags._fields]
    for documents, texts in _batches(
        evidence, np.union1d(found.document, np.flatnonzero(subject >= 0))
    ):
        words = split_words(texts)
        columns, bounds = _columns(words.hashes), words.first_word[::2]
        for bag, (artists, first, end) in zip(
            bags, _spans(found, subject, documents, bounds), strict=True
        ):
            span, word = ranges(first, end - first)
            bag.add(artists[span], columns[word])
    return _without_empty_columns([bag.total() for bag in bags])


def _without_empty_columns(bags: list[sparse.csr_array]) -> Bags:
    is_used, fixed = np.zeros(1 << COLUMN_BITS, np.bool_), _columns(split_words(_FIXED).hashes)
    for bag in bags:
        is_used[bag.indices] = True
    is_used[fixed] = False
    kept = np.concatenate((fixed, np.flatnonzero(is_used)))
    return Bags(*(bag[:, kept].sorted_indices() for bag in bags))


def _spans(
    found: Mentions, subject: NDArray[Any], documents: NDArray[Any], bounds: NDArray[Any]
) -> Iterator[tuple[NDArray[Any], NDArray[Any], NDArray[Any]]]:
    """For each field of `Bags`: artists, and the first and the end of their words."""
    batch = slice(*np.searchsorted(found.document, [documents[0], documents[-1] + 1]))
    elsewhere = found.term[batch] != subject[found.document[batch]]
    artists = found.term[batch][elsewhere]
    text = np.searchsorted(documents, found.document[batch][elsewhere])
    word = bounds[text] + found.position[batch][elsewhere]
    for reach in (NEAR_WORDS, WIDE_WORDS):
        first, end = word - reach, word + reach + 1
        yield artists, np.maximum(first, bounds[text]), np.minimum(end, bounds[text + 1])
    opening_ends = np.minimum(bounds[:-1] + OPENING_WORDS, bounds[1:])
    artists, text = np.divmod(np.unique(artists * np.int64(len(documents)) + text), len(documents))
    yield artists, bounds[text], opening_ends[text]
    own = np.flatnonzero(subject[documents] >= 0)
    yield subject[documents[own]], bounds[own], bounds[own + 1]
    yield subject[documents[own]], bounds[own], opening_ends[own]


def _batches(evidence: Evidence, wanted: NDArray[Any]) -> Iterator[tuple[NDArray[Any], list[str]]]:
    """The numbers of some wanted documents, and the title and the text of each."""
    remaining = set(wanted.tolist())
    texts: list[str] = []
    numbers, size = [], 0
    for number, (title, text) in enumerate(contents(evidence)):
        if number in remaining:
            remaining.remove(number)
            numbers.append(number)
            texts += title, text
            size += len(text)
            if size >= BATCH_CHARACTERS or not remaining:
                yield np.array(numbers), texts
                numbers, texts, size = [], [], 0


def _columns(hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
    return (hashes >> np.uint64(64 - COLUMN_BITS)).astype(np.int32)


class _CellCounter:
    """Counts cells, and folds them into a matrix before they pile up."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.counts = sparse.csr_array(shape, dtype=np.float32)
        self.cells = [np.empty(0, np.int64)]

    def add(self, rows: NDArray[Any], columns: NDArray[np.int32]) -> None:
        self.cells.append(rows.astype(np.int64) << COLUMN_BITS | columns)
        if len(self.cells) % BATCHES_PER_SUM == 0 and sum(map(len, self.cells)) > self.counts.nnz:
            self.total()

    def total(self) -> sparse.csr_array:
        self.counts += counted_cells(np.concatenate(self.cells), self.counts.shape)
        self.cells = [np.empty(0, np.int64)]
        return self.counts
