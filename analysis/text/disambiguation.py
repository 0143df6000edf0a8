"""Telling Chicago the band from Chicago the city, with no labels and no list of artists.

Names that can mean nothing else show which words stand beside an artist, and all other capitalised
words show which stand beside anything else. Their ratio is the evidence of one match (naive Bayes).
A name keeps one sense within a document (Gale, Church and Yarowsky 1992), so the evidence there is
pooled, and expectation-maximisation finds the share of documents in which each name is the artist.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.text.cues import AS_CUE, OPENS_SENTENCE, adjoins
from analysis.text.orthography import Mask, Names, among, outermost
from analysis.text.phrases import Phrases
from analysis.text.scan import Matches, places
from analysis.text.words import (
    AND,
    BRACKET,
    CASE,
    COMMA,
    GAP,
    LINE,
    QUOTE,
    SPACE,
    STOP,
    UPPER,
    hashes_of,
)

Floats = NDArray[np.float64]

# The constants here are chosen. Evidence, as the logarithm of a likelihood ratio:
LISTED = 3.0  # in a list with a certain name
MUSICAL = 1.5  # "the band X", "X toured": what a corpus too small to learn from can go by
TITLED = 5.0  # the document's title is the name
TITLE_IS_LONGER = -30.0  # in "Kate Bush", "Bush" is she
ALSO_LONGER = -3.0  # the document uses the name as somebody's surname
UNLIKELY = -3.0  # "Prince of Wales", "the WHO", a quoted song title
UNINFORMED = -2.0  # an ordinary word that opens a sentence has its capital anyway
DISTINCTIVE = 3.0  # above this, a match stands where hardly anything but an artist would
VETO = -2.5  # below this, a match is dropped even where its document means the artist

SMOOTHING = 3.0  # added to the seen and the expected count of a cue
PRIOR_DOCUMENTS = 4.0  # the weight of the prior share against the one in the corpus
PRIOR_SHARE = 0.8
LEAST_SHARE = 0.01
TRUSTED_SHARE = 0.78  # from here on a name teaches the next round
LEEWAY = 0.6  # of the usual rate of distinctive matches, from which a name is not doubted
FEW_DOCUMENTS = 50  # too few for that rate to be relied on
ROUNDS, STEPS = 2, 20

_CONNECTIVES = hashes_of("and or the")
_VERBS = hashes_of("is are was were has have had s")
_OF = hashes_of("of")
_ROLES = hashes_of("band group duo singer rapper musician artist composer")
_DEEDS = hashes_of(
    "album albums concert tour song songs frontman singer guitarist drummer bassist"
    " released recorded toured played plays performed sang sings formed headlined"
)


def meant_as_names(found: Matches, phrases: Phrases, tallies: NDArray[np.int32]) -> Matches:
    """The matches that name the artist."""
    names = Names(phrases, tallies)
    if not len(found) or names.are_plain_words():
        return found.compress(outermost(found, phrases))
    found = found[names.in_case(found)]
    left, right = names.in_longer_name(found)
    alone = outermost(found, phrases) & ~left & ~right
    of_document = _document_evidence(found, left, alone)[alone]
    found = found[alone]

    phrase, fixed = found["phrase"], _fixed_evidence(found, names)
    use = _uses(found)
    weight = 1 / np.bincount(use)[use]  # so that a name counts once in a document
    doubtful = names.doubtful[phrase]
    certain = ~doubtful
    for _ in range(ROUNDS):
        plain = fixed + LISTED * _listed(found, certain, phrases)
        own = plain + _learned_evidence(found, certain, tallies)
        # Matches in one document are far from independent, so their ratios are averaged.
        pooled = np.bincount(use, np.exp(own) * weight)[use] * np.exp(of_document)
        judged = doubtful & (plain > VETO)
        share = np.minimum(
            _shares(pooled[judged], phrase[judged], weight[judged], names),
            _ceilings(own > DISTINCTIVE, phrase, weight, certain, names),
        ).clip(LEAST_SHARE)[phrase]
        kept = ~doubtful | judged & (share * pooled > 1 - share)
        certain = ~doubtful | kept & (share > TRUSTED_SHARE)
    return found.compress(kept)


def _uses(found: Matches) -> NDArray[np.intp]:
    """A number that is shared by the matches of one name in one document."""
    return np.unique(places(found["document"], found["phrase"]), return_inverse=True)[1]


def _document_evidence(found: Matches, extended: Mask, alone: Mask) -> Floats:
    use = _uses(found)

    def anywhere(mask: Mask) -> Mask:
        return np.bincount(use, mask)[use] > 0

    whole_title = found["in_title"] & (found["position"] == 0) & alone
    whole_title &= found["last"] & (LINE | BRACKET) != 0
    in_longer = ALSO_LONGER * anywhere(extended)
    in_longer += TITLE_IS_LONGER * anywhere(~alone & found["in_title"])
    return np.where(anywhere(whole_title), TITLED, in_longer)


def _fixed_evidence(found: Matches, names: Names) -> Floats:
    phrase = found["phrase"]
    _, before, after, beyond = found["shapes"].T
    short, ordinary = names.one_word[phrase], names.ordinary[phrase]
    musical = adjoins(before) & among(found["before"], _ROLES)
    musical |= adjoins(found["last"]) & among(found["after"], _DEEDS)
    unlikely = adjoins(found["last"]) & among(found["after"], _OF) & adjoins(after)
    unlikely &= short & (beyond & UPPER != 0)
    unlikely |= ordinary & (before & QUOTE != 0) & (found["last"] & QUOTE != 0)
    unlikely |= ordinary & (found["head"] & CASE == UPPER) & (names.spelled[0][phrase] == CASE)
    opening = (before & OPENS_SENTENCE != 0) & (names.phrases.sizes[phrase] == 1)
    interjected = (found["last"] & (COMMA | STOP) != 0) & (after & CASE != CASE)
    unlikely |= opening & interjected & ~names.known_as_name[phrase]
    uninformed = opening & ordinary & ~musical & ~among(found["after"], _VERBS)
    evidence: Floats = MUSICAL * musical + UNLIKELY * unlikely + UNINFORMED * uninformed
    return evidence


def _learned_evidence(found: Matches, certain: Mask, tallies: NDArray[np.int32]) -> Floats:
    """Σ log (seen + s) / (expected + s) over the cues on either side of each match."""
    others = tallies[AS_CUE]
    opening = found["shapes"][:, 1] & OPENS_SENTENCE != 0
    training_cues = found["cues"][certain & ~opening].ravel()
    seen = np.bincount(training_cues, minlength=len(others))[found["cues"]]
    expected = others[found["cues"]] * (len(training_cues) / max(others.sum(), 1))
    left, right = np.log((seen + SMOOTHING) / (expected + SMOOTHING)).T
    evidence: Floats = np.where(opening, 0, left) + right
    return evidence


def _listed(found: Matches, certain: Mask, phrases: Phrases) -> Mask:
    """Which matches stand in a list, joined by commas or "and", with another that is certain."""
    start = places(found["document"], found["position"])
    between = start[1:] - start[:-1] - phrases.sizes[found["phrase"][:-1]]
    gap = found["last"][:-1] & GAP
    linked = (between == 0) & (gap & (COMMA | AND) != 0)
    linked |= (between == 1) & among(found["after"][:-1], _CONNECTIVES)
    linked &= gap & ~np.uint16(SPACE | COMMA | AND) == 0
    chain = np.cumsum(np.append(False, ~linked))[: len(found)]
    listed: Mask = np.bincount(chain, certain)[chain] > certain
    return listed


def _shares(ratio: Floats, phrase: NDArray[np.int32], weight: Floats, names: Names) -> Floats:
    """For each name, the share of the documents using it that mean the artist."""
    count = len(names.doubtful)
    documents = np.bincount(phrase, weight, count)
    share: Floats = np.full(count, PRIOR_SHARE)
    for _ in range(STEPS):
        odds = (share / (1 - share))[phrase] * ratio
        meant = np.bincount(phrase, weight * odds / (1 + odds), count)
        share = (meant + PRIOR_DOCUMENTS * PRIOR_SHARE) / (documents + PRIOR_DOCUMENTS)
    return share


def _ceilings(
    distinctive: Mask, phrase: NDArray[np.int32], weight: Floats, certain: Mask, names: Names
) -> Floats:
    """A name that seldom stands where only an artist would is seldom the artist."""
    count = len(names.doubtful)
    rate = (weight * distinctive)[certain].sum() / (weight[certain].sum() + FEW_DOCUMENTS)
    seen = np.bincount(phrase, weight * distinctive, count)
    expected = rate * np.bincount(phrase, weight, count)
    ceilings: Floats = (seen + 1) / (LEEWAY * expected + 1)
    return ceilings
