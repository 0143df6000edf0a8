"""A site of 100,000 generated artists, and one file of 20,000: writing, opening and moving them.

python -m benchmarks.report [FOLDER]     what FOLDER holds from an earlier run is used again
"""

import gzip
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

import bandkin
from benchmarks.common import BANDKIN, measure
from crawler.records import Artist, Playlist, Tags
from crawler.store.database import writing
from crawler.store.imports import store_import
from crawler.store.members import add_members
from tests.support.browser import chromium
from tests.support.page import hosting, settle

ARTISTS, SCENES = 100_000, 480
STYLES = {
    "rock": "grunge",
    "pop": "synth-pop",
    "jazz": "bebop",
    "blues": "delta blues",
    "metal": "doom metal",
    "punk": "ska punk",
    "reggae": "dub",
    "country": "bluegrass",
    "folk": "indie folk",
    "hip hop": "trap",
    "electronic": "techno",
    "classical": "baroque",
    "latin": "salsa",
    "r&b": "neo soul",
    "soundtrack": "film score",
    "christian": "gospel",
}
WINDOWS = {
    "desktop": {"viewport": {"width": 1440, "height": 860}},
    "phone": {"viewport": {"width": 390, "height": 760}, "device_scale_factor": 3},
}
FRAMES = 90
# Each frame moves the map, and the gaps between frames come back.
_MOVE = """async ([frames, zooming]) => {
  const canvas = document.querySelector("canvas"), gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (let step = 0; step < frames; step++) {
    const turn = { deltaY: step < frames / 2 ? -30 : 30, clientX: innerWidth / 2, clientY: 400 };
    const key = { key: step % 2 ? "ArrowLeft" : "ArrowRight", bubbles: true };
    const event = zooming ? new WheelEvent("wheel", turn) : new KeyboardEvent("keydown", key);
    canvas.dispatchEvent(event);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def generate(state: Path) -> None:
    chance, genres = np.random.default_rng(0), list(STYLES.items())
    letters = chance.integers(ord("a"), ord("z") + 1, (ARTISTS, 2, 6), np.uint8).view("S6")
    names = np.array([b" ".join(words.ravel()).decode().title() for words in letters])
    with writing(state) as db:
        add_members(db, (Artist(n, str(uuid.UUID(bytes=chance.bytes(16)))) for n in names.tolist()))
    scenes = np.array_split(names, SCENES)
    tags = (
        Tags(name, [*genres[n % len(genres)], f"scene {n}"], [100, *chance.integers(40, 99, 2)])
        for n, scene in enumerate(scenes)
        for name in scene.tolist()
    )
    lists = (
        Playlist(str(n), chance.choice(scenes[n % SCENES], 12).tolist())
        for n in range(ARTISTS // 2)
    )
    store_import(state, "generated", "tags", tags)
    store_import(state, "generated", "playlists", lists)


def write(folder: Path) -> None:
    generate(folder / "state")
    bandkin.clusters(config={"state": str(folder / "state")})
    for output in ("site/", "report.html"):
        cost = measure([*BANDKIN, "report", "-o", output], cwd=folder)
        print(f"report -o {output:12} given the neighbours and clusters {cost}")


class Stopwatch:
    """The CPU time of all the browser's processes, and the wall time, since the last reading."""

    def __init__(self, browser: Browser) -> None:
        self._devtools = browser.new_browser_cdp_session()
        self._last = self._now()

    def _now(self) -> tuple[float, float]:
        processes = self._devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(process["cpuTime"] for process in processes), time.perf_counter()

    def read(self) -> tuple[float, float]:
        was, self._last = self._last, self._now()
        return self._last[0] - was[0], self._last[1] - was[1]


def time_page(page: Page, stopwatch: Stopwatch, url: str) -> None:
    page.set_content("<p>The browser starts up, and loads its fonts, before the clock does.</p>")
    page.wait_for_timeout(3_000)
    stopwatch.read()
    page.goto(url)
    settle(page)
    print("  opening       {:.2f} CPU s, {:.2f} s".format(*stopwatch.read()))
    for name, zooming in (("panning", False), ("zooming", True)):
        gaps = page.evaluate(_MOVE, [FRAMES, zooming])
        print(
            f"  {name:13} {1000 * stopwatch.read()[0] / FRAMES:.0f} CPU ms a frame; between frames"
            f" {statistics.median(gaps):.0f} ms, at most {max(gaps):.0f}"
        )
    for name, text in (("first search", "ab"), ("later search", "cd")):
        page.fill("#search", text)
        page.wait_for_selector("[role=option]")
        print("  {:13} {:.2f} CPU s, {:.2f} s".format(name, *stopwatch.read()))


def main(folder: Path) -> None:
    if not (folder / "report.html").exists():
        write(folder)
    first = [folder / "site/index.html", *folder.glob("site/data/artists.*")]
    content = b"".join(map(Path.read_bytes, first))
    whole = sum(file.stat().st_size for file in folder.glob("site/**/*.*"))
    print(
        f"The site has {whole / 1e6:.0f} MB. Opening it reads {len(content) / 1e6:.1f} MB, or"
        f" {len(gzip.compress(content, 6)) / 1e6:.1f} with gzip. The file has"
        f" {(folder / 'report.html').stat().st_size / 1e6:.1f} MB. Chromium has no GPU here."
    )
    with hosting(folder) as root, chromium() as browser:
        for path, window in (("site/", "desktop"), ("site/", "phone"), ("report.html", "desktop")):
            print(f"{path} on a {window}")
            with browser.new_context(**WINDOWS[window]) as context:
                time_page(context.new_page(), Stopwatch(browser), root + path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else temporary).absolute())
