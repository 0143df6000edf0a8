"""The cues around a match, and their counts over the whole corpus, for disambiguating names."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.text.phrases import Indices
from analysis.text.words import (
    CASE,
    GAP,
    HYPHEN,
    LINE,
    LOWER,
    QUOTE,
    SPACE,
    STOP,
    UPPER,
    Words,
    hashes_of,
    mix,
)

Shapes = NDArray[np.uint16]
Hashes = NDArray[np.uint64]

# Words and cues are tallied by their hashes in a table of fixed size, whatever the corpus.
BUCKET_BITS = 22
IN_LOWER_CASE, CAPITALISED, AS_CUE = TALLIES = range(3)

OPENS_SENTENCE = STOP | LINE | QUOTE
ARTICLE = hashes_of("the")[0]

CONTEXT_FIELDS = [
    ("head", np.uint16),  # the shape of its first word after any article
    ("last", np.uint16),
    ("shapes", np.uint16, 4),  # of the two words before it and the two after it
    ("before", np.int32),  # the buckets of the words beside it
    ("after", np.int32),
    ("cues", np.int32, 2),
    ("in_title", np.bool_),
    ("caseless", np.bool_),  # its document is all in one case
]


def bucket(hashes: Hashes) -> NDArray[np.int64]:
    return (hashes >> np.uint64(64 - BUCKET_BITS)).view(np.int64)


def no_tallies() -> NDArray[np.int32]:
    return np.zeros((len(TALLIES), 1 << BUCKET_BITS), np.int32)


def caseless_documents(words: Words, shapes: Shapes) -> NDArray[np.bool_]:
    """Which documents have a text all in one case. Titles and texts alternate in `words`."""
    used = np.bitwise_or.reduceat(np.append(shapes, np.uint16(0)), words.first_word)
    empty = np.diff(words.first_word)[1::2] == 0
    caseless: NDArray[np.bool_] = (used[1::2] & CASE != CASE) & ~empty
    return caseless


def tally(
    tallies: NDArray[np.int32], words: Words, shapes: Shapes, caseless: NDArray[np.bool_]
) -> None:
    """Count each word's case where it tells something, and the cues of one-word proper names."""
    cased = np.repeat(~caseless, np.diff(words.first_word[::2]))
    capital = (shapes & UPPER != 0) & cased
    opening = np.roll(shapes, 1) & OPENS_SENTENCE != 0
    joined = capital & np.roll(capital, -1) & adjoins(shapes)
    lone = np.flatnonzero(capital & ~opening & ~joined & ~np.roll(joined, 1))
    buckets = bucket(words.hashes)
    for row, counted in (
        (IN_LOWER_CASE, buckets[(shapes & CASE == LOWER) & cased]),
        (CAPITALISED, buckets[capital & ~opening]),
        (AS_CUE, _cues(words.hashes, shapes, lone, lone).ravel()),
    ):
        np.add.at(tallies[row], counted, np.int32(1))


def adjoins(shapes: Shapes) -> NDArray[np.bool_]:
    """Whether only a space or a hyphen leads on to the next word."""
    adjoining: NDArray[np.bool_] = (shapes & GAP == SPACE) | (shapes & GAP == HYPHEN)
    return adjoining


def record_context(
    found: NDArray[Any], words: Words, shapes: Shapes, first: Indices, last: Indices
) -> None:
    head = np.minimum(first + (words.hashes[first] == ARTICLE), last)
    found["head"], found["last"] = shapes[head], shapes[last]
    # Wrapping around is harmless here and below: the last word of a batch ends a line.
    around = np.stack([first - 2, first - 1, last + 1, last + 2], axis=1)
    found["shapes"] = shapes.take(around, mode="wrap")
    found["before"], found["after"] = bucket(words.hashes.take(around[:, 1:3], mode="wrap")).T
    found["cues"] = _cues(words.hashes, shapes, head, last)


def _cues(hashes: Hashes, shapes: Shapes, first: Indices, last: Indices) -> NDArray[np.int64]:
    """The buckets of what precedes and what follows each name; an article is passed over."""
    before = first - 1
    before -= (hashes[before] == ARTICLE) & (shapes[before] & GAP == SPACE)
    before %= len(shapes)
    after, beyond = (last + 1) % len(shapes), (last + 2) % len(shapes)
    leads_in = (shapes[before - 1] & (UPPER | GAP)) == UPPER | SPACE
    leads_on = (shapes[beyond] & UPPER != 0) & (shapes[after] & GAP == SPACE)
    left = _cue(shapes[before], hashes[before], shapes[before], leads_in)
    right = _cue(shapes[last], hashes[after], shapes[after], leads_on)
    return bucket(mix(np.stack([left, mix(right + np.uint64(1))], axis=1)))


def _cue(earlier: Shapes, word: Hashes, shape: Shapes, capital_beyond: NDArray[np.bool_]) -> Hashes:
    """The gap, the word across it, and whether a capital comes next, as in "Live at Leeds"."""
    spelled = np.where(shape & CASE == LOWER, word + capital_beyond, shape & CASE)
    same_sentence = earlier & (STOP | LINE) == 0
    return mix(mix(spelled * same_sentence) + (earlier & GAP))
