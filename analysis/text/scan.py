"""One pass over the documents, a batch at a time, on this machine or on a cluster."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.pool import Lost, spread
from analysis.text import cues
from analysis.text.corpus import contents, corpus
from analysis.text.phrases import Indices, Phrases, inner_gaps
from analysis.text.words import split_words, word_shapes
from crawler.errors import BandkinError
from crawler.progress import progress

Matches = NDArray[Any]

BATCH_CHARACTERS = 100_000  # its arrays stay in the processor's cache
SHARD_CHARACTERS = 8_000_000  # one job for a worker
SHARDS_WITHOUT_WORKERS = 32  # starting processes pays only for a longer job


class Matching(StrEnum):
    LITERAL = "literal"  # as a search engine: whole words, whatever their case or punctuation
    WORDS = "words"  # also not across punctuation, nor inside another term; "&" is "and"
    NAMES = "names"  # also judged by case and context


_PLACE: list[Any] = [(name, np.int32) for name in ("phrase", "document", "position", "offset")]
_FIELDS = {
    Matching.LITERAL: _PLACE,
    Matching.WORDS: [*_PLACE, ("inner_gaps", np.uint16)],
    Matching.NAMES: [*_PLACE, ("inner_gaps", np.uint16), *cues.CONTEXT_FIELDS],
}


class Scan(NamedTuple):
    matches: Matches  # in the order of the text
    lengths: NDArray[np.int32]  # of the documents, in words
    tallies: NDArray[np.int32]  # all zero unless names are sought


class _Batch(NamedTuple):
    first: int  # the number of its first document
    documents: list[tuple[str, str]]


class _Part(NamedTuple):
    matches: Matches
    lengths: list[int]
    tallied: Indices
    tallies: NDArray[np.int32]


def places(document: NDArray[np.int32], position: NDArray[np.int32]) -> NDArray[np.int64]:
    """Document and position as one rising number; differences are distances in words."""
    return (document.astype(np.int64) << 32) + position


def scan(
    evidence: Evidence, spellings: Sequence[str], matching: Matching, cluster: str | None = None
) -> Scan:
    """Every literal match of the spellings, with what `matching` needs in order to judge it."""
    matches = {-1: np.empty(0, _FIELDS[matching])}
    lengths = np.zeros(len(corpus(evidence)), np.int32)
    tallies = cues.no_tallies()
    shards = _batches(0, contents(evidence), SHARD_CHARACTERS)
    with progress("Scanning documents", len(lengths)) as task:
        for first, part in _parts(_Scanner(spellings, matching), shards, cluster):
            matches[first] = part.matches
            lengths[first : first + len(part.lengths)] = part.lengths
            tallies.reshape(-1)[part.tallied] += part.tallies
            task.done += len(part.lengths)
    return Scan(np.concatenate([matches[first] for first in sorted(matches)]), lengths, tallies)


def _parts(
    scanner: "_Scanner", shards: Iterator[_Batch], cluster: str | None
) -> Iterator[tuple[int, _Part]]:
    for shard in islice(shards, 0 if cluster else SHARDS_WITHOUT_WORKERS):
        yield shard.first, scanner(shard)
    for shard, part in spread(scanner, shards, cluster=cluster):
        if isinstance(part, Lost):
            raise BandkinError(f"A scan of the documents {part.reason}. Run the command again.")
        yield shard.first, part


def _batches(first: int, documents: Iterable[tuple[str, str]], characters: int) -> Iterator[_Batch]:
    batch, size = [], 0
    for title, text in documents:
        batch.append((title, text))
        size += len(title) + len(text) + 1
        if size >= characters:
            yield _Batch(first, batch)
            first += len(batch)
            batch, size = [], 0
    if batch:
        yield _Batch(first, batch)


@dataclass
class _Scanner:
    spellings: Sequence[str]
    matching: Matching

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.spellings)

    def __call__(self, shard: _Batch) -> _Part:
        tallies = cues.no_tallies()
        scanned = [self._scan(batch, tallies) for batch in _batches(*shard, BATCH_CHARACTERS)]
        used = tallies.reshape(-1) if self.matching is Matching.NAMES else tallies[0, :0]
        tallied = np.flatnonzero(used != 0)
        return _Part(
            np.concatenate([found for found, _ in scanned]),
            [length for _, lengths in scanned for length in lengths],
            tallied,
            used[tallied],
        )

    def _scan(self, batch: _Batch, tallies: NDArray[np.int32]) -> tuple[Matches, list[int]]:
        words = split_words(list(chain.from_iterable(batch.documents)))
        phrase, start = self.phrases.find(words)
        document, in_text = np.divmod(np.searchsorted(words.first_word, start, "right") - 1, 2)
        found = np.empty(len(start), _FIELDS[self.matching])
        found["phrase"] = phrase
        found["document"] = batch.first + document
        # One position is skipped after the title, so that nothing there adjoins the text.
        found["position"] = start - words.first_word[2 * document] + in_text
        found["offset"] = words.starts[start] - words.first_character[2 * document]
        if self.matching is not Matching.LITERAL and len(words.hashes):
            shapes, sizes = word_shapes(words), self.phrases.sizes[phrase]
            found["inner_gaps"] = inner_gaps(shapes, start, sizes)
            if self.matching is Matching.NAMES:
                caseless = cues.caseless_documents(words, shapes)
                found["caseless"], found["in_title"] = caseless[document], in_text == 0
                cues.record_context(found, words, shapes, start, start + sizes - 1)
                cues.tally(tallies, words, shapes, caseless)
        return found, np.diff(words.first_word[::2]).tolist()
