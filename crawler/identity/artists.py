"""The map from credits to artists. It is worked out on reading, so no evidence is rewritten."""

import sqlite3
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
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
    name_key,
    spelling_key,
    split_guests,
    uninverted,
)
from crawler.store import facts, reading
from crawler.store.members import Status
from crawler.store.usage import credit_uses

NOBODY = -1

# An artist outside the collection: a MusicBrainz id, or else the spelling key of its names.
_Outsider = tuple[str, str]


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
    aliases: dict[int, list[str]]  # a member's other spellings, and those joined by the user
    namesakes: set[int]  # members that share their name: what is known by name may be mixed
    of_credit: "array[int]"  # the artist of each credit id, or NOBODY
    guests: dict[int, list[int]]  # the featured artists of a credit id

    def __len__(self) -> int:
        return len(self.names)

    def matches(self, name: str, *, everyone: bool = False) -> list[int]:
        """The collection's artists that a name or id can mean: several for namesakes.

        With `everyone`, the other artists of the evidence if the collection has none.
        """
        key = name_key(name)
        found = self._named(key, 0, self.size) or self._by_key.get(key, [])
        if everyone and not found:
            found = self._named(key, self.size, len(self))
        found = found or _loosely(self._by_loose_key, key)
        if everyone and not found:
            found = self._outsiders.get(key) or _loosely(self._outsiders, key)
        return found

    def _named(self, key: str, start: int, end: int) -> list[int]:
        """Names are sorted, so the usual question needs no index."""
        first = bisect_left(self.names, key, start, end, key=name_key)
        return list(takewhile(lambda n: name_key(self.names[n]) == key, range(first, end)))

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
        return _loose_index(
            (key, artist) for key, found in self._by_key.items() for artist in found
        )

    @cached_property
    def _outsiders(self) -> dict[str, list[int]]:
        others = range(self.size, len(self))
        names = [(name, n) for n in others for name in (self.names[n], *self.aliases.get(n, ()))]
        by_id = {self.ids[artist]: [artist] for artist in others}
        return _loose_index((name_key(name), artist) for name, artist in names) | by_id


def load_artists(db: sqlite3.Connection, *, by_use: bool = True) -> Artists:
    """Without `by_use` an outsider is shown in its plainest spelling, and no evidence is read."""
    survivors = reading.redirects(db)
    collection = load_collection(db, survivors)
    # The same spelling comes from many origins; each is matched once.
    credits: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for id_, name, mbid in reading.credits(db):
        credits[name, survivors.get(mbid, mbid)].append(id_)
    corrected = {name_key(returned) for _, _, returned in facts.corrections(db)}
    mapper = _Mapper(collection, credits, survivors, corrected)
    matched = [(mapper.match(*spelling, ids), ids) for spelling, ids in credits.items()]

    shown = mapper.outsider_names(lambda: credit_uses(db) if by_use else [])
    others = sorted((name_key(name), outsider[1], outsider) for outsider, name in shown.items())
    number: dict[int | _Outsider, int] = {n: n for n in range(len(collection.names))}
    number.update((other[2], n) for n, other in enumerate(others, len(collection.names)))

    of_credit = array("i", [NOBODY]) * (max(map(max, credits.values()), default=0) + 1)
    guests = {}
    for found, ids in matched:
        for id_ in ids if found else ():
            of_credit[id_] = number[found[0]]
            if len(found) > 1:
                guests[id_] = [number[guest] for guest in found[1:]]

    aliases = dict(collection.aliases)
    for key, main in collection.same_as.items():
        for artist in mapper.match(main, "", []):
            if not isinstance(artist, int) and artist in number:
                aliases.setdefault(number[artist], []).append(key)

    return Artists(
        size=len(collection.names) or len(others),
        names=collection.names + [shown[outsider] for _, _, outsider in others],
        ids=collection.ids + [artist_id(key, mbid) for key, mbid, _ in others],
        mbids=collection.mbids + [mbid for _, mbid, _ in others],
        statuses=collection.statuses or [Status.UNRESOLVED.value] * len(others),
        aliases=aliases,
        namesakes=collection.namesakes,
        of_credit=of_credit,
        guests=guests,
    )


class _Mapper:
    """Matches credits to members, or else to other artists.

    Among the others, spellings with one spelling key are one artist, unless ids tell them apart.
    """

    def __init__(
        self,
        collection: Collection,
        credits: Iterable[tuple[str, str]],
        survivors: dict[str, str],
        corrected: set[str],
    ) -> None:
        self.collection = collection
        self.corrected = corrected  # what services offered for other names; the user reviews those
        self.by_mbid = {
            survivors.get(member.mbid, member.mbid): artist
            for artist, group in enumerate(collection.members)
            for member in group
            if member.mbid
        }
        self.by_key = _index(
            (name_key(alias), artist)
            for artist, aliases in collection.aliases.items()
            for alias in aliases
        ) | _index(collection.own_keys)
        self.by_loose_key = _loose_index(collection.own_keys)
        self.same_as = {spelling_key(key): main for key, main in collection.same_as.items()}
        self.main_spellings = set(collection.same_as.values())
        self.keys: dict[str, tuple[str, str]] = {}  # the name key and spelling key of each name
        self.mbids_of_key: defaultdict[str, set[str]] = defaultdict(set)
        self.mbids_of_spelling: defaultdict[str, set[str]] = defaultdict(set)
        for name, mbid in credits:
            key, spelling = self._keys(name)
            if mbid and key not in collection.same_as:
                self.mbids_of_key[key].add(mbid)
                self.mbids_of_spelling[spelling].add(mbid)
        self.spellings = {spelling for _, spelling in self.keys.values()}
        self.outsiders: defaultdict[_Outsider, list[tuple[str, list[int]]]] = defaultdict(list)

    def match(self, name: str, mbid: str, ids: list[int]) -> list[int | _Outsider]:
        """The main artist of a credit, then its guests; nothing for a placeholder."""
        main, *guests = [name] if self._keys(name)[0] in self.by_key else split_guests(name)
        found = [self._one(main, mbid, ids), *(self._one(guest, "", ids) for guest in guests)]
        return [artist for artist in found if artist is not None]

    def outsider_names(self, count_uses: Callable[[], list[float]]) -> dict[_Outsider, str]:
        """The spelling that the user chose for each, or else the most used one."""
        uses: list[float] = []
        names = {}
        for outsider, spellings in self.outsiders.items():
            names[outsider] = spellings[0][0]
            if any(name != spellings[0][0] for name, _ in spellings[1:]):
                uses = uses or count_uses()
                totals = Counter[str]()
                for name, ids in spellings:
                    totals[name] += sum(uses[id_] for id_ in ids if uses)  # type: ignore[assignment]
                chosen = self.main_spellings & totals.keys() or totals
                names[outsider] = min(chosen, key=lambda n: (-totals[n], _plainness(n)))
        return names

    def _keys(self, name: str) -> tuple[str, str]:
        if name not in self.keys:
            key = name_key(name)
            self.keys[name] = key, spelling_key(key)
        return self.keys[name]

    def _one(self, name: str, mbid: str, ids: list[int]) -> int | _Outsider | None:
        if mbid in self.by_mbid:
            return self.by_mbid[mbid]
        key, spelling = self._keys(name)
        loosely_joined = spelling in self.same_as and not mbid and key not in self.by_key
        if loosely_joined or key in self.collection.same_as:
            name, mbid = self.collection.same_as.get(key) or self.same_as[spelling], ""
            key, spelling = self._keys(name)
        member = self._member_by_name(key, spelling, mbid)
        if member is not None:
            return member
        if mbid == VARIOUS_ARTISTS_MBID or is_placeholder(key):
            return None
        if (natural := uninverted(name)) != name and self._keys(natural)[1] in self.spellings:
            spelling = self._keys(natural)[1]
        # A bare name belongs to the id that the evidence gives for it, if it gives only one.
        mbids = self.mbids_of_key.get(key) or self.mbids_of_spelling.get(spelling) or set()
        if not mbid and len(mbids) == 1:
            (mbid,) = mbids
            if mbid in self.by_mbid:
                return self.by_mbid[mbid]
        outsider = ("", mbid) if mbid else (spelling, "")
        self.outsiders[outsider].append((name, ids))
        return outsider

    def _member_by_name(self, key: str, spelling: str, mbid: str) -> int | None:
        found = self.by_key.get(key)
        if found is None:
            if not self.by_loose_key or is_placeholder(key) or key in self.corrected:
                return None
            found = _loosely(self.by_loose_key, key, spelling)
        elif len(found) > 1:
            # Among namesakes, a bare name is the one that the user gave bare.
            found = [self.collection.bare_names[key]] if key in self.collection.bare_names else []
        if len(found) != 1:
            return None
        artist = found[0]
        if mbid and (
            self.collection.mbids[artist]
            or self.collection.statuses[artist] in (Status.AMBIGUOUS, Status.SETTLED)
            or len(self.mbids_of_key.get(key, ())) > 1
        ):
            return None  # a namesake, or possibly one
        return artist


def _loose_index(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    """By spelling key; a sort name is also under that of its usual order."""
    keys = list(pairs)
    natural = _index((spelling_key(uninverted(k)), artist) for k, artist in keys if ", " in k)
    return natural | _index((spelling_key(key), artist) for key, artist in keys)


def _loosely(index: dict[str, list[int]], key: str, spelling: str = "") -> list[int]:
    found = index.get(spelling or spelling_key(key), [])
    return found if found or ", " not in key else index.get(spelling_key(uninverted(key)), [])


def _plainness(name: str) -> tuple[bool, bool, bool, int, str]:
    """Among equally used spellings: mixed case, then one with accents, then the shortest."""
    return name.isupper() or name.islower(), name != name.strip(), name.isascii(), len(name), name


def _index(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for key, artist in pairs:
        found = index.setdefault(key, [])
        if artist not in found:
            found.append(artist)
    return index
