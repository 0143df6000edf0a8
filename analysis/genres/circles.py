"""The company that an artist keeps, in a form that passes genres on in linear time.

Artists meet in a context: a tag, a playlist, a listener, a document. No artist × artist product
is made: beliefs are summed for each context and read back, less the artist's own part.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.counts import hit_pairs
from analysis.evidence import Evidence, per_evidence
from analysis.evidence.matrices import listens, similar_lists
from analysis.evidence.playlists import playlists
from analysis.genres import prose
from analysis.genres.arrays import Floats, by_rank, matrix_of, shares_of
from analysis.linalg import first_rows
from analysis.tags import clean_tags
from analysis.text import mentions, subjects

ROUNDING = 1e-5  # what taking out an artist's own part can leave behind
OWN_ARTICLE_WEIGHT = 3.0  # of its subject, beside 1 for a single mention
NAMES_AHEAD = 6
NAME_REACH = 60  # words
NAME_DECAY = 15  # words
HUB_POWER = 0.25  # a neighbour's say is divided by this power of its number of links


@dataclass(frozen=True)
class Circle:
    source: str
    contexts: sparse.csr_array  # collection × context
    reach: sparse.csr_array  # the same, by how much an artist hears of a context
    members: sparse.csr_array  # artist × context, for the first artists of the evidence
    own: Floats  # what an artist would hear of itself
    doubt: float

    def shares(self, beliefs: Floats) -> Floats:
        """Collection × label: what each artist's company is believed to be."""
        contexts = self.members.T @ beliefs[: self.members.shape[0]]
        heard = self.reach @ contexts
        heard -= self.own[:, None] * beliefs[: len(self.own)]
        # Where few members have a genre yet, those few have to be believed.
        known = float(contexts.sum() / self.members.data.sum())
        return shares_of(np.where(heard > ROUNDING, heard, 0), self.doubt * known)

    def company(self, artist: int) -> Floats:
        """How much each other artist counts for this one."""
        weights: Floats = self.members @ self.reach[[artist]].toarray()[0]
        weights[artist] = 0
        return weights


@per_evidence
def circles_of(evidence: Evidence, kind: str) -> list[Circle]:
    found = _CIRCLES[kind](evidence) if kind in _CIRCLES else ()
    return [circle for circle in found if circle.reach.nnz]


def _meeting(source: str, members: sparse.csr_array, size: int) -> Circle:
    """Each context has one say, shared among its other members."""
    members = sparse.csr_array(members, dtype=np.float32)
    ours = first_rows(members, size)
    others = members.sum(axis=0)[ours.indices] - ours.data
    weights = np.where(others > 0, ours.data / (others + 1), 0)
    reach = sparse.csr_array((weights, ours.indices, ours.indptr), ours.shape)
    own = sparse.csr_array((weights * ours.data, ours.indices, ours.indptr), ours.shape).sum(axis=1)
    return Circle(source, ours, reach, members, own, doubt=1.0)


def _linked(source: str, links: sparse.csr_array, size: int) -> Circle:
    """Direct links between different artists, in both directions."""
    links = (links + links.T).sqrt()
    members = sparse.diags_array((links.sum(axis=0) + 1) ** -HUB_POWER, format="csr")
    ours = links[:size]
    return Circle(source, ours, ours, members, np.zeros(size, np.float32), doubt=0.5)


def _tags(evidence: Evidence) -> Iterator[Circle]:
    yield _meeting("shared tags", clean_tags(evidence).weights, evidence.artists.size)


def _playlists(evidence: Evidence) -> Iterator[Circle]:
    yield _meeting("shared playlists", playlists(evidence).holders, evidence.artists.size)


def _listens(evidence: Evidence) -> Iterator[Circle]:
    yield _meeting("shared listeners", listens(evidence).plays.astype(bool), evidence.artists.size)


def _text(evidence: Evidence) -> Iterator[Circle]:
    size, subject = evidence.artists.size, subjects(evidence)
    articles = np.flatnonzero(subject >= 0)
    weights = np.full(len(articles), OWN_ARTICLE_WEIGHT)
    own = matrix_of(weights, subject[articles], articles, (size, len(subject)))
    yield _meeting("shared documents", prose.mentioned_elsewhere(evidence) + own, size)

    names = mentions(evidence)
    links = sum(_names_ahead(names.term, names.places(), n + 1, size) for n in range(NAMES_AHEAD))
    yield _linked("named together", links, size)


def _names_ahead(
    artists: NDArray[np.int32], places: NDArray[np.int64], steps: int, size: int
) -> sparse.csr_array:
    first, second, gaps = artists[:-steps], artists[steps:], places[steps:] - places[:-steps]
    near = (gaps < NAME_REACH) & (first != second)
    return matrix_of(np.exp(-gaps[near] / NAME_DECAY), first[near], second[near], (size, size))


def _similar(evidence: Evidence) -> Iterator[Circle]:
    links = sum(map(by_rank, similar_lists(evidence).values()))
    yield _linked("similar lists", links, evidence.artists.size)


def _hits(evidence: Evidence) -> Iterator[Circle]:
    """Raw counts would link everyone to the famous, so they are read as cosines, by rank."""
    hits = hit_pairs(evidence)
    if hits is not None:
        scale = sparse.diags_array((hits.counts.sum(axis=1) + 1) ** -0.5)
        links = by_rank(sparse.csr_array(scale @ hits.counts @ scale)).power(2)
        yield _linked("counted together", links, evidence.artists.size)


_CIRCLES: dict[str, Callable[[Evidence], Iterator[Circle]]] = {
    "tags": _tags,
    "playlists": _playlists,
    "listens": _listens,
    "text": _text,
    "similar": _similar,
    "hits": _hits,
}
