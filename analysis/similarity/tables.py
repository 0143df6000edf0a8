"""Neighbours as result tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.knn.ranking import Neighbours
from analysis.linalg import Numbers
from analysis.similarity.songs import Songs
from analysis.table import Coded, Column, Table
from crawler.identity.artists import Artists


def similar_table(
    artists: Artists,
    found: Neighbours,
    only: int | None = None,
    *,
    songs: Songs | None = None,
    why: Sequence[str] | None = None,
    asked: Numbers | None = None,
) -> Table:
    """A row for each pair, or for those of the artist `only`.

    `asked` gives the artist of each row of `found`, whose neighbours may then be outsiders.
    """
    items: NDArray[Any] = np.arange(len(found.others), dtype=np.int32) if asked is None else asked
    wanted: slice | NDArray[Any] = slice(None)
    if only is not None:
        wanted = (songs.artists if songs else items) == only
    shown = found.others[wanted] >= 0
    rows, others = np.repeat(items[wanted], shown.sum(axis=1)), found.others[wanted][shown]
    first: NDArray[Any]
    second: NDArray[Any]
    first, second = (songs.artists[rows], songs.artists[others]) if songs else (rows, others)
    about = np.arange(artists.size) if only is None else np.array([only])
    if asked is not None:
        about = np.union1d(about, second)
        first, second = np.searchsorted(about, first), np.searchsorted(about, second)
    labelled = range(artists.size) if asked is None else about.tolist()
    names, ids = [artists.names[n] for n in labelled], [artists.ids[n] for n in labelled]
    columns: dict[str, Column] = {
        "artist": Coded(first, names),
        "neighbour": Coded(second, names),
        "score": found.scores[wanted][shown],
        "rank": np.broadcast_to(np.arange(1, found.top + 1, dtype=np.int32), shown.shape)[shown],
        "artist_id": Coded(first, ids),
        "neighbour_id": Coded(second, ids),
    }
    if found.counts is not None:
        columns["count"] = np.ceil(found.counts[wanted][shown]).astype(np.int64)
    if why is not None:
        columns["why"] = why
    if songs:
        titles = {"song": Coded(rows, songs.titles), "neighbour_song": Coded(others, songs.titles)}
        return Table("similar_songs", columns | titles)
    listed = {"artist": artists.names, "artist_id": artists.ids}
    everyone = {name: [texts[n] for n in about.tolist()] for name, texts in listed.items()}
    return Table("similar", columns, Table("artists", everyone))
