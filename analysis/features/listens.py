"""Listens as evidence: who is played by the same people."""

from collections.abc import Iterator, Sequence

from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.matrices import listener_names, listens
from analysis.features.graphs import Graph, bipartite_graph
from analysis.features.kind import EvidenceKind
from analysis.features.scope import Scope
from analysis.features.views import Description, View, cosine_links, embedded
from analysis.linalg import row_sizes


class Listens(EvidenceKind):
    name = table = "listens"
    remedy = "`bandkin import listens FILE`"
    noun = "listener"

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return listens(evidence).plays

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        return self.matrix(evidence), [name for _, name in listener_names(evidence)]

    def describe(self, scope: Scope) -> Description:
        plays, size = scope.rows(self.cached_matrix(scope.evidence)).log1p(), scope.size
        view = View("listeners", embedded(plays, size), row_sizes(plays)[:size])
        return Description([view], {"listeners": cosine_links(plays[:size], view.amounts)})

    def graphs(self, evidence: Evidence) -> Iterator[Graph]:
        played = self.matrix(evidence).astype(bool)
        yield bipartite_graph("shared listeners", played, evidence.artists.size)
