"""Genres and styles beside their peers, and the cost of 100,000 artists.

python -m benchmarks.genres [--stores FOLDER] [accuracy] [trained] [lists] [small] [styles] [scale]
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import bandkin
from analysis.evaluation.metrics import calibration_error
from analysis.evidence import Evidence, open_evidence
from analysis.features import stored_kinds
from analysis.genres import Recipe, evaluate
from analysis.genres.arrays import best_of
from analysis.genres.given import known_labels, labels_for
from analysis.genres.inputs import inputs_of
from analysis.linalg import Floats, largest_in_row
from analysis.tags import Kind, Vocabulary, clean_tags
from benchmarks.common import BANDKIN, DATA, measure
from benchmarks.evidence import build_evidence
from benchmarks.genre_truths import (
    first_of_each_genre,
    is_fitted_to,
    labelled,
    rym_genres,
    style_key,
    tag_rows,
)
from crawler.files.labels import Label
from crawler.records import Document, Playlist, Similar, Tags
from crawler.store.imports import store_import

SETS = (
    *(("allmusic", "harvest"), ("c224a", "harvest"), ("mtv", "harvest")),
    *(("allmusic", "research"), ("c224a", "research"), ("mtv", "research"), ("allmusic", "both")),
    ("gtzan", "research"),
)
METHODS = ("pcm", "top-tag", "jwebminer", "fused")
FEW_LABELS = 3
# The aliases by which the tree knows AllMusic's names for its genres.
ALLMUSIC_ALIASES = (
    "international",
    "vocal",
    "vocal music",
    "stage music",
    "screen music",
    "spoken",
)
LISTS = (
    ("Jazz", "Blues", "Country", "Reggae", "Electronic", "Folk"),
    ("R&B", "Latin", "Classical", "Religious"),
    ("Pop/Rock", "Jazz"),
)
SMALL_SIZE, SMALL_COLLECTIONS = 50, 40
TOP_TAGS = 5
SIZES = (25_000, 50_000, 100_000)


def _store(folder: Path, name: str, kind: str, artists: list[str] | None = None) -> dict:
    place = folder / f"{name}-{kind}"
    if not place.exists():
        build_evidence(place, artists or DATA / name / "genres.tsv", kind)
    return {"state": str(place / "state")}


def _unseen(name: str) -> list[Label]:
    """The labelled artists that count: of AllMusic's, those that the weights were not fitted to."""
    return [row for row in labelled(name) if name != "allmusic" or not is_fitted_to(row.artist)]


def accuracy(folder: Path) -> None:
    print("Accuracy / macro recall / calibration error, with a forced choice")
    for name, kind in SETS:
        listed = [row.artist for row in labelled(name)] if name == "gtzan" else None
        config, truth = _store(folder, name, kind, listed), _unseen(name)
        sizes = Counter(row.label for row in truth)
        print(f"\n{name}, {kind}: {len(truth):,} artists")
        print(
            f"  {'majority class':32}{max(sizes.values()) / len(truth):.3f} / {1 / len(sizes):.3f}"
        )
        with open_evidence(config) as evidence:
            _print_equal_weights(evidence, truth)
            for scores in evaluate(evidence, truth, list(map(Recipe, METHODS))).methods:
                _print(scores.method, scores)
            if kind == "research":
                recipes = {
                    "pm": Recipe("pm"),
                    "dm": Recipe("dm"),
                    "dm, 5 voting": Recipe("dm", vote=5),
                }
                for title, recipe in recipes.items():
                    _print(title, evaluate(evidence, truth, [recipe]).methods[0])
            if name == "allmusic":
                _print("fused, with the fitted half", evaluate(evidence, labelled(name)).methods[0])
        if (name, kind) == SETS[0]:
            unknown = {"tags": {"kinds": dict.fromkeys(ALLMUSIC_ALIASES, "other")}}
            with open_evidence(config | unknown) as evidence:
                _print("fused, without six aliases", evaluate(evidence, truth).methods[0])


def trained(folder: Path) -> None:
    for name, kind in SETS[:4]:
        truth, everyone = _unseen(name), labelled(name)
        few = first_of_each_genre(truth, FEW_LABELS)
        rest = [row for row in truth if row not in few]
        print(f"\n{name}, {kind}")
        with open_evidence(_store(folder, name, kind)) as evidence:
            (scores,) = evaluate(evidence, truth, [Recipe("trained")], train=everyone).methods
            _print("trained, 5-fold", scores)
            (scores,) = evaluate(evidence, rest, [Recipe("trained")], train=few).methods
            _print(f"trained, {FEW_LABELS} labels a genre", scores)


def _print(name: str, scores) -> None:
    low, high = scores.accuracy_interval
    print(
        f"  {name:32}{scores.accuracy:.3f} / {scores.macro_recall:.3f} /"
        f" {scores.calibration_error:.3f}  ({low:.3f}–{high:.3f}; coverage {scores.coverage:.3f})",
        flush=True,
    )


def _equal_weights(evidence: Evidence, labels) -> Floats:
    """The peer: the same tree, votes and graphs, added up with nothing fitted."""
    inputs = inputs_of(evidence, labels, tuple(stored_kinds(evidence)), None)
    shares = [*inputs.shares.values(), *inputs.propagate(inputs.own).values()]
    return sum(shares) @ inputs.classes.to_answers


def _print_equal_weights(evidence: Evidence, truth: list[Label]) -> None:
    labels = labels_for(evidence, None, truth)
    known = known_labels(evidence, labels, truth)
    answers = best_of(_equal_weights(evidence, labels)[:, : len(labels)])
    right = np.bincount(known[known >= 0], (answers == known)[known >= 0], len(labels))
    sizes = np.bincount([labels.find(row.label) for row in truth])
    print(f"  {'equal weights':32}{right.sum() / len(truth):.3f} / {np.mean(right / sizes):.3f}")


def lists(folder: Path) -> None:
    print("\nLists that do not fit everyone: fitting artists right; others given a label; at 0.8")
    genre_of = {row.artist: row.label for row in _unseen("allmusic")}
    for kind in ("harvest", "research"):
        config = _store(folder, "allmusic", kind)
        for listed in LISTS:
            for title, options in (("default", {}), ("top-tag", {"method": "top-tag"})):
                table = bandkin.classify(genres=listed, config=config, **options)
                rows = [row for row in table if row.artist in genre_of]
                right = [
                    r.genre == genre_of[r.artist] for r in rows if genre_of[r.artist] in listed
                ]
                given = np.array(
                    [r.confidence or 0 for r in rows if genre_of[r.artist] not in listed]
                )
                print(
                    f"  {kind:9}{title:8}{np.mean(right):.3f}  {np.mean(given > 0):.3f}"
                    f"  {np.mean(given >= 0.8):.3f}  {', '.join(listed)}"
                )
        fitting = {row.artist: row.label for row in labelled("c224a")}
        options = {"genres": sorted(set(fitting.values())), "config": _store(folder, "c224a", kind)}
        default, closed = (
            np.mean([r.genre == fitting[r.artist] for r in bandkin.classify(closed=c, **options)])
            for c in (False, True)
        )
        print(f"  {kind:9}c224a, which fits everyone: {default:.3f}, and {closed:.3f} if closed")


def small(folder: Path) -> None:
    rows = random.Random(0).sample(_unseen("allmusic"), SMALL_SIZE * SMALL_COLLECTIONS)
    genre_of = {row.artist: row.label for row in rows}
    options = {"genres": sorted({row.label for row in labelled("allmusic")}), "closed": True}
    alone = {}
    for number in range(SMALL_COLLECTIONS):
        artists = list(genre_of)[number::SMALL_COLLECTIONS]
        table = bandkin.classify(
            **options, config=_store(folder, f"small{number}", "harvest", artists)
        )
        alone |= {row.artist: row for row in table if row.artist in genre_of}
    table = bandkin.classify(**options, config=_store(folder, "allmusic", "harvest"))
    together = {row.artist: row for row in table if row.artist in alone}
    known = [artist for artist, row in alone.items() if row.genre]
    print(f"\n{len(alone):,} artists; {len(known):,} have evidence in a collection of {SMALL_SIZE}")
    for title, answers in ((f"in collections of {SMALL_SIZE}", alone), ("in the whole", together)):
        right = {artist: row.genre == genre_of[artist] for artist, row in answers.items()}
        of_known = np.array([right[artist] for artist in known])
        error = calibration_error(np.array([answers[a].confidence for a in known]), of_known)
        print(
            f"  {title:24}{np.mean(list(right.values())):.3f} of all;"
            f" {of_known.mean():.3f} of those, with calibration error {error:.3f}"
        )


def styles(folder: Path) -> None:
    print("\nStyles on the harvest: first style right; F1 over all pairs; calibration error")
    rym = {artist: {genre.name for genre in genres} for artist, genres in rym_genres().items()}
    unseen = {artist: genres for artist, genres in rym.items() if not is_fitted_to(artist)}
    _print_styles("rym", unseen, _store(folder, "rym", "harvest"))
    _print_styles("rym, with the fitted half", rym, _store(folder, "rym", "harvest"))
    spotify, listed = defaultdict(set), {row.artist for row in labelled("allmusic")}
    for row in tag_rows(DATA / "spotify_genres/artist_tags.tsv.gz"):
        if row["artist"] in listed:
            spotify[row["artist"]].add(row["tag"])
    _print_styles("spotify_genres", spotify, _store(folder, "allmusic", "harvest"))


def _print_styles(name: str, truth: dict[str, set[str]], config: dict) -> None:
    broad = set(map(style_key, Vocabulary().broad))
    found, peer = defaultdict(dict), {}
    for row in bandkin.styles(config=config):
        found[row.artist_id][style_key(row.style)] = row.confidence
    with open_evidence(config) as evidence:
        tags, artists = clean_tags(evidence), evidence.artists
        id_of = {a: artists.ids[match[0]] for a in truth if (match := artists.matches(a))}
        for artist in range(artists.size):
            ranked = (tags.entries[tag] for tag, _ in largest_in_row(tags.weights, artist, 100))
            keys = [style_key(tag.name) for tag in ranked if tag.kind is Kind.GENRE]
            fine = [key for key in keys if key not in broad]
            peer[artists.ids[artist]] = dict.fromkeys(fine[:TOP_TAGS], 1)
    true = {artist: set(map(style_key, names)) - broad for artist, names in truth.items()}
    print(f"  {name}: {len(truth):,} artists")
    for title, answers in ((f"the {TOP_TAGS} top tags", peer), ("styles", found)):
        given = {artist: answers.get(id_of.get(artist), {}) for artist in truth}
        first = np.mean([next(iter(given[artist]), None) in true[artist] for artist in truth])
        right = np.array([key in true[artist] for artist in truth for key in given[artist]])
        confidence = np.array([c for artist in truth for c in given[artist].values()])
        f1 = 2 * right.sum() / (len(right) + sum(map(len, true.values())))
        error = f"  {calibration_error(confidence, right):.3f}" * (answers is found)
        answered = np.mean(list(map(bool, given.values())))
        print(f"    {title:18}{first:.3f}  {f1:.3f}{error}  ({answered:.3f} answered)")


def scale(folder: Path) -> None:
    print("\nGenerated artists, with 20 tags, an article, 40 playlist entries and 100 similar each")
    for size in SIZES:
        store = folder / str(size)
        _generate(store / "state", size)
        cost = measure([*BANDKIN, "classify", "-o", "genres.tsv"], cwd=store)
        print(f"  {size:7,} artists: {cost} ({cost.cpu / size * 1e6:.0f} µs each)", flush=True)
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
    ranks = list(range(100, 0, -1))
    similar = (Similar(name, near(a, 100, names, 300), ranks) for a, name in enumerate(names))
    kinds = {"tags": tags, "playlists": lists, "documents": articles, "similar": similar}
    for kind, records in kinds.items():
        store_import(state, "generated", kind, records)


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, trained, lists, small, styles, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stores", type=Path, help="keep the stores here for another run")
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts:
            parts[name](options.stores or Path(scratch))


if __name__ == "__main__":
    main()
