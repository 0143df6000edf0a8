"""What `retag` does to right tags, to wrong tags and to none, beside following the genre always.

Each labelled artist is one album. Its right tag is its label, and its wrong tag is another of the
set's labels, drawn at random.

python -m benchmarks.retag
"""

import random
import tempfile
from pathlib import Path

from analysis.evidence import open_evidence
from analysis.genres import classify
from analysis.retagging import Options, Proposer
from analysis.retagging.albums import Album
from analysis.retagging.proposals import Change
from benchmarks.common import DATA
from benchmarks.evidence import build_evidence
from crawler.config import ConfigLike
from crawler.files.labels import read_labels

SETS = ("allmusic", "c224a", "mtv")


def report(name: str, config: ConfigLike) -> None:
    truth = read_labels(DATA / name / "genres.tsv")
    labels, chance = sorted({row.label for row in truth}), random.Random(0)
    with open_evidence(config) as evidence:
        proposer = Proposer(evidence, Options())
        answers = classify(evidence, [(label,) for label in labels]).table()["genre"]
        found = [(rows[0], r.label) for r in truth if (rows := evidence.artists.matches(r.artist))]

        def share_changed(tagged: list[tuple[int, str]]) -> tuple[float, float]:
            albums = (
                Album(Path(), "", "", a, (tag,) if tag else (), None, []) for a, tag in tagged
            )
            ours = sum(proposer.propose(album).change is not Change.KEEP for album in albums)
            always = sum(answers[artist] not in (None, tag) for artist, tag in tagged)
            return ours / len(tagged), always / len(tagged)

        wrong = [(a, chance.choice([x for x in labels if x != label])) for a, label in found]
        for what, tagged in (
            ("right", found),
            ("wrong", wrong),
            ("no", [(a, "") for a, _ in found]),
        ):
            ours, always = share_changed(tagged)
            print(f"{name:9} {what:5} tag changed: retag {ours:.1%}, always the genre {always:.1%}")


if __name__ == "__main__":
    for name in SETS:
        with tempfile.TemporaryDirectory() as folder:
            report(name, build_evidence(Path(folder), DATA / name / "genres.tsv", "harvest"))
