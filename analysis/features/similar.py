"""Services' lists of similar artists as evidence."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.evidence.matrices import similar_lists
from analysis.features.graphs import Graph, link_graph
from analysis.features.kind import EvidenceKind, made_from
from analysis.features.reasons import Reason, add_counts, in_common
from analysis.features.scope import Scope
from analysis.features.views import Description, graph_view
from analysis.linalg import Numbers, ranks_in_rows, row_sizes, with_values

HALF_WEIGHT_RANK = 11  # chosen: the place in a list that counts half as much as the first


class SimilarLists(EvidenceKind):
    name = table = "similar"
    remedy = "`bandkin harvest`"
    noun = "similar list"

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        """A service's list for an artist is a column that holds the artist and its neighbours."""
        lists = []
        for scores in similar_lists(evidence).values():
            with_owners = scores.astype(bool) + sparse.eye_array(scores.shape[0], dtype=bool)
            lists.append(with_owners[row_sizes(scores) > 0].T)
        return sparse.hstack(lists, format="csr")

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        """Artist × neighbour, by reciprocal rank."""
        return by_rank(evidence), evidence.artists.names

    def describe(self, scope: Scope) -> Description:
        return described_by_lists(scope.pairs(rank_weights(scope.evidence)), scope.size)

    def graphs(self, evidence: Evidence) -> Iterator[Graph]:
        yield link_graph("similar lists", by_rank(evidence), evidence.artists.size)

    def add_reasons(self, evidence: Evidence, a: Numbers, b: Numbers, found: list[Reason]) -> None:
        unlisted = np.ones(len(a), np.bool_)
        for service, scores in similar_lists(evidence).items():
            for pair in np.flatnonzero(scores[a, b] + scores[b, a]):
                found[pair].remarks.append(f"listed by {service}")
                unlisted[pair] = False
        for part, both in in_common(self.cached_matrix(evidence), a, b):
            add_counts(self.noun, row_sizes(both) * unlisted[part], found[part])


def described_by_lists(listed: sparse.csr_array, size: int) -> Description:
    mutual = (listed + listed.T) / 2
    view = graph_view("services", mutual, size, row_sizes(mutual)[:size])
    return Description([view], {"services": mutual[:size, :size]})


@per_evidence
def rank_weights(evidence: Evidence) -> sparse.csr_array:
    """Artist × neighbour, in 0 to 1: the mean over the services of 10 / (rank + 9)."""
    return evidence.cache.matrix(
        "similar-ranks",
        made_from(evidence),
        lambda: by_rank(evidence, HALF_WEIGHT_RANK) / len(similar_lists(evidence)),
    )


@per_evidence
def by_rank(evidence: Evidence, half_at: int = 2) -> sparse.csr_array:
    """Artist × neighbour, summed over the services: 1 at rank 1 and ½ at rank `half_at`.

    The default is the reciprocal rank. Services score on scales of their own, so only their
    order is used.
    """
    ranked = map(ranks_in_rows, similar_lists(evidence).values())
    first, *others = (with_values(r, (half_at - 1) / (r.data + half_at - 2)) for r in ranked)
    return sum(others, first)
