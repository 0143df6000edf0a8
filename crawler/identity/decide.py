"""Choosing each member's MusicBrainz id from the candidates. Namesakes are never merged."""

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from crawler.names import loose_key, name_key
from crawler.store import facts
from crawler.store.facts import Candidate, Closeness
from crawler.store.members import Member, Status, read_members, searched_keys, set_identities

# A candidate is chosen for its popularity if it has this many times the audience of the next,
# and enough of one for the ratio to mean something.
DOMINANCE = 10
MIN_LISTENERS = 20
MIN_TAG_VOTES = 10

_USERS_OWN = (Status.GIVEN, Status.SETTLED)


def decide_identities(db: sqlite3.Connection) -> None:
    """Bring the members' ids up to date with what the sources have said. Safe to repeat."""
    searched = searched_keys(db)
    if not searched:
        return
    candidates, listeners = facts.candidates(db), facts.listeners(db)
    members = list(read_members(db))
    namesakes = Counter(member.key for member in members)
    changes = []
    for member in members:
        if member.status in _USERS_OWN or member.key not in searched:
            continue
        found = candidates.get(member.key, [])
        mbid, status = decide(member, found, listeners, has_namesake=namesakes[member.key] > 1)
        if (mbid, status) != (member.mbid, member.status):
            changes.append((member.id, mbid, status))
    set_identities(db, changes)


def decide(
    member: Member,
    candidates: Sequence[Candidate],
    listeners: Mapping[str, int],
    *,
    has_namesake: bool,
) -> tuple[str, Status]:
    """The id, if one is clear, and how it was come by."""
    if not candidates:
        return "", Status.AMBIGUOUS if has_namesake else Status.NOT_FOUND
    if hinted := _best_for_hint(member.hint, candidates):
        return hinted.mbid, Status.CHOSEN if len(candidates) > 1 else Status.RESOLVED
    if has_namesake:
        return "", Status.AMBIGUOUS
    if len(candidates) == 1:
        return candidates[0].mbid, Status.RESOLVED
    if all(candidate.mbid in listeners for candidate in candidates):
        chosen = _dominant(candidates, lambda c: listeners[c.mbid], MIN_LISTENERS)
    else:
        chosen = _dominant(candidates, lambda c: c.tag_votes, MIN_TAG_VOTES)
    if chosen is None:
        closest = min(candidate.closeness for candidate in candidates)
        nearest = [candidate for candidate in candidates if candidate.closeness == closest]
        chosen = nearest[0] if len(nearest) == 1 else None
    return (chosen.mbid, Status.CHOSEN) if chosen else ("", Status.AMBIGUOUS)


def _dominant(
    candidates: Sequence[Candidate], audience: Callable[[Candidate], int], least: int
) -> Candidate | None:
    first, second = sorted(candidates, key=audience, reverse=True)[:2]
    # Bearing the very name counts for as much again: only a far bigger act outweighs it.
    exact_rival = first.closeness != Closeness.NAME and any(
        candidate.closeness == Closeness.NAME
        and audience(candidate) * DOMINANCE**2 > audience(first)
        for candidate in candidates
    )
    clear = audience(first) >= max(least, DOMINANCE * audience(second))
    return first if clear and not exact_rival else None


def _best_for_hint(hint: str, candidates: Sequence[Candidate]) -> Candidate | None:
    """The one candidate whose description shares the most words with the user's hint."""
    wanted = _words(hint)
    if not wanted:
        return None
    shared = [len(wanted & _words(candidate.description)) for candidate in candidates]
    best = max(shared)
    return candidates[shared.index(best)] if best and shared.count(best) == 1 else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", loose_key(name_key(text)))) - {"the", "a", "and", "of", "from"}
