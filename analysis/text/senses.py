"""Which literal matches really mean the term."""

import numpy as np
from numpy.typing import NDArray

from analysis.text.phrases import Phrases
from analysis.text.scan import phrase_shapes
from analysis.text.words import BRACKET, COMMA, GAP, LOWER, SPACE, STOP, UPPER

Matches = NDArray[np.void]

_BREAKS = STOP | COMMA | BRACKET


def unbroken(found: Matches, phrases: Phrases) -> Matches:
    """The matches that no punctuation cuts and no longer match contains."""
    own_gaps, _ = phrase_shapes(phrases.words, phrases.first_word, phrases.sizes)
    found = found[found["inner_gaps"] & _BREAKS & ~own_gaps[found["phrase"]] == 0]
    start = (found["document"].astype(np.int64) << 32) + found["position"]
    end = start + phrases.sizes[found["phrase"]]
    reach = np.concatenate(([-1], np.maximum.accumulate(end)))
    from_before = reach[np.searchsorted(start, start)]
    from_here = reach[np.searchsorted(start, start, "right")]
    return found[(from_before < end) & (from_here <= end)]


def meant_as_names(found: Matches, phrases: Phrases, cases: NDArray[np.int32]) -> Matches:
    capital = (found["last"] & (UPPER | LOWER) != LOWER) | found["caseless"]
    single = phrases.sizes[found["phrase"]] == 1
    before, after = found["shapes"][:, 1], found["shapes"][:, 2]
    longer = (before & UPPER > 0) & (before & GAP == SPACE)
    longer |= (after & UPPER > 0) & (found["last"] & GAP == SPACE)
    return found[capital & ~(single & longer)]
