"""From a measure's name and the stored evidence to ranked neighbours, remembered on disk."""

from collections.abc import Iterable

import numpy as np

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.features import KINDS, LISTS, made_from, stored_kinds
from analysis.knn.formulas import Formula
from analysis.knn.ranking import Neighbours, check_pairs
from analysis.linalg import Numbers
from analysis.similarity.items import Items
from analysis.similarity.measures import DEFAULT_MEASURE, measure_of
from analysis.similarity.songs import songs_of
from crawler.errors import BandkinError, UsageError

DEFAULT_TOP = 10
MEASURES_VERSION = 8  # part of the cache key


def neighbours(
    evidence: Evidence,
    *,
    kinds: str | Iterable[str] | None = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
    songs: bool = False,
    among: Numbers | None = None,
) -> Neighbours:
    """The best `top` neighbours of each artist of the collection, among the collection.

    With `songs`, rows and neighbours are the numbers of `songs_of(evidence)`. With `among`,
    they are places in that rising array of any artists.
    """
    check_top(top)
    used = kinds_for(evidence, measure, kinds, songs=songs)
    size = evidence.artists.size if among is None else len(among)
    if among is not None and np.array_equal(among, np.arange(evidence.artists.size)):
        among = None
    if not songs:
        check_pairs(size, top)

    def rank(depth: int) -> Neighbours:
        items = (
            songs_of(evidence).items if songs else Items(evidence, size, chosen=among, kinds=used)
        )
        return measure_of(measure).rank(items, depth)

    if not isinstance(measure, str):
        return rank(top)
    depth = max(top, measure_of(measure).kept)

    def build() -> Arrays:
        return {name: array for name, array in vars(rank(depth)).items() if array is not None}

    name = "-".join(["songs" if songs else "similar" if among is None else "among", measure, *used])
    key = (MEASURES_VERSION, made_from(evidence), depth, among is not None and among.tobytes())
    return Neighbours(**evidence.cache.get(name, key, build)).cut(top)


def check_top(top: int) -> None:
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}.")


def kinds_for(
    evidence: Evidence,
    measure: str | Formula,
    asked: str | Iterable[str] | None,
    *,
    songs: bool = False,
) -> list[str]:
    """The kinds of evidence that a measure will read."""
    _, possible, usual, _ = measure_of(measure)
    name = measure if isinstance(measure, str) else "A formula"
    asked = [asked] if isinstance(asked, str) else list(dict.fromkeys(asked or ()))
    if songs:
        name, possible, asked = "--songs", ["playlists"], asked or ["playlists"]
    for kind in asked:
        if kind in KINDS and kind not in possible:
            raise UsageError(f"{name} cannot use {kind}. It reads {', '.join(possible)}.")
    kinds = [kind for kind in stored_kinds(evidence, asked) if kind in possible]
    if not kinds:
        wanted = (usual or possible)[0]
        raise BandkinError(f"{name} needs {wanted}. Get some with {KINDS[wanted].remedy}.")
    if not asked:
        kinds = [kind for kind in kinds if kind in usual] or kinds
    if measure == DEFAULT_MEASURE:
        return kinds
    # Lists of several kinds can be counted together; hit counts and sound are not lists.
    together = [kind for kind in kinds if kind in LISTS] or kinds[:1]
    if asked and together != kinds:
        alone = next(kind for kind in kinds if kind not in together)
        raise UsageError(f"{name} reads {alone} only on its own. {DEFAULT_MEASURE} combines them.")
    return together
