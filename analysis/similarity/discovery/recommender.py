"""The default recommender: collaborative models, whose scores the tags adjust.

The constants here are chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.evidence.facts import artist_facts
from analysis.features import KINDS, LISTS, amounts_of, made_from
from analysis.features.similar import rank_weights
from analysis.features.tags import cached_tags
from analysis.knn.formulas import Formula
from analysis.knn.ranking import Neighbours
from analysis.linalg import (
    Floats,
    Numbers,
    column_sizes,
    matrix_of,
    row_blocks,
    row_of_each_cell,
    row_sizes,
)
from analysis.similarity.discovery.models import (
    ListModel,
    Model,
    NeighbourModel,
    TagModel,
    WalkModel,
)
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import neighbours
from crawler.errors import UsageError
from crawler.progress import progress

MODELS_VERSION = 1  # part of the cache key
DEFAULT_NOVELTY = 0.1
NOVELTY_STRENGTH = 4.0
CANDIDATES = 200
DEPTH = 100  # neighbours of each liked artist, under a measure
WEIGHTS = {"listens": 1.0, "similar": 0.5, "playlists": 0.25}
OTHER_WEIGHT = 0.15
TAG_WEIGHT = 1.0  # in likeness
TAG_GAIN = 1.5  # a score is multiplied by exp(this × the cosine of the tags)
UNTAGGED_FACTOR = 0.6
UNPLAYED_SCORE = 1.0  # times the cubed cosine, for an artist who is in no list
FULL_FIT_FROM = 0.3  # of the best score without filters
BLOCK_CELLS, LEAST_BLOCK = 1 << 20, 16
LEAST_SCORE = 1e-4  # of the best; less is rounding noise


class Part(NamedTuple):
    model: Model
    weight: float
    amounts: NDArray[Any]  # for each artist, how many lists hold it


@dataclass(frozen=True)
class Recommender:
    evidence: Evidence
    kinds: Sequence[str]
    parts: list[Part]
    tags: TagModel | None = None
    is_blend: bool = True  # or else one measure, whose scores keep their scale

    def offers(
        self, tastes: sparse.csr_array, allowed: NDArray[np.bool_], novelty: float, top: int
    ) -> Neighbours:
        """For each row of taste × artist, the best `top` of the allowed artists outside it."""
        count, size = tastes.shape
        found = Neighbours.room(count, min(top, size))
        with progress("Recommending", count) as task:
            for rows in row_blocks(count, size, max(BLOCK_CELLS, LEAST_BLOCK * size)):
                others, scores, fit = self._candidates(tastes[rows], allowed, max(top, CANDIDATES))
                scores *= _novelty_factors(self.fame[others], scores > 0, novelty)
                if self.is_blend:
                    scores = _relative(scores) * fit[:, None]
                    scores[scores < LEAST_SCORE] = 0
                found.fill(rows, others, scores, of_others=False)
                task.done += len(rows)
        return found

    def likeness(self, a: Numbers, b: Numbers, pseudo_count: float = 1e-6) -> Floats:
        """len(a) × len(b): the mean of the models' likenesses, by what each knows of both."""
        if not self.is_blend:
            return self.parts[0].model.likeness(a, b)
        sums, weights = np.zeros((2, len(a), len(b)), np.float32)
        for model, weight in self._models:
            known = np.outer(weight * model.reliability[a], model.reliability[b]) ** 0.5
            sums += known * model.likeness(a, b)
            weights += known
        return np.asarray(sums / (weights + pseudo_count))

    @cached_property
    def knows(self) -> NDArray[np.bool_]:
        """Whether any model knows each artist."""
        return np.asarray(np.any([model.reliability for model, _ in self._models], axis=0))

    @property
    def _models(self) -> list[tuple[Model, float]]:
        models = [(part.model, part.weight) for part in self.parts]
        return [*models, (self.tags, TAG_WEIGHT)] if self.tags else models

    @cached_property
    def fame(self) -> Floats:
        """The logarithm of how many lists hold each artist, plus that of its listeners."""
        amounts = [part.amounts for part in self.parts]
        fame = np.log1p(sum(amounts) if amounts or not self.tags else row_sizes(self.tags.weights))
        listeners = np.log1p(artist_facts(self.evidence).listeners)
        if (known := ~np.isnan(listeners)).any():
            fame = fame + np.where(known, listeners, np.median(listeners[known]))
        return np.asarray(fame, np.float32)

    def _candidates(
        self, tastes: sparse.csr_array, allowed: NDArray[np.bool_], count: int
    ) -> tuple[NDArray[Any], Floats, Floats]:
        """Taste × candidate: artists, and their scores, which are 0 where there is none.

        Then, in 0 to 1 for each taste, how well the allowed artists suit it beside all artists.
        """
        liked = row_of_each_cell(tastes), tastes.indices
        total = np.zeros(tastes.shape, np.float32)
        shares = np.array([p.weight * (tastes @ p.model.reliability) for p in self.parts]) + 1e-9
        for part, share in zip(self.parts, shares / shares.sum(axis=0), strict=True):
            scores = part.model.scores(tastes)
            scores[liked] = 0
            if self.is_blend:
                scores *= (share / scores.max(axis=1).clip(min=1e-9))[:, None].astype(np.float32)
            total += scores
        if self.tags:
            cosines = self.tags.scores(tastes)
            total += cosines * cosines * cosines * self._unplayed
        total[liked] = 0
        best = total.max(axis=1)
        total *= allowed
        others = _largest(total, count)
        scores = np.take_along_axis(total, others, axis=1).clip(min=0)
        fit = (scores.max(axis=1) / (FULL_FIT_FROM * best + 1e-30)).clip(0, 1)
        if self.tags:
            known = self.tags.reliability[others] * (scores > 0)
            cosines = np.take_along_axis(cosines, others, axis=1)
            # An artist without tags is taken to fit as well as the other candidates do.
            usual = (known * cosines).sum(axis=1) / known.sum(axis=1).clip(min=1e-6)
            scores *= np.exp(TAG_GAIN * np.where(known > 0, cosines, usual[:, None]))
            scores *= UNTAGGED_FACTOR + (1 - UNTAGGED_FACTOR) * known
        return others, scores, fit

    @cached_property
    def _unplayed(self) -> Floats:
        """How far the tags stand in for the collaborative models, for each artist."""
        assert self.tags
        lists = sum((part.amounts for part in self.parts), np.zeros(1))
        return np.asarray(UNPLAYED_SCORE * self.tags.reliability / (1 + lists), np.float32)


def recommender(
    evidence: Evidence,
    kinds: Sequence[str],
    measure: str | Formula = DEFAULT_MEASURE,
    *,
    plays: sparse.csr_array | None = None,
    pool: Numbers | None = None,
) -> Recommender:
    """The blend of these kinds of evidence, or the neighbours under another measure, added up.

    `plays`, artist × listener, stands in for the stored listens. Another measure compares only
    the artists of `pool`; by default, everyone.
    """
    if measure != DEFAULT_MEASURE:
        graph = _graph(evidence, kinds, measure, pool)
        part = Part(NeighbourModel(graph), 1, amounts_of(evidence, kinds))
        return Recommender(evidence, kinds, [part], is_blend=False)
    tags = TagModel(cached_tags(evidence).with_parents) if "tags" in kinds else None
    parts = [
        _list_part(evidence, kind, tags, plays) if kind == "listens" else _part(evidence, kind)
        for kind in kinds
        if kind != "tags"
    ]
    return Recommender(evidence, kinds, parts, tags)


def summed_neighbours(tastes: sparse.csr_array, graph: sparse.csr_array, top: int) -> Neighbours:
    """For each taste, the best other artists b by Σ weight(a) graph(a,b)."""
    sums = tastes @ graph
    sums -= sums.multiply(tastes.astype(bool))
    # The artists are numbered after the tastes, so that no taste is taken for one.
    count, found = tastes.shape[0], Neighbours.room(tastes.shape[0], top)
    found.fill_from_sparse(
        0, sparse.hstack([sparse.csr_array((count, count)), sums], "csr"), sums.data
    )
    return Neighbours(np.where(found.others < 0, -1, found.others - count), found.scores)


def check_novelty(novelty: float) -> None:
    if not 0 <= novelty <= 1:
        raise UsageError(f"--novelty must be between 0 and 1, not {novelty}.")


def _part(evidence: Evidence, kind: str) -> Part:
    weight = WEIGHTS.get(kind, OTHER_WEIGHT)
    if kind == "similar":
        listed = rank_weights(evidence)
        return Part(WalkModel(listed.maximum(listed.T)), weight, column_sizes(listed))
    if kind in LISTS:
        return _list_part(evidence, kind)
    graph = _graph(evidence, [kind], DEFAULT_MEASURE, np.arange(evidence.artists.size))
    return Part(NeighbourModel(graph), weight, column_sizes(graph))


def _graph(
    evidence: Evidence, kinds: Sequence[str], measure: str | Formula, pool: Numbers | None
) -> sparse.csr_array:
    """Artist × artist, for all artists: the neighbours within the pool."""
    size = len(evidence.artists)
    pool = np.arange(size) if pool is None else pool
    pairs = (
        neighbours(evidence, kinds=kinds, measure=measure, top=DEPTH, among=pool).graph().tocoo()
    )
    return matrix_of(pairs.data, pool[pairs.row], pool[pairs.col], (size, size))


def _list_part(
    evidence: Evidence,
    kind: str,
    tags: TagModel | None = None,
    given: sparse.csr_array | None = None,
) -> Part:
    members = ListModel.damped(KINDS[kind].cached_matrix(evidence) if given is None else given)

    def fit() -> Arrays:
        with progress(f"Fitting to the {kind}", 1):
            return ListModel.fit(members, tags)

    key = (MODELS_VERSION, made_from(evidence), bool(tags))
    fitted = evidence.cache.get(f"recommender-{kind}", key, fit) if given is None else fit()
    weight = WEIGHTS.get(kind, OTHER_WEIGHT)
    return Part(ListModel(members, tags, fitted), weight, row_sizes(members))


def _largest(scores: Floats, count: int) -> NDArray[Any]:
    if count >= scores.shape[1]:
        return np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    return np.argpartition(scores, -count, axis=1)[:, -count:]


def _relative(scores: Floats) -> Floats:
    return np.asarray(scores / scores.max(axis=1, keepdims=True).clip(min=1e-30))


def _novelty_factors(fame: Floats, is_candidate: NDArray[np.bool_], novelty: float) -> Floats:
    """exp(−4 novelty z), where z runs from 0 to 1 with the fame of a taste's candidates."""
    least = fame.min(axis=1, keepdims=True, where=is_candidate, initial=fame.max())
    above = (fame - least) * is_candidate
    return np.asarray(np.exp(-NOVELTY_STRENGTH * novelty * _relative(above)))
