"""Artists and evidence from the user's own files."""

import os
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from crawler.config import ConfigLike, load_config
from crawler.errors import BandkinError, UsageError, choose
from crawler.files import listens, playlists, similar, tags
from crawler.files.artists import FIELDS
from crawler.files.collector import ArtistCollector, is_file_name
from crawler.files.finding import in_memory
from crawler.files.inputs import Options, PathLike
from crawler.files.overlaps import Terms
from crawler.files.sets import Imported, Reader, import_sets
from crawler.progress import log
from crawler.records import Artist
from crawler.store.database import snapshot, writing
from crawler.store.imports import count_records
from crawler.store.members import add_members, count_statuses
from crawler.store.origins import SOURCE, live_origins
from crawler.wording import counted

if TYPE_CHECKING:
    from analysis.table import Table

Columns = Mapping[str, str | int] | None
PathOrTable: TypeAlias = PathLike | Any  # or a data frame, a mapping of columns, a list of dicts


@dataclass(frozen=True)
class Added:
    new: int
    known: int  # were in the collection already
    total: int  # the size of the collection now
    skipped: dict[str, int]  # by reason
    artists: list[Artist] = field(default_factory=list, repr=False, compare=False)  # as given


def add(
    *files_or_names: PathOrTable,
    top: int | None = None,
    genre: str | Iterable[str] | None = None,
    country: str | Iterable[str] | None = None,
    active: str | int | tuple[int | None, int | None] | None = None,
    max_listeners: int | None = None,
    field: str = "artist",
    keep: Iterable[str] = (),
    columns: Columns = None,
    sheet: str | None = None,
    encoding: str | None = None,
    config: ConfigLike = None,
) -> Added:
    """Put artists into the collection. If any file cannot be read, none is added.

        bandkin.add("artists.txt", "AC/DC", ["Low", "Can"])

    A string is a file if it exists or looks like a file's name, "-" is standard input, and the
    strings in a list are always names. A file is a list, a table, a playlist, a library, a
    listening history or a folder of music; a data frame is read as a table.
    `field` may name its "album-artist", "composer", "album",
    "genre" or "title" instead.

    Placeholders such as "Various Artists" are skipped, and "A feat. B" adds both. The names in
    `keep` are added as they are. For `columns`, `sheet` and `encoding` see `import_tags`.

    `top` adds so many of the most listened artists of the stored evidence instead; `genre`,
    `country`, `active` and `max_listeners` choose among them as in `recommend`.
    """
    state = load_config(config).state
    keep = [keep] if isinstance(keep, str) else list(keep)
    if top is not None:
        if files_or_names or keep:
            raise UsageError("Give --top, or files and names, but not both.")
        return _add_top(config, top, genre, country, active, max_listeners)
    if genre or country or active or max_listeners is not None:
        raise UsageError("The filters choose among the most listened artists: give --top N too.")
    if not files_or_names and not keep:
        raise UsageError("Give at least one file or name.")
    field, options = choose("field", field, FIELDS), Options(columns or {}, sheet, encoding)
    collector = ArtistCollector(keep)
    for given in (*files_or_names, keep):
        if table := in_memory(given, options):
            collector.add_path(table, field, options)
            continue
        alone = isinstance(given, str | os.PathLike)
        items: Iterable[Any] = given if isinstance(given, Iterable) and not alone else [given]
        for item in items:
            if isinstance(item, os.PathLike) or (
                isinstance(item, str) and alone and is_file_name(item)
            ):
                collector.add_path(item, field, options)
            elif isinstance(item, str):
                collector.add_name(item, typed=alone)
            else:
                raise UsageError(f"A name must be a string, not {item!r}.")
    artists = list(collector)
    if not artists:
        raise BandkinError(" ".join(["There is no artist to add.", *collector.tally.lines()]))
    added = _store(state, artists, dict(collector.tally.skipped))
    for line in collector.tally.lines():
        log.info("  %s", line)
    return added


def _add_top(config: ConfigLike, top: int, *filters: Any) -> Added:
    from analysis.evidence import open_evidence
    from analysis.similarity.filters import Filters
    from analysis.similarity.top import KNOWN, top_newcomers

    with open_evidence(config) as evidence:
        artists, skipped = top_newcomers(evidence, top, Filters.of(*filters))
    if (found := len(artists) + skipped.total()) < top:
        log.info("The evidence has only %s to choose.", counted(found, "artist"))
    known = skipped.pop(KNOWN, 0)
    added = _store(evidence.config.state, artists, dict(skipped), known)
    for reason, count in skipped.items():
        log.info("  Skipped %s %s.", f"{count:,}", reason)
    return added


def _store(state: Path, artists: list[Artist], skipped: dict[str, int], known: int = 0) -> Added:
    with writing(state) as db:
        new = add_members(db, artists)
        total = sum(count_statuses(db).values())
    known += len(artists) - new
    there = f" ({known:,} already there)" if known else ""
    log.info("Added %s%s; the collection has %s.", counted(new, "artist"), there, f"{total:,}")
    return Added(new, known, total, skipped, artists)


def import_tags(
    *paths: PathOrTable,
    name: str | None = None,
    licence: str = "",
    credit: str = "",
    private: bool | None = None,
    columns: Columns = None,
    sheet: str | None = None,
    encoding: str | None = None,
    config: ConfigLike = None,
) -> list[Imported]:
    """Import tables of artist and tag, with a weight, a rank or neither.

        bandkin.import_tags("tags.csv", columns={"weight": "Votes"})

    Each file, folder or data frame becomes a set of its own; with `name`, all form one set.
    A set is stored whole or not at all, and replaces an earlier import of the same path or name.
    `licence` and `credit` are kept with it, and a `private` set is never published.
    `columns` maps a role to a heading, or to a number from 1. `sheet` chooses in a workbook.
    """
    options, terms = Options(columns or {}, sheet, encoding), Terms(licence, credit, private)
    return _import("tags", tags.read_tags, tags.SUFFIXES, paths, name, terms, options, config)


def import_playlists(
    *paths: PathOrTable,
    name: str | None = None,
    licence: str = "",
    credit: str = "",
    private: bool | None = None,
    columns: Columns = None,
    sheet: str | None = None,
    encoding: str | None = None,
    config: ConfigLike = None,
) -> list[Imported]:
    """Import playlists: M3U, XSPF, JSPF, JSON, tables, iTunes libraries and music folders.

    The compilation albums of a library or folder count as playlists. Options: see `import_tags`.
    """
    options, terms = Options(columns or {}, sheet, encoding), Terms(licence, credit, private)
    read, suffixes = playlists.read_playlists, playlists.SUFFIXES
    return _import("playlists", read, suffixes, paths, name, terms, options, config)


def import_listens(
    *paths: PathOrTable,
    name: str | None = None,
    licence: str = "",
    credit: str = "",
    private: bool | None = None,
    columns: Columns = None,
    sheet: str | None = None,
    encoding: str | None = None,
    config: ConfigLike = None,
) -> list[Imported]:
    """Import tables of user, artist and plays, histories with a row for each play, or libraries.

    Options: see `import_tags`.
    """
    options, terms = Options(columns or {}, sheet, encoding), Terms(licence, credit, private)
    read, suffixes = listens.read_listens, listens.SUFFIXES
    return _import("listens", read, suffixes, paths, name, terms, options, config)


def import_similar(
    *paths: PathOrTable,
    name: str | None = None,
    licence: str = "",
    credit: str = "",
    private: bool | None = None,
    columns: Columns = None,
    sheet: str | None = None,
    encoding: str | None = None,
    config: ConfigLike = None,
) -> list[Imported]:
    """Import tables of artist and similar artist, with a score, a rank or neither.

    A set counts like a service's similar lists. Options: see `import_tags`.
    """
    options, terms = Options(columns or {}, sheet, encoding), Terms(licence, credit, private)
    read, suffixes = similar.read_similar, similar.SUFFIXES
    return _import("similar", read, suffixes, paths, name, terms, options, config)


def imports(*, config: ConfigLike = None) -> "Table":
    """The imported sets: name, kind, records, imported (local time), licence, location,
    credit and private.
    """
    from analysis.table import Table

    with snapshot(load_config(config).state) as db:
        sets = [origin for origin in live_origins(db) if origin.kind != SOURCE]
        records = [count_records(db, origin.id) for origin in sets]
    columns: dict[str, Sequence[object]] = {
        "name": [origin.name for origin in sets],
        "kind": [origin.kind for origin in sets],
        "records": records,
        "imported": [time.strftime("%Y-%m-%d %H:%M", time.localtime(o.updated_at)) for o in sets],
        "licence": [origin.licence or None for origin in sets],
        "location": [origin.location.replace("\n", "; ") or None for origin in sets],
        "credit": [origin.credit or None for origin in sets],
        "private": [bool(origin.private) for origin in sets],
    }
    return Table("imports", columns)


def _import(
    kind: str,
    read: Reader,
    suffixes: Collection[str],
    paths: Sequence[PathOrTable],
    name: str | None,
    terms: Terms,
    options: Options,
    config: ConfigLike,
) -> list[Imported]:
    state = load_config(config).state
    set_of = listens.set_of if kind == "listens" else str
    return import_sets(
        state, kind, paths, read, suffixes, name=name, terms=terms, options=options, set_of=set_of
    )
