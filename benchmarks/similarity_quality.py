"""How good the neighbours and recommendations are, on real data.

python -m benchmarks.similarity_quality [judgments|genres|playlists|listeners]…
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import bandkin
from analysis.evidence import open_evidence
from bandkin.cli.output import show
from benchmarks.common import DATA
from benchmarks.evidence import build_evidence
from crawler.files.labels import read_judgments

TOP = 10
KINDS = ("tags", "playlists", "listens", "text")
SEEDS = range(2, 7)  # the settings were chosen on 0 and 1
FIGURES = ("recall", "ndcg", "hits", "artists", "seconds")


def judgments(folder: Path) -> None:
    truth = DATA / "olga/similar.tsv"
    config = build_evidence(folder, truth, "research")
    print("\nolga, all artists (target: precision 0.18)")
    show(bandkin.evaluate_similar(truth, config=config))
    for kind in KINDS:
        show(
            bandkin.evaluate_similar(
                truth, measure=["fused", "cosine"], evidence=kind, config=config
            )
        )
    with open_evidence(config) as evidence:
        artists = evidence.artists
    tuned_on = np.random.default_rng(0).random(artists.size) < 0.5
    for title, wanted in (("that the weights were fitted to", True), ("that was held out", False)):
        half = [(a, b) for a, b in read_judgments(truth) if tuned_on[artists.find(a)] == wanted]
        first, second = zip(*half, strict=True)
        bandkin.Table("pairs", {"artist": first, "similar": second}).save(folder / "half.jsonl")
        print(f"\nolga, the half {title}")
        show(bandkin.evaluate_similar(folder / "half.jsonl", measure="fused", config=config))


def genres(folder: Path) -> None:
    for name in ("c224a", "allmusic"):
        truth = DATA / name / "genres.tsv"
        print(f"\n{name}, all evidence")
        show(
            bandkin.evaluate_similar(truth, config=build_evidence(folder / name, truth, "research"))
        )


def playlists(folder: Path) -> None:
    truth, config = DATA / "c224a/genres.tsv", {"state": folder / "unveil"}
    bandkin.add(truth, config=config)
    bandkin.import_playlists(DATA / "unveil_playlists/playlists.jsonl", config=config)
    print("\nunveil_playlists alone (target: first_same_genre 0.70)")
    show(bandkin.evaluate_similar(truth, continuation=True, config=config))
    config = {"state": folder / "yes"}
    bandkin.import_playlists(DATA / "yes_radio/playlists.jsonl.gz", config=config)
    print("\nyes_radio alone")
    show(bandkin.evaluate_similar(config=config))


def listeners(folder: Path) -> None:
    """Hide a fifth of each listener's artists, five times over, and recommend from the others."""
    config = {"state": folder / "state"}
    bandkin.import_listens(DATA / "hetrec/user_artists.tsv.gz", config=config)
    bandkin.import_tags(DATA / "hetrec/artist_tags.tsv.gz", config=config)
    for kinds in (["listens", "tags"], ["listens"]):
        runs = [bandkin.evaluate_recommend(evidence=kinds, seed=n, config=config) for n in SEEDS]
        means = {name: np.mean([run[name] for run in runs], axis=0) for name in FIGURES}
        print(f"\nhetrec, {' and '.join(kinds)}: the mean of {len(SEEDS)} splits")
        show(bandkin.Table("means", {"method": runs[0]["method"], **means}))


def main(*chosen: str) -> None:
    for part in (judgments, genres, playlists, listeners):
        if not chosen or part.__name__ in chosen:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
