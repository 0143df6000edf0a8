"""From the members that the user added to the distinct artists among them."""

import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from crawler.names import artist_id, name_key
from crawler.store import facts, reading
from crawler.store.members import Member, Status, read_members, user_aliases
from crawler.store.same_as import same_as

_NOT_LOOKED_UP = (Status.UNRESOLVED, Status.NOT_FOUND)


@dataclass
class Collection:
    """Parallel lists, sorted by name; the other fields refer to places in them."""

    names: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    mbids: list[str] = field(default_factory=list)
    statuses: list[str] = field(default_factory=list)
    aliases: dict[int, list[str]] = field(default_factory=dict)
    own_keys: list[tuple[str, int]] = field(default_factory=list)
    members: list[list[Member]] = field(default_factory=list)
    bare_names: dict[str, int] = field(default_factory=dict)  # added with no id and no hint
    namesakes: set[int] = field(default_factory=set)
    same_as: dict[str, str] = field(default_factory=dict)  # the user's joins, by name key


def load_collection(db: sqlite3.Connection, survivors: dict[str, str]) -> Collection:
    """Members with one MusicBrainz id are one artist, under the spelling that was added first."""
    members = list(read_members(db))
    ids = member_ids(members)
    confirmed = defaultdict(list)
    for mbid, name in reading.aliases(db):
        confirmed[survivors.get(mbid, mbid)].append(name)
    given = user_aliases(db)

    joins = same_as(db)
    collection = Collection(same_as={name_key(name): main for name, main in joins.items()})
    joined: defaultdict[str, list[str]] = defaultdict(list)
    for name, main in joins.items():
        joined[name_key(main)] += [main, name]
    groups = _joined(_groups(members, survivors), collection.same_as)
    groups.sort(key=lambda group: _sort_key(group[0]))
    for artist, group in enumerate(groups):
        identified = next((member for member in group if member.mbid), group[0])
        mbid = survivors.get(identified.mbid, identified.mbid)
        collection.members.append(group)
        collection.names.append(group[0].name)
        collection.ids.append(ids[group[0].id])
        collection.mbids.append(mbid)
        collection.statuses.append(identified.status)
        for member in group:
            collection.own_keys.append((member.key, artist))
            if not member.given_mbid and not member.hint:
                collection.bare_names[member.key] = artist
        spellings = [name for member in group for name in (member.name, *given.get(member.id, ()))]
        for member in group:
            spellings += joined.get(name_key(collection.same_as.get(member.key, member.key)), ())
        if aliases := list(dict.fromkeys(spellings + confirmed.get(mbid, [])))[1:]:
            collection.aliases[artist] = aliases

    bearers = Counter(key for key, _ in set(collection.own_keys))
    shared = facts.keys_of_namesakes(db) | {key for key, count in bearers.items() if count > 1}
    collection.namesakes = {artist for key, artist in collection.own_keys if key in shared}
    return collection


def member_ids(members: list[Member]) -> dict[int, str]:
    """Each member's id in exports. Looking a name up, or adding others, does not change it."""
    ids: dict[int, str] = {}
    taken: set[str] = set()
    for member in members:
        plain = artist_id(member.key, member.given_mbid)
        repeated = plain in taken and not member.given_mbid
        ids[member.id] = artist_id(f"{member.key}\n{member.hint}") if repeated else plain
        taken.add(plain)
    return ids


def _groups(members: list[Member], survivors: dict[str, str]) -> list[list[Member]]:
    given_ids = defaultdict(list)
    for member in members:
        if member.given_mbid:
            given_ids[member.key].append(member.given_mbid)
    groups: defaultdict[str | int, list[Member]] = defaultdict(list)
    for member in members:
        mbid = member.mbid
        # The same name from a plain list and from tagged files, with no sign of a namesake.
        if member.status in _NOT_LOOKED_UP and not member.hint:
            mbid = given_ids[member.key][0] if len(given_ids.get(member.key, ())) == 1 else ""
        groups[survivors.get(mbid, mbid) or member.id].append(member)
    return list(groups.values())


def _joined(groups: list[list[Member]], same_as: dict[str, str]) -> list[list[Member]]:
    """Merge the groups that the user declared to be one artist; the main spelling comes first."""
    for key, main in same_as.items():
        keys = {name_key(main), *(other for other in same_as if same_as[other] == main)}
        bearers = Counter(k for group in groups for k in {m.key for m in group} & keys)
        if bearers[key] == 1:
            keys = {k for k in keys if bearers[k] == 1}  # a name alone does not say which namesake
            merged = [m for group in groups if any(m.key in keys for m in group) for m in group]
            merged.sort(key=lambda member: (member.key != name_key(main), member.id))
            groups = [*(group for group in groups if group[0] not in merged), merged]
    return groups


def _sort_key(member: Member) -> tuple[str, str, str]:
    return member.key, member.given_mbid, member.hint
