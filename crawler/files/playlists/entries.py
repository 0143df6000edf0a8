"""Building a playlist whose entries keep their places when some have no artist, or several."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from crawler.files.songs import SongList
from crawler.files.tally import Tally
from crawler.records import Credit, Playlist

MAX_POSITION = 1_000_000_000
NO_ARTIST = "entries with no artist"


class Entry(NamedTuple):
    position: int
    artists: Sequence[Credit]
    title: str


def playlist(
    key: str,
    title: str,
    entries: Iterable[Entry],
    tally: Tally,
    *,
    length: int = 0,
    unnamed: str = NO_ARTIST,
) -> Playlist:
    """`unnamed` is what to call the entries without an artist in the summary."""
    artists, titles, positions = [], [], []
    for position, credits, song in sorted(entries, key=attrgetter("position")):
        length = max(length, position + 1)
        if not credits:
            tally.skip(unnamed)
        for credit in credits:
            artists.append(credit)
            titles.append(song)
            positions.append(position)
    in_sequence = positions == list(range(len(positions)))
    return Playlist(
        key,
        artists,
        titles if any(titles) else None,
        title,
        None if in_sequence else positions,
        length,
    )


def of_songs(songs: SongList, tally: Tally) -> Playlist:
    entries = (Entry(place, song.artists, song.title) for place, song in enumerate(songs.songs))
    return playlist(songs.key, songs.title, entries, tally, unnamed=songs.unnamed)
