"""Tags, facts and listeners for the artists outside the collection that are nearest to it.

`recommend` needs them for its reasons and filters. They cost a few requests, in batches.
"""

import sqlite3
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from crawler.identity.artists import load_artists
from crawler.identity.growth import nearest_outsiders
from crawler.sources.base import AnySource
from crawler.sources.listenbrainz import ListenBrainz
from crawler.store.database import snapshot, transaction
from crawler.store.dumps import STATISTICS, find_dump
from crawler.store.queries import Query, State, enqueue, tally

RANK = 1 << 33  # after every member's queries, and the fan crawl
OUTSIDER_KINDS = {"musicbrainz": "ids", "listenbrainz": "popularity"}


def queue_outsiders(db: sqlite3.Connection, state: Path, sources: Sequence[AnySource]) -> int:
    """Call it when the similar lists are in. Returns how many queries are new."""
    wanted = next((s.settings.outsiders for s in sources if isinstance(s, ListenBrainz)), 0)
    if not wanted or find_dump(db, STATISTICS):  # with that, the similar lists are not asked for
        return 0
    askable = [s.name for s in sources if OUTSIDER_KINDS.get(s.name) in s.kinds()]
    with snapshot(state) as view:
        lists = tally(view, "listenbrainz").get("listenbrainz", {}).get("similar")
        if not lists or not lists[State.DONE]:
            return 0
        nearest = nearest_outsiders(view, load_artists(view, by_use=False))
        mbids = list(islice((artist.mbid for artist in nearest if artist.mbid), wanted))
    with transaction(db):
        return sum(
            enqueue(db, name, (Query(OUTSIDER_KINDS[name], mbid, rank=RANK) for mbid in mbids))
            for name in askable
        )
