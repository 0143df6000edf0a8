"""Genre accuracy beside the baselines and targets, and the cost of 100,000 artists.

python -m benchmarks.genres [accuracy] [scale]
"""

import csv
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import bandkin
from analysis import text
from analysis.evaluation.metrics import margins
from analysis.evidence import Evidence, open_evidence
from analysis.evidence.matrices import raw_tags
from analysis.genres import Recipe, evaluate, fusion
from analysis.genres.arrays import best_of, folds_of
from analysis.genres.evaluation import MethodScores
from analysis.genres.given import known_labels, labels_for
from analysis.linalg import Floats
from analysis.tags import Kind, Vocabulary
from analysis.tags.labels import Labels
from benchmarks.common import BANDKIN, DATA, measure
from benchmarks.evidence import build_evidence
from benchmarks.genre_truths import first_of_each_genre, is_fitted_to
from crawler.files.labels import Label, read_labels
from crawler.records import Document, Playlist, Tags
from crawler.store.imports import store_import

EXPECTED = {
    "c224a": {
        "top tag as spelled": "baseline 0.81 / 0.80",
        "raw co-occurrence": "baseline 0.78 / 0.78",
        "pcm": "baseline 0.81 / 0.81",
        "fused": "target 0.945",
        "trained": "target 0.96",
    },
    "allmusic": {
        "top tag as spelled": "baseline 0.29 / 0.25",
        "raw co-occurrence": "baseline 0.68 / 0.42",
        "pcm": "baseline 0.27 / 0.51",
        "fused": "target 0.84 / 0.70, ECE under 0.05",
        "trained": "target 0.88 / 0.75",
    },
}
METHODS = ("top-tag", "tag-rank", "jwebminer", "pcm", "pm", "dm", "fused", "trained")
VOTERS = 5
FEW_LABELS = 3
FOLDS = 5
SIZES = (25_000, 50_000, 100_000)


def accuracy(folder: Path) -> None:
    sets = {name: DATA / name / "genres.tsv" for name in EXPECTED}
    sets["gtzan artists"] = _gtzan_artists(folder / "gtzan.tsv")
    for name, file in sets.items():
        config = build_evidence(folder / "store", file, "research")
        truth, expected = read_labels(file), EXPECTED.get(name, {})
        print(f"\n{name}: {len(truth):,} artists; accuracy / macro recall, with 95% intervals")
        with open_evidence(config) as evidence:
            _compare(evidence, truth, expected)
            if name == "allmusic":
                _unseen_half(evidence, truth)
        shutil.rmtree(folder / "store")


def _compare(evidence: Evidence, truth: list[Label], expected: dict[str, str]) -> None:
    labels = labels_for(evidence, None, truth)
    known = known_labels(evidence, labels, truth)
    for name, scores in (
        ("top tag as spelled", _top_tag_as_spelled(evidence, labels)),
        ("raw co-occurrence", _raw_co_occurrence(evidence, labels)),
        ("fused, each artist alone", _each_alone(evidence, labels)),
    ):
        _print_plain(name, scores, known, expected.get(name, ""))
    for scores in evaluate(evidence, truth, [Recipe(method) for method in METHODS]).methods:
        _print(scores.method, scores, expected.get(scores.method, ""))
    others = {
        f"dm, {VOTERS} neighbours voting": Recipe("dm", vote=VOTERS),
        "fused, tags only": Recipe(kinds=["tags"]),
        "fused, text only": Recipe(kinds=["text"]),
        "trained, playlists only": Recipe("trained", kinds=["playlists"]),
        "trained, listens only": Recipe("trained", kinds=["listens"]),
    }
    scored = evaluate(evidence, truth, list(others.values())).methods
    for name, scores in zip(others, scored, strict=True):
        _print(name, scores)

    few = first_of_each_genre(truth, FEW_LABELS)
    rest = [row for row in truth if row not in few]
    (scores,) = evaluate(evidence, rest, [Recipe("trained")], train=few).methods
    _print(f"trained, {FEW_LABELS} labels a genre", scores)


def _unseen_half(evidence: Evidence, truth: list[Label]) -> None:
    """The default's 19 weights were fitted to the other half."""
    unseen = [row for row in truth if not is_fitted_to(row.artist)]
    _print("fused, the half not fitted to", evaluate(evidence, unseen).methods[0])

    confusion = 0
    for fold in folds_of(np.unique([row.label for row in truth], return_inverse=True)[1], FOLDS):
        held_out = {truth[number] for number in fold}
        train = [row for row in truth if row not in held_out]
        scored = [row for row in unseen if row in held_out]
        (scores,) = evaluate(evidence, scored, [Recipe("trained")], train=train).methods
        confusion += np.array(scores.confusion)
    right, sizes, _ = margins(confusion)
    name = "trained, on that half"
    print(f"  {name:30} {right.sum() / sizes.sum():.3f} / {np.mean(right / sizes):.3f}")


def _top_tag_as_spelled(evidence: Evidence, labels: Labels) -> Floats:
    """The highest Last.fm artist tag that spells a part of a label; no vocabulary."""
    (tags,) = (tags for tags in raw_tags(evidence) if tags.origin.name == "hetrec")
    weights = tags.weights[: evidence.artists.size]
    scores = np.zeros((weights.shape[0], len(labels)), np.float32)
    for label, name in enumerate(labels.names):
        parts = name.lower().split("/")
        if columns := [column for column, tag in enumerate(tags.tags) if tag in parts]:
            scores[:, label] = weights[:, columns].toarray().max(axis=1)
    return scores


def _raw_co_occurrence(evidence: Evidence, labels: Labels) -> Floats:
    terms = text.term_mentions(evidence, labels.parts, text.Matching.LITERAL).matrix()
    return (text.mentions(evidence, literal=True).matrix().sign() @ terms.sign().T).toarray()


def _each_alone(evidence: Evidence, labels: Labels) -> Floats:
    """From an artist's own tags and text: no company, and no genre sizes to go by."""
    votes = fusion.inputs_of(evidence, labels, ("tags", "text"), None).votes
    nobody = np.zeros((0, len(labels)), np.float32)
    alone = (
        fusion.Inputs([replace(vote, shares=vote.shares[[a]]) for vote in votes], [], nobody, 1)
        for a in range(evidence.artists.size)
    )
    return np.concatenate([fusion.fuse(inputs).probabilities for inputs in alone])


def _gtzan_artists(file: Path) -> Path:
    """Each artist of GTZAN, under the genre of most of its clips."""
    clips: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with (DATA / "gtzan/index.tsv").open(encoding="utf-8") as index:
        for row in csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["artist"]:
                clips[row["artist"]][row["genre"]] += 1
    rows = (f"{artist}\t{genres.most_common(1)[0][0]}\n" for artist, genres in clips.items())
    file.write_text("artist\tgenre\n" + "".join(rows), "utf-8")
    return file


def _print(name: str, scores: MethodScores, expected: str = "") -> None:
    low, high = scores.accuracy_interval
    recall_low, recall_high = scores.macro_recall_interval
    print(
        f"  {name:30} {scores.accuracy:.3f} / {scores.macro_recall:.3f}"
        f"  ({low:.3f}–{high:.3f} / {recall_low:.3f}–{recall_high:.3f})"
        f"  coverage {scores.coverage:.2f}  ECE {scores.calibration_error:.3f}  {expected}",
        flush=True,
    )


def _print_plain(name: str, scores: Floats, known: np.ndarray, expected: str) -> None:
    truth = known[known >= 0]
    right = best_of(scores)[known >= 0] == truth
    recall = np.mean(np.bincount(truth, right) / np.bincount(truth))
    print(f"  {name:30} {right.mean():.3f} / {recall:.3f}  {expected}", flush=True)


def scale(folder: Path) -> None:
    print("\nGenerated artists, each with 20 tags, an article and 40 playlist entries")
    print("(target: under 4,096 MB, in time that grows linearly)")
    for size in SIZES:
        store = folder / str(size)
        _generate(store / "state", size)
        cost = measure([*BANDKIN, "classify", "-o", "genres.tsv"], cwd=store)
        print(
            f"  {size:7,} artists: {cost.cpu:5.1f} CPU s ({cost.cpu / size * 1e6:.0f} µs each),"
            f" {cost.wall:5.1f} s, {cost.peak_mb:,.0f} MB",
            flush=True,
        )
        shutil.rmtree(store)


def _generate(state: Path, size: int) -> None:
    random = np.random.default_rng(0)
    genres = [tag.name for tag in Vocabulary().tags.values() if tag.kind is Kind.GENRE]
    names = [f"Artist {number}x" for number in range(size)]

    def near(artist: int, count: int, pool: list[str], spread: int) -> list[str]:
        places = artist * len(pool) // size + random.integers(-spread, spread, count)
        return [pool[place] for place in (places % len(pool)).tolist()]

    def article(artist: int) -> str:
        pairs = zip(near(artist, 10, genres, 15), near(artist, 10, names, 200), strict=True)
        return " ".join(f"They played {g} music and toured with {other}." for g, other in pairs)

    weights = list(range(100, 0, -5))
    tags = (Tags(name, near(a, 20, genres, 15), weights) for a, name in enumerate(names))
    lists = (Playlist(str(a), near(a, 40, names, 200)) for a in range(size))
    articles = (Document(name, name, article(a), name) for a, name in enumerate(names))
    bandkin.add(names, config={"state": state})
    for kind, records in (("tags", tags), ("playlists", lists), ("documents", articles)):
        store_import(state, "generated", kind, records)


def main() -> None:
    parts = {"accuracy": accuracy, "scale": scale}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
