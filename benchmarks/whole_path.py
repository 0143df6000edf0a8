"""From names to collections on real data, with a kill half way.

The sandbox serves HetRec's tags as Last.fm. Usage: python -m benchmarks.whole_path [FOLDER]
"""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import bandkin
from bandkin.sandbox import Sandbox, World
from benchmarks.common import BANDKIN, DATA, measure
from tests.support.command import start_bandkin
from tests.support.harvesting import configure, counts, wait_until

TRUTH = DATA / "c224a/genres.tsv"


def main():
    genre_of = dict(line.split("\t") for line in TRUTH.read_text("utf-8").splitlines()[1:])
    Path("genres.txt").write_text("\n".join(sorted(set(genre_of.values()))), "utf-8")
    hetrec = World.from_files(
        tags=DATA / "hetrec/artist_tags.tsv.gz", listens=DATA / "hetrec/user_artists.tsv.gz"
    )
    with Sandbox(hetrec) as sandbox:
        configure(sandbox, "lastfm", add=list(genre_of), rate=100)
        with start_bandkin("harvest", cwd=Path.cwd()) as process:
            wait_until(lambda: len(sandbox.requests) >= len(genre_of))
            process.kill()
        print(f"killed with {counts().pending} of {counts().total} queries pending")
        measure([*BANDKIN, "harvest"], cwd=Path.cwd())
    print(f"resumed: {counts()}; {len(sandbox.requests) - counts().total} requests repeated")

    bandkin.import_playlists(DATA / "unveil_playlists/playlists.jsonl")
    genres = bandkin.classify(genres="genres.txt", method="top-tag")
    similar = bandkin.similar(evidence=["playlists"], measure="pachet", top=15)
    genres.save("genres.json")
    similar.save("similar.json")
    measure([*BANDKIN, "export", "playlists", "-o", "playlists.json"], cwd=Path.cwd())

    right = sum(genre_of[row.artist] == row.genre for row in genres)
    alike = sum(genre_of[row.artist] == genre_of[row.neighbour] for row in similar if row.rank == 1)
    print(f"top tag: {right / len(genre_of):.3f} accuracy (expected about 0.81)")
    print(
        f"top Pachet neighbour in the artist's genre: {alike / len(genre_of):.1%} (expected 55–57%)"
    )
    print("wrote", *sorted(path.name for path in Path().glob("*.json")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        folder.mkdir(exist_ok=True)
        with chdir(folder):
            main()
