"""Text as arrays of words, cut and folded as SQLite FTS5's `unicode61` tokenizer does it.

A word is a run of letters and digits. Case and Latin accents do not count. Each word is known
by a 64-bit hash of its folded letters, so that no step loops over the text in Python.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The bits of a shape: what a word is written with, and what stands between it and the next.
UPPER, LOWER, SPACE, STOP, COMMA, BRACKET, QUOTE, LINE, HYPHEN, APOSTROPHE, AND, OTHER = (
    1 << bit for bit in range(12)
)
CASE = UPPER | LOWER
GAP = SPACE | STOP | COMMA | BRACKET | QUOTE | LINE | HYPHEN | APOSTROPHE | AND | OTHER

_PUNCTUATION = {
    character: bit
    for characters, bit in (
        (".!?…。", STOP),
        (",;:–—、", COMMA),
        ("()[]{}", BRACKET),
        ('"“”„«»', QUOTE),
        ("\n\r\u2028\u2029", LINE),
        ("-‐‑", HYPHEN),
        ("'‘’`´", APOSTROPHE),
        ("&+", AND),
    )
    for character in characters
}
_ACCENTS = frozenset(  # the combining marks that Latin letters are composed with
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0309\u030a\u030b\u030c\u030f\u0311\u031b"
    "\u0323\u0324\u0325\u0326\u0327\u0328\u032d\u032e\u0330\u0331"
)
_SEPARATOR, _ACCENT, _UNSEEN = 0, 0x110000, 0x110001
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2⁶⁴

# By code point, filled in as characters turn up: all of Unicode would take a second.
_folded = np.full(0x110000, _UNSEEN, np.uint32)
_shape = np.zeros(0x110000, np.uint16)


class Words(NamedTuple):
    """The words of some texts, one text after another."""

    hashes: NDArray[np.uint64]
    starts: NDArray[np.intp]  # character offsets into the joined texts
    ends: NDArray[np.intp]
    first_word: NDArray[np.intp]  # of each text, and then the number of words
    first_character: NDArray[np.intp]
    codes: NDArray[np.intp]  # the code points of the joined texts


def split_words(texts: Sequence[str]) -> Words:
    joined = "\n".join(["", *texts, ""])
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.intp)
    letters = _folded.take(codes, mode="wrap")  # which spares the check of bounds
    kept = None
    if letters.max() >= _ACCENT:
        _learn(np.unique(codes[letters == _UNSEEN]).tolist())
        letters = _folded.take(codes)
        kept = np.flatnonzero(letters != _ACCENT)
        letters = letters[kept]
    inside = letters != _SEPARATOR
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    before, last = edges[::2], edges[1::2]

    # A polynomial hash of any stretch is a difference of two running sums, shifted back.
    # A word is followed by a zero, so summing in pairs loses nothing and halves the slowest step.
    powers, inverse_powers = _powers(len(letters).bit_length())
    terms = letters * powers[: len(letters)]
    sums = np.cumsum(terms[:-1:2] + terms[1::2]).take(last >> 1)
    sums[1:] -= sums[:-1].copy()
    hashes = mix(sums * inverse_powers.take(before))

    starts, ends = before + 1, last + 1
    if kept is not None:
        starts, ends = kept[starts], kept[ends]
    first_character = np.cumsum([1] + [len(text) + 1 for text in texts])
    first_word = np.searchsorted(starts, first_character)
    return Words(hashes, starts, ends, first_word, first_character, codes)


def word_shapes(words: Words) -> NDArray[np.uint16]:
    """The shape of each word. The dot of an initial, or of a title such as "Dr.", is a space."""
    shapes: NDArray[np.uint16] = np.bitwise_or.reduceat(_shape.take(words.codes), words.starts)
    # A line break hides the punctuation around it, some of which may belong to another text.
    broken = np.flatnonzero(shapes & LINE != 0)
    shapes[broken] = shapes[broken] & CASE | LINE
    dotted = np.flatnonzero(shapes & (STOP | UPPER) == STOP | UPPER)
    longest = np.where(shapes[dotted] & LOWER, 2, 1)
    initials = dotted[words.ends[dotted] - words.starts[dotted] <= longest]
    shapes[initials] = shapes[initials] & ~np.uint16(STOP) | SPACE
    return shapes


def hashes_of(vocabulary: str) -> NDArray[np.uint64]:
    return split_words([vocabulary]).hashes


def mix(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scramble hashes one to one, so that sums of them do not collide."""
    return (hashes ^ (hashes >> np.uint64(32))) * np.uint64(_BASE)


@cache
def _powers(bits: int) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    return (
        np.cumprod(np.full(1 << bits, _BASE, np.uint64), dtype=np.uint64),
        np.cumprod(np.full(1 << bits, pow(_BASE, -1, 1 << 64), np.uint64), dtype=np.uint64),
    )


def _learn(codes: list[int]) -> None:
    for code in codes:
        _shape[code], _folded[code] = _describe(chr(code))


def _describe(character: str) -> tuple[int, int]:
    """The shape bit of a character, and its folded code point."""
    if character in _ACCENTS:
        return 0, _ACCENT
    category = unicodedata.category(character)
    if category[0] not in "LN" and category != "Co":
        return _PUNCTUATION.get(character, SPACE if character.isspace() else OTHER), _SEPARATOR
    folded = min(character.casefold(), character.lower(), key=len)
    base = unicodedata.normalize("NFD", folded)[0]
    case = UPPER if character.isupper() else LOWER if character.islower() else 0
    return case, ord(base if base.isascii() else folded[0])
