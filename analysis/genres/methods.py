"""The methods by name, and the options that every one of them takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis import text
from analysis.counts import has_hits, hits_against, pcm
from analysis.evidence import Evidence
from analysis.features import KINDS, stored_kinds
from analysis.features.similar import by_rank
from analysis.genres import published
from analysis.genres.fusion import fuse
from analysis.genres.inputs import inputs_of
from analysis.linalg import Floats, Numbers, shares_of
from analysis.similarity import Neighbours, neighbours
from analysis.tags.labels import Labels
from crawler.errors import BandkinError, UsageError, choose
from crawler.progress import log

DEFAULT_METHOD = "fused"
TRAINED_METHOD = "trained"
UNNAMED_SHARE = 0.3  # chosen: just under the default threshold
MOST_VOTERS = 1_000
MOST_CELLS = 40_000_000  # artists × labels; several arrays of this size are held at once
_NAMELESS = ("playlists", "listens", "similar")  # they say who is alike, not what they are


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


class Problem(NamedTuple):
    evidence: Evidence
    labels: Labels
    kinds: tuple[str, ...]
    profile: str | None
    known: Numbers | None  # the user's label for each artist, or UNKNOWN
    closed: bool  # every artist is of one of the labels


class Method(NamedTuple):
    score: Callable[[Problem], Floats]  # collection × label
    kinds: tuple[str, ...]
    is_calibrated: bool = False  # probabilities, with the unlisted genres' after the labels'


def problem_for(
    evidence: Evidence, labels: Labels, recipe: Recipe, known: Numbers | None, *, closed: bool
) -> Problem:
    if len(evidence.artists) * len(labels) > MOST_CELLS:
        raise BandkinError(
            f"{len(labels):,} genres are too many for the {len(evidence.artists):,} artists in the"
            f" evidence. Give at most {MOST_CELLS // len(evidence.artists):,}."
        )
    readable = METHODS[recipe.method].kinds
    kinds = tuple(
        k for k in readable if k in (recipe.kinds or readable) and _is_stored(evidence, k)
    )
    for kind in recipe.kinds:
        if kind not in kinds:
            raise _lacking(recipe.method, kind)
    if not kinds and (known is None or recipe.method != DEFAULT_METHOD):
        raise _lacking(recipe.method, readable[0])
    if recipe.profile and hits_against(evidence, labels.synonyms, profile=recipe.profile) is None:
        raise BandkinError(
            f"No hit counts of these genres are stored under the profile {recipe.profile!r}."
            f" Get them with `bandkin counts --against GENRES --profile {recipe.profile}`."
        )
    return Problem(evidence, labels, kinds, recipe.profile, known, closed)


def _is_stored(evidence: Evidence, kind: str) -> bool:
    counted = kind == "hits" and has_hits(evidence, against=True)
    return counted or bool(KINDS[kind].is_stored(evidence))


def _lacking(method: str, kind: str) -> BandkinError:
    remedy = KINDS[kind].remedy
    if kind == "hits":
        remedy = "`bandkin counts --against GENRES`"
    elif kind == "text" and method in ("pm", "dm"):
        remedy = f"`bandkin counts --against GENRES --method {method}` or {remedy}"
    return BandkinError(f"No {kind} evidence for these genres is stored. Get some with {remedy}.")


def voters(evidence: Evidence, recipe: Recipe) -> NDArray[np.int32]:
    """Each artist's nearest `recipe.vote`. With "similar", the order is the service's own."""
    if recipe.neighbours != "similar":
        kinds = [recipe.neighbours] if recipe.neighbours else recipe.kinds
        return neighbours(evidence, kinds=kinds, top=recipe.vote).others
    stored_kinds(evidence, ["similar"])
    size = evidence.artists.size
    ranks = by_rank(evidence)[:size, :size]
    ranked = Neighbours.empty(size, recipe.vote)
    ranked.fill_from_sparse(0, ranks, ranks.data)
    return ranked.others


def _fused(problem: Problem) -> Floats:
    inputs = inputs_of(problem.evidence, problem.labels, problem.kinds, problem.profile)
    if problem.known is None and not inputs.shares and "audio" not in problem.kinds:
        message = (
            f"Nothing in the evidence ({', '.join(problem.kinds)}) names any of the genres."
            " Get tags or text with `bandkin harvest`, or label a few artists and use --train."
        )
        if set(problem.kinds) <= set(_NAMELESS):
            raise BandkinError(message)
        log.warning("%s", message)
    probabilities = fuse(inputs, problem.known, closed=problem.closed).probabilities
    if not (problem.labels.are_genres or problem.closed) and problem.known is None:
        # No unlisted class competes with these labels, so the artist's own evidence must name one.
        own = inputs.own[: inputs.size].sum(axis=1, keepdims=True)
        probabilities *= UNNAMED_SHARE + (1 - UNNAMED_SHARE) * own
    return probabilities


def _trained(problem: Problem) -> Floats:
    evidence, labels, kinds, profile, known, closed = problem
    if known is None:
        raise UsageError(f"{TRAINED_METHOD} needs labelled artists. Give --train LABELS.")
    from analysis.genres.training import learn  # scikit-learn takes a second to load

    if not (kinds := tuple(kind for kind in kinds if kind != "audio")):  # it learns by itself
        return _fused(problem)
    return learn(evidence, labels, kinds, profile, known, closed=closed)


def _page_counts(problem: Problem) -> Floats:
    """From the stored hit counts, or else from counting the stored documents."""
    evidence, labels = problem.evidence, problem.labels
    hits = hits_against(evidence, labels.synonyms, profile=problem.profile)
    if hits is not None and "hits" in problem.kinds:
        return _relative_to_genre(hits.counts)
    if "text" not in problem.kinds:
        raise _lacking("pcm", "hits")
    terms = text.term_mentions(evidence, labels.parts, text.Matching.LITERAL).matrix()
    names = text.mentions(evidence, literal=True).matrix()
    return _relative_to_genre(names.sign() @ terms.sign().T)


def _jwebminer(problem: Problem) -> Floats:
    """(S + L) / 2: the mean of the hit-count shares and the reciprocal tag ranks."""
    if "tags" not in problem.kinds:
        raise _lacking("jwebminer", "tags")
    return (
        shares_of(_page_counts(problem)) + published.tag_rank(problem.evidence, problem.labels)
    ) / 2


def _relative_to_genre(counts: sparse.csr_array) -> Floats:
    """S(a, g) = co(a, g) / (1 + Σ_b co(b, g)), for PCM, PM and DM (Geleijnse & Korst 2006)."""
    return np.asarray(pcm(counts).toarray(), np.float32)


def _patterns(problem: Problem) -> Floats:
    return _relative_to_genre(text.pattern_counts(problem.evidence, problem.labels.parts))


def _documents(problem: Problem) -> Floats:
    return _relative_to_genre(text.document_counts(problem.evidence, problem.labels.parts))


def _of_tags(score: Callable[[Evidence, Labels], Floats]) -> Method:
    return Method(lambda problem: score(problem.evidence, problem.labels), ("tags",))


METHODS = {
    DEFAULT_METHOD: Method(_fused, tuple(KINDS), is_calibrated=True),
    TRAINED_METHOD: Method(_trained, tuple(KINDS), is_calibrated=True),
    "top-tag": _of_tags(published.top_tag),
    "top-tag-tracks": _of_tags(published.top_tag_of_tracks),
    "tag-rank": _of_tags(published.tag_rank),
    "jwebminer": Method(_jwebminer, ("tags", "hits", "text")),
    "pcm": Method(_page_counts, ("hits", "text")),
    "pm": Method(_patterns, ("text",)),
    "dm": Method(_documents, ("text",)),
}
