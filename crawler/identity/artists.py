"""The map from credits to artists. It is worked out on reading, so no evidence is rewritten."""

import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import orjson

from crawler.errors import BandkinError, did_you_mean
from crawler.identity.collection import Collection, load_collection
from crawler.names import (
    VARIOUS_ARTISTS_MBID,
    artist_id,
    is_placeholder,
    loose_key,
    name_key,
    split_guests,
)
from crawler.store import reading
from crawler.store.members import Status

NOBODY = -1

# A name key and a MusicBrainz id, either of which may be empty. Artists are numbered in this order.
_Identity = tuple[str, str]


@dataclass
class Artists:
    """Every artist, numbered: first the collection, then the others that the evidence names.

    Each part is sorted by name, so numbers do not depend on the order of adding or importing.
    """

    size: int  # of the collection; with no members it is everyone
    names: list[str]
    ids: list[str]
    mbids: list[str]
    statuses: list[str]  # of the collection only
    aliases: dict[int, list[str]]  # a member's other spellings
    namesakes: set[int]  # members that share their name: what is known by name may be mixed
    of_credit: "array[int]"  # the artist of each credit id, or NOBODY
    guests: dict[int, list[int]]  # the featured artists of a credit id

    def __len__(self) -> int:
        return len(self.names)

    def matches(self, name: str) -> list[int]:
        """The collection's artists that a name or id can mean: several for namesakes."""
        key = name_key(name)
        # Names are sorted, so the usual question needs no index.
        first = bisect_left(self.names, key, hi=self.size, key=name_key)
        own = takewhile(lambda artist: name_key(self.names[artist]) == key, range(first, self.size))
        return list(own) or self._by_key.get(key) or self._by_loose_key.get(loose_key(key), [])

    def find(self, name: str, remedy: str = " Add it with `bandkin add`.") -> int:
        """The one artist of the collection that a name or id means."""
        found = self.matches(name)
        if not found:
            hint = did_you_mean(name, self.names[: self.size]) or remedy
            raise BandkinError(f"{name!r} is not in the collection.{hint}")
        if len(found) > 1:
            ids = ", ".join(f"{self.ids[artist]} ({self.names[artist]})" for artist in found)
            raise BandkinError(f"{name!r} can mean {len(found)} artists. Give an id: {ids}.")
        return found[0]

    def to_json(self) -> bytes:
        texts = (self.size, self.names, self.ids, self.mbids, self.statuses)
        numbers = (sorted(self.namesakes), self.of_credit.tolist(), list(self.guests.items()))
        return orjson.dumps((texts, list(self.aliases.items()), *numbers))

    @classmethod
    def from_json(cls, text: bytes) -> "Artists":
        (size, names, ids, mbids, statuses), aliases, namesakes, of_credit, guests = orjson.loads(
            text
        )
        numbers = set(namesakes), array("i", of_credit), dict(guests)
        return cls(size, names, ids, mbids, statuses, dict(aliases), *numbers)

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        own = _index((name_key(self.names[artist]), artist) for artist in range(self.size))
        other = _index(
            (name_key(name), artist)
            for artist in range(self.size)
            for name in (self.ids[artist], self.mbids[artist], *self.aliases.get(artist, ()))
            if name
        )
        return other | own

    @cached_property
    def _by_loose_key(self) -> dict[str, list[int]]:
        return _index(
            (loose_key(key), artist) for key, found in self._by_key.items() for artist in found
        )


def load_artists(db: sqlite3.Connection) -> Artists:
    survivors = reading.redirects(db)
    collection = load_collection(db, survivors)
    credits = [(id_, name, survivors.get(mbid, mbid)) for id_, name, mbid in reading.credits(db)]
    mapper = _Mapper(collection, ((name, mbid) for _, name, mbid in credits if mbid))

    # The same spelling comes from many origins; each is matched once.
    matched = {spelling: mapper.match(*spelling) for spelling in {row[1:] for row in credits}}
    others = sorted(mapper.other_names)
    number: dict[int | _Identity, int] = {n: n for n in range(len(collection.names))}
    number.update((identity, n) for n, identity in enumerate(others, len(collection.names)))

    of_credit = array("i", [NOBODY]) * (max((row[0] for row in credits), default=0) + 1)
    guests = {}
    for id_, name, mbid in credits:
        found = matched[name, mbid]
        if found:
            of_credit[id_] = number[found[0]]
        if len(found) > 1:
            guests[id_] = [number[guest] for guest in found[1:]]

    return Artists(
        size=len(collection.names) or len(others),
        names=collection.names + [mapper.other_names[identity] for identity in others],
        ids=collection.ids + [artist_id(*identity) for identity in others],
        mbids=collection.mbids + [mbid for _, mbid in others],
        statuses=collection.statuses or [Status.UNRESOLVED.value] * len(others),
        aliases=collection.aliases,
        namesakes=collection.namesakes,
        of_credit=of_credit,
        guests=guests,
    )


class _Mapper:
    """Matches credits to members, or else to the identities of other artists."""

    def __init__(self, collection: Collection, identified: Iterable[tuple[str, str]]) -> None:
        self.collection = collection
        self.by_mbid = {mbid: artist for artist, mbid in enumerate(collection.mbids) if mbid}
        self.by_key = _index(
            (name_key(alias), artist)
            for artist, aliases in collection.aliases.items()
            for alias in aliases
        ) | _index(collection.own_keys)
        self.by_loose_key = _index((loose_key(key), artist) for key, artist in collection.own_keys)
        self.mbids_of_key: defaultdict[str, set[str]] = defaultdict(set)
        self.key_of_mbid: dict[str, str] = {}
        for name, mbid in identified:
            key = name_key(name)
            self.mbids_of_key[key].add(mbid)
            self.key_of_mbid[mbid] = min(key, self.key_of_mbid.get(mbid) or key)
        self.other_names: dict[_Identity, str] = {}

    def match(self, name: str, mbid: str) -> list[int | _Identity]:
        """The main artist of a credit, then its guests; nothing for a placeholder."""
        key = name_key(name)
        parts = [name] if key in self.by_key else split_guests(name)
        if len(parts) == 1:
            found = [self._one(name, key, mbid)]
        else:
            found = [self._one(parts[0], name_key(parts[0]), mbid)]
            found += [self._one(guest, name_key(guest), "") for guest in parts[1:]]
        return [artist for artist in found if artist is not None]

    def _one(self, name: str, key: str, mbid: str) -> int | _Identity | None:
        if mbid in self.by_mbid:
            return self.by_mbid[mbid]
        member = self._member_by_name(key, mbid)
        if member is not None:
            return member
        if mbid == VARIOUS_ARTISTS_MBID or is_placeholder(key):
            return None
        # A bare name belongs to the id that the evidence gives for it, if it gives only one.
        if not mbid and len(self.mbids_of_key.get(key, ())) == 1:
            (mbid,) = self.mbids_of_key[key]
            if mbid in self.by_mbid:
                return self.by_mbid[mbid]
        identity = (self.key_of_mbid.get(mbid, key), mbid)
        known = self.other_names.setdefault(identity, name)
        if known != name:
            self.other_names[identity] = min(known, name, key=_plainness)
        return identity

    def _member_by_name(self, key: str, mbid: str) -> int | None:
        found = self.by_key.get(key)
        if found is None:
            if not self.by_loose_key or is_placeholder(key):
                return None
            found = self.by_loose_key.get(loose_key(key), [])
        elif len(found) > 1:
            # Among namesakes, a bare name is the one that the user gave bare.
            found = [self.collection.bare_names[key]] if key in self.collection.bare_names else []
        if len(found) != 1:
            return None
        artist = found[0]
        if mbid and (
            self.collection.mbids[artist]
            or self.collection.statuses[artist] in (Status.AMBIGUOUS, Status.SETTLED)
            or len(self.mbids_of_key[key]) > 1
        ):
            return None  # a namesake, or possibly one
        return artist


def _plainness(name: str) -> tuple[bool, bool, str]:
    """Sorts the best spelling to show first: mixed case before all capitals or none."""
    return name.isupper() or name.islower(), name != name.strip(), name


def _index(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for key, artist in pairs:
        found = index.setdefault(key, [])
        if artist not in found:
            found.append(artist)
    return index
