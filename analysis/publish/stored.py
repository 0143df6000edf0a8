"""The stored evidence as tables: the collection's part of it, or with `everyone` all of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.facts import artist_facts
from analysis.evidence.matrices import listener_names, listens, raw_tags, similar_lists
from analysis.evidence.playlists import playlist_texts, playlists
from analysis.table import Coded, Column, Table
from analysis.tags import clean_tags
from crawler.identity.collection import load_collection
from crawler.store import reading
from crawler.store.members import count_members, grown_members


class _Cells(NamedTuple):
    """The cells of several matrices, by row, then matrix, then falling value."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]
    sources: Coded


def roster(evidence: Evidence, everyone: bool = False) -> Table:
    """The artists, with each kind of fact that is known of any."""
    artists, size = evidence.artists, _size(evidence, everyone)
    known = {name: facts for name, facts in _facts(evidence, size).items() if any(facts)}
    names = {"artist": artists.names[:size], "artist_id": artists.ids[:size]}
    return Table("artists", names | known)


def artists_table(evidence: Evidence, everyone: bool = False) -> Table:
    artists, size = evidence.artists, _size(evidence, everyone)
    columns: dict[str, Column] = {
        "artist": artists.names[:size],
        "mbid": [mbid or None for mbid in artists.mbids[:size]],
        "status": [*map(str, artists.statuses), *[None] * (size - artists.size)],
        "artist_id": artists.ids[:size],
        "possibly_mixed": np.isin(np.arange(size), list(artists.namesakes)),
        **_facts(evidence, size),
        "added": (_how_added(evidence) + [None] * size)[:size],
    }
    return Table("artists", columns)


def _facts(evidence: Evidence, size: int) -> dict[str, list[Any]]:
    def known(value: Any) -> Any:
        if isinstance(value, str):
            return value or None
        return None if isnan(value) else int(value)

    columns = artist_facts(evidence)._asdict().items()
    return {name: list(map(known, values[:size].tolist())) for name, values in columns}


def _how_added(evidence: Evidence) -> list[str | None]:
    if not (grown := grown_members(evidence.db)):
        return ["listed"] * evidence.artists.size if count_members(evidence.db) else []
    groups = load_collection(evidence.db, reading.redirects(evidence.db)).members
    return ["grown" if all(m.id in grown for m in group) else "listed" for group in groups]


def tags_table(evidence: Evidence, everyone: bool = False, *, of_tracks: bool = False) -> Table:
    """Each origin's tags as it gave them, on its own scale."""
    origins = raw_tags(evidence, of_tracks=True) if of_tracks else raw_tags(evidence)
    origins = sorted(origins, key=lambda tags: tags.origin.name)
    cells = _cells({o.origin.name: o.weights for o in origins}, _size(evidence, everyone))
    firsts = np.cumsum([0, *(len(origin.tags) for origin in origins)])
    tags = [tag for origin in origins for tag in origin.tags]
    columns: dict[str, Column] = {
        "artist": Coded(cells.rows, evidence.artists.names),
        "tag": Coded(firsts[cells.sources.codes] + cells.columns, tags),
        "weight": cells.values,
        "source": cells.sources,
        "artist_id": Coded(cells.rows, evidence.artists.ids),
    }
    return Table("tags", columns, roster(evidence, everyone))


def clean_tags_table(evidence: Evidence, everyone: bool = False) -> Table:
    """The tags that the analysis uses: one spelling each, over all origins, from 0 to 1."""
    cleaned = clean_tags(evidence)
    cells = _cells({"": cleaned.weights}, _size(evidence, everyone))
    columns: dict[str, Column] = {
        "artist": Coded(cells.rows, evidence.artists.names),
        "tag": Coded(cells.columns, cleaned.tags),
        "weight": cells.values,
        "kind": Coded(cells.columns, [kind.name.lower() for kind in cleaned.kinds]),
        "artist_id": Coded(cells.rows, evidence.artists.ids),
    }
    return Table("tags", columns, roster(evidence, everyone))


def similar_lists_table(evidence: Evidence, everyone: bool = False) -> Table:
    """The services' own lists of similar artists, with their scores."""
    artists = evidence.artists
    cells = _cells(dict(sorted(similar_lists(evidence).items())), _size(evidence, everyone))
    columns: dict[str, Column] = {
        "artist": Coded(cells.rows, artists.names),
        "neighbour": Coded(cells.columns, artists.names),
        "score": cells.values,
        "source": cells.sources,
        "artist_id": Coded(cells.rows, artists.ids),
        "neighbour_id": Coded(cells.columns, artists.ids),
    }
    return Table("similar_lists", columns, roster(evidence, everyone))


def listens_table(evidence: Evidence, everyone: bool = False, *, public: bool = False) -> Table:
    """A service's listeners are numbered; in a `public` table, so are imported ones."""
    plays, listeners = listens(evidence).plays, listener_names(evidence, public=public)
    cells = _cells({"": plays[: _size(evidence, everyone)].T.tocsr()}, len(listeners))
    names = [name for _, name in listeners]
    origins = [origin for origin, _ in listeners]
    columns: dict[str, Column] = {
        "listener": Coded(cells.rows, names),
        "artist": Coded(cells.columns, evidence.artists.names),
        "plays": cells.values,
        "source": Coded(cells.rows, origins),
        "listener_id": Coded(cells.rows, list(map("{}:{}".format, origins, names))),
        "artist_id": Coded(cells.columns, evidence.artists.ids),
    }
    return Table("listens", columns)


def playlists_table(evidence: Evidence, everyone: bool = False, *, public: bool = False) -> Table:
    """A row for each entry, at its position in the original list.

    In a `public` table the lists are numbered, since a title or key may name a person or a file.
    """
    lists = playlists(evidence)
    code_of_song: defaultdict[str, int] = defaultdict(count().__next__, {"": -1})
    songs = np.empty(len(lists.artists), np.int32)
    names, origins, ids = [], [], list[str]()
    repeats: defaultdict[str, int] = defaultdict(int)
    for start, text in zip(lists.starts.tolist(), playlist_texts(evidence), strict=False):
        songs[start : start + len(text.songs)] = list(map(code_of_song.__getitem__, text.songs))
        key = f"playlist {len(ids) + 1}" if public else text.key
        id_ = f"{text.origin}:{key}"
        repeats[id_] += 1
        ids.append(id_ if repeats[id_] == 1 else f"{id_} ({repeats[id_]})")
        names.append(key if public else text.title or key)
        origins.append(text.origin)
    kept = lists.artists < _size(evidence, everyone)
    of_entry = np.repeat(np.arange(len(lists), dtype=np.int32), np.diff(lists.starts))[kept]
    artists = lists.artists[kept]
    columns: dict[str, Column] = {
        "playlist": Coded(of_entry, names),
        "position": lists.positions[kept],
        "artist": Coded(artists, evidence.artists.names),
        "title": Coded(songs[kept], list(code_of_song)[1:]),
        "length": lists.lengths[of_entry],
        "source": Coded(of_entry, origins),
        "playlist_id": Coded(of_entry, ids),
        "artist_id": Coded(artists, evidence.artists.ids),
    }
    return Table("playlists", columns)


def _size(evidence: Evidence, everyone: bool) -> int:
    return len(evidence.artists) if everyone else evidence.artists.size


def _cells(matrices: Mapping[str, sparse.csr_array], rows: int) -> _Cells:
    parts = [matrix[:rows].tocoo() for matrix in matrices.values()]

    def joined(arrays: Iterable[NDArray[Any]], dtype: type) -> NDArray[Any]:
        return np.concatenate([np.empty(0, dtype), *arrays])

    row = joined((part.row for part in parts), np.int32)
    column = joined((part.col for part in parts), np.int32)
    value = joined((part.data for part in parts), np.float32)
    source = np.repeat(np.arange(len(parts), dtype=np.int32), [part.nnz for part in parts])
    order = np.lexsort((column, -value, source, row))
    return _Cells(row[order], column[order], value[order], Coded(source[order], list(matrices)))
