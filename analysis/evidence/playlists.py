"""Playlists as flat arrays of entries."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence.matrices import packed_sizes, unpack
from analysis.evidence.snapshot import Evidence, per_evidence
from crawler.store import reading


@dataclass(frozen=True)
class Playlists:
    """List `p` holds the entries `starts[p]:starts[p + 1]`, repeats included, in playing order.

    Placeholders leave a gap in the positions. A guest is an entry of its own, at the position
    of the main artist.
    """

    starts: NDArray[np.int64]
    artists: NDArray[np.int32]
    positions: NDArray[np.int32]
    lengths: NDArray[np.int32]  # of the original lists
    artist_count: int

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def holders(self) -> sparse.csr_array:
        """Artist × playlist: true where the list holds the artist, however often."""
        lists = sparse.csc_array(
            (np.ones(len(self.artists), np.bool_), self.artists, self.starts.astype(np.int32)),
            shape=(self.artist_count, len(self)),
        ).tocsr()
        lists.sum_duplicates()
        return lists

    def entries(self, kept: NDArray[np.bool_]) -> "Playlists":
        """The same lists with only some of their entries, at their original positions."""
        places = np.flatnonzero(kept)
        starts = np.searchsorted(places, self.starts)
        return replace(
            self, starts=starts, artists=self.artists[places], positions=self.positions[places]
        )


class PlaylistText(NamedTuple):
    origin: str
    key: str
    title: str
    songs: list[str]  # parallel to the list's entries; empty strings where unknown


@per_evidence
def playlists(evidence: Evidence) -> Playlists:
    """The playlists of every origin, one after another."""
    packed_credits, packed_positions = [], {}
    lengths: list[int] = []
    for origin in evidence.origins("playlists"):
        for credits, positions, length in reading.playlist_entries(evidence.db, origin.id):
            if positions:
                packed_positions[len(lengths)] = positions
            packed_credits.append(credits)
            lengths.append(length)
    sizes = packed_sizes(packed_credits)
    entries = unpack(packed_credits, "<i4")
    del packed_credits
    starts = np.concatenate(([0], np.cumsum(sizes)))
    places = np.arange(len(entries), dtype=np.int32)
    places -= np.repeat(starts[:-1].astype(np.int32), sizes)
    for number, packed in packed_positions.items():
        places[starts[number] : starts[number + 1]] = np.frombuffer(packed, "<i4")

    artists = evidence.artist_of_credit[entries]
    copies = _artists_per_credit(evidence)[entries]
    irregular = np.flatnonzero(copies != 1)
    if len(irregular):
        shift = np.concatenate(([0], np.cumsum(copies[irregular].astype(np.int64) - 1)))
        starts += shift[np.searchsorted(irregular, starts)]
        artists, places = np.repeat(artists, copies), np.repeat(places, copies)
        featuring = copies[irregular] > 1
        mains = (irregular + shift[:-1])[featuring]
        _seat_guests(artists, mains, entries[irregular[featuring]], evidence.artists.guests)
    return Playlists(starts, artists, places, np.array(lengths, np.int32), len(evidence.artists))


def playlist_texts(evidence: Evidence) -> Iterator[PlaylistText]:
    """The names and song titles of `playlists(evidence)`, streamed in the same order."""
    copies_of_credit = _artists_per_credit(evidence).tolist()
    for origin in evidence.origins("playlists"):
        rows = zip(
            reading.playlist_entries(evidence.db, origin.id),
            reading.playlist_texts(evidence.db, origin.id),
            strict=True,
        )
        for (packed, _, _), (key, title, titles_json) in rows:
            credits = np.frombuffer(packed, "<i4").tolist()
            titles = orjson.loads(titles_json) if titles_json else [""] * len(credits)
            songs = [
                song
                for song, credit in zip(titles, credits, strict=True)
                for _ in range(copies_of_credit[credit])
            ]
            yield PlaylistText(origin.name, key, title, songs)


def _seat_guests(
    artists: NDArray[np.int32],
    mains: NDArray[np.int64],
    credits: NDArray[np.int32],
    guests: dict[int, list[int]],
) -> None:
    """Write the guests of each credit into the entries after its main artist's."""
    distinct, which = np.unique(credits, return_inverse=True)
    named = [guests[credit] for credit in distinct.tolist()]
    sizes = np.fromiter(map(len, named), np.int64)
    everyone = np.fromiter(chain.from_iterable(named), np.int32)
    firsts, sizes = (np.cumsum(sizes) - sizes)[which], sizes[which]
    seat = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    artists[np.repeat(mains + 1, sizes) + seat] = everyone[np.repeat(firsts, sizes) + seat]


def _artists_per_credit(evidence: Evidence) -> NDArray[np.int16]:
    counts = (evidence.artist_of_credit >= 0).astype(np.int16)
    for credit, guests in evidence.artists.guests.items():
        counts[credit] += len(guests)
    return counts
