"""Reading a dump that is on disk into the catalogue or the store."""

import shutil
import threading
import time
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from crawler.config import Config
from crawler.dumps import catalogue, discogs
from crawler.dumps.archives import Content, open_dump
from crawler.dumps.publishers import PUBLISHERS
from crawler.engine.offline import consult_catalogue
from crawler.errors import BandkinError
from crawler.identity.decide import decide_identities
from crawler.progress import log, progress
from crawler.store.database import read_meta, writing
from crawler.store.dumps import CATALOGUE, MASTERS, STATISTICS, Dump
from crawler.store.imports import store_import
from crawler.store.locks import dump_folder_lock, harvest_lock
from crawler.wording import byte_size, counted, day

ARTISTS = PUBLISHERS["musicbrainz"]
STORED_SHARE_OF_STATISTICS = 0.15  # of their unpacked size; measured on generated dumps


@dataclass(frozen=True)
class ImportedDump:
    name: str
    date: str | None
    licence: str
    artists: int


def import_dump(config: Config, path: Path) -> ImportedDump:
    """Read it, and bring what the project knows of its artists up to date."""
    if path.is_dir():
        raise BandkinError(f"{path} is a folder. Give the dump's file itself.")
    with harvest_lock(config.state):
        imported = read_dump(config, path)
        for _ in consult_catalogue(config):
            pass
    return imported


def read_dump(
    config: Config,
    path: Path,
    *,
    downloaded_at: float | None = None,
    stop: threading.Event | None = None,
) -> ImportedDump:
    """Whole or not at all. `downloaded_at` is the publisher's date, if bandkin fetched the file."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise BandkinError(f"{path}: {error.strerror}.") from None
    stat, downloaded = path.stat(), downloaded_at is not None
    with file, progress(f"Reading {path.name}", stat.st_size) as task:

        def on_chunk() -> None:
            task.done = file.tell() if file.seekable() else 0
            if stop and stop.is_set():
                raise InterruptedError

        with open_dump(file, str(path), on_chunk) as content:
            made_at = downloaded_at or content.made_at
            if content.name == CATALOGUE:
                dump = Dump(
                    CATALOGUE,
                    catalogue.TITLE,
                    made_at or stat.st_mtime,
                    catalogue.LICENCE,
                    downloaded,
                )
                with dump_folder_lock(config.dump_folder):
                    check_room(
                        config.dump_folder,
                        min(stat.st_size, ARTISTS.typical_bytes) * ARTISTS.stored_share,
                    )
                    artists = catalogue.build_catalogue(config.dump_folder, content, dump)
                told = f"{counted(artists, 'artist')} are in the catalogue"
            elif content.name == STATISTICS:
                dump, artists, told = _store_statistics(config, content, made_at, downloaded)
            else:
                dump, artists, told = _store_masters(config, content)
    date = day(dump.made_at) if dump.made_at else None
    log.info("%s%s: %s.", dump.title, f" of {date}" if date else "", told)
    return ImportedDump(dump.name, date, dump.licence, artists)


def _store_statistics(
    config: Config, content: Content, made_at: float | None, downloaded: bool
) -> tuple[Dump, int, str]:
    from crawler.dumps.statistics import LICENCE, TITLE, Statistics  # it loads NumPy

    dump = Dump(STATISTICS, TITLE, made_at, LICENCE, downloaded)
    with writing(config.state) as db:
        check_room(config.state, (content.size or 0) * STORED_SHARE_OF_STATISTICS)
        found = Statistics(content, read_meta(db, "salt"))
        store_import(
            config.state,
            STATISTICS,
            "listens",
            chain([dump], found),
            checksum=f"{STATISTICS} {made_at or time.time():.0f}",
            licence=LICENCE,
            credit="Listeners' top artists from ListenBrainz",
            named=True,
        )
        decide_identities(db)
    told = f"{counted(found.listeners, 'listener')} of {counted(len(found.artists), 'artist')}"
    if found.skipped:
        told += f"; skipped {counted(found.skipped, 'entry')} without an artist's id"
    return dump, len(found.artists), told


def _store_masters(config: Config, content: Content) -> tuple[Dump, int, str]:
    dump = Dump(MASTERS, discogs.TITLE, content.made_at, discogs.LICENCE, downloaded=False)
    artists = discogs.read_masters(content)
    with catalogue.open_catalogue(config.dump_folder) as links:
        joined = discogs.store_masters(config.state, artists, dump, links)
    told = f"genres, styles and years of {counted(joined, 'artist')}"
    if left := len(artists) - joined:
        remedy = "" if links else ", until MusicBrainz's dump gives their links"
        told += f"; {left:,} with namesakes are left out{remedy}"
    return dump, joined, told


def check_room(folder: Path, needed: float) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise BandkinError(
            f"{folder} has {byte_size(free)} free, and the dump needs {byte_size(needed)} more."
            " Free some space, or set `dumps` and `state` to folders on another disk."
        )
