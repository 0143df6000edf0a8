"""Forgetting what was fetched for a namesake that a member turned out not to be."""

import sqlite3
from collections.abc import Iterable, Mapping

from crawler.store import reading
from crawler.store.counts import forget_queries
from crawler.store.facts import Candidate
from crawler.store.members import Status, read_members
from crawler.store.queries import asked_keys

# The queries that are sent once an id is chosen. Each key starts with that id.
_BY_ID = (
    ("listenbrainz", "similar"),
    ("listenbrainz", "tags"),
    ("wikidata", "artists"),
    ("wikipedia", "articles"),
)
_BY_NAME = ("wikipedia", "articles by name")  # keyed by the name's key and a language


def forget_rejected(
    db: sqlite3.Connection,
    candidates: Mapping[str, Iterable[Candidate]],
    former_ids: Iterable[str] = (),
) -> None:
    """Leave the store as if each name had been decided before its harvest.

    A rejected band's article would otherwise go on voting, through every mention of the name.
    """
    members, survivors = list(read_members(db)), reading.redirects(db)
    keys = {member.key for member in members}
    offered = {c.mbid for key in keys & candidates.keys() for c in candidates[key]}
    kept = {mbid for member in members for mbid in (member.mbid, survivors.get(member.mbid))}
    if rejected := offered.union(former_ids) - kept:
        for source, kind in _BY_ID:
            asked = asked_keys(db, source, kind)
            forget_queries(db, source, kind, (k for k in asked if k.partition(" ")[0] in rejected))
    if doubtful := {m.key for m in members if m.status in (Status.AMBIGUOUS, Status.SETTLED)}:
        asked = asked_keys(db, *_BY_NAME)
        forget_queries(db, *_BY_NAME, (key for key in asked if key.rpartition(" ")[0] in doubtful))
