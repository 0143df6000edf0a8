"""Similar artists and songs, recommendations, and how good they are."""

from collections.abc import Iterable

from analysis.evidence import open_evidence
from analysis.similarity.formulas import Formula
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import DEFAULT_TOP, neighbours
from analysis.similarity.tables import similar_table
from analysis.table import Table
from crawler.config import ConfigLike


def similar(
    artist: str | None = None,
    *,
    evidence: Iterable[str] | None = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
    config: ConfigLike = None,
) -> Table:
    """The `top` most similar artists of one artist, or of everyone in the collection."""
    with open_evidence(config) as stored:
        only = None if artist is None else stored.artists.find(artist)
        found = neighbours(stored, kinds=evidence, measure=measure, top=top)
        return similar_table(stored.artists, found, only)
