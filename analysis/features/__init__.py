"""The kinds of evidence. Each is one module here, and one entry in `KINDS`."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence
from analysis.features.hits import Hits
from analysis.features.kind import EvidenceKind, made_from
from analysis.features.listens import Listens
from analysis.features.playlists import Playlists
from analysis.features.scope import Scope
from analysis.features.similar import SimilarLists
from analysis.features.sound import Sound
from analysis.features.tags import Tags
from analysis.features.text import Text
from analysis.linalg import row_sizes
from crawler.errors import BandkinError, choose

__all__ = [
    "KINDS",
    "LISTS",
    "EvidenceKind",
    "Scope",
    "amounts_of",
    "made_from",
    "popularity",
    "stored_kinds",
]

KINDS: dict[str, EvidenceKind] = {
    kind.name: kind
    for kind in (Tags(), Playlists(), Listens(), Text(), Hits(), SimilarLists(), Sound())
}
LISTS = tuple(name for name, kind in KINDS.items() if kind.columns_are_lists)


def stored_kinds(evidence: Evidence, asked: Iterable[str] | None = None) -> list[str]:
    """The kinds that were asked for, which must be stored; by default all that are."""
    wanted = {name: choose("kind of evidence", name, KINDS) for name in asked or ()}
    for name, kind in wanted.items():
        if not kind.is_stored(evidence):
            raise BandkinError(f"No {name} evidence is stored. Get some with {kind.remedy}.")
    found = [
        n for n, kind in KINDS.items() if (n in wanted if wanted else kind.is_stored(evidence))
    ]
    if not found:
        raise BandkinError("No evidence is stored. Run `bandkin harvest` or `bandkin import`.")
    return found


def amounts_of(evidence: Evidence, kinds: Iterable[str]) -> NDArray[np.int64]:
    """For every artist, how many tags, playlists, listeners… it has in all."""
    sizes = (row_sizes(KINDS[kind].cached_matrix(evidence)) for kind in kinds)
    return sum(sizes, np.zeros(len(evidence.artists), np.int64))


def popularity(evidence: Evidence, kinds: Iterable[str]) -> NDArray[np.int64]:
    """The amounts of the collection's artists."""
    return amounts_of(evidence, kinds)[: evidence.artists.size]
