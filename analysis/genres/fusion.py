"""The default method: every source's vote, refined by label propagation.

    score(a, g) = Σ_s [ α_s · share_s(a, g) + β_s · lift_s(a, g) ] + γ · log size(g)
    lift_s(a, g) = log( share_s(a, g) / usual_s(g) + FLOOR + 1 − Σ_g share_s(a, g) )
    P(g | a) = softmax( score(a, g) / (1 + Σ_s Σ_g share_s(a, g)) ^ OVERLAP )

The share follows the majority; the lift helps a genre that is seldom named. A source
that says nothing adds nothing. Propagated shares and sizes come from the previous round, as in
expectation maximisation (Saerens, Latinne & Decaestecker 2002). No weight belongs to a genre.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.evidence import Evidence, per_evidence
from analysis.features import KINDS
from analysis.features.graphs import Graph
from analysis.features.tags import tag_shares
from analysis.features.votes import Vote
from analysis.genres.arrays import set_certain
from analysis.linalg import Floats, Numbers, shares_of, softmax
from analysis.tags.labels import Labels


class Weight(NamedTuple):
    share: float  # α
    lift: float  # β


WEIGHTS = {
    # Fitted by maximum likelihood on real labelled artists: benchmarks/genre_weights.py.
    "tags": Weight(3.2, 1.2),
    "own article": Weight(1.9, 1.5),
    "nearby words": Weight(2.7, 0.7),
    "document topics": Weight(2.9, 1.5),
    "shared tags": Weight(3.1, 2.0),
    "shared documents": Weight(2.5, 0.3),
    "named together": Weight(3.4, 0.6),
    "shared playlists": Weight(3.4, 0.6),
    "shared listeners": Weight(3.1, 0.0),
}
UNFITTED = Weight(3.0, 1.0)  # chosen, as are the constants below but for γ
SIZE_WEIGHT = 1.11  # γ
OVERLAP = 0.6  # sources repeat each other, so four are not four times as sure as one
FLOOR = 0.1  # no source can veto a genre
PSEUDO_ARTISTS = 1.0  # in every genre, so that a small collection says little about sizes
ROUNDS = 3


@dataclass(frozen=True)
class Inputs:
    votes: list[Vote]
    graphs: list[Graph]
    outsiders: Floats  # the distributions of the artists outside the collection, from their tags
    size: int  # of the collection

    def strengths(self) -> Floats:
        """Collection × 1: how many sources vote on an artist, each by its strength."""
        each = (vote.shares.sum(axis=1, keepdims=True) for vote in self.votes)
        return sum(each, np.zeros((self.size, 1), np.float32))


@dataclass(frozen=True)
class Fused:
    probabilities: Floats  # collection × label; zeros for an artist with no evidence
    propagated: dict[str, Floats]  # each graph's shares in the last round
    distributions: Floats  # what those were read from, for every artist of the evidence


@per_evidence
def inputs_of(
    evidence: Evidence, labels: Labels, kinds: tuple[str, ...], profile: str | None
) -> Inputs:
    votes = [vote for kind in kinds for vote in KINDS[kind].votes(evidence, labels, profile)]
    votes = [vote for vote in votes if vote.shares.any()]
    graphs = [
        graph for kind in kinds for graph in KINDS[kind].graphs(evidence) if graph.incoming.nnz
    ]
    size = evidence.artists.size
    if "tags" in kinds:
        return Inputs(votes, graphs, tag_shares(evidence, labels)[size:], size)
    outsiders = np.zeros((len(evidence.artists) - size, len(labels)), np.float32)
    return Inputs(votes, graphs, outsiders, size)


def fuse(inputs: Inputs, known: Numbers | None = None) -> Fused:
    """`known` holds the user's label for each artist, or UNKNOWN; it informs the others only."""
    strengths = inputs.strengths()
    nothing = np.zeros((inputs.size, inputs.outsiders.shape[1]), np.float32)
    voted = sum((_weighed(vote.source, vote.shares) for vote in inputs.votes), nothing)
    probabilities, support = softmax(voted / (1 + strengths) ** OVERLAP), strengths
    for _ in range(ROUNDS):
        # An artist with little evidence passes little on.
        distributions = np.concatenate([probabilities * np.minimum(support, 1), inputs.outsiders])
        if known is not None:
            set_certain(distributions, known)
        propagated = {graph.source: graph.propagate(distributions) for graph in inputs.graphs}
        scores = voted + SIZE_WEIGHT * np.log(usual(distributions[: inputs.size]))
        support = strengths.copy()
        for source, shares in propagated.items():
            scores += _weighed(source, shares)
            support += shares.sum(axis=1, keepdims=True)
        probabilities = softmax(scores / (1 + support) ** OVERLAP)
    return Fused(probabilities * (support > 0), propagated, distributions)


def lift(shares: Floats) -> Floats:
    unassigned = FLOOR + 1 - shares.sum(axis=1, keepdims=True)
    return np.asarray(np.log(shares / usual(shares) + unassigned), np.float32)


def usual(shares: Floats) -> Floats:
    """1 × label: each label's part of all that is said about the collection."""
    return shares_of(shares.sum(axis=0, keepdims=True, dtype=np.float64) + PSEUDO_ARTISTS)


def _weighed(source: str, shares: Floats) -> Floats:
    weight = WEIGHTS.get(source, UNFITTED)
    return weight.share * shares + weight.lift * lift(shares)
