"""The names that the user should look at, and remembering what they decide."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.identity.collection import load_collection, member_ids
from crawler.identity.decide import decide_identities
from crawler.identity.rejected import forget_rejected
from crawler.names import find_mbid, name_key
from crawler.progress import log
from crawler.records import Artist
from crawler.store import facts, reading
from crawler.store.members import (
    Member,
    Status,
    add_members,
    read_members,
    set_identities,
    unsettle,
    user_aliases,
)
from crawler.wording import counted

NONE_OF_THEM = "none"
AUTOMATIC = "auto"


class Option(NamedTuple):
    """Who a name may be: a MusicBrainz artist, or (with no id) a service's other spelling."""

    name: str
    mbid: str
    description: str
    listeners: int | None

    @property
    def choice(self) -> str:
        return self.mbid or self.name


class Case(NamedTuple):
    member: Member
    artist_id: str
    options: list[Option]
    is_open: bool  # else a choice was made, and is only shown


def cases(db: sqlite3.Connection, *, everyone: bool = False) -> list[Case]:
    """Ambiguous and corrected names, then those for which a choice was made."""
    members = list(read_members(db))
    ids, options = member_ids(members), _candidate_options(db, members)
    corrected, spellings = _corrections(db), _spellings(db, members)
    found = []
    for member in members:
        others = [
            option
            for option in corrected.get(member.key, ())
            if name_key(option.name) not in spellings[member.id]
        ]
        unsettled = member.status != Status.SETTLED
        is_open = member.status == Status.AMBIGUOUS or (bool(others) and unsettled)
        if everyone or is_open or member.status in (Status.CHOSEN, Status.SETTLED):
            candidates = [] if member.given_mbid else options.get(member.key, [])
            found.append(Case(member, ids[member.id], candidates + others, is_open))
    return sorted(found, key=lambda case: not case.is_open)


def count_open_corrections(db: sqlite3.Connection) -> int:
    """How many names a service took for another one, with no word yet from the user."""
    if not facts.corrections(db):
        return 0
    return sum(case.is_open and any(not o.mbid for o in case.options) for case in cases(db))


def checked_choice(name: str, choice: str, everyone: list[Case]) -> tuple[Member, str]:
    """The member that a name or id means, and a choice that is valid for it."""
    key = name_key(name)
    found = [case for case in everyone if key in (case.member.key, case.artist_id)]
    found = [case for case in found if not case.member.given_mbid] or found
    if not found:
        hint = did_you_mean(name, (case.member.name for case in everyone))
        raise BandkinError(f"{name!r} is not in the collection.{hint}")
    if len(found) > 1:
        ids = ", ".join(case.artist_id for case in found)
        raise BandkinError(f"{name!r} can mean {len(found)} artists. Give an id: {ids}.")
    (case,) = found
    offered = (NONE_OF_THEM, AUTOMATIC, *(option.choice for option in case.options))
    if find_mbid(choice) or choice in offered:
        return case.member, choice
    raise UsageError(f"{choice!r} is not a MusicBrainz id. Give an id, its address, none or auto.")


def settle(db: sqlite3.Connection, choices: Sequence[tuple[Member, str]]) -> None:
    """Remember for each member a MusicBrainz id, another spelling, "none" or "auto"."""
    identities, respelled, undone = [], [], []
    for member, choice in choices:
        if mbid := find_mbid(choice):
            identities.append((member.id, mbid, Status.SETTLED))
        elif choice == NONE_OF_THEM:
            identities.append((member.id, member.given_mbid, Status.SETTLED))
        elif choice == AUTOMATIC:
            undone.append(member.id)
        else:
            respelled.append(Artist(member.name, member.given_mbid, [choice], member.hint))
    set_identities(db, identities)
    add_members(db, respelled)
    if undone:
        unsettle(db, undone)
        decide_identities(db)
    settled = [member for member, _ in choices]
    forget_rejected(db, facts.candidates(db), [member.mbid for member in settled])
    _log_settled(db, settled)


def _log_settled(db: sqlite3.Connection, settled: list[Member]) -> None:
    ids = {member.id for member in settled}
    log.info("Settled %s.", counted(len(ids), "name"))
    for group in load_collection(db, reading.redirects(db)).members:
        if len(group) > 1 and any(member.id in ids for member in group):
            log.info("%s are one artist.", " and ".join(member.name for member in group))


def _candidate_options(db: sqlite3.Connection, members: list[Member]) -> dict[str, list[Option]]:
    listeners = facts.listeners(db)
    options: defaultdict[str, dict[str, Option]] = defaultdict(dict)
    for key, candidates in facts.candidates(db).items():
        for c in sorted(
            candidates, key=lambda c: (-listeners.get(c.mbid, 0), -c.tag_votes, c.mbid)
        ):
            options[key][c.mbid] = Option(c.name, c.mbid, c.description, listeners.get(c.mbid))
    for member in members:
        if mbid := member.given_mbid:
            listed = Option(member.name, mbid, "in your list", listeners.get(mbid))
            options[member.key].setdefault(mbid, listed)
    return {key: list(by_id.values()) for key, by_id in options.items()}


def _corrections(db: sqlite3.Connection) -> dict[str, list[Option]]:
    options = defaultdict(list)
    for source, asked, returned in facts.corrections(db):
        options[name_key(asked)].append(Option(returned, "", f"{source} corrects it to this", None))
    return options


def _spellings(db: sqlite3.Connection, members: list[Member]) -> dict[int, set[str]]:
    """The keys under which evidence already joins each member."""
    confirmed = defaultdict(list)
    for mbid, name in reading.aliases(db):
        confirmed[mbid].append(name)
    given = user_aliases(db)
    return {
        member.id: {*map(name_key, (*given.get(member.id, ()), *confirmed.get(member.mbid, ())))}
        for member in members
    }
