"""Imported sets: what each is called, which files it takes, and the summary of reading it.

A file belongs to one set of each kind, so that it counts once however it is reached: by its own
path, through a folder or an archive, or as a copy.
"""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, groupby
from pathlib import Path
from typing import Any, TypeAlias

from crawler.errors import BandkinError, UsageError
from crawler.files.finding import in_memory, size_on_disk
from crawler.files.fingerprints import Selection, checksum, select, sheet_suffix
from crawler.files.inputs import Input, Options, PathLike, shown, uncompressed
from crawler.files.overlaps import (
    Plan,
    StoredSet,
    StoredSets,
    Terms,
    content_key,
    inherited_terms,
    share_files,
    terms_of,
)
from crawler.files.tally import Tally
from crawler.names import is_placeholder, name_key, split_guests
from crawler.progress import log, progress
from crawler.records import Document, Listens, Playlist, Similar, Tags, Track
from crawler.sources.registry import SOURCES
from crawler.store.database import writing
from crawler.store.import_files import ImportFile
from crawler.store.imports import credit_names, import_lock, store_import
from crawler.store.origins import find_origin
from crawler.wording import counted

Reader: TypeAlias = Callable[[Sequence[Input]], Iterable[object]]

# What a record is called in a summary; and what its parts are called, and their field.
_NOUNS: dict[type, tuple[str, str, str]] = {
    Tags: ("tag list", "tag", "tags"),
    Similar: ("similar list", "link", "neighbours"),
    Playlist: ("playlist", "entry", "artists"),
    Listens: ("listener", "listener-artist pair", "artists"),
    Document: ("document", "", ""),
    Track: ("track", "", ""),
}


@dataclass(frozen=True)
class Imported:
    """One imported set. If it was stored already, `changed` is false and nothing was read."""

    name: str
    kind: str
    changed: bool
    read: dict[str, int] = field(default_factory=dict)  # {"playlist": 2, "entry": 31, …}
    skipped: dict[str, int] = field(default_factory=dict)  # by reason


def import_sets(
    state: Path,
    kind: str,
    paths: Sequence[Any],
    read: Reader,
    suffixes: Collection[str],
    *,
    name: str | None = None,
    terms: Terms = Terms(),  # noqa: B008
    options: Options | None = None,
    set_of: Callable[[Path], object] = str,
) -> list[Imported]:
    """Import each path or table in memory as a set of its own, or all as the one set `name`.

    Paths for which `set_of` gives one value are parts of one set.

    `read` gets the files of a set (of a folder or archive, those with these `suffixes`) and
    yields their records. It counts what it leaves out in any file's `tally`.
    """
    options = options or Options()
    paths = [source for given in paths for source in _flattened(given, options)]
    if not paths:
        raise UsageError("Give at least one file or folder to import.")
    # `purge NAME` takes the name of a source or of a set, so the two must never meet.
    if name is not None and (not name.strip() or name.strip().casefold() in SOURCES):
        raise UsageError(f"A set cannot be named {name!r}: choose a name that no source has.")
    groups: defaultdict[object, list[Any]] = defaultdict(list)
    for path in paths:
        groups[name or (id(path) if isinstance(path, Input) else set_of(Path(path)))].append(path)
    selections = [select(group, suffixes, options) for group in groups.values()]
    imported, failures = [], []
    # While one connection stays open, closing the others costs no wait for the disk.
    with writing(state) as db, import_lock(state):
        importer = _Importer(state, db, read, StoredSets(db, kind, suffixes))
        for selection in selections:
            try:
                imported.append(importer.run(selection, name and shown(name.strip()), terms))
            except UsageError:
                raise
            except BandkinError as error:  # one bad file should not hold back a hundred
                failures.append(str(error))
    if failures:
        raise BandkinError("\n".join(failures))
    return imported


def _flattened(given: Any, options: Options) -> list[PathLike | Input]:
    if isinstance(given, str | os.PathLike):
        return [given]
    if table := in_memory(given, options):
        return [table]
    if isinstance(given, Iterator | list | tuple):
        items = list(given)
        table = in_memory(items, options)
        return [table] if table else [each for item in items for each in _flattened(item, options)]
    raise UsageError(f"Give paths, data frames or lists of dicts, not {given!r:.60}.")


@dataclass
class _Importer:
    state: Path
    db: sqlite3.Connection
    read: Reader
    sets: StoredSets

    def run(self, selection: Selection, name: str | None, terms: Terms) -> Imported:
        plan = self._plan(selection, name)
        shared = self.sets.holding(plan.files)
        for stored in (stored for stored in shared if stored not in plan.earlier):
            share_files(plan, stored, shared[stored], selection, name, terms)
        if plan.files:
            imported = self._store(plan, selection, name, terms)
        else:
            imported = Imported(plan.keeping[0].origin.name, self.sets.kind, changed=False)
            if not plan.outdated:
                log.info("Nothing changed: the set %r holds this already.", imported.name)
        again = [self._read_again(stored) for stored in plan.reduced + plan.outdated]
        return imported if plan.files or not again else again[0]

    def _plan(self, selection: Selection, name: str | None) -> Plan:
        same = self.sets.by_name.get(name or ""), self.sets.by_location.get(selection.location)
        earlier = [stored for stored in same[: 1 + bool(selection.paths)] if stored]
        plan, seen = Plan({}, list(dict.fromkeys(earlier))), set()
        for file, source in selection.fingerprints().items():
            if (key := content_key(self.sets.kind, file)) not in seen:
                plan.files[file] = source
            elif file not in plan.files:
                plan.tally.skip("copies of other files", source.name)
            seen.add(key)
        return plan

    def _read_again(self, stored: StoredSet) -> Imported:
        """With the files that are under its paths now, and that no other set holds."""
        assert stored.selection
        plan = self._plan(stored.selection, stored.origin.name)
        for other, files in self.sets.holding(plan.files).items():
            if other not in plan.earlier:
                plan.leave(files, other)
        return self._store(plan, stored.selection, None, terms_of(stored.origin))

    def _store(self, plan: Plan, selection: Selection, name: str | None, terms: Terms) -> Imported:
        kind, location, digest = self.sets.kind, selection.location, checksum(plan.files)
        terms = inherited_terms(terms, plan, location)
        named = bool(name) or any(each.origin.named for each in plan.earlier)
        name = name or self._name(plan, selection)
        stored = [
            (o.name, o.named, o.location, o.checksum, terms_of(o))
            for o in (each.origin for each in plan.earlier if plan.files.keys() >= set(each.files))
        ]
        unchanged = stored == [(name, named, location, digest, terms)]
        if unchanged and len(plan.earlier) == 1 and not plan.absorbed:
            log.info("Nothing changed in the set %r; it is stored already.", name)
            return Imported(name, kind, changed=False)

        tally, counts = plan.tally, Counter[str]()
        replaced, used, replaced_ids = list(plan.earlier), list[ImportFile](), list[int]()

        def records(sources: list[Input]) -> Iterator[object]:
            yield from _counting(self.read(sources), counts, sources, kind)
            # Only now is it known which files were of another kind, and stay with their sets.
            unused = tally.passed_over
            used.extend(file for file, source in plan.files.items() if source.name not in unused)
            for stored, taken in plan.absorbed.items():
                if unused.isdisjoint(source.name for source in taken):
                    replaced.append(stored)
            replaced_ids.extend(stored.origin.id for stored in replaced)
            yield from used

        with progress(f"Importing {name}", size_on_disk(plan.files.values())) as task:
            origin = store_import(
                self.state,
                name,
                kind,
                records([replace(each, tally=tally, task=task) for each in plan.files.values()]),
                location=location,
                checksum=digest,
                replaces=replaced_ids,
                licence=terms.licence,
                credit=terms.credit,
                private=bool(terms.private),
                named=named,
            )
        for each in replaced:
            self.sets.remove(each)
        self.sets.add(find_origin(self.db, origin), used)
        _count_credits(credit_names(self.db, origin), counts, tally)

        amounts = ", ".join(counted(number, noun) for noun, number in counts.items() if number)
        private = " (private)" if terms.private else ""
        log.info("Imported %s as %r%s%s: %s.", kind, name, private, _in_place(replaced), amounts)
        for line in tally.lines():
            log.info("  %s", line)
        return Imported(name, kind, True, dict(counts), dict(tally.skipped))

    def _name(self, plan: Plan, selection: Selection) -> str:
        """That of the set which it repeats; else the file's, or that with its folder's."""
        if plan.earlier:
            return plan.earlier[0].origin.name
        names = [selection.sources[0].stem]
        if selection.paths:
            path = Path(shown(selection.paths[0]))
            stem = path.name if selection.paths[0].is_dir() else uncompressed(path).stem
            stem += sheet_suffix(selection.options)
            names = [stem, f"{path.parent.name}-{stem}"]
        return next(
            name
            for name in chain(names, (f"{names[-1]}-{number}" for number in count(2)))
            if name and name.casefold() not in SOURCES
            if self.sets.is_free(name, selection.location, plan.absorbed)
        )


def _in_place(replaced: list[StoredSet]) -> str:
    if len(replaced) > 1:
        return f", in place of {len(replaced):,} earlier sets"
    return f", in place of the earlier {replaced[0].origin.name!r}" if replaced else ""


def _counting(
    records: Iterable[object], counts: Counter[str], sources: list[Input], kind: str
) -> Iterator[object]:
    for record_type, run in groupby(records, type):
        noun, part, parts = _NOUNS[record_type]
        number = size = 0
        for record in run:
            number += 1
            size += len(getattr(record, parts, ()))
            yield record
        counts += Counter({noun: number, part: size})
    if not counts:  # raised inside the import, so that an earlier set stays
        where = sources[0].name + (f" and {len(sources) - 1:,} more" if sources[1:] else "")
        raise BandkinError(" ".join([f"{where}: found no {kind}.", *sources[0].tally.lines()]))


def _count_credits(names: Iterable[str], counts: Counter[str], tally: Tally) -> None:
    """Placeholders and guests are dealt with when evidence is read; the user hears of them now."""
    featuring = 0
    for name in filter(None, names):
        if is_placeholder(name_key(name)):
            tally.skip("placeholder names", repr(name))
        else:
            counts["artist name"] += 1
            featuring += len(split_guests(name)) > 1
    if featuring:
        tally.note(f"Names that are read as a main artist and guests (feat.): {featuring:,}.")
