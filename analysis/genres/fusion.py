"""The default method: every source's vote, label propagation, and one scorer for all classes.

    P(c | a) = softmax_c network( features(a, c) )

The features say how much of each source's vote goes to the class and to its family, and how
unusual that is in the collection. No weight belongs to a genre, so any list of labels can be
scored. The second round propagates the first one's answers in place of the artists' own votes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.evidence import Evidence, per_evidence
from analysis.features import KINDS
from analysis.features.graphs import Graph
from analysis.features.votes import Vote
from analysis.genres.arrays import UNKNOWN, set_certain
from analysis.genres.classes import Classes
from analysis.linalg import Floats, Numbers, row_blocks, row_sizes, shares_of, softmax
from analysis.network import Features, Network, fitted_network
from analysis.tags.labels import Labels
from analysis.text import mentions, subjects

# The sources that the network was fitted on. Any other counts as the last of its list.
VOTES = ("tags", "document topics", "nearby words", "whole article", "own article")
GRAPHS = (
    *("shared tags", "similar lists", "shared playlists", "shared listeners", "shared documents"),
    "named together",
)

# The constants here are chosen.
ROUNDS = 2
FIRST_WEIGHTS = {"tags": 2.0, "own article": 1.0, "document topics": 0.5, "nearby words": 0.5}
ORIGINS_PSEUDO_COUNT = 0.3  # in origins of tags that vote with full strength
PSEUDO_ARTISTS = 1.0  # in every family, so that a small collection says little about sizes
LIFT_FLOOR = 0.1  # no source can veto a family
LISTED_ODDS = 1.6  # of a label against an unlisted genre, before any evidence: the user chose it
MOST_DOUBT, HALF_DOUBT_DOCUMENTS = 0.75, 15
BLOCK_CELLS = 1 << 15  # the features of a block stay in the processor's cache


@dataclass(frozen=True)
class Inputs:
    classes: Classes
    votes: list[Vote]
    graphs: list[Graph]
    shares: dict[str, Floats]  # collection × class, for each of VOTES that names a class
    own: Floats  # artist × class: a first guess from the votes alone, for outsiders too
    trust: Floats  # collection: a factor of the scores
    size: int  # of the collection


@dataclass(frozen=True)
class Fused:
    probabilities: Floats  # collection × answer; zeros for an artist with no evidence
    propagated: dict[str, Floats]  # collection × class: each graph's shares in the last round
    distributions: Floats  # artist × class: what those were read from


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
    shares = {}
    for source, cast in _pooled([(v.source, classes.shares(v)) for v in votes], VOTES).items():
        total = cast.sum(axis=1, keepdims=True)
        cast /= total + ORIGINS_PSEUDO_COUNT if source == "tags" else np.maximum(total, 1)
        own[: len(cast)] += FIRST_WEIGHTS.get(source, 0) * cast
        shares[source] = cast[:size]
    own *= (own @ classes.to_families)[:, classes.family]  # sharpens the families only
    trust = trust_in_name(evidence, kinds)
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
    doubt = MOST_DOUBT * doubtful * HALF_DOUBT_DOCUMENTS / (HALF_DOUBT_DOCUMENTS + documents)
    return np.asarray(1 - doubt, np.float32)


def fuse(
    inputs: Inputs,
    known: Numbers | None = None,
    *,
    closed: bool,
    network: Network | None = None,
    rounds: int = ROUNDS,
) -> Fused:
    """`known` holds the user's label for each artist, or UNKNOWN; it informs the others only."""
    classes, size = inputs.classes, inputs.size
    network = network or fitted_network(__package__, "genres")
    first_class = np.searchsorted(classes.answer, np.arange(len(classes.labels)))
    known = np.full(size, UNKNOWN) if known is None else np.append(first_class, UNKNOWN)[known]
    own = inputs.own.copy()
    set_certain(own, known)
    passed_on = own
    for _ in range(rounds):
        distributions = passed_on
        propagated = {graph.source: graph.propagate(distributions) for graph in inputs.graphs}
        probabilities = np.zeros((size, len(classes)), np.float32)
        strength = np.zeros((size, 1), np.float32)
        for rows, features in feature_blocks(inputs, own[:size], propagated):
            scores = network.score(features) * inputs.trust[rows, None]
            probabilities[rows] = _probabilities(scores, classes, closed=closed)
            strength[rows] = features["strength"]
        probabilities *= strength > 0
        # An artist with little evidence passes little on.
        passed_on = np.concatenate([probabilities * np.minimum(5 * strength, 1), own[size:]])
        set_certain(passed_on, known)
    return Fused(probabilities @ classes.to_answers, propagated, distributions)


def _probabilities(scores: Floats, classes: Classes, *, closed: bool) -> Floats:
    """With `closed`, the chance of an unlisted genre goes to the labels, but more evenly."""
    if not closed:
        return softmax(scores + np.log(LISTED_ODDS, dtype=np.float32) * classes.is_listed)
    listed = softmax(scores) * classes.is_listed
    flatter = softmax(np.where(classes.is_listed, scores * 0.75, -np.inf))
    return np.asarray(listed + np.maximum(1 - listed.sum(axis=1, keepdims=True), 0) * flatter)


def feature_blocks(
    inputs: Inputs, own: Floats, propagated: dict[str, Floats]
) -> Iterator[tuple[Numbers, Features]]:
    """Blocks of the collection's rows, with their features as arrays of row × class.

    With s a source's shares summed by family, and u their smoothed mean over the collection,
    lift(a, f) = log( s(a, f) / u(f) + LIFT_FLOOR + 1 − Σ_f s(a, f) ), which is near 0 without
    evidence. The constant factors bring the features to about one scale.
    """
    classes = inputs.classes
    sources = inputs.shares | _pooled(list(propagated.items()), GRAPHS)

    def usual(shares: Floats) -> Floats:
        totals = shares.sum(axis=0, keepdims=True, dtype=np.float64) @ classes.to_families
        return shares_of(totals + PSEUDO_ARTISTS)[:, classes.family]

    def of_family(shares: Floats) -> Floats:
        return np.asarray((shares @ classes.to_families)[:, classes.family])

    means = {source: usual(shares) for source, shares in sources.items()}
    constant = {
        "family size": np.log(usual(own)) / 3 + 1,
        "is narrow": classes.is_narrow,
        "classes in family": np.log(np.bincount(classes.family))[classes.family] / 2,
    }
    for rows in row_blocks(inputs.size, len(classes), BLOCK_CELLS):
        nothing = np.zeros((len(rows), len(classes)), np.float32)
        block = {s: sources[s][rows] if s in sources else nothing for s in (*VOTES, *GRAPHS)}
        totals = {source: shares.sum(axis=1, keepdims=True) for source, shares in block.items()}
        features = constant | {
            "strength": np.sum([*totals.values()], axis=0) / 5,
            "own": of_family(own[rows]),
        }
        for source, shares in block.items():
            family = features[f"{source}: family"] = of_family(shares)
            lift = family / means.get(source, 1) + (LIFT_FLOOR + 1 - np.minimum(totals[source], 1))
            features[f"{source}: lift"] = np.log(lift) / 2

        # Inside a family. All of these are 0 for a class that is alone in it.
        parts = {s: block[s] for s in ("tags", "own article", "whole article", "shared tags")}
        parts["other documents"] = block["nearby words"] + block["document topics"]
        parts["neighbours"] = shares_of(sum((block[source] for source in GRAPHS[1:]), nothing), 0.2)
        for source, shares in parts.items():
            family = of_family(shares)
            features[f"{source}: rest of family"] = family - shares
            part = (np.sqrt(shares) - np.sqrt(family)) / np.sqrt(family + 0.05)
            features[f"{source}: part of family"] = part
        direct = shares_of(2 * block["tags"] + block["own article"], 0.1)
        features["narrower classes"] = narrower = direct @ classes.to_ancestors
        features["narrower classes, root"] = np.sqrt(narrower)
        features["broader classes"] = direct @ classes.to_ancestors.T
        features["narrower in other families"] = np.sqrt(direct @ classes.to_other_roots)
        both = direct * (of_family(direct) @ classes.to_other_roots.T)
        features["with its other families"] = 2 * np.sqrt(both)
        features["log part of family"] = np.log((direct + 0.02) / (of_family(direct) + 0.02)) / 2
        yield rows, features


def _pooled(cast: list[tuple[str, Floats]], fitted: tuple[str, ...]) -> dict[str, Floats]:
    """The sum of the shares that count as each fitted source."""
    sums: dict[str, Floats] = {}
    for source, shares in cast:
        if shares.any():
            name = source if source in fitted else fitted[-1]
            sums[name] = sums.get(name, 0) + shares
    return sums
