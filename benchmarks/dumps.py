"""From generated dumps to a map of 100,000 artists: reading, requests and analysis.

Usage: python -m benchmarks.dumps [--share 0.1] [--folder DIR] [PART…]

The parts are reading, requests, analysis and few; each needs the first two to have run in the
folder. It needs xz and zstd, and at full size 12 GB of disk.
"""

import argparse
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import bandkin
from bandkin.sandbox import Artist, Document, Sandbox, World
from benchmarks import generated_dumps as generated
from benchmarks.common import BANDKIN, measure
from crawler.config.sources import SETTINGS
from crawler.jobs.routes import cost_of_dumps
from tests.support.harvesting import configure

COLLECTION, FEW = 100_000, 25
SOURCES = ("musicbrainz", "listenbrainz", "wikidata", "wikipedia")
ARTIST_DUMP, STATISTICS_DUMP = Path("artist.tar.xz"), Path("statistics.tar.zst")
ORJSON_ALONE = """
import orjson, subprocess, sys
unpacked = subprocess.Popen(["zstd", "-dc", sys.argv[1]], stdout=-1, bufsize=1 << 20)
for line in unpacked.stdout:
    if b'{"user_id"' in line[:2048]:
        orjson.loads(line[line.index(b'{"user_id"'):])
unpacked.wait()
"""
ALS_FIT = """
import time, numpy as np, implicit
from analysis.evidence import open_evidence
from analysis.evidence.matrices import listens
from scipy import sparse
with open_evidence() as evidence:
    played = sparse.csr_matrix(listens(evidence).plays.T > 0, dtype=np.float32)
model = implicit.als.AlternatingLeastSquares(factors=64, regularization=60, alpha=10)
started = time.process_time()
model.fit(played, show_progress=False)
print(time.process_time() - started)
"""


def timed(label, *command):
    cost = measure(list(command), cwd=Path.cwd())
    print(f"{label:34}{cost}", flush=True)
    return cost


def reading(share):
    if not STATISTICS_DUMP.exists():
        generated.write_artist_dump(ARTIST_DUMP, share)
        generated.write_statistics_dump(STATISTICS_DUMP, share)
    shutil.rmtree("state", ignore_errors=True)
    with Sandbox(World()) as sandbox:
        configure(sandbox, *SOURCES, add=False)
    alone = timed("xz -dc", "sh", "-c", f"xz -dc {ARTIST_DUMP} > /dev/null")
    ours = timed("import dump (artists)", *BANDKIN, "import", "dump", ARTIST_DUMP)
    print(f"  {ours.wall / alone.wall:.2f}× the wall time (target 1.5×, under 1 GB)")
    alone = timed("zstd -dc and orjson", sys.executable, "-c", ORJSON_ALONE, STATISTICS_DUMP)
    catalogue = Path("state/dumps").rename("catalogue")  # so that its look-ups are timed apart
    ours = timed("import dump (statistics)", *BANDKIN, "import", "dump", STATISTICS_DUMP)
    print(f"  {ours.cpu / alone.cpu:.2f}× the CPU time (target 4×, under 2 GB)")
    catalogue.rename("state/dumps")
    timed("facts and tags of their artists", *BANDKIN, "harvest")
    for path in (ARTIST_DUMP, STATISTICS_DUMP, *Path("state").glob("**/*.db")):
        print(f"  {path}: {path.stat().st_size / 1e6:,.0f} MB")


def requests(share):
    """The worst case: every artist has an article."""
    shutil.copytree("state", "few", ignore=shutil.ignore_patterns("dumps"), dirs_exist_ok=True)
    genres, world = generated.genres(), World()
    for number in range(round(COLLECTION * share)):
        name, genre = generated.name(number), genres[number % len(genres)]
        world.artists.append(
            Artist(name, mbid=generated.mbid(number), genres=[genre], article=name)
        )
        peer = generated.name(number + len(genres))
        world.documents.append(
            Document(name, f"{name} are a {genre} band. They toured with {peer}.")
        )
    with Sandbox(world) as sandbox:
        real_rates = {name: {"rate": SETTINGS[name]().rate} for name in SOURCES}
        fresh = configure(sandbox, *SOURCES, file="fresh.toml", state="fresh", **real_rates)
        plans = bandkin.plan(dumps=True, config=fresh)
        planned = sum(plan.requests for plan in plans.values())
        print(f"plan, from nothing: {planned:,} requests, {cost_of_dumps(plans)}")
        configure(sandbox, *SOURCES)
        timed("harvest", *BANDKIN, "harvest")
    print(f"  {len(sandbox.requests):,} requests (target 3,000): {bandkin.status().identities}")


def analysis(share):
    shutil.rmtree("state/cache", ignore_errors=True)
    costs = [
        timed(name, *BANDKIN, name, "-o", f"{name}.tsv")
        for name in ("similar", "classify", "clusters")
    ]
    costs.append(timed("report", *BANDKIN, "report", "-o", "report.html"))
    minutes, peak = sum(cost.cpu for cost in costs) / 60, max(cost.peak_mb for cost in costs)
    print(f"  {minutes:.1f} CPU minutes, {peak / 1024:.1f} GB (target 8, and under 6)")


def few(share):
    shutil.rmtree("few/cache", ignore_errors=True)
    sources = Path("config.toml").read_text()
    Path("few.toml").write_text(f'state = "few"\ndumps = "state/dumps"\n{sources}')
    bandkin.add([generated.name(40 * number) for number in range(FEW)], config="few.toml")
    command = (*BANDKIN, "--config", "few.toml")
    for turn in ("first", "later"):
        timed(f"{turn} recommend for {FEW}", *command, "recommend")
    for name in ("similar", "classify", "status"):
        timed(f"{name} for {FEW}", *command, name)
    fit = float(measure([sys.executable, "-c", ALS_FIT], cwd=Path.cwd()).output)
    print(f"  implicit's ALS fit: {fit:.1f} CPU s (target: first 1.5× that, later 2 s)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reading, requests, analysis, few)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size")
    parser.add_argument("--folder", type=Path, help="keep the files here")
    parser.add_argument("parts", nargs="*", metavar="PART")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        with chdir(folder):
            for name in options.parts or parts:
                parts[name](options.share)
