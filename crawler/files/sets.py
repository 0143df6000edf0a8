"""Imported sets: what each is called, whether it has changed, and the summary of reading it."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby
from pathlib import Path
from typing import TypeAlias

from crawler import VERSION
from crawler.errors import BandkinError, UsageError
from crawler.files.inputs import (
    Input,
    Options,
    PathLike,
    find_inputs,
    shown,
    size_on_disk,
    uncompressed,
)
from crawler.files.music import AUDIO_SUFFIXES
from crawler.files.tally import Tally, counted
from crawler.names import is_placeholder, name_key, split_guests
from crawler.progress import log, progress
from crawler.records import Document, Listens, Playlist, Tags, Track
from crawler.store.database import snapshot
from crawler.store.imports import credit_names, import_lock, store_import
from crawler.store.origins import Origin, live_origins

# `purge NAME` takes the name of a source or of a set, so the two must never meet.
SOURCE_NAMES = frozenset(
    "musicbrainz listenbrainz wikidata lastfm wikipedia opensearch mojeek serpapi".split()  # noqa: SIM905
)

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
    if not paths:
        raise UsageError("Give at least one file or folder to import.")
    if name is not None and (not name.strip() or name.strip().casefold() in SOURCE_NAMES):
        raise UsageError(f"A set cannot be named {name!r}: choose a name that no source has.")
    found = {_location(path, options): find_inputs(path, suffixes, options) for path in paths}
    if name is not None:
        distinct = {(s.path.resolve(), s.member): s for key in sorted(found) for s in found[key]}
        found = {"\n".join(sorted(found)): list(distinct.values())}
        name = shown(name.strip())
    state.mkdir(parents=True, exist_ok=True)
    with import_lock(state):
        return [
            _import_set(state, kind, location, sources, read, name, licence)
            for location, sources in found.items()
        ]


def _import_set(
    state: Path,
    kind: str,
    location: str,
    sources: list[Input],
    read: Reader,
    name: str | None,
    licence: str,
) -> Imported:
    if any(source.spool for source in sources):
        location = ""  # one pipe is not the successor of another
    checksum = _checksum(sources)
    with snapshot(state) as db:
        origins = live_origins(db)
    earlier = _earlier([o for o in origins if o.kind == kind], name, location, checksum)
    name = name or (earlier.name if earlier else _free_name(location, origins))
    if earlier:
        licence = licence or (earlier.licence if earlier.location == location else "")
        if (earlier.name, earlier.checksum) == (name, checksum) and licence in (
            "",
            earlier.licence,
        ):
            log.info("Nothing changed: the set %r already holds these %s.", name, kind)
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


def _location(path: PathLike, options: Options | None) -> str:
    sheet = f"#{options.sheet}" if options and options.sheet else ""
    return shown(Path(path).expanduser().resolve()) + sheet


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


def _free_name(location: str, origins: list[Origin]) -> str:
    """The file's name; if that is taken, with its folder's before it, and then with a number."""
    taken = SOURCE_NAMES | {
        o.name.casefold() for o in origins if o.location != location or not location
    }
    file, _, sheet = location.partition("#") if not Path(location).exists() else (location, "", "")
    path = uncompressed(file or "stdin")
    stem = "-".join(filter(None, (path.name if Path(file).is_dir() else path.stem, sheet))) or "set"
    names = [stem, f"{path.parent.name}-{stem}".lstrip("-")]
    numbered = (f"{names[-1]}-{number}" for number in count(2))
    return next(
        name for group in (names, numbered) for name in group if name.casefold() not in taken
    )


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
