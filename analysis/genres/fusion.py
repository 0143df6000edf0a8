"""The default method: every source's vote, refined by the company that each artist keeps.

    score(a, g) = Σ_s [ α_s · share_s(a, g) + β_s · lift_s(a, g) ] + γ · log size(g)
    lift_s(a, g) = log( share_s(a, g) / usual_s(g) + FLOOR + 1 − Σ_g share_s(a, g) )
    P(g | a) = softmax( score(a, g) / (1 + Σ_s Σ_g share_s(a, g)) ^ OVERLAP )

The share follows the majority; the lift lets a genre that is seldom named be heard. A source
that says nothing adds nothing. Company and sizes come from the previous round's beliefs, as in
expectation maximisation (Saerens, Latinne & Decaestecker 2002). No weight belongs to a genre.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.evidence import Evidence, per_evidence
from analysis.genres.arrays import Floats, Numbers, set_certain, shares_of
from analysis.genres.circles import Circle, circles_of
from analysis.genres.votes import Vote, tag_shares, votes_of
from analysis.linalg import softmax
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
    # Set by likeness to the above.
    "playlist titles": Weight(2.4, 1.4),
    "hit counts": Weight(2.4, 1.4),
    "sound": Weight(3.2, 1.2),
    "similar lists": Weight(3.6, 1.0),
    "counted together": Weight(3.0, 0.45),
}
SIZE_WEIGHT = 1.11  # γ
OVERLAP = 0.6  # sources repeat each other, so four are not four times as sure as one
FLOOR = 0.1  # no source can veto a genre
PSEUDO_ARTISTS = 1.0  # in every genre, so that a small collection says little about sizes
ROUNDS = 3


@dataclass(frozen=True)
class Inputs:
    votes: list[Vote]
    circles: list[Circle]
    outsiders: Floats  # beliefs about the artists outside the collection, from their tags
    size: int  # of the collection

    def voices(self) -> Floats:
        """Collection × 1: how many sources vote on an artist, each by its strength."""
        strengths = (vote.shares.sum(axis=1, keepdims=True) for vote in self.votes)
        return sum(strengths, np.zeros((self.size, 1), np.float32))


@dataclass(frozen=True)
class Fused:
    probabilities: Floats  # collection × label; zeros for an artist with no evidence
    company: dict[str, Floats]  # each circle's shares in the last round
    beliefs: Floats  # what those were read from, for every artist of the evidence


@per_evidence
def inputs_of(
    evidence: Evidence, labels: Labels, kinds: tuple[str, ...], profile: str | None
) -> Inputs:
    votes = [vote for kind in kinds for vote in votes_of(evidence, labels, kind, profile)]
    circles = [circle for kind in kinds for circle in circles_of(evidence, kind)]
    size = evidence.artists.size
    if "tags" in kinds:
        return Inputs(votes, circles, tag_shares(evidence, labels)[size:], size)
    strangers = np.zeros((len(evidence.artists) - size, len(labels)), np.float32)
    return Inputs(votes, circles, strangers, size)


def fuse(inputs: Inputs, known: Numbers | None = None) -> Fused:
    """`known` holds the user's label for each artist, or UNKNOWN; it informs the others only."""
    voices = inputs.voices()
    nothing = np.zeros((inputs.size, inputs.outsiders.shape[1]), np.float32)
    voted = sum((_weighed(vote.source, vote.shares) for vote in inputs.votes), nothing)
    probabilities, heard = softmax(voted / (1 + voices) ** OVERLAP), voices
    for _ in range(ROUNDS):
        # Thin evidence makes a faint belief, which others hardly hear.
        beliefs = np.concatenate([probabilities * np.minimum(heard, 1), inputs.outsiders])
        if known is not None:
            set_certain(beliefs, known)
        company = {circle.source: circle.shares(beliefs) for circle in inputs.circles}
        scores = voted + SIZE_WEIGHT * np.log(usual(beliefs[: inputs.size]))
        heard = voices.copy()
        for source, shares in company.items():
            scores += _weighed(source, shares)
            heard += shares.sum(axis=1, keepdims=True)
        probabilities = softmax(scores / (1 + heard) ** OVERLAP)
    return Fused(probabilities * (heard > 0), company, beliefs)


def lift(shares: Floats) -> Floats:
    unsaid = FLOOR + 1 - shares.sum(axis=1, keepdims=True)
    return np.asarray(np.log(shares / usual(shares) + unsaid), np.float32)


def usual(shares: Floats) -> Floats:
    """1 × label: each label's part of all that is said about the collection."""
    return shares_of(shares.sum(axis=0, keepdims=True, dtype=np.float64) + PSEUDO_ARTISTS)


def _weighed(source: str, shares: Floats) -> Floats:
    weight = WEIGHTS[source]
    return weight.share * shares + weight.lift * lift(shares)
