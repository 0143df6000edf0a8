"""From a measure's name and the stored evidence to ranked neighbours, remembered on disk."""

from collections.abc import Iterable

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.similarity.formulas import Formula
from analysis.similarity.items import Items
from analysis.similarity.kinds import KINDS, stored_kinds
from analysis.similarity.measures import DEFAULT_MEASURE, MEASURES, Measure, counting
from analysis.similarity.ranking import Neighbours
from crawler.errors import BandkinError, UsageError, choose

DEFAULT_TOP = 10
# At least this many are kept, so that asking for a few more costs no second build.
KEPT_TOP = 30


def neighbours(
    evidence: Evidence,
    *,
    kinds: Iterable[str] | None = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
) -> Neighbours:
    """The best `top` neighbours of each artist of the collection, among the collection."""
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}.")
    items = Items(evidence, kinds_for(evidence, measure, kinds))
    if not isinstance(measure, str):
        return _measure(measure).rank(items, top)
    depth = max(top, KEPT_TOP)

    def build() -> Arrays:
        found = vars(MEASURES[measure].rank(items, depth))
        return {name: array for name, array in found.items() if array is not None}

    made_from = (evidence.revision, evidence.config.tags, items.kinds, depth)
    return Neighbours(**evidence.cache.get(f"similar-{measure}", made_from, build)).cut(top)


def kinds_for(evidence: Evidence, measure: str | Formula, asked: Iterable[str] | None) -> list[str]:
    """The kinds of evidence that a measure will read."""
    _, possible, usual = _measure(measure)
    name = measure if isinstance(measure, str) else "A formula"
    asked = list(asked or ())
    for kind in asked:
        if kind in KINDS and kind not in possible:
            raise UsageError(f"{name} cannot use {kind}. It reads {', '.join(possible)}.")
    kinds = [kind for kind in stored_kinds(evidence, asked) if kind in possible]
    if not kinds:
        remedy = KINDS[possible[0]].remedy
        raise BandkinError(f"{name} needs {' or '.join(possible)}. Get some with {remedy}.")
    return kinds if asked else [kind for kind in kinds if kind in usual] or kinds


def _measure(measure: str | Formula) -> Measure:
    if isinstance(measure, str):
        return choose("measure", measure, MEASURES)
    return counting(measure, symmetric=False)
