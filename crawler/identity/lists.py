"""The members that one list of artists stands for."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from crawler.identity.collection import load_collection
from crawler.names import name_key
from crawler.records import Artist
from crawler.store.reading import redirects


def listed_members(db: sqlite3.Connection, listed: Iterable[Artist]) -> set[int] | None:
    """Their ids, with those of the artists' other spellings; None if that is everyone."""
    groups = load_collection(db, redirects(db)).members
    by_key = defaultdict(list)
    for number, group in enumerate(groups):
        for member in group:
            by_key[member.key].append((member, number))
    chosen: set[int] = set()
    for artist in listed:
        bearers = by_key[name_key(artist.name)]
        # As in `add_members`: an id decides, then a hint; a bare name is whoever has no given id.
        fitting = [
            (member, number)
            for member, number in bearers
            if member.given_mbid == artist.mbid or (artist.mbid and member.mbid == artist.mbid)
        ]
        hinted = [(member, number) for member, number in fitting if member.hint == artist.hint]
        chosen.update(number for _, number in hinted or fitting or bearers)
    if len(chosen) == len(groups):
        return None
    return {member.id for number in chosen for member in groups[number]}
