"""ListenBrainz's statistics dump: each listener's top artists, and from them popularity."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from operator import attrgetter
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from crawler.dumps.archives import Content
from crawler.records import Identified
from crawler.sources.listenbrainz.fans import pseudonym
from crawler.store.facts import Popularity
from crawler.store.packing import CreditIds, Row, packs

TITLE = "ListenBrainz's statistics dump"
LICENCE = "CC0"
CACHE_SLOTS = 1 << 22


class _Entry(msgspec.Struct, gc=False):
    artist_name: str | None
    listen_count: Annotated[int, msgspec.Meta(ge=0, lt=1 << 40)]
    artist_mbid: str | None = None


class _Listener(msgspec.Struct, gc=False):
    user_id: int
    data: list[_Entry]


class _Numbering:
    """Numbers the ids as they first come; no id is -1.

    A dict of 700,000 texts misses the processor's cache several times a look-up.
    So an array of their 64-bit hashes stands before it, as a direct-mapped cache.
    """

    def __init__(self) -> None:
        self._known: defaultdict[str | None, int] = defaultdict(
            count().__next__, {None: -1, "": -1}
        )
        self._slots = np.full((CACHE_SLOTS, 2), -1, np.int64)  # hash and number; a hash is never -1

    def __call__(self, mbids: list[str | None]) -> NDArray[np.int64]:
        hashes = np.fromiter(map(hash, mbids), np.int64, len(mbids))
        slots = hashes & (CACHE_SLOTS - 1)
        found = self._slots.take(slots, axis=0)
        if len(missed := np.flatnonzero(found[:, 0] != hashes)):
            found[missed, 0] = hashes[missed]
            found[missed, 1] = [self._known[mbids[entry]] for entry in missed.tolist()]
            self._slots[slots[missed]] = found[missed]
        return found[:, 1]


class _Plays(NamedTuple):
    """`Listens` whose artists are numbered, so that no credit is looked up a second time."""

    listener: str
    artists: NDArray[np.int64]
    plays: NDArray[np.int64]
    of: "Statistics"


@packs(_Plays, "listens", "listener, credits, plays")
def _plays(record: _Plays, ids: CreditIds) -> Row:
    credits = record.of.credit_ids(ids)[record.artists]
    return record.listener, credits.astype("<i4").tobytes(), record.plays.astype("<f4").tobytes()


class Statistics:
    """Iterate once for the records; the counts are complete after that.

    An entry without a MusicBrainz id is a name that ListenBrainz could not match, and is skipped.
    """

    def __init__(self, content: Content, salt: str) -> None:
        self.listeners = self.skipped = 0
        self.artists: list[Identified] = []
        self._content, self._salt = content, salt
        self._credit_ids = array("i")

    def __iter__(self) -> Iterator[_Plays | Popularity]:
        decode = msgspec.json.Decoder(_Listener).decode_lines
        numbered = _Numbering()
        mbid_of, plays_of = attrgetter("artist_mbid"), attrgetter("listen_count")
        artists, totals = self.artists, np.zeros((2, 0), np.int64)  # listeners and plays
        for listener in chain.from_iterable(map(decode, self._content.blocks())):
            entries = listener.data
            numbers = numbered(list(map(mbid_of, entries)))
            plays = np.fromiter(map(plays_of, entries), np.int64, len(entries))
            for new in np.flatnonzero(numbers >= len(artists)).tolist():
                if numbers[new] == len(artists):
                    name = (entries[new].artist_name or "").strip()
                    artists.append(Identified(name, mbid_of(entries[new])))
            if len(artists) > totals.shape[1]:
                totals = np.pad(totals, ((0, 0), (0, len(artists))))
            kept = (numbers >= 0) & (plays > 0)
            numbers, plays = numbers[kept], plays[kept]
            self.skipped += len(entries) - len(numbers)
            if len(numbers):
                totals[0][numbers] += 1  # once, also if an artist is listed under two spellings
                np.add.at(totals[1], numbers, plays)
                self.listeners += 1
                yield _Plays(
                    pseudonym(f"user {listener.user_id}", self._salt), numbers, plays, self
                )
        if not self.listeners:
            raise ValueError("no entry has an artist's id")
        # In the order of their index, which then fills at one end.
        yield from sorted(map(Popularity, (artist.mbid for artist in artists), *totals.tolist()))

    def credit_ids(self, ids: CreditIds) -> NDArray[np.intc]:
        """By the artists' numbers."""
        self._credit_ids.extend(map(ids.__getitem__, self.artists[len(self._credit_ids) :]))
        return np.frombuffer(self._credit_ids, np.intc)
