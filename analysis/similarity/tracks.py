"""A track for each artist of a result, so that it can be written as a playlist."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.evidence import Evidence
from analysis.evidence.playlists import playlist_texts, playlists
from analysis.table import Table
from crawler.files.inputs import PathLike
from crawler.files.music import audio_files, read_song
from crawler.names import name_key, split_guests
from crawler.store import reading


def with_tracks(evidence: Evidence, table: Table, music: Iterable[PathLike]) -> Table:
    """The table with the columns `title` and `location`, which are empty where unknown.

    A file of the user's comes first, from `music` or from imported audio; among an artist's
    tracks, the one that the stored playlists play most.
    """
    ids = set(table["artist_id"])
    wanted = {n: id_ for n, id_ in enumerate(evidence.artists.ids) if id_ in ids}
    played = _played_titles(evidence, list(wanted))
    files = defaultdict(list)
    for artist, title, path in _files(evidence, music):
        if artist in wanted:
            files[artist].append((title or path.stem, str(path.absolute())))
    tracks: dict[str, tuple[str | None, str | None]] = {}
    for artist, id_ in wanted.items():
        plays: Counter[str] = Counter()
        for title, count in played[artist].items():
            plays[name_key(title)] += count
        known = sorted(files[artist]) or [(title, "") for title in sorted(played[artist])]
        title, location = max(
            known, key=lambda t: (plays[name_key(t[0])], not t[0].isupper()), default=("", "")
        )
        tracks[id_] = title or None, location or None
    rows = [tracks[id_] for id_ in table["artist_id"]]
    found = {"title": [row[0] for row in rows], "location": [row[1] for row in rows]}
    return replace(table, columns={**table.columns, **found})


def _played_titles(evidence: Evidence, artists: list[int]) -> defaultdict[int, Counter[str]]:
    lists = playlists(evidence)
    is_wanted = np.isin(lists.artists, artists)
    # A guest's entry repeats the position of the main artist, whose song it is.
    is_wanted[1:] &= (np.diff(lists.positions) != 0) | np.isin(
        np.arange(1, len(is_wanted)), lists.starts
    )
    played: defaultdict[int, Counter[str]] = defaultdict(Counter)
    if is_wanted.any():
        for start, text in zip(lists.starts.tolist(), playlist_texts(evidence), strict=False):
            for entry in np.flatnonzero(is_wanted[start : start + len(text.songs)]).tolist():
                if title := text.songs[entry]:
                    played[int(lists.artists[start + entry])][title] += 1
    return played


def _files(evidence: Evidence, music: Iterable[PathLike]) -> Iterator[tuple[int, str, Path]]:
    for origin in evidence.origins("tracks"):
        for location, credit, title, _ in reading.tracks(evidence.db, origin.id):
            if Path(location).is_file():
                yield int(evidence.artist_of_credit[credit]), title, Path(location)
    artists = evidence.artists
    for path in audio_files(*music):
        song = read_song(path)
        name, mbid = (song.credit, "") if isinstance(song.credit, str) else song.credit
        found = artists.matches(name, everyone=True) if name else []
        if name and not found:
            found = artists.matches(split_guests(name)[0], everyone=True)
        for artist in found:
            if not mbid or artists.mbids[artist] in (mbid, ""):
                yield artist, song.title, path
