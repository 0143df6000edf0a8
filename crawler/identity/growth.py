"""Who should join the collection next. The choice depends on the store alone, not on history."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

from crawler.identity.artists import Artists
from crawler.names import is_placeholder, name_key, split_guests
from crawler.records import Artist
from crawler.store import reading
from crawler.store.origins import live_origins


def nearest_outsiders(db: sqlite3.Connection, artists: Artists) -> Iterator[Artist]:
    """The artists on the members' similar lists, by the sum of their scores on all those lists.

    Each list is scaled so that its best has 1, since services score differently.
    """
    # Whole numbers, so that the order of the rows cannot change a sum and with it a tie.
    totals: Counter[int] = Counter()
    for origin in live_origins(db):
        for credit, scores in reading.scored_neighbours(db, origin.id):
            if not 0 <= artists.of_credit[credit] < artists.size:
                continue
            best = max(scores.values()) or 1
            for other, score in scores.items():
                if (artist := artists.of_credit[other]) >= artists.size:
                    totals[artist] += round(1e6 * score / best)
    for artist in sorted(totals, key=lambda artist: (-totals[artist], artist)):
        yield Artist(artists.names[artist], artists.mbids[artist])


def newcomers(ranked: Iterable[Artist], artists: Artists, keys: set[str]) -> Iterator[Artist]:
    """Those whose name is new. A member's namesake would only make that member ambiguous."""
    seen, mbids = set(keys), set(artists.mbids[: artists.size]) - {""} if keys else set()
    for artist in ranked:
        key = name_key(artist.name)
        known = key in seen or artist.mbid in mbids or bool(keys and artists.matches(artist.name))
        if not known and not is_placeholder(key) and len(split_guests(artist.name)) == 1:
            seen.add(key)
            yield artist
