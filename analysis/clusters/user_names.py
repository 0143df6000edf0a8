"""The names that the user gave to clusters. A name follows the artists that it was given to."""

from collections.abc import Iterator

import numpy as np

from analysis.clusters.taxonomy import Level, Taxonomy
from analysis.evidence import Evidence
from crawler.errors import UsageError, did_you_mean
from crawler.names import name_key
from crawler.store.cluster_names import ClusterName, read_cluster_names, replace_cluster_names
from crawler.store.database import writing

# Chosen.
MEMBERS_KEPT = 50  # the most typical ones
LEAST_SHARE = 0.4  # of those that are still placed, for a cluster to inherit the name


def with_user_names(evidence: Evidence, fine: Level, broad: Level) -> tuple[Level, Level]:
    levels = {False: fine, True: broad}
    given = {(row.is_broad, cluster): row.name for row, cluster in _heirs(evidence, levels)}
    taken = set(map(name_key, given.values()))

    def labels(is_broad: bool) -> Iterator[str]:
        for cluster, label in enumerate(levels[is_broad].labels):
            own = f"other {label}" if name_key(label) in taken else label
            yield given.get((is_broad, cluster), own)

    return fine._replace(labels=list(labels(False))), broad._replace(labels=list(labels(True)))


def rename(evidence: Evidence, taxonomy: Taxonomy, cluster: str, name: str | None) -> None:
    """Give `name` to the cluster with that number or name; None brings its own name back.

    A region and its only fine cluster may share a name, and are then renamed together.
    """
    levels = {False: taxonomy.fine, True: taxonomy.broad}
    named = [
        (is_broad, number, label)
        for is_broad, level in levels.items()
        for number, label in enumerate(level.labels)
    ]
    chosen = [(b, n) for b, n, label in named if name_key(label) == name_key(cluster)]
    if not chosen and cluster.isdecimal() and 0 < int(cluster) <= len(taxonomy.fine.labels):
        chosen = [(False, int(cluster) - 1)]
    if not chosen:
        hint = did_you_mean(cluster, (label for _, _, label in named))
        raise UsageError(
            f"No cluster is called {cluster!r}.{hint} `bandkin clusters --summary` lists them."
        )
    new = []
    if name is not None:
        if not (name := " ".join(name.split())):
            raise UsageError("A cluster's name cannot be empty. --forget brings its own back.")
        if any(name_key(label) == name_key(name) for b, n, label in named if (b, n) not in chosen):
            raise UsageError(f"Another cluster is called {name!r}. Rename that one first.")
        artists = evidence.artists
        for is_broad, number in chosen:
            members = levels[is_broad].members()[number][:MEMBERS_KEPT]
            new.append(
                ClusterName(name, is_broad, [(artists.ids[a], artists.names[a]) for a in members])
            )
    old = [row.name for row, heir in _heirs(evidence, levels) if (row.is_broad, heir) in chosen]
    with writing(evidence.config.state) as db:
        replace_cluster_names(db, old, new)


def _heirs(evidence: Evidence, levels: dict[bool, Level]) -> Iterator[tuple[ClusterName, int]]:
    """Each stored name with the cluster that holds most of its members now; oldest first."""
    matches = evidence.artists.matches
    for row in read_cluster_names(evidence.db):
        found = (matches(id_) or matches(name) for id_, name in row.members)
        clusters = levels[row.is_broad].of_artist[[a[0] for a in found if len(a) == 1]]
        counts = np.bincount(clusters[clusters >= 0], minlength=1)
        if counts.max() >= max(LEAST_SHARE * counts.sum(), 1):
            yield row, int(counts.argmax())
