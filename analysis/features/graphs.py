"""Graphs for label propagation (Zhu and Ghahramani 2002), in linear time.

Artists meet in a context: a tag, a playlist, a listener, a document. No artist × artist product
is made: label distributions are summed for each context and read back, less the self-loop.
The constants here are chosen.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.linalg import Floats, first_rows, shares_of, with_values

ROUNDING = 1e-5  # what subtracting a self-loop can leave behind
DEGREE_POWER = 0.25  # a neighbour's weight is divided by this power of its degree


@dataclass(frozen=True)
class Graph:
    """The adjacency matrix is `incoming @ members.T` without its diagonal."""

    source: str
    contexts: sparse.csr_array  # collection × context
    incoming: sparse.csr_array  # the same cells, with the weight of the context for the artist
    members: sparse.csr_array  # artist × context, for the first artists of the evidence
    self_loops: Floats  # the diagonal
    pseudo_count: float
    is_direct: bool = False  # the contexts are artists

    def propagate(self, distributions: Floats) -> Floats:
        """Collection × label: the smoothed mean of the neighbours' rows of artist × label."""
        contexts = self.members.T @ distributions[: self.members.shape[0]]
        sums = self.incoming @ contexts
        sums -= self.self_loops[:, None] * distributions[: len(self.self_loops)]
        # The smoothing shrinks with the labelled share, or a few labels would count for nothing.
        labelled = float(contexts.sum() / self.members.data.sum())
        return shares_of(np.where(sums > ROUNDING, sums, 0), self.pseudo_count * labelled)

    def neighbour_weights(self, artist: int) -> Floats:
        """One row of the adjacency matrix."""
        weights: Floats = self.members @ self.incoming[[artist]].toarray()[0]
        weights[artist] = 0
        return weights


def bipartite_graph(source: str, members: sparse.csr_array, size: int) -> Graph:
    """From artist × context. A context's weight is divided among its other members."""
    members = sparse.csr_array(members, dtype=np.float32)
    ours = first_rows(members, size)
    others = members.sum(axis=0)[ours.indices] - ours.data
    weights = np.where(others > 0, ours.data / (others + 1), 0)
    self_loops = with_values(ours, weights * ours.data).sum(axis=1)
    return Graph(source, ours, with_values(ours, weights), members, self_loops, pseudo_count=1.0)


def link_graph(source: str, links: sparse.csr_array, size: int) -> Graph:
    """From artist × artist with an empty diagonal. Links count in both directions."""
    links = (links + links.T).sqrt()
    members = sparse.diags_array((links.sum(axis=0) + 1) ** -DEGREE_POWER, format="csr")
    ours = links[:size]
    no_loops = np.zeros(size, np.float32)
    return Graph(source, ours, ours, members, no_loops, pseudo_count=0.5, is_direct=True)
