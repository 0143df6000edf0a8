"""Imported sets: what each is called, whether it has changed, and the summary of reading it."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

from crawler import VERSION
from crawler.errors import BandkinError, UsageError
from crawler.files.cells import WORKBOOK_SUFFIXES
from crawler.files.finding import find_inputs, size_on_disk
from crawler.files.inputs import Input, Options, PathLike, shown, uncompressed
from crawler.files.music import AUDIO_SUFFIXES
from crawler.files.tally import Tally
from crawler.names import is_placeholder, name_key, split_guests
from crawler.progress import log, progress
from crawler.records import Document, Listens, Playlist, Tags, Track
from crawler.sources.registry import SOURCES
from crawler.store.database import snapshot, writing
from crawler.store.imports import credit_names, import_lock, store_import
from crawler.store.origins import Origin, live_origins
from crawler.wording import counted

Reader: TypeAlias = Callable[[Sequence[Input]], Iterable[object]]

# What a record is called in a summary; and what its parts are called, and their field.
_NOUNS: dict[type, tuple[str, str, str]] = {
    Tags: ("tag list", "tag", "tags"),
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
    paths: Sequence[PathLike],
    read: Reader,
    suffixes: Collection[str],
    *,
    name: str | None = None,
    licence: str = "",
    options: Options | None = None,
) -> list[Imported]:
    """Import each path as a set of its own, or all of them as the one set `name`.

    `read` gets the files of a set (of a folder or archive, those with these `suffixes`) and
    yields their records. It counts what it leaves out in any file's `tally`.
    """
    paths = [p for given in paths for p in (given if isinstance(given, list | tuple) else [given])]
    if not paths:
        raise UsageError("Give at least one file or folder to import.")
    # `purge NAME` takes the name of a source or of a set, so the two must never meet.
    if name is not None and (not name.strip() or name.strip().casefold() in SOURCES):
        raise UsageError(f"A set cannot be named {name!r}: choose a name that no source has.")
    options = options or Options()
    groups = [[path] for path in dict.fromkeys(paths)] if name is None else [paths]
    sets = [_Set.of(group, suffixes, options) for group in groups]
    name = name and shown(name.strip())
    imported, failures = [], []
    # While one connection stays open, closing the others costs no wait for the disk.
    with writing(state), import_lock(state):
        for files in sets:
            try:
                imported.append(_import_set(state, kind, files, read, name, licence))
            except UsageError:
                raise
            except BandkinError as error:  # one bad file should not hold back a hundred
                failures.append(str(error))
    if failures:
        raise BandkinError("\n".join(failures))
    return imported


class _Set(NamedTuple):
    sources: list[Input]
    location: str  # empty for a pipe, since one pipe is not the successor of another
    names: list[str]  # to choose from: the file's, then that with its folder's

    @classmethod
    def of(cls, paths: Sequence[PathLike], suffixes: Collection[str], options: Options) -> "_Set":
        found = {
            Path(path).expanduser().resolve(): find_inputs(path, suffixes, options)
            for path in paths
        }
        places = sorted(found)
        sources = {(s.path.resolve(), s.member): s for place in places for s in found[place]}
        if any(source.spool for source in sources.values()):
            return cls(list(sources.values()), "", ["stdin"])
        if options.sheet and not any(s.suffix in WORKBOOK_SUFFIXES for s in sources.values()):
            raise UsageError(f"{paths[0]} is no workbook, so it has no sheets. Leave out --sheet.")
        sheet = f"#{options.sheet}" if options.sheet else ""
        first = Path(shown(places[0]))
        stem = (first.name if places[0].is_dir() else uncompressed(first).stem) + sheet
        location = "\n".join(shown(place) + sheet for place in places)
        return cls(list(sources.values()), location, [stem, f"{first.parent.name}-{stem}"])


def _import_set(
    state: Path, kind: str, files: _Set, read: Reader, name: str | None, licence: str
) -> Imported:
    sources, location, _ = files
    checksum = _checksum(sources)
    with snapshot(state) as db:
        origins = live_origins(db)
    earlier = _earlier([o for o in origins if o.kind == kind], name, location, checksum)
    name = name or (earlier.name if earlier else _free_name(files, origins))
    if earlier and (earlier.checksum == checksum or earlier.location == location):
        licence = licence or earlier.licence
        if (earlier.name, earlier.checksum, earlier.licence) == (name, checksum, licence):
            log.info("Nothing changed in the set %r; it is stored already.", name)
            return Imported(name, kind, changed=False)

    tally, counts = Tally(), Counter[str]()
    with progress(f"Importing {name}", size_on_disk(sources)) as task:
        sources = [replace(source, tally=tally, task=task) for source in sources]
        records = _counting(read(sources), counts, sources, kind)
        origin = store_import(
            state, name, kind, records, location=location, checksum=checksum, licence=licence
        )
    with snapshot(state) as db:
        _count_credits(credit_names(db, origin), counts, tally)

    amounts = ", ".join(counted(number, noun) for noun, number in counts.items() if number)
    replaced = f", in place of the earlier {earlier.name!r}" if earlier else ""
    log.info("Imported %s as %r%s: %s.", kind, name, replaced, amounts)
    for line in tally.lines():
        log.info("  %s", line)
    return Imported(name, kind, True, dict(counts), dict(tally.skipped))


def _checksum(sources: list[Input]) -> str:
    """Of the files and of how they are read. Music is too large to hash, so its dates stand in."""
    digest = hashlib.sha256(f"{VERSION} {sources[0].options}".encode(errors="replace"))
    for path in dict.fromkeys(source.path for source in sources):
        if path.suffix.lower() in AUDIO_SUFFIXES:
            status = path.stat()
            digest.update(os.fsencode(f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"))
        else:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _earlier(sets: list[Origin], name: str | None, location: str, checksum: str) -> Origin | None:
    """The set that this import replaces or repeats."""
    same = [origin for origin in sets if origin.name == name]
    same += [origin for origin in sets if location and origin.location == location]
    if name is None:
        same += [origin for origin in sets if origin.checksum == checksum]
    return next(iter(same), None)


def _free_name(files: _Set, origins: list[Origin]) -> str:
    """Sets of several kinds share a name only if they come from the same file."""
    others = (o for o in origins if not files.location or o.location != files.location)
    taken = {"", *SOURCES, *(origin.name.casefold() for origin in others)}
    numbered = (f"{files.names[-1]}-{number}" for number in count(2))
    return next(name for name in chain(files.names, numbered) if name.casefold() not in taken)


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
