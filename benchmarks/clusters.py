"""How pure the clusters are beside the usual recipes, and what a large collection costs."""

import re
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import bandkin
from analysis.clusters import cluster
from analysis.evidence import open_evidence
from analysis.tags import clean_tags
from benchmarks.common import BANDKIN, DATA, measure
from benchmarks.evidence import build_evidence
from crawler.files.labels import read_labels
from crawler.records import Playlist
from crawler.store.imports import store_import

# The labels that name one kind of music, and the words that may stand for each.
WORDS = {
    **{g: g.lower() for g in ("Jazz", "Blues", "Country", "Reggae", "Latin", "Electronic")},
    "R&B": "r&b|soul|funk",
    "Classical": "classical",
    "Folk": "folk",
}
SCENE_SIZE = 200


def purity(table: bandkin.Table, column: str, truth: Path) -> float:
    """The share of all labelled artists whose cluster's majority genre is their own."""
    genre = {row.artist: row.label for row in read_labels(truth)}
    cells = Counter(zip(table[column], map(genre.get, table["artist"]), strict=True))
    largest: Counter[object] = Counter()
    for (group, _), count in cells.items():
        if group is not None:
            largest[group] = max(largest[group], count)
    return largest.total() / len(genre)


def shares_at_home(truth: Path, config: dict[str, object]) -> dict[str, float]:
    """By label, among its artists in the collection. An unplaced artist counts as misplaced."""
    table = bandkin.clusters(config=config)
    region = dict(zip(table["artist_id"], table["broad_label"], strict=True))
    names: dict[str, list[str]] = {label: [] for label in WORDS}
    with open_evidence(config) as evidence:
        for row in read_labels(truth):
            if row.label in WORDS and len(found := evidence.artists.matches(row.artist)) == 1:
                names[row.label].append(region[evidence.artists.ids[found[0]]] or "")
    return {
        label: sum(bool(re.search(WORDS[label], name)) for name in found) / len(found)
        for label, found in names.items()
    }


def k_means(config: dict[str, object], count: int) -> bandkin.Table:
    """The usual recipe: scikit-learn's k-means on the tf-idf of the (cleaned) tags."""
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfTransformer

    with open_evidence(config) as evidence:
        names = evidence.artists.names[: evidence.artists.size]
        tags = TfidfTransformer().fit_transform(clean_tags(evidence).weights[: len(names)])
    groups = KMeans(count, n_init=10, random_state=0).fit_predict(tags)
    return bandkin.Table("clusters", {"artist": names, "cluster": groups})


def quality(name: str, folder: Path) -> None:
    truth = DATA / name / "genres.tsv"
    config = build_evidence(folder, truth, "research")
    found = bandkin.clusters(config=config)
    count = len(set(found["cluster"]) - {None})
    runs = [("default", found, "cluster"), ("default, broad level", found, "broad_cluster")]
    for kind in ("tags", "text", "listens", "playlists"):
        runs.append((f"{kind} alone", bandkin.clusters(evidence=[kind], config=config), "cluster"))
    if name == "c224a":
        runs.append(("Pachet", bandkin.clusters(method="pachet", config=config), "cluster"))
    runs.append(("scikit-learn k-means on tags", k_means(config, count), "cluster"))
    print(f"{name}: purity")
    for title, table, column in runs:
        groups = len(set(table[column]) - {None})
        print(f"  {title:30} {purity(table, column, truth):.3f} in {groups} clusters")


def regions(kind: str, folder: Path, *, everyone: bool = False) -> None:
    truth = DATA / "allmusic/genres.tsv"
    config = build_evidence(folder, [] if everyone else truth, kind)
    shares, table = shares_at_home(truth, config), bandkin.clusters(config=config)
    count, unplaced = len(set(table["broad_label"]) - {None}), table["cluster"].count(None)
    print(
        f"{len(table):,} artists, {kind}: {np.mean(list(shares.values())):.3f} in their own region,"
        f" {min(shares.values()):.2f} for {min(shares, key=shares.get)};"
        f" {count} regions, {unplaced:,} unplaced"
    )


def cost(size: int, folder: Path) -> None:
    """On generated playlists, each of which draws four fifths of its artists from one scene."""
    rng = np.random.default_rng(0)
    shape = (size, 15)
    scenes = rng.integers(size // SCENE_SIZE, size=(size, 1)) * SCENE_SIZE
    entries = np.where(
        rng.random(shape) < 0.8,
        scenes + rng.integers(SCENE_SIZE, size=shape),
        rng.integers(size, size=shape),
    )
    lists = (
        Playlist(str(n), [f"artist {a}" for a in row]) for n, row in enumerate(entries.tolist())
    )
    store_import(folder / "state", "generated", "playlists", lists)
    first = measure([*BANDKIN, "clusters", "-o", "clusters.tsv"], cwd=folder)
    again = measure([*BANDKIN, "clusters", "-o", "clusters.tsv"], cwd=folder)
    with open_evidence({"state": str(folder / "state")}) as evidence:
        started = time.process_time()
        cluster(evidence, seed=1)
        own = time.process_time() - started
    print(
        f"{size:>7,} artists: the command {first.cpu:.1f} CPU s ({first.wall:.1f} s wall,"
        f" {first.peak_mb:.0f} MB); {own:.1f} given the neighbours; {again.cpu:.1f} when repeated"
    )


def main() -> None:
    for name in ("c224a", "allmusic"):
        with tempfile.TemporaryDirectory() as folder:
            quality(name, Path(folder))
    for kind, everyone in (("research", False), ("harvest", False), ("research", True)):
        with tempfile.TemporaryDirectory() as folder:
            regions(kind, Path(folder), everyone=everyone)
    for size in (SCENE_SIZE, 20_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            cost(size, Path(folder))


if __name__ == "__main__":
    main()
