"""The result of clustering, and its tables."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.table import Coded, Table
from crawler.identity.artists import Artists

TYPICAL = 5


class Level(NamedTuple):
    """Clusters are numbered from 0 here, and from 1 in tables."""

    of_artist: NDArray[np.intp]  # -1 for an artist that the evidence does not place
    labels: list[str]
    typicality: NDArray[np.float32]  # of each artist in its cluster, up to 1; or NaN

    def members(self) -> list[list[int]]:
        """The artists of each cluster, the most typical first."""
        return ranked_members(self.of_artist, self.typicality)


def ranked_members(group: NDArray[np.intp], typicality: NDArray[np.float32]) -> list[list[int]]:
    order = np.lexsort((-typicality, group))
    parts = np.split(order, np.searchsorted(group[order], np.arange(group.max() + 1)))
    return [part.tolist() for part in parts[1:]]


@dataclass(frozen=True)
class Taxonomy:
    """Fine clusters inside broad ones, and a place on a map, for the artists of the collection."""

    artists: Artists
    fine: Level
    broad: Level
    parents: NDArray[np.intp]  # the broad cluster of each fine one
    positions: NDArray[np.float32]  # x and y between 0 and 1; or NaN

    def table(self) -> Table:
        """A row for each artist: by cluster, the most typical first, and the unplaced last."""
        fine, broad = self.fine, self.broad
        everyone = np.arange(self.artists.size)
        order = np.lexsort((-fine.typicality, fine.of_artist, fine.of_artist < 0))
        return Table(
            "clusters",
            {
                "artist": Coded(everyone, self.artists.names[: len(everyone)]),
                "cluster": _numbers(fine),
                "label": Coded(fine.of_artist, fine.labels),
                "artist_id": Coded(everyone, self.artists.ids[: len(everyone)]),
                "broad_cluster": _numbers(broad),
                "broad_label": Coded(broad.of_artist, broad.labels),
                "typicality": fine.typicality,
                "x": self.positions[:, 0],
                "y": self.positions[:, 1],
            },
        ).take(order)

    def summary(self) -> Table:
        """A row for each fine cluster."""
        members, names = self.fine.members(), self.artists.names
        return Table(
            "cluster summary",
            {
                "cluster": np.arange(1, len(members) + 1),
                "label": self.fine.labels,
                "size": list(map(len, members)),
                "broad_label": Coded(self.parents, self.broad.labels),
                "typical": ["; ".join(names[a] for a in some[:TYPICAL]) for some in members],
            },
        )


def _numbers(level: Level) -> list[int | None]:
    return [number + 1 if number >= 0 else None for number in level.of_artist.tolist()]
