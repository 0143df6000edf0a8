"""The methods by name, and the options that every one of them takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis import text
from analysis.evidence import Evidence
from analysis.evidence.matrices import similar_lists
from analysis.genres import published
from analysis.genres.arrays import Floats, Numbers, by_rank, shares_of
from analysis.genres.fusion import fuse, inputs_of
from analysis.genres.hits import cross_counts
from analysis.genres.labels import Labels
from analysis.similarity import Neighbours, neighbours
from analysis.similarity.kinds import KINDS, stored_kinds
from crawler.errors import BandkinError, UsageError, choose

DEFAULT_METHOD = "fused"
TRAINED_METHOD = "trained"
MOST_VOTERS = 1_000


@dataclass(frozen=True)
class Recipe:
    """How to classify. Its fields are the options of `bandkin.classify`."""

    method: str = DEFAULT_METHOD
    kinds: Sequence[str] = ()  # of evidence; none means all that the method can read
    vote: int = 0
    neighbours: str | None = None
    profile: str | None = None

    def __post_init__(self) -> None:
        method = choose("method", self.method, METHODS)
        for kind in self.kinds:
            choose("kind of evidence", kind, KINDS)
            if kind not in method.kinds:
                reads = " and ".join(method.kinds)
                raise UsageError(f"{self.method} cannot use {kind}. It reads {reads}.")
        if not 0 <= self.vote <= MOST_VOTERS:
            raise UsageError(f"--vote must be from 0 to {MOST_VOTERS:,}, not {self.vote}.")
        if self.neighbours is not None:
            choose("kind of evidence", self.neighbours, KINDS)
            if not self.vote:
                raise UsageError("--neighbours says whose votes count. Give --vote K too.")


class Job(NamedTuple):
    evidence: Evidence
    labels: Labels
    kinds: tuple[str, ...]
    profile: str | None
    known: Numbers | None  # the user's label for each artist, or UNKNOWN


class Method(NamedTuple):
    score: Callable[[Job], Floats]
    kinds: tuple[str, ...]


def job_for(evidence: Evidence, labels: Labels, recipe: Recipe, known: Numbers | None) -> Job:
    readable = METHODS[recipe.method].kinds
    kinds = tuple(kind for kind in stored_kinds(evidence, recipe.kinds) if kind in readable)
    if not kinds:
        remedy = KINDS[readable[0]].remedy
        raise BandkinError(f"{recipe.method} needs {readable[0]}. Get some with {remedy}.")
    return Job(evidence, labels, kinds, recipe.profile, known)


def voters(evidence: Evidence, recipe: Recipe) -> NDArray[np.int32]:
    """Each artist's nearest `recipe.vote`. With "similar", the order is the service's own."""
    if recipe.neighbours != "similar":
        kinds = [recipe.neighbours] if recipe.neighbours else recipe.kinds
        return neighbours(evidence, kinds=kinds, top=recipe.vote).others
    stored_kinds(evidence, ["similar"])
    size = evidence.artists.size
    first, *others = (by_rank(lists[:size]) for lists in similar_lists(evidence).values())
    ranks = sum(others, first)[:, :size]
    ranked = Neighbours.empty(size, recipe.vote)
    ranked.fill_from_sparse(0, ranks, ranks.data)
    return ranked.others


def _fused(job: Job) -> Floats:
    inputs = inputs_of(job.evidence, job.labels, job.kinds, job.profile)
    if job.known is None and not inputs.votes and not inputs.outsiders.any():
        raise BandkinError(
            f"Nothing in the evidence ({', '.join(job.kinds)}) names any of the genres."
            " Get tags or text with `bandkin harvest`, or label a few artists and use --train."
        )
    return fuse(inputs, job.known).probabilities


def _trained(job: Job) -> Floats:
    if job.known is None:
        raise UsageError(f"{TRAINED_METHOD} needs labelled artists. Give --train LABELS.")
    from analysis.genres.training import learn  # scikit-learn takes a second to load

    return learn(job.evidence, job.labels, job.kinds, job.profile, job.known)


def _page_counts(job: Job) -> Floats:
    if "hits" in job.kinds:
        counts = cross_counts(job.evidence, job.labels, job.profile, required=True)
    else:
        terms = text.term_mentions(job.evidence, job.labels.parts, text.Matching.LITERAL)
        names = text.mentions(job.evidence, literal=True)
        counts = (names.matrix().sign() @ terms.matrix().sign().T).toarray()
    return published.relative_to_genre(counts)


def _jwebminer(job: Job) -> Floats:
    """(S + L) / 2: the mean of the hit-count shares and the reciprocal tag ranks."""
    counted = [kind for kind in job.kinds if kind != "tags"]
    stored_kinds(job.evidence, ["tags"] if counted else ["hits"])
    return (shares_of(_page_counts(job)) + published.tag_rank(job.evidence, job.labels)) / 2


def _patterns(job: Job) -> Floats:
    counts = text.pattern_counts(job.evidence, job.labels.parts)
    return published.relative_to_genre(counts.toarray())


def _documents(job: Job) -> Floats:
    counts = text.document_counts(job.evidence, job.labels.parts)
    return published.relative_to_genre(counts.toarray())


def _of_tags(score: Callable[[Evidence, Labels], Floats]) -> Method:
    return Method(lambda job: score(job.evidence, job.labels), ("tags",))


_EVERYTHING = ("tags", "text", "playlists", "listens", "hits", "similar", "audio")

METHODS = {
    DEFAULT_METHOD: Method(_fused, _EVERYTHING),
    TRAINED_METHOD: Method(_trained, _EVERYTHING),
    "top-tag": _of_tags(published.top_tag),
    "top-tag-tracks": _of_tags(published.top_tag_of_tracks),
    "tag-rank": _of_tags(published.tag_rank),
    "jwebminer": Method(_jwebminer, ("tags", "hits", "text")),
    "pcm": Method(_page_counts, ("hits", "text")),
    "pm": Method(_patterns, ("text",)),
    "dm": Method(_documents, ("text",)),
}
