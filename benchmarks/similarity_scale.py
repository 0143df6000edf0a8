"""The default measure on 100,000 artists with generated tags, playlists, listens and articles.

    python -m benchmarks.similarity_scale [ARTISTS]

Generated data shows time and memory, never accuracy.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import BANDKIN, measure
from crawler.records import Document, Listens, Playlist, Tags
from crawler.store.imports import store_import

TARGET_MB = 4096
SCENES = 500
STRAYS = 0.3  # the share of draws that leave the scene


class World:
    """Artists, tags and words each belong to a scene, and follow Zipf's law within it."""

    def __init__(self, artists: int) -> None:
        self.random = np.random.default_rng(0)
        self.artists = np.array([f"Zed{number} Quill" for number in range(artists)], object)
        self.tags = np.array([f"style{number}" for number in range(20_000)], object)
        self.words = np.array([f"word{number}" for number in range(100_000)], object)

    def draw(self, names: NDArray[np.object_], scene: int, count: int) -> list[str]:
        ranks = ((len(names) // SCENES + 1) ** self.random.random(count)).astype(int) - 1
        anywhere = (SCENES ** self.random.random(count)).astype(int)
        scenes = np.where(self.random.random(count) < STRAYS, anywhere, scene % SCENES)
        drawn: list[str] = names[ranks * SCENES + scenes].tolist()
        return drawn

    def documents(self) -> Iterator[Document]:
        """An article of 400 words, which names 8 others, for every second artist."""
        for number, name in enumerate(self.artists[: len(self.artists) // 2]):
            words = self.draw(self.words, number, 400)
            words[25::50] = self.draw(self.artists, number, 8)
            yield Document(name, name, " ".join(words))

    def store(self, state: Path) -> None:
        size = len(self.artists)
        evidence = {
            "tags": (
                Tags(name, list(dict.fromkeys(self.draw(self.tags, number, 20))))
                for number, name in enumerate(self.artists)
            ),
            "playlists": (Playlist(str(n), self.draw(self.artists, n, 40)) for n in range(size)),
            "listens": (
                Listens(str(n), self.draw(self.artists, n, 50), [3] * 50) for n in range(size // 2)
            ),
            "documents": self.documents(),
        }
        for kind, records in evidence.items():
            store_import(state, "generated", kind, records)


def main(artists: str = "100000") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, world = Path(scratch), World(int(artists))
        world.store(folder / "state")
        print(f"{int(artists):,} artists; target: under {TARGET_MB:,} MB")
        for title, arguments in (
            ("first build, everyone", ["-o", "similar.tsv"]),
            ("first question", [world.artists[0]]),
            ("next question", [world.artists[1]]),
        ):
            cost = measure([*BANDKIN, "similar", *arguments], cwd=folder)
            print(f"{title:24}{cost.cpu:7.1f} CPU s{cost.wall:7.1f} s{cost.peak_mb:7.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
