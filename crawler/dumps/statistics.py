"""ListenBrainz's statistics dump: each listener's top artists, and from them popularity."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from operator import attrgetter
from typing import Annotated

import msgspec
import numpy as np

from crawler.dumps.archives import Content
from crawler.records import Identified, Listens
from crawler.sources.listenbrainz.fans import pseudonym
from crawler.store.facts import Popularity

TITLE = "ListenBrainz's statistics dump"
LICENCE = "CC0"


class _Entry(msgspec.Struct, gc=False):
    artist_name: str | None
    listen_count: Annotated[int, msgspec.Meta(ge=0, lt=1 << 40)]
    artist_mbid: str | None = None


class _Listener(msgspec.Struct, gc=False):
    user_id: int
    data: list[_Entry]


class Statistics:
    """Iterate once for the records; the counts are complete after that.

    An entry without a MusicBrainz id is a name that ListenBrainz could not match, and is skipped.
    """

    def __init__(self, content: Content, salt: str) -> None:
        self.listeners = self.skipped = 0
        self.artists: list[Identified] = []
        self._content, self._salt = content, salt

    def __iter__(self) -> Iterator[Listens | Popularity]:
        decode = msgspec.json.Decoder(_Listener).decode_lines
        number_of: defaultdict[str, int] = defaultdict(count().__next__)
        mbid_of, plays_of = attrgetter("artist_mbid"), attrgetter("listen_count")
        artists, totals = self.artists, np.zeros((2, 0), np.int64)  # listeners and plays
        for listener in (
            listener for block in self._content.blocks() for listener in decode(block)
        ):
            entries = [e for e in listener.data if e.artist_mbid and e.listen_count]
            self.skipped += len(listener.data) - len(entries)
            if not entries:
                continue
            numbers = list(map(number_of.__getitem__, map(mbid_of, entries)))
            plays = list(map(plays_of, entries))
            if len(number_of) > len(artists):
                for number, entry in zip(numbers, entries, strict=True):
                    if number == len(artists):
                        artists.append(
                            Identified((entry.artist_name or "").strip(), mbid_of(entry))
                        )
            if len(artists) > totals.shape[1]:
                totals = np.pad(totals, ((0, 0), (0, len(artists))))
            columns = np.array(numbers)
            totals[0, columns] += 1  # once, also if an artist is listed under two spellings
            np.add.at(totals[1], columns, np.array(plays))
            self.listeners += 1
            name = pseudonym(f"user {listener.user_id}", self._salt)
            yield Listens(name, list(map(artists.__getitem__, numbers)), plays)
        if not artists:
            raise ValueError("no entry has an artist's id")
        yield from map(Popularity, number_of, *totals.tolist())
