"""How good the neighbours and recommendations are, on real data.

`similarity_weights` scores the neighbours against editors' and listeners' links.

python -m benchmarks.similarity_quality [genres|playlists|listeners]…
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import bandkin
from bandkin.cli.output import show
from benchmarks.common import DATA
from benchmarks.evidence import build_evidence

SEEDS = range(2, 7)  # the settings were chosen on 0 and 1
FIGURES = ("recall", "ndcg", "hits", "artists", "seconds")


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
    print("\nunveil_playlists alone")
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
    for part in (genres, playlists, listeners):
        if not chosen or part.__name__ in chosen:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
