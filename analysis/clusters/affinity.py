"""How strongly playlists tie each artist to each genre (Baccigalupo, Plaza and Donaldson 2008)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.clusters.build import cluster
from analysis.clusters.taxonomy import TYPICAL
from analysis.evidence import Evidence
from analysis.evidence.playlists import playlists
from analysis.evidence.sequences import distance_weights
from analysis.features import stored_kinds
from analysis.genres.given import by_artist
from analysis.table import Coded, Table
from crawler.errors import BandkinError
from crawler.files.labels import Label
from crawler.identity.artists import Artists

Floats = NDArray[np.float64]

INDIFFERENCE = 0.5  # M for an artist with no leaning, by its formula


def affinities(weights: sparse.csr_array, genre: NDArray[np.intp], genres: int) -> Floats:
    """M(x,g) = (Σ_y N(x,y) P(y,g) / n + 1) / 2, from 0 to 1; 0.5 is indifference.

    N(x,y) = (W(x,y) − μ_x) / max_z |W(x,z) − μ_x|, where μ_x is the mean of W(x,·) over the
    others, and P(y,g) is the share of y's associations that go to genre g. N is dense, so its
    product with P is expanded. `genre` is -1 for an artist without one.
    """
    size = len(genre)
    shares = weights @ (genre[:, None] == np.arange(genres))
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
    mean = weights.sum(axis=1) / (size - 1)
    meets_all = np.diff(weights.indptr) == size - 1
    least = weights.min(axis=1, explicit=True).toarray() * meets_all
    largest = np.maximum(weights.max(axis=1).toarray() - mean, mean - least)
    sums = weights @ shares - mean[:, None] * (shares.sum(axis=0) - shares)
    result: Floats = (sums / np.where(largest > 1e-9, largest, np.inf)[:, None] / size + 1) / 2
    return result


@dataclass(frozen=True)
class Affinity:
    """The artists that stand near another in some playlist, against the genres."""

    artists: Artists
    rows: NDArray[np.intp]
    genres: list[str]
    own: NDArray[np.intp]  # the genre of each row, or -1
    scores: Floats

    @cached_property
    def centrality(self) -> Floats:
        """The percentage of artists whose affinity to the genre is no higher."""
        ranks = [np.searchsorted(np.sort(column), column, "right") for column in self.scores.T]
        return np.array(ranks, np.float64).T * (100 / len(self.rows))

    def roles(self) -> NDArray[np.intp]:
        """0 for a genre's most central own artists, 1 where an outsider is most central, or -1."""
        roles = np.full(self.scores.shape, -1)
        at_home = self.centrality[np.arange(len(self.rows)), self.own]
        closest = self.centrality.argmax(axis=1)
        drawn = self.scores[np.arange(len(self.rows)), closest] > INDIFFERENCE
        bridges = np.flatnonzero((self.own >= 0) & drawn & (self.centrality.max(axis=1) > at_home))
        roles[bridges, closest[bridges]] = 1
        for genre in range(len(self.genres)):
            roles[self._most_central(genre, self.own == genre), genre] = 0
        return roles

    def table(self) -> Table:
        """A row for each artist and genre."""
        artist = np.repeat(self.rows, len(self.genres))
        return Table(
            "affinity",
            {
                "artist": Coded(artist, self.artists.names),
                "genre": Coded(np.tile(np.arange(len(self.genres)), len(self.rows)), self.genres),
                "affinity": self.scores.ravel(),
                "centrality": self.centrality.ravel().round(2),
                "role": Coded(self.roles().ravel(), ("core", "bridge")),
                "own_genre": Coded(np.repeat(self.own, len(self.genres)), self.genres),
                "artist_id": Coded(artist, self.artists.ids),
            },
        )

    def summary(self) -> Table:
        """A row for each genre: its core, its bridges, and the genre that correlates best."""
        roles, names = self.roles(), self.artists.names
        core, bridges = (
            [
                "; ".join(names[a] for a in self.rows[self._most_central(genre, of_genre == role)])
                for genre, of_genre in enumerate(roles.T)
            ]
            for role in (0, 1)
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            correlations = np.nan_to_num(np.atleast_2d(np.corrcoef(self.scores.T)))
        np.fill_diagonal(correlations, -np.inf)
        return Table(
            "affinity summary",
            {
                "genre": self.genres,
                "core": core,
                "bridges": bridges,
                "closest_genre": Coded(correlations.argmax(axis=1), self.genres),
                "correlation": correlations.max(axis=1),
            },
        )

    def _most_central(self, genre: int, among: NDArray[np.bool_]) -> NDArray[np.intp]:
        rows = np.flatnonzero(among)
        return rows[np.argsort(-self.scores[rows, genre], kind="stable")[:TYPICAL]]


def genre_affinity(evidence: Evidence, labels: Sequence[Label] | None = None) -> Affinity:
    """Against the genres of the labelled artists; without any, against the broad clusters."""
    stored_kinds(evidence, ["playlists"])
    weights, _ = distance_weights(playlists(evidence), evidence.artists.size)
    if labels is None:
        own, genres, _ = cluster(evidence).broad
    else:
        given, _ = by_artist(evidence, labels)
        genres = sorted({names[0] for names in given.values()})
        own = np.full(evidence.artists.size, -1)
        own[list(given)] = np.searchsorted(genres, [names[0] for names in given.values()])
    rows = np.flatnonzero(np.diff(weights.indptr))
    present = np.unique(own[rows][own[rows] >= 0])
    if len(present) < 2:
        raise BandkinError(
            "Affinity needs playlists in which artists of at least two genres stand near others"
            " of the collection. Get more with `bandkin import playlists FILE`."
        )
    own = np.where(own[rows] < 0, -1, np.searchsorted(present, own[rows]))
    scores = affinities(weights[rows][:, rows], own, len(present))
    return Affinity(evidence.artists, rows, [genres[genre] for genre in present], own, scores)
