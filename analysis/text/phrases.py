"""Finding any number of phrases in one pass over the words of a text."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.text.words import GAP, Words, mix, split_words, word_shapes

Indices = NDArray[np.intp]

_GOES_ON, _ENDS = 1, 2
_SLOTS_PER_WORD = 64  # so few words pass the sieve by chance


class Phrases:
    """A phrase is known by a hash chained over its words. One without words is never found."""

    def __init__(self, spellings: Sequence[str]) -> None:
        self.words = split_words([unicodedata.normalize("NFC", text) for text in spellings])
        self.first_word = self.words.first_word[:-1]
        self.sizes = np.diff(self.words.first_word)
        self.shapes = word_shapes(self.words)
        self.inner_gaps = inner_gaps(self.shapes, self.first_word, self.sizes)
        bits = (_SLOTS_PER_WORD * (len(self.words.hashes) + 1)).bit_length()
        self._shift = np.uint64(64 - bits)
        self._sieve = np.zeros(1 << bits, np.uint8)
        keys = np.zeros(len(spellings), np.uint64)
        self.longest = int(self.sizes.max(initial=0))
        for size in range(self.longest):
            longer = np.flatnonzero(self.sizes > size)
            keys[longer] = mix(keys[longer]) + self.words.hashes[self.first_word[longer] + size]
            marks = np.where(self.sizes[longer] == size + 1, _ENDS, _GOES_ON).astype(np.uint8)
            np.bitwise_or.at(self._sieve, self._slots(keys[longer]), marks)
        self._by_key = np.argsort(keys, kind="stable")
        self._sorted_keys = keys[self._by_key]

    def find(self, words: Words) -> tuple[Indices, Indices]:
        """The phrase and the first word of every match, overlapping ones too, in text order."""
        marks = self._sieve.take(self._slots(words.hashes))
        starts = np.flatnonzero(marks != 0)
        keys, marks = words.hashes[starts], marks[starts]
        found_keys, found_starts = [keys[:0]], [starts[:0]]
        for size in range(1, self.longest + 1):
            ending = np.flatnonzero(marks >= _ENDS)
            found_keys.append(keys[ending])
            found_starts.append(starts[ending])
            going = np.flatnonzero((marks & _GOES_ON).view(np.bool_))
            if not len(going):
                break
            starts = starts[going]
            keys = mix(keys[going]) + words.hashes.take(starts + size, mode="clip")
            marks = self._sieve.take(self._slots(keys))

        match, rank = equal_pairs(np.concatenate(found_keys), self._sorted_keys)
        phrases, starts = self._by_key[rank], np.concatenate(found_starts)[match]
        text_ends = words.first_word[np.searchsorted(words.first_word, starts, "right")]
        whole = np.flatnonzero(starts + self.sizes[phrases] <= text_ends)
        whole = whole[np.argsort(starts[whole], kind="stable")]
        return phrases[whole], starts[whole]

    def _slots(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        return (keys >> self._shift).view(np.int64)


def inner_gaps(shapes: NDArray[np.uint16], starts: Indices, sizes: Indices) -> NDArray[np.uint16]:
    """What stands between the words of each run."""
    run, word = ranges(starts, np.maximum(sizes - 1, 0))
    gaps = np.zeros(len(starts), np.uint16)
    np.bitwise_or.at(gaps, run, shapes[word] & GAP)
    return gaps


def equal_pairs(
    keys: NDArray[np.integer], sorted_keys: NDArray[np.integer]
) -> tuple[Indices, Indices]:
    """Every `i` and `j` for which `keys[i] == sorted_keys[j]`."""
    first = np.searchsorted(sorted_keys, keys)
    return ranges(first, np.searchsorted(sorted_keys, keys, "right") - first)


def ranges(starts: NDArray[np.integer], sizes: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """For each member of the ranges, its range and its value."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner]
