"""Which literal matches can mean the term, going by punctuation, case and adjoining words.

Which words are ordinary ones is learned from the corpus: those that it often writes in lower case.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.text.cues import (
    ARTICLE,
    CAPITALISED,
    IN_LOWER_CASE,
    OPENS_SENTENCE,
    adjoins,
    bucket,
)
from analysis.text.phrases import Phrases, ranges
from analysis.text.scan import Matches, places
from analysis.text.words import (
    AND,
    APOSTROPHE,
    BRACKET,
    CASE,
    COMMA,
    GAP,
    LOWER,
    STOP,
    UPPER,
    hashes_of,
)

Mask = NDArray[np.bool_]
Buckets = NDArray[np.integer]

# Chosen.
ORDINARY_SHARE = 0.03  # of its occurrences in lower case, from which a word is an ordinary one
COMMON_SHARE = 0.6  # from which its capital is owed to the start of a sentence
PLAIN_SHARE = 0.8  # of a lower-case list that is ordinary words, from which it is taken as such
PROPER_COUNT = 3  # of capitalised occurrences, from which any other word is known as a name
FULL_NAME_SHARE = 0.6  # of the words before a surname, from which one is its first name
FULL_NAME_USE = 0.1  # the least share of a surname's matches that have that first name

# They open sentences in a corpus of any size, even one too small to show them in lower case.
_FUNCTION_WORDS = hashes_of(
    "a after although an and as at because before both but by during even for from if in like"
    " of on once only or since so than that the then though to unlike until when while with"
)
_THE, _I, _POSSESSIVE = hashes_of("the"), hashes_of("i"), hashes_of("s")


def among(buckets: Buckets, words: NDArray[np.uint64]) -> Mask:
    return np.isin(buckets, bucket(words))


def unbroken(found: Matches, phrases: Phrases, *, names: bool) -> Matches:
    """The matches that no punctuation cuts, unless their spelling has it too."""
    breaks = np.full(len(phrases.sizes), STOP | COMMA | BRACKET, np.uint16)
    if names:  # long names are often typed without their commas
        breaks[phrases.sizes > 2] = STOP | BRACKET
    own, gaps = phrases.inner_gaps[found["phrase"]], found["inner_gaps"]
    whole = (gaps & breaks[found["phrase"]] & ~own == 0) & (own & AND & ~gaps == 0)
    return found.compress(whole)


def outermost(found: Matches, phrases: Phrases) -> Mask:
    """Which matches lie inside no longer one."""
    start = places(found["document"], found["position"])
    end = start + phrases.sizes[found["phrase"]]
    reach = np.concatenate(([-1], np.maximum.accumulate(end)))
    from_before = reach[np.searchsorted(start, start)]
    from_here = reach[np.searchsorted(start, start, "right")]
    outer: Mask = (from_before < end) & (from_here <= end)
    return outer


class Names:
    """What the corpus says about the words of some names."""

    def __init__(self, phrases: Phrases, tallies: NDArray[np.int32]) -> None:
        self.phrases = phrases
        self.tallies = tallies
        owner, word = ranges(phrases.first_word, phrases.sizes)
        hashes, count = phrases.words.hashes[word], len(phrases.sizes)
        article = (hashes == ARTICLE) & (word == phrases.first_word[owner])
        self.one_word = np.bincount(owner, ~article, count) <= 1
        self.ordinary = np.bincount(owner, ~self.is_ordinary(bucket(hashes)), count) == 0
        capitalised = self.tallies[CAPITALISED, bucket(hashes)]
        self.known_as_name = ~self.ordinary & (np.bincount(owner, capitalised, count) > 0)
        self.doubtful = self.one_word | self.ordinary

    def are_plain_words(self) -> bool:
        """A list such as "jazz", "blues", "swing" holds no names: it is all in lower case."""
        return not (self.phrases.shapes & UPPER).any() and self.ordinary.mean() > PLAIN_SHARE

    def is_ordinary(self, words: Buckets, share: float = ORDINARY_SHARE) -> Mask:
        lower, capitalised = self.tallies[IN_LOWER_CASE, words], self.tallies[CAPITALISED, words]
        often: Mask = lower > share * (lower + capitalised)
        return often | among(words, _FUNCTION_WORDS)

    def is_proper(self, words: Buckets) -> Mask:
        attested: Mask = self.tallies[CAPITALISED, words] >= PROPER_COUNT
        return attested & ~self.is_ordinary(words)

    @cached_property
    def spelled(self) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """The case of each name's first word after any article, and of its last word."""
        phrases = self.phrases
        first, last = phrases.first_word, phrases.first_word + phrases.sizes - 1
        shapes = np.append(phrases.shapes, np.uint16(CASE))
        head = np.minimum(
            first + (np.append(phrases.words.hashes, ARTICLE)[first] == ARTICLE), last
        )
        cases = shapes[head] & CASE, shapes[last] & CASE
        if np.count_nonzero(cases[0] == CASE) * 2 > len(first):
            return cases
        # In a list that is all in one case, the case of a name says nothing about it.
        elided = (shapes[last - 1] & GAP == APOSTROPHE) & (phrases.sizes > 1)
        return np.full_like(cases[0], CASE), np.where(elided, LOWER, CASE)

    def in_case(self, found: Matches) -> Mask:
        """A name that could be ordinary words needs its capitals."""
        phrase = found["phrase"]
        head, last = self.spelled
        lacking = (found["head"] & CASE == LOWER) & (head[phrase] != LOWER)
        lacking |= (found["last"] & CASE == LOWER) & (last[phrase] != LOWER)
        fitting: Mask = (
            ~lacking | ~self.ordinary[phrase] | (found["caseless"] & ~self.one_word[phrase])
        )
        return fitting

    def in_longer_name(self, found: Matches) -> tuple[Mask, Mask]:
        """Whether each match goes on from a word before it ("Kate Bush"), or into one after it."""
        phrase = found["phrase"]
        earlier, before, after, _ = found["shapes"].T
        cased = ~found["caseless"]
        left = cased & (before & UPPER != 0) & adjoins(before) & ~among(found["before"], _THE)
        left &= ~((earlier & OPENS_SENTENCE != 0) & self.is_ordinary(found["before"], COMMON_SHARE))
        right = cased & (after & UPPER != 0) & adjoins(found["last"]) & ~among(found["after"], _I)
        # "Miles Davis Quintet" mentions him, but "John Lee Hooker" does not mention John Lee.
        short = self.one_word[phrase]
        left &= short | self.is_proper(found["before"])
        right &= short | self.is_proper(found["after"])
        left &= self.ordinary[phrase] | ~among(found["before"], _FUNCTION_WORDS)
        left &= ~self._with_first_name(found, left)
        left |= short & (before & GAP == APOSTROPHE) & (before & CASE == UPPER)
        right |= short & (found["last"] & GAP == APOSTROPHE) & ~among(found["after"], _POSSESSIVE)
        return left, right

    def _with_first_name(self, found: Matches, extended: Mask) -> Mask:
        """Where the name is a surname with one usual bearer, as "Monet" is with "Claude"."""
        phrase, count = found["phrase"], len(self.ordinary)
        asked: Mask = extended & self.one_word[phrase] & ~self.ordinary[phrase]
        asked &= ~self.is_ordinary(found["before"])
        _, pair, uses = np.unique(
            places(phrase[asked], found["before"][asked]), return_inverse=True, return_counts=True
        )
        needed = np.maximum(
            FULL_NAME_SHARE * np.bincount(phrase[extended], minlength=count),
            FULL_NAME_USE * np.bincount(phrase, minlength=count),
        )
        asked[asked] = uses[pair] >= needed[phrase[asked]]
        return asked
