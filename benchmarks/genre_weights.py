"""Fit the networks of the default genre method and of styles, and write their weights.

python -m benchmarks.genre_weights [FOLDER]       FOLDER keeps the stores for another run

About half of the artists of AllMusic, Rate Your Music and Last.fm lend their labels. They do so in
collections of many sizes and mixes, with many lists of labels and kinds of evidence, so that the
weights suit none of these in particular. The constants here are chosen.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.evidence import Evidence, open_evidence
from analysis.features import stored_kinds
from analysis.genres.class_features import feature_blocks
from analysis.genres.classes import Classes
from analysis.genres.fusion import fuse
from analysis.genres.inputs import Inputs, inputs_of
from analysis.genres.style_features import StyleEvidence
from analysis.genres.styles import STYLE_NAMES
from analysis.network import Network, stacked
from analysis.tags import Vocabulary, vocabulary_of
from analysis.tags.labels import Labels
from benchmarks.evidence import build_evidence
from benchmarks.fitting import choice_loss, fit, logistic_loss, save
from benchmarks.genre_truths import (
    VotedGenre,
    first_of_each_genre,
    is_fitted_to,
    labelled,
    lastfm_genres,
    rym_genres,
    style_key,
)
from tests.support.command import ROOT

VOCABULARY = Vocabulary()
WEIGHTS = ROOT / "analysis/genres/weights"
BALANCE = 0.35  # an artist weighs the size of its genre to minus this power
NEARLY_AS_STRONG = 0.6  # a voted genre with this part of the strongest one's share is right too

Voted = dict[str, list[VotedGenre]]


class Task(NamedTuple):
    """One collection under one list of labels. All tasks of a group share its weight."""

    group: str
    inputs: Inputs
    accepted: np.ndarray  # collection × class
    weights: np.ndarray  # collection; 0 for the artists that may not be seen
    closed: bool


GROUP_WEIGHTS = {
    "harvest": 2.0,
    "small harvests": 2.0,
    "lopsided harvests": 0.7,
    "research": 1.0,
    "both": 1.0,
    "even": 0.7,
    "one kind": 0.6,
    "other lists": 2.0,
    "rym": 1.5,
    "lastfm": 2.0,
}


@cache
def lineage_of(genre: str) -> list[str]:
    return VOCABULARY.lineage(VOCABULARY.read(genre))


def allmusic_collections(chance: random.Random) -> Iterator[tuple[str, str, list[str]]]:
    """Group, kind of evidence and artists."""
    rows = labelled("allmusic")
    everyone, seen = [row.artist for row in rows], [r for r in rows if is_fitted_to(r.artist)]
    for kind in ("harvest", "research", "both"):
        yield kind, kind, everyone
        yield "even", kind, [row.artist for row in first_of_each_genre(seen, 20)]
    for size in (*[5] * 10, *[20] * 10, *[50] * 25, *[150] * 4, 500, 500):
        yield "small harvests", "harvest", [row.artist for row in chance.sample(seen, size)]
    for genre in 3 * sorted({row.label for row in seen}):
        same = [row.artist for row in seen if row.label == genre]
        strays = [row.artist for row in chance.sample(seen, 8)]
        yield "lopsided harvests", "harvest", chance.sample(same, min(len(same), 40)) + strays


def rym_collections(chance: random.Random) -> Iterator[tuple[str, list[str], int]]:
    """Kind of evidence, artists, and how many lists of labels to try."""
    everyone = list(rym_genres())
    yield from (("harvest", everyone, 10), ("research", everyone, 5), ("both", everyone, 3))
    seen = list(filter(is_fitted_to, everyone))
    for size in (*[20] * 5, *[70] * 12):
        yield "harvest", chance.sample(seen, size), 3


def lastfm_collections(chance: random.Random) -> Iterator[tuple[str, list[str], int]]:
    """Harvests only: the research evidence has Last.fm's tags."""
    seen = list(filter(is_fitted_to, lastfm_genres()))
    yield "harvest", seen, 4
    for size in (*[70] * 8, 400):
        yield "harvest", chance.sample(seen, size), 4


def random_labels(vocabulary: Vocabulary, voted: Voted, chance: random.Random) -> Labels:
    """Some broad genres and some narrower ones, the commoner of those more often."""
    counts = Counter(
        name
        for artist, genres in voted.items()
        for genre in genres
        if genre.is_primary and is_fitted_to(artist)
        for name in lineage_of(genre.name)[:-1]
    )
    odds = [count**0.8 for count in counts.values()]
    names = chance.choices(list(counts), odds, k=chance.choice([3, 6, 12, 24]))
    names += [name for name in vocabulary.broad if chance.random() < 0.5]
    return Labels([(name,) for name in names], vocabulary)


def task(
    group: str,
    evidence: Evidence,
    labels: Labels,
    truth: dict[str, Callable[[Classes], np.ndarray]],
    *,
    weight_of: Callable[[str], float] = lambda _: 1,
    kinds: tuple[str, ...] = (),
    closed: bool = False,
) -> Task:
    inputs = inputs_of(evidence, labels, kinds or tuple(stored_kinds(evidence)), None)
    accepted = np.zeros((inputs.size, len(inputs.classes)), np.bool_)
    weights = np.zeros(inputs.size)
    for name, accept in truth.items():
        if is_fitted_to(name) and len(found := evidence.artists.matches(name)) == 1:
            accepted[found[0]], weights[found[0]] = accept(inputs.classes), weight_of(name)
    return Task(group, inputs, accepted, weights, closed)


def allmusic_tasks(
    group: str, evidence: Evidence, artists: list[str], chance: random.Random
) -> Iterator[Task]:
    genre_of = {row.artist: row.label for row in labelled("allmusic")}
    sizes, vocabulary = Counter(genre_of.values()), vocabulary_of(evidence)
    own = Labels([(name,) for name in sorted(sizes)], vocabulary)

    def in_its_family(genre: str) -> Callable[[Classes], np.ndarray]:
        roots = {vocabulary.lineage(tag)[-1] for tag in own.anchors[own.find(genre)]}
        return lambda c: np.array([vocabulary.lineage(t[0])[-1] in roots for t in c.anchors])

    truth = {name: in_its_family(genre_of[name]) for name in artists}
    options = {"truth": truth, "weight_of": lambda name: sizes[genre_of[name]] ** -BALANCE}
    yield task(group, evidence, own, closed=True, **options)
    if group in ("harvest", "research"):
        for kind in ("tags", "text"):
            yield task("one kind", evidence, own, kinds=(kind,), closed=True, **options)
        for labels in (Labels.broad(vocabulary), random_labels(vocabulary, rym_genres(), chance)):
            yield by_own_votes(task("other lists", evidence, labels, **options))


def by_own_votes(task: Task) -> Task:
    """Where "Pop/Rock" accepts two families, the artist's own votes choose between them.

    Otherwise the network would learn that the larger one is always safe.
    """
    classes, own = task.inputs.classes, task.inputs.own[: task.inputs.size]
    votes = (own @ classes.to_families)[:, classes.family] * task.accepted
    return task._replace(accepted=task.accepted & (votes >= votes.max(axis=1, keepdims=True)))


def narrowest_classes(genres: list[VotedGenre]) -> Callable[[Classes], np.ndarray]:
    """The classes of an artist's strongest genres, less those above another of them."""

    def accept(classes: Classes) -> np.ndarray:
        shares = np.zeros(len(classes))
        class_of = {tag.name: n for n, tags in enumerate(classes.anchors) for tag in tags}
        for genre in genres:
            above = [class_of[name] for name in lineage_of(genre.name) if name in class_of]
            if genre.is_primary and above:
                shares[above[0]] = max(shares[above[0]], genre.share)
        strong = (shares > 0) & (shares >= NEARLY_AS_STRONG * shares.max())
        return strong & (classes.to_ancestors.T @ strong + classes.to_other_roots.T @ strong == 0)

    return accept


def voted_tasks(
    group: str,
    evidence: Evidence,
    voted: Voted,
    artists: list[str],
    lists: int,
    chance: random.Random,
) -> Iterator[Task]:
    vocabulary = vocabulary_of(evidence)
    truth = {name: narrowest_classes(voted[name]) for name in artists}
    main = {name: lineage_of(max(v, key=lambda g: g[1:]).name)[-1] for name, v in voted.items()}
    sizes = Counter(main[name] for name in voted if is_fitted_to(name))
    tried = [random_labels(vocabulary, voted, chance) for _ in range(lists)]
    for labels in (Labels.broad(vocabulary), *tried):
        yield task(group, evidence, labels, truth, weight_of=lambda a: sizes[main[a]] ** -BALANCE)


def style_examples(evidence: Evidence, artists: list[str]) -> tuple[list[str], np.ndarray, list]:
    """The features' names, candidate × feature, and whether each candidate is right."""
    truth = {
        found[0]: {style_key(genre.name) for genre in rym_genres()[name]}
        for name in filter(is_fitted_to, artists)
        if len(found := evidence.artists.matches(name)) == 1
    }
    sources = StyleEvidence(evidence, Labels.broad(vocabulary_of(evidence)), stored_kinds(evidence))
    keys = [style_key(STYLE_NAMES.get(tag.name, tag.name)) for tag in sources.tags]
    ((artist, style, features),) = sources.candidates()
    seen = np.isin(artist, list(truth))
    right = [keys[s] in truth[a] for a, s in zip(artist[seen], style[seen], strict=True)]
    return list(features), stacked(list(features.values()))[seen], right


def gather(folder: Path) -> tuple[list[Task], list[tuple[list[str], np.ndarray, list]]]:
    chance, tasks, styles = random.Random(0), [], []

    def store(name: str, artists: list[str], kind: str) -> dict[str, object]:
        if not (folder / name).exists():
            build_evidence(folder / name, artists, kind)
        return {"state": str(folder / name / "state")}

    for number, (group, kind, artists) in enumerate(allmusic_collections(random.Random(1))):
        with open_evidence(store(f"allmusic-{number}", artists, kind)) as evidence:
            if evidence.origins("tags"):
                tasks += allmusic_tasks(group, evidence, artists, chance)
    for group, voted, collections in (
        ("rym", rym_genres(), rym_collections),
        ("lastfm", lastfm_genres(), lastfm_collections),
    ):
        for number, (kind, artists, lists) in enumerate(collections(random.Random(2))):
            with open_evidence(store(f"{group}-{number}", artists, kind)) as evidence:
                tasks += voted_tasks(group, evidence, voted, artists, lists, chance)
                if group == "rym":
                    styles.append(style_examples(evidence, artists))
    return tasks, styles


def fit_genres(tasks: list[Task], first: Network | None = None) -> Network:
    """To the features of the first round or, given a `first` network, of its second round too."""
    totals = defaultdict(float)
    for one in tasks:
        totals[one.group] += one.weights.sum()
    rows, accepted, sizes, weights = [], [], [], []
    for group, inputs, right, weight, closed in tasks:
        own, offered = inputs.own, inputs.classes.is_listed | (not closed)
        propagated = inputs.propagate(own)
        later = first and fuse(inputs, closed=closed, network=first).propagated
        for is_later, shares in enumerate([propagated] if later is None else [propagated, later]):
            for block, features in feature_blocks(inputs, own[: inputs.size], shares):
                kept = (
                    (weight[block] > 0)
                    & right[block].any(axis=1)
                    & (features["strength"][:, 0] > 0)
                )
                if later is not None:  # three artists in four train the round that answers
                    kept &= (block % 4 > 0) == is_later
                table = stacked(list(features.values()))[kept][:, offered]
                rows.append(table.reshape(-1, len(features)))
                accepted.append(right[block[kept]][:, offered].ravel())
                sizes.append(np.full(kept.sum(), offered.sum()))
                weights.append(weight[block[kept]] * GROUP_WEIGHTS[group] / totals[group])
    loss = choice_loss(*map(np.concatenate, (sizes, accepted, weights)))
    steps = 150 if first else 50
    return fit(list(features), np.concatenate(rows), loss, units=16, penalty=7e-4, steps=steps)


def fit_styles(examples: list[tuple[list[str], np.ndarray, list]]) -> Network:
    names, rows, right = zip(*examples, strict=True)
    loss = logistic_loss(np.concatenate(right))
    return fit(names[0], np.concatenate(rows), loss, units=12, penalty=4e-4, steps=300)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tasks, styles = gather(Path(sys.argv[1] if sys.argv[1:] else scratch))
    save(fit_styles(styles), WEIGHTS / "styles.json")
    save(fit_genres(tasks, fit_genres(tasks)), WEIGHTS / "genres.json")


if __name__ == "__main__":
    main()
