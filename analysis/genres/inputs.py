"""What the default method reads: each source's shares by class, and the graphs."""

from dataclasses import dataclass

import numpy as np

from analysis.evidence import Evidence, per_evidence
from analysis.features import KINDS
from analysis.features.graphs import Graph
from analysis.features.votes import Vote
from analysis.genres.classes import Classes
from analysis.linalg import Floats, row_sizes, shares_of
from analysis.tags.labels import Labels
from analysis.text import mentions, subjects

# The sources that the network was fitted on. Any other counts as the last of its list.
VOTES = ("tags", "document topics", "nearby words", "whole article", "own article")
GRAPHS = (
    *("shared tags", "similar lists", "shared playlists", "shared listeners", "shared documents"),
    "named together",
)
MENTIONS = ("document topics", "nearby words", "shared documents", "named together")

# Chosen.
FIRST_WEIGHTS = {"tags": 2.0, "own article": 1.0, "document topics": 0.5, "nearby words": 0.5}
ORIGINS_PSEUDO_COUNT = 0.3  # in origins of tags that vote with full strength
MOST_DISCOUNT = 0.8  # of a name that one document mentions…
HALF_DISCOUNT_DOCUMENTS = 8  # …and how many halve it


@dataclass(frozen=True)
class Inputs:
    classes: Classes
    votes: list[Vote]
    graphs: list[Graph]
    shares: dict[str, Floats]  # collection × class, for each of VOTES that names a class
    own: Floats  # artist × class: a first guess from the votes alone, for outsiders too
    trust: Floats  # collection × 1: a factor of the shares of MENTIONS
    size: int  # of the collection

    def propagate(self, distributions: Floats) -> dict[str, Floats]:
        """Collection × class for each graph, from artist × class."""
        return {
            graph.source: graph.propagate(distributions)
            * (self.trust if graph.source in MENTIONS else 1)
            for graph in self.graphs
        }


@per_evidence
def votes_of(evidence: Evidence, labels: Labels, kind: str, profile: str | None) -> list[Vote]:
    return [vote for vote in KINDS[kind].votes(evidence, labels, profile) if vote.terms.nnz]


@per_evidence
def graphs_of(evidence: Evidence, kind: str) -> list[Graph]:
    return [graph for graph in KINDS[kind].graphs(evidence) if graph.incoming.nnz]


@per_evidence
def inputs_of(
    evidence: Evidence, labels: Labels, kinds: tuple[str, ...], profile: str | None
) -> Inputs:
    classes, size = Classes(labels), evidence.artists.size
    votes = [vote for kind in kinds for vote in votes_of(evidence, labels, kind, profile)]
    graphs = [graph for kind in kinds for graph in graphs_of(evidence, kind)]
    own = np.zeros((len(evidence.artists), len(classes)), np.float32)
    shares, trust = {}, trust_in_name(evidence, kinds)[:, None] ** 2
    for source, cast in pooled([(v.source, classes.shares(v)) for v in votes], VOTES).items():
        if source in MENTIONS:
            cast *= trust
        total = cast.sum(axis=1, keepdims=True)
        cast /= total + ORIGINS_PSEUDO_COUNT if source == "tags" else np.maximum(total, 1)
        own[: len(cast)] += FIRST_WEIGHTS.get(source, 0) * cast
        shares[source] = cast[:size]
    own *= (own @ classes.to_families)[:, classes.family]  # sharpens the families only
    return Inputs(classes, votes, graphs, shares, shares_of(own, 0.1), trust, size)


@per_evidence
def trust_in_name(evidence: Evidence, kinds: tuple[str, ...]) -> Floats:
    """For each artist 1, or less if it is known by a few mentions of a name such as "Mortar".

    Those may be of a song or a namesake. Labelled sets hold only known artists, of whom that is
    seldom true, so the networks cannot learn it.
    """
    size = evidence.artists.size
    if "text" not in kinds:
        return np.ones(size, np.float32)
    documents = row_sizes(KINDS["text"].matrix(evidence))
    doubtful = mentions(evidence).doubtful & (documents > 0)
    doubtful &= ~np.isin(np.arange(size), subjects(evidence))
    for kind in {"tags", "similar"}.intersection(kinds):
        doubtful &= row_sizes(KINDS[kind].matrix(evidence))[:size] == 0
    discount = (
        MOST_DISCOUNT * doubtful * HALF_DISCOUNT_DOCUMENTS / (HALF_DISCOUNT_DOCUMENTS + documents)
    )
    return np.asarray(1 - discount, np.float32)


def pooled(cast: list[tuple[str, Floats]], fitted: tuple[str, ...]) -> dict[str, Floats]:
    """The sum of the shares that count as each fitted source."""
    sums: dict[str, Floats] = {}
    for source, shares in cast:
        if shares.any():
            name = source if source in fitted else fitted[-1]
            sums[name] = sums.get(name, 0) + shares
    return sums
