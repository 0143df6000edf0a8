"""Which stored sets hold the files of an import already, and which of the two gets them."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import orjson

from crawler.errors import BandkinError
from crawler.files.fingerprints import Selection, options_json, select, sheet_suffix
from crawler.files.inputs import Input, Options, uncompressed
from crawler.files.jsonfiles import JSON_SUFFIXES
from crawler.files.listens import part_of_history
from crawler.files.tally import Tally
from crawler.store.import_files import ImportFile, import_files
from crawler.store.origins import Origin, live_origins


class Terms(NamedTuple):
    """On what terms a set may be passed on. What is left empty stays as it was."""

    licence: str = ""
    credit: str = ""
    private: bool | None = None

    def differ_from(self, other: "Terms") -> bool:
        """Whether anything is stated here that `other` does not say."""
        return any(a not in ("", None) and a != b for a, b in zip(self, other, strict=True))


def content_key(kind: str, file: ImportFile) -> tuple[str, str, str]:
    """Files with equal keys are copies.

    A text document's name is its title, and the parts of a history are of different times.
    """
    path = uncompressed(file.path or "pipe")
    if kind == "listens":
        return file.digest, file.options, part_of_history(path)
    titled = kind == "documents" and path.suffix.lower() not in JSON_SUFFIXES
    return file.digest, file.options, path.name if titled else ""


@dataclass(eq=False)
class StoredSet:
    origin: Origin
    files: list[ImportFile]  # as they were when it was imported
    suffixes: Collection[str]

    @property
    def options(self) -> Options:
        return Options(**orjson.loads(self.files[0].options)) if self.files else Options()

    @cached_property
    def selection(self) -> Selection | None:
        """What is under its paths now; None if nothing is."""
        sheet = sheet_suffix(self.options)
        paths = [Path(line.removesuffix(sheet)) for line in self.origin.location.splitlines()]
        with suppress(BandkinError, OSError):
            if paths := [path for path in paths if path.is_file() or path.is_dir()]:
                return select(paths, self.suffixes, self.options)
        return None

    @cached_property
    def on_disk(self) -> set[ImportFile]:
        """Its files as they are now. Those of a pipe cannot change."""
        if not self.origin.location:
            return set(self.files)
        return set(self.selection.fingerprints()) if self.selection else set()

    def can_be_read_again(self, taken: Collection[ImportFile]) -> bool:
        """Whether reading it again, without the files `taken`, would lose none of the others."""
        paths = {file.path for file in self.on_disk}
        digests = {file.digest for file in self.on_disk}
        return self.selection is not None and all(
            file in taken or file.path in paths or file.digest in digests for file in self.files
        )


class StoredSets:
    """The live sets of one kind, indexed so that a thousand imports in a row stay linear."""

    def __init__(self, db: sqlite3.Connection, kind: str, suffixes: Collection[str]) -> None:
        self.kind, self.suffixes = kind, suffixes
        self.by_name: dict[str, StoredSet] = {}
        self.by_location: dict[str, StoredSet] = {}
        self._by_file: defaultdict[str, dict[StoredSet, list[ImportFile]]] = defaultdict(dict)
        self._locations: defaultdict[str, list[str]] = defaultdict(list)  # of every kind, by name
        for origin in live_origins(db):
            if origin.kind == kind:
                self.add(origin, list(import_files(db, origin.id)))
            else:
                self._locations[origin.name.casefold()].append(origin.location)

    def add(self, origin: Origin, files: list[ImportFile]) -> None:
        stored = StoredSet(origin, files, self.suffixes)
        if not files:  # version 1 of the database did not record them
            stored.files = sorted(stored.on_disk)
        self.by_name[origin.name] = self.by_location[origin.location] = stored
        self._locations[origin.name.casefold()].append(origin.location)
        for file in stored.files:
            for key in filter(None, (file.path, file.digest)):
                self._by_file[key].setdefault(stored, []).append(file)

    def remove(self, stored: StoredSet) -> None:
        del self.by_name[stored.origin.name]
        self.by_location.pop(stored.origin.location, None)
        self._locations[stored.origin.name.casefold()].remove(stored.origin.location)
        for file in stored.files:
            for key in filter(None, (file.path, file.digest)):
                self._by_file[key].pop(stored, None)

    def is_free(self, name: str, location: str, replaced: Iterable[StoredSet]) -> bool:
        """Sets of several kinds share a name only if they come from the same file."""
        sharing = {location} - {""} | {s.origin.location for s in replaced if s.origin.name == name}
        return sharing.issuperset(self._locations.get(name.casefold(), ()))

    def holding(self, files: Iterable[ImportFile]) -> dict[StoredSet, dict[ImportFile, ImportFile]]:
        """For each set, the `files` that it holds, and its record of each.

        That is the record with the same path, or that of a copy, or of a file since renamed.
        """
        found: defaultdict[StoredSet, dict[ImportFile, ImportFile]] = defaultdict(dict)
        for file in files:
            for stored, records in self._by_file.get(file.digest, {}).items():
                for record in records:
                    copied = content_key(self.kind, record) == content_key(self.kind, file)
                    if copied or (record.options == file.options and record not in stored.on_disk):
                        found[stored][file] = record
            for stored, (record, *_) in self._by_file.get(file.path, {}).items():
                found[stored][file] = record
        return found


@dataclass
class Plan:
    """How an import shares its files with the sets that are stored."""

    files: dict[ImportFile, Input]  # those that it takes
    earlier: list[StoredSet]  # of its name or location
    absorbed: dict[StoredSet, list[Input]] = field(default_factory=dict)  # it takes all of these
    reduced: list[StoredSet] = field(default_factory=list)  # it takes some files of these
    keeping: list[StoredSet] = field(default_factory=list)  # these keep the files that they have
    outdated: list[StoredSet] = field(default_factory=list)  # and of those, these are out of date
    tally: Tally = field(default_factory=Tally)

    def leave(self, files: Iterable[ImportFile], stored: StoredSet) -> None:
        self.keeping.append(stored)
        for file in files:
            if source := self.files.pop(file, None):
                self.tally.skip(f"files that the set {stored.origin.name!r} holds", source.name)


def share_files(
    plan: Plan,
    stored: StoredSet,
    shared: dict[ImportFile, ImportFile],
    selection: Selection,
    name: str | None,
    terms: Terms,
) -> None:
    """Decide whether the import takes the files that it shares with a stored set.

    The larger of the two has them, unless the smaller was given terms or options of its own.
    """
    records = set(shared.values())
    other_options = options_json(stored.options) != options_json(selection.options)
    moved = any(new.path != old.path and old not in stored.on_disk for new, old in shared.items())
    edited = any(new.digest != old.digest for new, old in shared.items())
    larger = len(shared) < len(plan.files)
    whole = records.issuperset(stored.files) or (
        stored.selection is None and 2 * len(records) > len(stored.files)  # a moved folder
    )
    own_terms = Terms(stored.origin.licence, stored.origin.credit, stored.origin.private or None)
    explicit = bool(name) or terms.differ_from(terms_of(stored.origin))
    if whole and larger:
        takes = moved or not (other_options or own_terms.differ_from(terms))
    else:
        chose_options = other_options and selection.options != Options()
        explicit |= not larger and (chose_options or bool(plan.earlier))
        takes = explicit or (moved and (whole or stored.can_be_read_again(records)))
    if takes and whole:
        plan.absorbed[stored] = [plan.files[file] for file in shared if file in plan.files]
        return
    if (takes or edited) and not stored.can_be_read_again(records):
        raise BandkinError(
            f"{plan.files[next(iter(shared))]} is part of the set {stored.origin.name!r}, some of"
            " whose files are gone. Import that set again, or delete it with `bandkin purge`."
        )
    if takes:
        plan.reduced.append(stored)
    else:
        plan.leave(shared, stored)
        plan.outdated += [stored] * edited


def terms_of(origin: Origin) -> Terms:
    return Terms(origin.licence, origin.credit, bool(origin.private))


def inherited_terms(terms: Terms, plan: Plan, location: str) -> Terms:
    """Files keep the terms that they were imported under, unless others are given."""
    same = [stored for stored in plan.earlier if stored.origin.location == location]
    before = [terms_of(stored.origin) for stored in (*same, *plan.absorbed, *plan.reduced)]
    private = any(each.origin.private for each in (*plan.earlier, *plan.absorbed, *plan.reduced))
    return Terms(
        next(filter(None, (each.licence for each in (terms, *before))), ""),
        next(filter(None, (each.credit for each in (terms, *before))), ""),
        private if terms.private is None else terms.private,
    )
