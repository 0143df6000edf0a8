"""How good the neighbours and recommendations are, on real data.

python -m benchmarks.similarity_quality [judgments|genres|playlists|listeners]…
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.matrices import listens
from analysis.linalg import column_sizes, row_sizes
from analysis.similarity import metrics, neighbours, recommending
from bandkin.cli.output import show
from benchmarks.common import DATA
from benchmarks.evidence import build_evidence
from crawler.files.labels import read_judgments
from crawler.names import name_key
from crawler.records import Listens
from crawler.store.imports import store_import

TOP = 10
KINDS = ("tags", "playlists", "listens", "text")
HIDDEN_SHARE = 0.2
HITS = 100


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
    """Hide a fifth of each listener's artists, and recommend from the others."""
    whole = {"state": folder / "whole"}
    bandkin.import_listens(DATA / "hetrec/user_artists.tsv.gz", config=whole)
    with open_evidence(whole) as evidence:
        plays, names = listens(evidence).plays.T.tocsr(), np.array(evidence.artists.names, object)
    hidden, shown = plays.copy(), plays.copy()
    hidden.data *= np.random.default_rng(0).random(plays.nnz) < HIDDEN_SHARE
    shown.data -= hidden.data
    hidden.eliminate_zeros()
    shown.eliminate_zeros()
    config = {"state": folder / "shown"}
    bandkin.add(keep=names.tolist(), config=config)
    rows = (shown[[n]] for n in range(shown.shape[0]))
    records = (
        Listens(str(n), names[r.indices].tolist(), r.data.tolist()) for n, r in enumerate(rows)
    )
    store_import(config["state"], "hetrec", "listens", records)

    print(f"\nhetrec listeners: recall at {TOP}, and the share of the {HITS} biggest hits")
    with open_evidence(config) as evidence:
        number = {name_key(name): n for n, name in enumerate(names)}
        order = [number[name_key(n)] for n in evidence.artists.names[: evidence.artists.size]]
        hidden, shown = hidden[:, order], shown[:, order]
        asked, amounts = row_sizes(hidden) > 0, column_sizes(shown)
        hits = np.argsort(-amounts)[:HITS]
        for measure in ("fused", "cosine", "bm25", "jaccard", "conditional"):
            graph = neighbours(evidence, measure=measure, top=recommending.DEPTH).graph()
            figures = []
            for novelty in (0, recommending.DEFAULT_NOVELTY, 0.5, 1):
                boosts = recommending.novelty_boosts(amounts, novelty)
                found = recommending.recommended(shown[asked].log1p(), graph, boosts, TOP).others
                recall = metrics.recall(hidden[asked], found, TOP)
                figures.append(
                    f"novelty {novelty}: {recall:.3f} {np.isin(found, hits).mean():4.0%}"
                )
            print(f"{measure:12}", *figures, sep="   ")


def main(*chosen: str) -> None:
    for part in (judgments, genres, playlists, listeners):
        if not chosen or part.__name__ in chosen:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
