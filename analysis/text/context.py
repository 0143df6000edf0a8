"""Telling Chicago the band from Chicago the city, with no labels and no list of artists.

Names that can mean nothing else show which words stand beside an artist, and all other capitalised
words show which stand beside anything else. Their ratio is the evidence of one match (naive Bayes).
A name keeps one sense within a document (Gale, Church and Yarowsky 1992), so the evidence there is
pooled, and expectation-maximisation finds the share of documents in which each name is the artist.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.text.phrases import Phrases
from analysis.text.scan import Matches, places
from analysis.text.senses import Mask, Names, among, outermost
from analysis.text.setting import AS_CUE, OPENS_SENTENCE, adjoins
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

# Evidence, as the logarithm of a likelihood ratio.
LISTED = 3.0  # in a list with a certain name
MUSICAL = 1.5  # "the band X", "X toured": what a corpus too small to learn from can go by
TITLED = 6.0  # the document's title is the name
TITLE_IS_LONGER = -30.0  # in "Kate Bush", "Bush" is she
ALSO_LONGER = -3.0  # the document uses the name as somebody's surname
UNLIKELY = -3.0  # "Prince of Wales", "the WHO", a quoted song title
UNINFORMED = -1.5  # an ordinary word that opens a sentence has its capital anyway
LEAST_SHARE = 0.01
TELLING = 3.0
LEEWAY = 0.6
POWER = 1.5
VETO = -2.5  # below this, a match is dropped even where its document means the artist

SMOOTHING = 3.0  # added to the seen and the expected count of a cue
PRIOR_DOCUMENTS = 4.0  # the weight of the shares below against those in the corpus
PRIOR_SHARE, PRIOR_SHARE_IF_ORDINARY = 0.85, 0.6
TRUSTED_SHARE = 0.85  # from here on a name teaches the next round
ROUNDS, STEPS = 2, 20

_CONNECTIVES = hashes_of("and or the")
_OF = hashes_of("of")
_ROLES = hashes_of("band group duo singer rapper musician artist composer")
_DEEDS = hashes_of(
    "album albums concert tour song songs frontman singer guitarist drummer bassist"
    " released recorded toured played plays performed sang sings formed headlined"
)


def meant_as_names(found: Matches, phrases: Phrases, tallies: NDArray[np.int32]) -> Matches:
    """The matches that name the artist."""
    names = Names(phrases, tallies)
    found = found[names.in_case(found)]
    left, right = names.in_longer_name(found)
    alone = outermost(found, phrases) & ~left & ~right
    # A "use" is one name in one document.
    uses, use = np.unique(places(found["phrase"], found["document"]), return_inverse=True)
    phrase_of_use = uses >> 32
    pooled = _document_evidence(found, left, alone, use, len(uses))

    found, use = found[alone], use[alone]
    phrase, fixed = found["phrase"], _fixed_evidence(found, names)
    repeats = np.bincount(use, minlength=len(uses))
    certain = ~names.doubtful[phrase]
    for _ in range(ROUNDS):
        own = fixed + _learned_evidence(found, certain, tallies)
        own += LISTED * _listed(found, certain, phrases)
        # Matches in one document are far from independent, so their sum is damped.
        evidence = pooled + np.bincount(use, own, len(uses)) / np.maximum(repeats, 1) ** 0.35
        share = _shares(evidence[repeats > 0], phrase_of_use[repeats > 0], names)
        share = np.minimum(
            share, _ceilings(own > TELLING, phrase, 1 / repeats[use], certain, names)
        )
        believed = _logit(np.maximum(share, LEAST_SHARE))[phrase_of_use] + evidence > 0
        trusted = share[phrase] > TRUSTED_SHARE
        kept = ~names.doubtful[phrase] | believed[use] & (trusted | (own > VETO))
        certain = ~names.doubtful[phrase] | kept & trusted
    return found[kept]


def _document_evidence(
    found: Matches, extended: Mask, alone: Mask, use: NDArray[np.intp], uses: int
) -> Floats:
    def anywhere(mask: Mask) -> Mask:
        return np.bincount(use[mask], minlength=uses) > 0

    ends_title = found["last"] & (LINE | BRACKET) != 0
    opens_title = found["in_title"] & (found["position"] == 0)
    evidence: Floats = (
        TITLED * anywhere(alone & opens_title & ends_title)
        + ALSO_LONGER * anywhere(extended)
        + TITLE_IS_LONGER * anywhere(~alone & found["in_title"])
    )
    return evidence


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
    uninformed = opening & (ordinary | interjected)
    evidence: Floats = MUSICAL * musical + UNLIKELY * unlikely + UNINFORMED * uninformed
    return evidence


def _learned_evidence(found: Matches, certain: Mask, tallies: NDArray[np.int32]) -> Floats:
    """Σ log (seen + s) / (expected + s) over the cues on either side of each match."""
    others = tallies[AS_CUE]
    opening = found["shapes"][:, 1] & OPENS_SENTENCE != 0
    taught = found["cues"][certain & ~opening].ravel()
    seen = np.bincount(taught, minlength=len(others))[found["cues"]]
    expected = others[found["cues"]] * (len(taught) / max(others.sum(), 1))
    left, right = np.log((seen + SMOOTHING) / (expected + SMOOTHING)).T
    evidence: Floats = np.where(opening, 0, left) + right
    return evidence


def _listed(found: Matches, certain: Mask, phrases: Phrases) -> Mask:
    """Which matches are joined to a certain one by a comma or an "and"."""
    start = places(found["document"], found["position"])
    between = start[1:] - start[:-1] - phrases.sizes[found["phrase"][:-1]]
    gap = found["last"][:-1] & GAP
    linked = (between == 0) & (gap & (COMMA | AND) != 0)
    linked |= (between == 1) & among(found["after"][:-1], _CONNECTIVES)
    linked &= gap & ~np.uint16(SPACE | COMMA | AND) == 0
    listed = np.zeros(len(found), np.bool_)
    listed[1:] = linked & certain[:-1]
    listed[:-1] |= linked & certain[1:]
    return listed


def _shares(evidence: Floats, phrase: NDArray[np.int64], names: Names) -> Floats:
    """For each name, the share of the documents using it that mean the artist."""
    prior = np.where(names.ordinary & names.one_word, PRIOR_SHARE_IF_ORDINARY, PRIOR_SHARE)
    asked = names.doubtful[phrase]
    phrase, ratio = phrase[asked], np.exp(np.clip(evidence[asked], -50, 50))
    documents = np.bincount(phrase, minlength=len(prior))
    share: Floats = prior
    for _ in range(STEPS):
        odds = (share / (1 - share))[phrase] * ratio
        meant = np.bincount(phrase, odds / (1 + odds), len(prior))
        share = (meant + PRIOR_DOCUMENTS * prior) / (documents + PRIOR_DOCUMENTS)
    return share


def _ceilings(
    telling: Mask, phrase: NDArray[np.int32], weight: Floats, certain: Mask, names: Names
) -> Floats:
    """A name that seldom stands where only an artist would is seldom the artist."""
    count = len(names.doubtful)
    rate = (weight * telling)[certain].sum() / max(weight[certain].sum(), 1)
    seen = np.bincount(phrase, weight * telling, count)
    expected = rate * np.bincount(phrase, weight, count)
    ceilings: Floats = ((seen + 1) / (LEEWAY * expected + 1)) ** POWER
    return ceilings


def _logit(share: Floats) -> Floats:
    return np.log(share / (1 - share))
