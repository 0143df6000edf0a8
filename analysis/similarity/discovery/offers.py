"""Recommendations with their reasons, for one taste or for many listeners."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.features import stored_kinds
from analysis.linalg import Floats, Numbers, divide_rows, matrix_of, row_blocks, row_sizes
from analysis.similarity.discovery.corners import corners_of, shared_out
from analysis.similarity.discovery.recommender import DEFAULT_NOVELTY, Recommender, recommender
from analysis.similarity.discovery.same_act import same_acts
from analysis.similarity.reasons import reasons
from analysis.table import Coded, Column, Table

# Chosen.
PSEUDO_COUNT = 5  # so that a well-known liked artist is named before a barely known one
SPARE_OFFERS = 20
LIKED_NAMED = 3
NAMED_FROM = 0.3  # of the likeness of the first liked artist that is named
LISTENERS_AT_ONCE = 64


@dataclass(frozen=True)
class Discoveries:
    """Parallel sequences, best first. Artists are rows of `evidence.artists`."""

    evidence: Evidence
    artists: Numbers
    scores: Floats
    because: list[list[int]]  # the liked artists that each is most like
    why: list[str]  # what it shares with the first of those

    def table(self) -> Table:
        ranks = np.arange(1, len(self.artists) + 1)
        columns = _columns(self.evidence, self.artists, self.scores, ranks, self.because)
        return Table("recommendations", columns | {"why": self.why})


def discoveries(evidence: Evidence, top: int) -> Discoveries:
    """The artists outside the collection that best suit it."""
    artists, kinds = evidence.artists, stored_kinds(evidence)
    is_outsider = np.arange(len(artists)) >= artists.size
    if not is_outsider.any():
        return Discoveries(evidence, np.zeros(0, np.intp), np.zeros(0, np.float32), [], [])
    model = recommender(evidence, kinds)
    return for_liked(model, np.arange(artists.size), is_outsider, DEFAULT_NOVELTY, top)


def for_liked(
    model: Recommender, liked: Numbers, allowed: NDArray[np.bool_], novelty: float, top: int
) -> Discoveries:
    """Offers for each corner of one taste."""
    artists, scores, tastes = corner_offers(model, liked, allowed, novelty, top)
    because = _because(model, tastes, artists)
    first = [named[0] for named in because]
    why = map(str, reasons(model.evidence, first, artists, kinds=model.kinds))
    return Discoveries(model.evidence, artists, scores, because, list(why))


def corner_offers(
    model: Recommender, liked: Numbers, allowed: NDArray[np.bool_], novelty: float, top: int
) -> tuple[Numbers, Floats, sparse.csr_array]:
    """Artists, their scores, and offer × artist: the corner that each is offered for."""
    allowed = allowed.copy()
    allowed[liked] = False
    all_liked, liked = liked, liked[model.knows[liked]]
    if not len(liked) or not allowed.any():
        return np.zeros(0, np.intp), np.zeros(0, np.float32), sparse.csr_array((0, len(allowed)))
    corner = corners_of(liked, model.likeness) if model.is_blend else np.zeros_like(liked)
    sizes = np.bincount(corner)
    tastes = matrix_of(1 / sizes[corner], corner, liked, (len(sizes), len(allowed)))
    offers = model.offers(tastes, allowed, novelty, top + SPARE_OFFERS)
    found = shared_out(offers, sizes, top, same_acts(model.evidence.artists.names, all_liked))
    artists, scores, corners = np.array(found).reshape(-1, 3).T
    return artists.astype(np.intp), scores.astype(np.float32), tastes[corners.astype(np.intp)]


def for_listeners(
    model: Recommender,
    names: Sequence[str],
    tastes: sparse.csr_array,
    allowed: NDArray[np.bool_],
    novelty: float,
    top: int,
) -> Table:
    """What each listener is likeliest to play next. One listener also gets `why`."""
    found = model.offers(divide_rows(tastes, tastes.sum(axis=1)), allowed, novelty, top)
    listener, place = np.nonzero(found.others >= 0)
    artists, scores = found.others[listener, place].astype(np.intp), found.scores[listener, place]
    starts = np.searchsorted(listener, np.arange(0, len(names), LISTENERS_AT_ONCE))
    because = [
        named
        for start, end in pairwise([*starts.tolist(), len(listener)])
        for named in _because(model, tastes[listener[start:end]], artists[start:end])
    ]
    if len(names) == 1:
        why = reasons(model.evidence, [n[0] for n in because], artists, kinds=model.kinds)
        return Discoveries(model.evidence, artists, scores, because, list(map(str, why))).table()
    columns = _columns(model.evidence, artists, scores, place + 1, because)
    return Table("recommendations", {"listener": Coded(listener, names)} | columns)


def _because(model: Recommender, tastes: sparse.csr_array, offers: Numbers) -> list[list[int]]:
    """For each offer, the artists of its row of `tastes` that it is most like."""
    found: list[list[int]] = []
    for block in row_blocks(len(offers), int(row_sizes(tastes).max(initial=1))):
        rows = tastes[block]
        liked, column = np.unique(rows.indices, return_inverse=True)
        offered, place = np.unique(offers[block], return_inverse=True)
        row = np.repeat(np.arange(len(block)), row_sizes(rows))
        shares = model.likeness(liked, offered, PSEUDO_COUNT)[column, place[row]] * rows.data
        order = np.lexsort((-shares, row))
        best = shares[order][rows.indptr[row]]
        rank = np.arange(len(row)) - rows.indptr[row]
        is_named = (rank == 0) | ((rank < LIKED_NAMED) & (shares[order] > NAMED_FROM * abs(best)))
        named = rows.indices[order][is_named].tolist()
        ends = np.cumsum(np.bincount(row[is_named], minlength=len(block))).tolist()
        found += (named[start:end] for start, end in pairwise([0, *ends]))
    return found


def _columns(
    evidence: Evidence, offers: Numbers, scores: Floats, ranks: Numbers, because: list[list[int]]
) -> dict[str, Column]:
    names, ids = evidence.artists.names, evidence.artists.ids
    distinct, codes = np.unique(offers, return_inverse=True)
    return {
        "artist": Coded(codes, [names[artist] for artist in distinct]),
        "score": scores,
        "rank": ranks,
        "artist_id": Coded(codes, [ids[artist] for artist in distinct]),
        "because": [", ".join(names[artist] for artist in named) for named in because],
    }
