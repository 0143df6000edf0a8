"""Importing playlists, beside parsing the same files with orjson alone.

python -m benchmarks.imports [PLAYLISTS]
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from benchmarks.common import BANDKIN, measure

PLAYLISTS = 1_000_000
ARTISTS = 300_000
SLICE = 1_000
TARGET_RATIO = 8
TARGET_MB = 1_000

_PARSE_LINES = "import orjson, sys\nfor line in open(sys.argv[1], 'rb'): orjson.loads(line)"
_PARSE_FILES = (
    "import orjson, pathlib, sys\n"
    "for file in pathlib.Path(sys.argv[1]).iterdir(): orjson.loads(file.read_bytes())"
)
# The least that any importer does: no checks, no names stored, one transaction.
_BARE_LOOP = """
import collections, itertools, orjson, sqlite3, struct, sys
ids = collections.defaultdict(itertools.count().__next__)
def row(item):
    artists, titles = item["artists"], item.get("titles")
    packed = struct.pack(f"<{len(artists)}i", *map(ids.__getitem__, artists))
    return item["id"], packed, titles and orjson.dumps(titles)
with sqlite3.connect("bare.db") as db:
    db.execute("CREATE TABLE playlists (key, artists, titles)")
    rows = map(row, map(orjson.loads, open(sys.argv[1], "rb")))
    db.executemany("INSERT INTO playlists VALUES (?, ?, ?)", rows)
"""


def generated(count: int) -> Iterator[list[list[str]]]:
    """Slices of playlists. Artist weight ∝ (rank + 90)^−1.45; lengths are log-normal."""
    random = np.random.default_rng(0)
    cumulative = np.cumsum((np.arange(ARTISTS) + 90.0) ** -1.45)
    names = np.array([f"{'Artist' if n % 20 else 'Künstler'} {n}" for n in range(ARTISTS)], object)
    for _ in range(count // SLICE):
        lengths = random.lognormal(3.4, 0.78, SLICE).clip(3, 240).astype(int)
        drawn = names[cumulative.searchsorted(random.random(lengths.sum()) * cumulative[-1])]
        yield [artists.tolist() for artists in np.split(drawn, lengths.cumsum()[:-1])]


def write_lines(path: Path, count: int, *, titled: bool) -> None:
    titles = [f"The title of song {n}" for n in range(240)]
    playlists = (artists for slice_ in generated(count) for artists in slice_)
    with path.open("wb") as file:
        for number, artists in enumerate(playlists):
            item: dict[str, Any] = {"id": number, "artists": artists}
            if titled:
                item["titles"] = titles[: len(artists)]
            file.write(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE))


def write_slices(folder: Path, count: int) -> None:
    """In the layout of the Million Playlist Dataset, with its eight fields to a track."""
    folder.mkdir()
    uris = {f"{part}_uri": f"spotify:{part}:{'0' * 22}" for part in ("track", "artist", "album")}
    rest = {**uris, "track_name": "The title", "album_name": "The album", "duration_ms": 200_000}
    for number, slice_ in enumerate(generated(count)):
        playlists = [
            {
                "name": "A list",
                "pid": number * SLICE + index,
                "tracks": [{"pos": n, "artist_name": a, **rest} for n, a in enumerate(artists)],
            }
            for index, artists in enumerate(slice_)
        ]
        text = orjson.dumps({"info": {}, "playlists": playlists}, option=orjson.OPT_INDENT_2)
        (folder / f"mpd.slice.{number}.json").write_bytes(text)


def compare(label: str, count: int, path: Path) -> None:
    parse = [sys.executable, "-c", _PARSE_FILES if path.is_dir() else _PARSE_LINES, path]
    with tempfile.TemporaryDirectory() as folder:
        before = measure(parse).cpu
        cost = measure([*BANDKIN, "import", "playlists", path], cwd=Path(folder))
        parsing = (before + measure(parse).cpu) / 2
        bare = ""
        if path.is_file():
            loop = measure([sys.executable, "-c", _BARE_LOOP, path], cwd=Path(folder))
            bare = f"{loop.cpu / parsing:.1f}×"
    print(
        f"{label:<26}{count:>10,}{parsing:>10.1f}{cost.cpu:>10.1f}{cost.wall:>8.1f}"
        f"{cost.cpu / parsing:>7.1f}×{bare:>11}{cost.peak_mb:>9.0f}",
        flush=True,
    )


def many_files(folder: Path) -> None:
    """M3U files given one by one, which makes a set of each, and as their folder."""
    playlists = [artists for slice_ in generated(3_000) for artists in slice_]
    for count in (300, 3_000):
        mixes = folder / f"{count} mixes"
        mixes.mkdir()
        for number, artists in enumerate(playlists[:count]):
            lines = (f"#EXTINF:200,{name} - Song\n{n}.mp3\n" for n, name in enumerate(artists))
            (mixes / f"{number}.m3u").write_text("".join(lines), "utf-8")
        for label, paths in (("each by itself", sorted(mixes.iterdir())), ("as a folder", [mixes])):
            with tempfile.TemporaryDirectory() as empty:
                cost = measure([*BANDKIN, "import", "playlists", *paths], cwd=Path(empty))
            print(f"{count:,} M3U files, {label}: {cost.cpu:.1f} CPU s, {cost.wall:.1f} s in all")


def main(count: int) -> None:
    print(f"Targets: at most {TARGET_RATIO}× orjson's CPU time, under {TARGET_MB:,} MB, linear.")
    print(
        f"{'generated input':<26}{'playlists':>10}{'orjson s':>10}{'import s':>10}{'wall s':>8}"
        f"{'ratio':>8}{'bare loop':>11}{'peak MB':>9}"
    )
    with tempfile.TemporaryDirectory() as folder:
        lines, slices = Path(folder, "playlists.jsonl"), Path(folder, "slices")
        for label, size, titled in (
            ("JSON Lines, artists only", count // 4, False),
            ("JSON Lines, artists only", count, False),
            ("JSON Lines, with titles", count, True),
        ):
            write_lines(lines, size, titled=titled)
            compare(label, size, lines)
        lines.unlink()
        write_slices(slices, count // 20)
        compare("Million Playlist slices", count // 20, slices)
        many_files(Path(folder))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else PLAYLISTS)
