"""Where the publishers keep their dumps, how large these are, and which is the newest."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from crawler.store.dumps import CATALOGUE, STATISTICS

STAMP = r"\d{8}-\d{6}"
FOLDERS_TRIED = 4
# Reported by others in November 2026, as are the sizes below.
BYTES_PER_SECOND = 2.6e6

# The text at a path below `dump_url`; empty if there is none.
Get = Callable[[str], Awaitable[str]]


class Release(NamedTuple):
    stamp: str
    path: str
    sha256: str


async def _newest_artists(get: Get) -> Release | None:
    for index in ("LATEST", ""):
        stamps = set(re.findall(STAMP, await get(index)))
        for stamp in sorted(stamps, reverse=True)[:FOLDERS_TRIED]:
            sums = await get(f"{stamp}/SHA256SUMS")
            if found := re.search(r"^([0-9a-f]{64}) [ *]?artist\.tar\.xz\s*$", sums, re.M):
                return Release(stamp, f"{stamp}/artist.tar.xz", found[1])
    return None


async def _newest_statistics(get: Get) -> Release | None:
    """A folder appears days before it is whole, which is when it has the file's checksum."""
    folders = set(re.findall(rf"(listenbrainz-dump-\d+-({STAMP})-full)", await get("fullexport/")))
    for folder, stamp in sorted(folders, key=lambda pair: pair[1], reverse=True)[:FOLDERS_TRIED]:
        path = f"fullexport/{folder}/listenbrainz-statistics-dump-{stamp}.tar.zst"
        if found := re.match(r"\s*([0-9a-f]{64})\b", await get(f"{path}.sha256")):
            return Release(stamp, path, found[1])
    return None


@dataclass(frozen=True, kw_only=True)
class Publisher:
    dump: str
    title: str
    url: str
    suffix: str
    newest: Callable[[Get], Awaitable[Release | None]]
    typical_bytes: float  # to download
    stored_share: float  # the disk that what is built from it takes, beside the download's
    reading_seconds: float  # measured on generated dumps
    whole: bool  # false if the download can stop after the wanted member

    def archive(self, folder: Path, stamp: str) -> Path:
        return folder / f"{self.dump}-{stamp}{self.suffix}"

    def archives(self, folder: Path) -> list[Path]:
        """Those that were downloaded, the newest last."""
        return sorted(folder.glob(self.archive(Path(), "[0-9]*[0-9]").name))


PUBLISHERS = {
    "musicbrainz": Publisher(
        dump=CATALOGUE,
        title="MusicBrainz's artist dump",
        url="https://data.metabrainz.org/pub/musicbrainz/data/json-dumps/",
        suffix=".tar.xz",
        newest=_newest_artists,
        typical_bytes=2.0e9,
        stored_share=0.7,
        reading_seconds=180,
        whole=True,
    ),
    "listenbrainz": Publisher(
        dump=STATISTICS,
        title="ListenBrainz's statistics dump",
        url="https://data.metabrainz.org/pub/musicbrainz/listenbrainz/",
        suffix=".tar.zst",
        newest=_newest_statistics,
        typical_bytes=730e6,
        stored_share=1.0,
        reading_seconds=90,
        whole=False,
    ),
}
