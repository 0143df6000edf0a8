"""Neighbours as result tables."""

import numpy as np

from analysis.similarity.ranking import Neighbours
from analysis.table import Coded, Column, Table
from crawler.identity.artists import Artists


def similar_table(artists: Artists, found: Neighbours, only: int | None = None) -> Table:
    """A row for each pair. The labels of the coded columns are the whole collection."""
    shown = found.others >= 0
    if only is not None:
        shown &= (np.arange(len(shown)) == only)[:, None]
    rows = np.repeat(np.arange(len(shown), dtype=np.int32), shown.sum(axis=1))
    others = found.others[shown]
    names, ids = artists.names[: artists.size], artists.ids[: artists.size]
    columns: dict[str, Column] = {
        "artist": Coded(rows, names),
        "neighbour": Coded(others, names),
        "score": found.scores[shown],
        "rank": np.broadcast_to(np.arange(1, found.top + 1, dtype=np.int32), shown.shape)[shown],
        "artist_id": Coded(rows, ids),
        "neighbour_id": Coded(others, ids),
    }
    if found.counts is not None:
        columns["count"] = found.counts[shown].astype(np.int64)
    return Table("similar", columns)
