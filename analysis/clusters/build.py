"""From the stored evidence to a taxonomy, remembered on disk."""

from collections.abc import Iterable

from analysis.clusters.taxonomy import Level, Taxonomy
from analysis.clusters.user_names import with_user_names
from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.features import made_from
from analysis.similarity.search import kinds_for
from crawler.errors import UsageError, choose
from crawler.progress import progress

METHODS = {"auto": "fused", "hierarchical": "fused", "graph": "fused", "pachet": "pachet"}
MOST_CLUSTERS = 1_000
METHOD_VERSION = 5  # part of the cache key


def cluster(
    evidence: Evidence,
    *,
    kinds: Iterable[str] | None = None,
    method: str = "auto",
    count: int | None = None,
    seed: int = 0,
) -> Taxonomy:
    """Cluster the collection. `count` is the most fine clusters; by default the data decide."""
    measure = choose("method", method, METHODS)
    if count is not None and not 1 <= count <= MOST_CLUSTERS:
        raise UsageError(f"--count must be from 1 to {MOST_CLUSTERS:,}, not {count}.")
    if not 0 <= seed < 1 << 32:
        raise UsageError(f"--seed must be from 0 to {(1 << 32) - 1}, not {seed}.")
    kinds = kinds_for(evidence, measure, kinds)

    def make() -> Arrays:
        from analysis.clusters.clustering import find_clusters  # a cached answer needs none of it

        with progress("Clustering"):
            return find_clusters(evidence, kinds, method, count, seed)

    key = (METHOD_VERSION, made_from(evidence), kinds, method, count, seed)
    saved = evidence.cache.get("clusters", key, make)
    fine, broad = (
        Level(saved[level], saved[f"{level}_labels"].tolist(), saved[f"{level}_typicality"])
        for level in ("fine", "broad")
    )
    fine, broad = with_user_names(evidence, fine, broad)
    return Taxonomy(evidence.artists, fine, broad, saved["parents"], saved["positions"])
