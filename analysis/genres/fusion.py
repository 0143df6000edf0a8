"""The default method: a weighted product of every vote, refined by each artist's company.

    log P(g | a) = Σ_s w_s log(vote_s(a, g) + FLOOR)
                 + Σ_c w_c log(company_c(a, g) / usual_c(g))
                 + w_size log size(g) + constant

Company and sizes are estimated from the previous round's beliefs, as in expectation
maximisation (Saerens, Latinne & Decaestecker 2002). No weight belongs to a particular genre.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.evidence import Evidence, per_evidence
from analysis.genres.arrays import Floats, Numbers, set_certain, shares_of, softmax
from analysis.genres.circles import Circle, circles_of
from analysis.genres.labels import Labels
from analysis.genres.votes import Vote, tag_shares, votes_of

ROUNDS = 3
FLOOR = 0.02  # no source can veto a genre
USUAL_FLOOR = 0.05
PSEUDO_ARTISTS = 2.0  # in every genre, so that a small collection says little about sizes

WEIGHTS = {
    "tags": 0.7,
    "own article": 0.55,
    "nearby words": 0.22,
    "document topics": 0.25,
    "playlist titles": 0.5,
    "hit counts": 0.6,
    "sound": 0.5,
    "shared tags": 0.4,
    "shared playlists": 0.2,
    "shared listeners": 0.1,
    "shared documents": 0.6,
    "named together": 0.55,
    "similar lists": 0.7,
    "genre sizes": 0.7,
}


@dataclass(frozen=True)
class Inputs:
    votes: list[Vote]
    circles: list[Circle]
    start: Floats  # a first belief for every artist of the evidence; zeros where there is none
    size: int  # of the collection


@dataclass(frozen=True)
class Fused:
    probabilities: Floats  # collection × label; zeros for an artist with no evidence
    company: dict[str, Floats]  # each circle's shares in the last round
    beliefs: Floats  # what those shares were read from


@per_evidence
def inputs_of(
    evidence: Evidence, labels: Labels, kinds: tuple[str, ...], profile: str | None
) -> Inputs:
    votes = [vote for kind in kinds for vote in votes_of(evidence, labels, kind, profile)]
    circles = [circle for kind in kinds for circle in circles_of(evidence, kind)]
    size = evidence.artists.size
    start = np.zeros((len(evidence.artists), len(labels)), np.float32)
    if "tags" in kinds:
        start[:] = tag_shares(evidence, labels)
    if votes:
        # Thin evidence makes a faint belief, which others hardly hear.
        strength = np.max([vote.shares.sum(axis=1, keepdims=True) for vote in votes], axis=0)
        start[:size] = strength * softmax(sum(np.log(vote.shares + FLOOR) for vote in votes))
    return Inputs(votes, circles, start, size)


def fuse(inputs: Inputs, known: Numbers | None = None) -> Fused:
    """`known` holds the user's label for each artist, or UNKNOWN; it informs the others only."""
    beliefs, size = inputs.start.copy(), inputs.size
    voted = beliefs[:size].any(axis=1)
    for round_ in range(1, ROUNDS + 1):
        if known is not None:
            set_certain(beliefs, known)
        company = {circle.source: circle.shares(beliefs) for circle in inputs.circles}
        informed = np.any([voted, *(s.sum(axis=1) > 1e-4 for s in company.values())], axis=0)
        scores = sum(WEIGHTS[source] * term for source, term in terms(inputs, company, beliefs))
        probabilities = softmax(scores) * informed[:, None]
        if round_ < ROUNDS:
            beliefs[:size] = probabilities
    return Fused(probabilities, company, beliefs)


def terms(
    inputs: Inputs, company: dict[str, Floats], beliefs: Floats
) -> Iterator[tuple[str, Floats]]:
    """The terms of the sum, before weighting."""
    for vote in inputs.votes:
        yield vote.source, np.log(vote.shares + FLOOR)
    for source, shares in company.items():
        unsaid = 1 + USUAL_FLOOR - shares.sum(axis=1, keepdims=True)
        yield source, np.log(shares / _usual(shares) + unsaid)
    ours = beliefs[: inputs.size]
    yield "genre sizes", np.broadcast_to(np.log(_usual(ours)), ours.shape)


def _usual(shares: Floats) -> Floats:
    return shares_of(shares.sum(axis=0, keepdims=True) + PSEUDO_ARTISTS)
