"""One pass over the documents, a batch at a time, which finds phrases and notes their setting."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.text.corpus import contents, corpus
from analysis.text.phrases import Phrases, ranges
from analysis.text.words import GAP, LINE, LOWER, QUOTE, STOP, UPPER, Words, split_words
from crawler.progress import progress

Documents = Sequence[tuple[str, str]]

BATCH_CHARACTERS = 100_000  # its arrays stay in the processor's cache
SHARD_CHARACTERS = 8_000_000  # one job for a worker
BUCKET_BITS = 22
OPENS_SENTENCE = STOP | LINE | QUOTE

MATCH = np.dtype([(name, np.int32) for name in ("phrase", "document", "position", "offset")])
MATCH_IN_SETTING = np.dtype(
    [
        *MATCH.descr,
        ("inner_gaps", np.uint16),  # the shape bits of the gaps between its words
        ("capitals", np.uint8),  # a bit for each of its first words that is not in lower case
        ("first", np.uint16),  # the shapes of its first and last words
        ("last", np.uint16),
        ("shapes", np.uint16, 4),  # of the two words before it and the two after it
        ("buckets", np.int32, 4),
        ("caseless", np.bool_),  # its document is all in one case
    ]
)


class Scan(NamedTuple):
    matches: NDArray[np.void]  # in the order of the text
    lengths: NDArray[np.int32]  # of the documents, in words
    # How often the words of each bucket stand in lower case, and capitalised in mid-sentence.
    cases: NDArray[np.int32]


def bucket(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Words are tallied in a table of fixed size, however many the corpus has."""
    return (hashes >> np.uint64(64 - BUCKET_BITS)).view(np.int64)


def scan(evidence: Evidence, spellings: Sequence[str], *, setting: bool) -> Scan:
    """Every literal match of the spellings in the stored documents."""
    matches = [np.empty(0, MATCH_IN_SETTING if setting else MATCH)]
    lengths = [np.empty(0, np.int32)]
    cases = _no_cases(setting)
    job = partial(_scan_shard, spellings, setting)
    with progress("Scanning documents", len(corpus(evidence))) as task:
        for shard in map(job, _batches(contents(evidence), SHARD_CHARACTERS)):
            shard.matches["document"] += int(task.done)
            task.done += len(shard.lengths)
            matches.append(shard.matches)
            lengths.append(shard.lengths)
            cases += shard.cases
    return Scan(np.concatenate(matches), np.concatenate(lengths), cases)


def _no_cases(setting: bool) -> NDArray[np.int32]:
    return np.zeros((1 << BUCKET_BITS if setting else 0, 2), np.int32)


def _batches(documents: Iterable[tuple[str, str]], characters: int) -> Iterator[Documents]:
    batch, size = [], 0
    for title, text in documents:
        batch.append((title, text))
        size += len(title) + len(text) + 1
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _scan_shard(spellings: Sequence[str], setting: bool, documents: Documents) -> Scan:
    phrases = Phrases(spellings)
    matches = []
    lengths: list[int] = []
    cases = _no_cases(setting)
    for batch in _batches(documents, BATCH_CHARACTERS):
        words = split_words(list(chain.from_iterable(batch)))
        phrase, start = phrases.find(words)
        field = np.searchsorted(words.first_word, start, "right") - 1
        title = field & ~1
        found = np.empty(len(start), MATCH_IN_SETTING if setting else MATCH)
        found["phrase"] = phrase
        found["document"] = field // 2 + len(lengths)
        # One position is skipped after the title, so that nothing there adjoins the text.
        found["position"] = start - words.first_word[title] + field % 2
        found["offset"] = words.starts[start] - words.first_character[title]
        if setting:
            caseless = _tally_cases(words, cases)
            found["caseless"] = caseless[field // 2]
            _note_setting(found, words, start, phrases.sizes[phrase])
        matches.append(found)
        lengths += np.diff(words.first_word[::2]).tolist()
    return Scan(np.concatenate(matches), np.array(lengths, np.int32), cases)


def _tally_cases(words: Words, cases: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Count the words whose case tells something. Returns which texts are all in one case."""
    sizes = np.diff(words.first_word)
    used = np.bitwise_or.reduceat(np.append(words.shapes, np.uint16(0)), words.first_word)[:-1]
    caseless: NDArray[np.bool_] = (used[1::2] & (UPPER | LOWER)) != (UPPER | LOWER)
    capital = words.shapes & UPPER
    telling = (capital == 0) | (np.roll(words.shapes, 1) & OPENS_SENTENCE == 0)
    telling &= np.repeat(~caseless, sizes[::2] + sizes[1::2])
    np.add.at(cases.reshape(-1), bucket(words.hashes) * 2 + capital, telling.astype(np.int32))
    return caseless


def _note_setting(
    found: NDArray[Any], words: Words, start: NDArray[np.intp], sizes: NDArray[np.intp]
) -> None:
    last = start + sizes - 1
    around = np.stack([start - 2, start - 1, last + 1, last + 2], axis=1)
    # Wrapping around is harmless: the last word of a batch ends a line.
    found["shapes"] = words.shapes.take(around, mode="wrap")
    found["buckets"] = bucket(words.hashes.take(around, mode="wrap"))
    found["first"], found["last"] = words.shapes[start], words.shapes[last]
    found["inner_gaps"], found["capitals"] = phrase_shapes(words, start, sizes)


def phrase_shapes(
    words: Words, start: NDArray[np.intp], sizes: NDArray[np.intp]
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """The gaps inside each run of words, and a bit for each word that is not in lower case."""
    run, word = ranges(start, sizes)
    place, shapes = word - start[run], words.shapes[word]
    gaps, capitals = np.zeros(len(start), np.uint16), np.zeros(len(start), np.uint8)
    np.bitwise_or.at(gaps, run, np.where(place < sizes[run] - 1, shapes & GAP, 0))
    np.bitwise_or.at(capitals, run, ((shapes & (UPPER | LOWER) != LOWER) << place).astype(np.uint8))
    return gaps, capitals
