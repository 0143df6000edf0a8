"""Choosing each member's MusicBrainz id from the candidates. Namesakes are never merged."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set

from crawler.identity.rejected import forget_rejected
from crawler.names import loose_key, name_key
from crawler.store import facts
from crawler.store.facts import Candidate, Closeness
from crawler.store.members import Status, read_members, searched_keys, set_identities

# A candidate is chosen for its popularity if it has this many times the audience of the next,
# and enough of one for the ratio to mean something.
DOMINANCE = 10
MIN_LISTENERS = 20
MIN_TAG_VOTES = 10

_USERS_OWN = (Status.GIVEN, Status.SETTLED)
_STOP_WORDS = {"a", "and", "artist", "band", "from", "music", "of", "the", "united"}
# MusicBrainz gives countries as ISO codes.
_SAME_PLACE = {
    "uk": "gb",
    "british": "gb",
    "kingdom": "gb",
    "usa": "us",
    "american": "us",
    "states": "us",
}


def decide_identities(db: sqlite3.Connection) -> None:
    """Bring the members' ids up to date with what the sources have said. Safe to repeat."""
    searched = searched_keys(db)
    if not searched:
        return
    candidates, listeners = facts.candidates(db), facts.listeners(db)
    members = list(read_members(db))
    given: defaultdict[str, set[str]] = defaultdict(set)
    for member in members:
        if member.given_mbid:
            given[member.key].add(member.given_mbid)
    changes = []
    for member in members:
        if member.status in _USERS_OWN or member.key not in searched:
            continue
        found, listed = candidates.get(member.key, []), given.get(member.key, set())
        mbid, status = decide(found, member.hint, listeners, listed)
        if (mbid, status) != (member.mbid, member.status):
            changes.append((member.id, mbid, status))
    set_identities(db, changes)
    forget_rejected(db, candidates)


def decide(
    candidates: Sequence[Candidate], hint: str, listeners: Mapping[str, int], listed: Set[str]
) -> tuple[str, Status]:
    """The id, if one is clear, and how. `listed` holds the ids that the user gave for this name."""
    chosen = _best_for_hint(hint, candidates)
    if chosen is None:
        if not candidates and len(listed) < 2:
            return "", Status.NOT_FOUND
        # A hint that fits no candidate may well describe a less known one, so it blocks a guess.
        chosen = None if hint and len(candidates) > 1 else _clear_choice(candidates, listeners)
        if chosen is None or listed - {chosen.mbid}:
            return "", Status.AMBIGUOUS
    certain = len(candidates) == 1 and chosen.closeness != Closeness.LOOSE
    return chosen.mbid, Status.RESOLVED if certain else Status.CHOSEN


def _clear_choice(
    candidates: Sequence[Candidate], listeners: Mapping[str, int]
) -> Candidate | None:
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    if all(candidate.mbid in listeners for candidate in candidates):
        dominant = _dominant(candidates, lambda c: listeners[c.mbid], MIN_LISTENERS)
    else:
        dominant = _dominant(candidates, lambda c: c.tag_votes, MIN_TAG_VOTES)
    closest = min(candidate.closeness for candidate in candidates)
    nearest = [candidate for candidate in candidates if candidate.closeness == closest]
    return dominant or (nearest[0] if len(nearest) == 1 else None)


def _dominant(
    candidates: Sequence[Candidate], audience: Callable[[Candidate], int], least: int
) -> Candidate | None:
    first, second = sorted(candidates, key=audience, reverse=True)[:2]
    return first if audience(first) >= max(least, DOMINANCE * audience(second)) else None


def _best_for_hint(hint: str, candidates: Sequence[Candidate]) -> Candidate | None:
    """The one candidate whose description shares the most words with the user's hint."""
    wanted = _words(hint)
    if not wanted or not candidates:
        return None
    shared = [len(wanted & _words(candidate.description)) for candidate in candidates]
    best = max(shared)
    return candidates[shared.index(best)] if best and shared.count(best) == 1 else None


def _words(text: str) -> set[str]:
    words = re.findall(r"\w+", loose_key(name_key(text)))
    return {_SAME_PLACE.get(word, word) for word in words} - _STOP_WORDS
