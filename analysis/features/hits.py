"""Hit counts as evidence: of pairs of artists for similarity, and against genres for votes."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from analysis import counts
from analysis.evidence import Evidence, per_evidence
from analysis.features.graphs import Graph, link_graph
from analysis.features.kind import EvidenceKind
from analysis.features.reasons import Reason, add_counts
from analysis.features.scope import Scope
from analysis.features.views import Description, graph_view, normalised_links
from analysis.features.votes import Vote
from analysis.linalg import Numbers, divide_rows, ranks_in_rows, row_sizes
from analysis.tags.labels import Labels

# Chosen.
PSEUDO_COUNT = 5.0  # in hits
SIZE_POWER = 0.5  # hits are divided by this power of a genre's total; PCM uses 1


class Hits(EvidenceKind):
    name = "hits"
    remedy = "`bandkin counts --pairs`"
    noun = "hit"
    columns_are_lists = False

    def is_stored(self, evidence: Evidence) -> bool:
        return counts.has_hits(evidence)

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return pair_counts(evidence).counts

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        return self.matrix(evidence), evidence.artists.names[: evidence.artists.size]

    def describe(self, scope: Scope) -> Description:
        pairs = scope.pairs(self.matrix(scope.evidence))[: scope.size, : scope.size]
        links = normalised_links(pairs.maximum(pairs.T))
        view = graph_view("hits", links.power(2), scope.size, row_sizes(links))
        return Description([view], {"hits": links})

    def votes(self, evidence: Evidence, labels: Labels, profile: str | None) -> Iterator[Vote]:
        hits = counts.hits_against(evidence, labels.synonyms, profile=profile)
        if hits is not None:
            totals = hits.counts.sum(axis=1)[:, None]
            tags = [tag for anchors in labels.anchors for tag in anchors]
            parts = labels.named_by(tags).T.tocsr()
            terms = counts.pcm(hits.counts, SIZE_POWER) @ divide_rows(parts, row_sizes(parts))
            support = totals / (totals + PSEUDO_COUNT)
            yield Vote("hit counts", terms, tags, support=support, is_partial=True)

    def graphs(self, evidence: Evidence) -> Iterator[Graph]:
        """Raw counts would link everyone to the famous, so they are read as cosines, by rank."""
        if self.is_stored(evidence):
            pairs = self.matrix(evidence)
            scale = sparse.diags_array((pairs.sum(axis=1) + 1) ** -0.5)
            links = ranks_in_rows(sparse.csr_array(scale @ pairs @ scale)).power(-2.0)
            yield link_graph("counted together", links, evidence.artists.size)

    def add_reasons(self, evidence: Evidence, a: Numbers, b: Numbers, found: list[Reason]) -> None:
        pairs = self.cached_matrix(evidence)
        counted = b < pairs.shape[1]  # outsiders never are
        add_counts(self.noun, np.ceil(pairs[a, b * counted]) * counted, found)


@per_evidence
def pair_counts(evidence: Evidence) -> counts.Hits:
    hits = counts.hit_pairs(evidence)
    assert hits is not None  # `is_stored` has been checked
    return hits
