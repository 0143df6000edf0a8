"""The songs of the collection's artists, as the playlists name them."""

from collections import defaultdict
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence
from analysis.evidence.playlists import playlist_texts, playlists
from analysis.similarity.items import Items
from crawler.errors import BandkinError
from crawler.names import name_key


class Songs(NamedTuple):
    """Numbered by artist and then title. Titles that differ in case or quotes are one song."""

    items: Items
    artists: NDArray[np.int32]
    titles: list[str]


@per_evidence
def songs_of(evidence: Evidence) -> Songs:
    lists = playlists(evidence)
    number_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    written = np.fromiter(
        (number_of[title] for text in playlist_texts(evidence) for title in text.songs), np.int64
    )
    spellings = list(number_of)
    keys = [name_key(spelling) for spelling in spellings]
    key_number = {key: number for number, key in enumerate(sorted(set(keys)))}
    title = np.array([key_number[key] for key in keys])[written]

    # A guest's entry repeats the main artist's song.
    repeats = (np.diff(lists.positions, prepend=-1) == 0) & (np.diff(title, prepend=-1) == 0)
    repeats[lists.starts[:-1][np.diff(lists.starts) > 0]] = False
    kept = (title > 0) & ~repeats & (lists.artists < evidence.artists.size)
    if not kept.any():
        raise BandkinError(
            "No stored playlist names a song by an artist of the collection."
            " Import playlists that have titles with `bandkin import playlists FILE`."
        )
    distinct, song = np.unique(
        lists.artists[kept] * np.int64(len(keys)) + title[kept], return_inverse=True
    )
    of_songs = replace(
        lists.entries(kept), artists=song.astype(np.int32), artist_count=len(distinct)
    )

    shown: dict[int, str] = {}
    for pair in np.unique(song * len(keys) + written[kept]).tolist():
        number, spelling = pair // len(keys), spellings[pair % len(keys)]
        shown[number] = min(shown.get(number, spelling), spelling, key=lambda t: (t.isupper(), t))
    items = Items(evidence, len(distinct), of_songs, kinds=["playlists"])
    return Songs(items, (distinct // len(keys)).astype(np.int32), list(shown.values()))
