"""The scan of a corpus and all its pair counts, beside SQLite FTS5."""

import random
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

import bandkin
from analysis.evidence import open_evidence
from analysis.text import count_documents, mentions
from analysis.text.corpus import contents
from benchmarks.common import BANDKIN, DATA, measure
from tests.support.text import fts5_count, fts5_index

T = TypeVar("T")

SCAN_TARGET, PAIRS_TARGET = 3, 50
SAMPLED_PAIRS = 20_000
REPEATS = 3


def timed(work: Callable[[], T], repeats: int = REPEATS) -> tuple[float, T]:
    """The least CPU time of a few runs, and the result."""
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return min(seconds), result


def compare(folder: Path) -> None:
    config = {"state": str(folder / "state")}
    bandkin.add(DATA / "allmusic/genres.tsv", config=config)
    command = [*BANDKIN, "import", "documents", DATA / "wikipedia_musicians", "--as", "pages"]
    imported = measure(command, cwd=folder)
    with open_evidence(config) as evidence:
        names, pages = evidence.artists.names[: evidence.artists.size], list(contents(evidence))
    megabytes = sum(len(title) + len(text) for title, text in pages) / 1e6
    print(f"{len(names):,} artists, {len(pages):,} documents, {megabytes:.0f} million characters")
    print(f"import: {imported.cpu:.1f} CPU s, {imported.peak_mb:.0f} MB")

    def uncached(work: Callable[..., T]) -> T:
        shutil.rmtree(folder / "state/cache", ignore_errors=True)
        with open_evidence(config) as evidence:
            return work(evidence)

    build, index = timed(lambda: fts5_index(pages))
    asking, singles = timed(lambda: [fts5_count(index, name) for name in names])
    scan, literal = timed(lambda: uncached(lambda e: mentions(e, literal=True)))
    print(
        f"scan: {scan:.2f} CPU s; FTS5's build and a query per artist {build + asking:.2f};"
        f" {(build + asking) / scan:.1f}× (target {SCAN_TARGET}×)"
    )

    rng = random.Random(0)
    sample = [rng.sample(range(len(names)), 2) for _ in range(SAMPLED_PAIRS)]
    sampled, pairs = timed(lambda: [fts5_count(index, names[a], names[b]) for a, b in sample])
    all_pairs = sampled / SAMPLED_PAIRS * len(names) * (len(names) - 1) / 2
    ours, counts = timed(
        lambda: uncached(lambda e: count_documents(e, names, literal=True)["pages"])
    )
    print(
        f"all pairs, with the scan: {ours:.2f} CPU s; FTS5 {all_pairs:.0f} (extrapolated);"
        f" {all_pairs / ours:.0f}× (target {PAIRS_TARGET}×)"
    )
    unequal = np.count_nonzero(np.nan_to_num(counts.terms) != singles)
    unequal_pairs = np.count_nonzero(counts.pairs[*np.array(sample).T] != pairs)
    print(
        f"counts unlike FTS5's: {unequal} of the single ones, {unequal_pairs} of the sampled pairs"
    )

    judging, judged = timed(lambda: uncached(mentions))
    print(
        f"default matching: {judging:.2f} CPU s; keeps {len(judged):,} of {len(literal):,} matches"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder))


if __name__ == "__main__":
    main()
