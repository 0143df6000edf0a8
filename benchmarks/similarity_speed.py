"""The top-k kernel beside implicit, sparse_dot_topn and similaripy, and the whole command.

    python -m benchmarks.similarity_speed            real data and 100,000 generated playlists
    python -m benchmarks.similarity_speed million    1,000,000 generated playlists

Each contender runs in its own process with two threads and finds the best 50 of every artist.
The peers get their artists sorted by popularity, which is their fastest order, at no charge.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from scipy import sparse

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.playlists import Playlists
from analysis.features import KINDS
from analysis.knn import formulas
from analysis.knn.kernel import top_products
from analysis.linalg import row_sizes
from benchmarks.common import BANDKIN, DATA, measure
from crawler.records import Playlist
from crawler.store.imports import store_import

TOP = 50
THREADS = 2
ARTISTS = 300_000
TARGET_RATIO = 3
PEERS = {
    "cosine": ("implicit", "sparse_dot_topn", "similaripy"),
    "pachet": ("sparse_dot_topn", "similaripy"),  # implicit multiplies a matrix by itself only
}


def generated_playlists(count: int) -> Playlists:
    """Artist weight ∝ (rank + 90)^−1.45; log-normal lengths, clipped to 3–240."""
    random = np.random.default_rng(0)
    lengths = random.lognormal(3.4, 0.78, count).clip(3, 240).astype(np.int32)
    weights = (np.arange(ARTISTS) + 90.0) ** -1.45
    plays = random.multinomial(lengths.sum(), weights / weights.sum())
    artists = np.repeat(random.permutation(ARTISTS).astype(np.int32), plays)
    random.shuffle(artists)
    starts = np.concatenate(([0], np.cumsum(lengths)))
    return Playlists(starts, artists, np.empty(0, np.int32), lengths, ARTISTS)


def store_playlists(state: Path, lists: Playlists) -> None:
    names = np.array([f"Artist {number}" for number in range(lists.artist_count)], object)
    records = (
        Playlist(str(start), names[lists.artists[start:end]].tolist())
        for start, end in pairwise(lists.starts.tolist())
    )
    store_import(state, "generated", "playlists", records)


def _contender(name: str, formula: str) -> Callable[[Any], Any]:
    """A function from the artist × list matrix to its neighbours."""
    if name == "bandkin":
        return lambda lists: top_products(lists, getattr(formulas, formula), TOP, symmetric=True)

    def factors(lists: Any) -> tuple[Any, Any]:
        """Two matrices whose product is the measure."""
        own = lists.getnnz(axis=1).astype(np.float32)
        if formula == "cosine":
            units = sparse.diags(own**-0.5) @ lists
            return units, units.T
        halves = sparse.diags(0.5 / own) @ lists
        return sparse.hstack([halves, lists], "csr"), sparse.hstack([lists, halves], "csr").T

    # The peers count an artist among its own neighbours.
    if name == "implicit":
        from implicit.nearest_neighbours import all_pairs_knn

        return lambda lists: all_pairs_knn(
            sparse.csr_matrix(factors(lists)[1], dtype=np.float64), TOP + 1, THREADS, False
        )
    if name == "sparse_dot_topn":
        from sparse_dot_topn import sp_matmul_topn

        return lambda lists: sp_matmul_topn(*factors(lists), TOP + 1, n_threads=THREADS)
    import similaripy

    options = {"k": TOP + 1, "num_threads": THREADS, "verbose": False}
    if formula == "cosine":
        return lambda lists: similaripy.cosine(lists, **options)
    return lambda lists: similaripy.dot_product(*factors(lists), **options)


def run_one(name: str, formula: str, path: str) -> None:
    """Print the CPU and wall seconds of the kernel alone, and the sum of the scores it found."""
    lists, run = sparse.load_npz(path), _contender(name, formula)
    if name == "bandkin":
        from analysis.knn import threaded

        threaded.MOST_THREADS = THREADS
        # Loading the compiled loops is this contender's import.
        threaded.fill_neighbours(
            lists[:2], formulas.cosine, True, top_products(lists[:2], formulas.cosine, 1)
        )
    cpu, wall = time.process_time(), time.perf_counter()
    found = run(lists)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    if name == "bandkin":
        total = found.scores.sum(dtype=np.float64)
    else:
        total = found.data.sum(dtype=np.float64) - lists.shape[0]
    print(orjson.dumps([cpu, wall, float(total)]).decode())


def compare(title: str, state: Path, kind: str) -> None:
    folder = state.parent
    with open_evidence({"state": state}) as evidence:
        lists = KINDS[kind].cached_rows(evidence).astype(bool)
    sizes = row_sizes(lists)
    lists, order = lists[sizes > 0], np.argsort(-sizes[sizes > 0], kind="stable")
    sparse.save_npz(folder / "ours.npz", lists, compressed=False)
    sorted_lists = sparse.csr_matrix(lists[order], dtype=np.float32)
    sparse.save_npz(folder / "peers.npz", sorted_lists, compressed=False)
    print(f"\n{title}: {lists.shape[0]:,} artists, {lists.shape[1]:,} lists, {lists.nnz:,} entries")
    print(f"{'':8}{'':18}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}  sum of scores")
    for formula, peers in PEERS.items():
        seconds, memory = {}, {}
        for name in ("bandkin", *peers):
            matrix = folder / ("ours.npz" if name == "bandkin" else "peers.npz")
            cost = measure([sys.executable, "-m", __spec__.name, "run", name, formula, matrix])
            seconds[name], wall, total = orjson.loads(cost.output)
            memory[name] = cost.peak_mb
            figures = f"{seconds[name]:8.2f}{wall:8.2f}{cost.peak_mb:9.0f}"
            print(f"{formula:8}{name:18}{figures}  {total:.6g}")
        command = ["similar", "--measure", formula, "--top", TOP, "-o", "similar.tsv"]
        whole = measure([*BANDKIN, *command], cwd=folder)
        print(
            f"{formula:8}{'whole command':18}{whole.cpu:8.2f}{whole.wall:8.2f}{whole.peak_mb:9.0f}"
        )
        best = min(seconds[peer] for peer in peers)
        print(
            f"  kernel {best / seconds['bandkin']:.1f}× the best peer, in"
            f" {memory['bandkin'] / min(memory[peer] for peer in peers):.0%} of the leanest one's"
            f" memory; the whole command takes {whole.cpu / best:.0%} of that peer's kernel",
            flush=True,
        )


def main(size: str = "") -> None:
    print(f"Targets, at a million playlists: {TARGET_RATIO}×, under 100% and at most 100%.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if size != "million":
            state = folder / "rage" / "state"
            bandkin.import_playlists(DATA / "rage_tv/playlists.jsonl.gz", config={"state": state})
            compare("rage_tv", state, "playlists")
            state = folder / "hetrec" / "state"
            bandkin.import_listens(DATA / "hetrec/user_artists.tsv.gz", config={"state": state})
            compare("hetrec", state, "listens")
        state = folder / "generated" / "state"
        store_playlists(state, generated_playlists(1_000_000 if size == "million" else 100_000))
        compare("generated", state, "playlists")


if __name__ == "__main__":
    if sys.argv[1:2] == ["run"]:
        run_one(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
