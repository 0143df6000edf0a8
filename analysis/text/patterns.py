"""Phrases with slots, such as "{other} artists like {term}", matched by joining mentions."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.text.mentions import Mentions
from analysis.text.phrases import Indices, equal_pairs
from analysis.text.words import hashes_of

TERM, OTHER = "{term}", "{other}"
_SLOT = re.compile(f"({re.escape(TERM)}|{re.escape(OTHER)})")


class Filled(NamedTuple):
    """For each occurrence of a pattern its document, and the mention of each of its parts."""

    document: NDArray[np.int32]
    mention: dict[str, Indices]


def pattern_parts(pattern: str, *, without: str = "") -> list[str]:
    """The slots and the stretches of words between them; the slot `without` is left out."""
    parts = _SLOT.split(pattern.replace(without, " ") if without else pattern)
    return [part for part in parts if len(hashes_of(part))]


def fill(parts: list[str], found: Mapping[str, Mentions]) -> Filled:
    """Where the parts follow one another. A slot that comes twice holds the same term."""
    first, *others = parts
    mention = {first: np.arange(len(found[first]))}
    ends = found[first].places() + found[first].size
    for part in others:
        before, following = equal_pairs(ends, found[part].places())
        if part in mention:
            same = found[part].term[following] == found[part].term[mention[part][before]]
            before, following = before[same], following[same]
        mention = {name: chosen[before] for name, chosen in mention.items()} | {part: following}
        ends = ends[before] + found[part].size[following]
    return Filled(found[first].document[mention[first]], mention)
