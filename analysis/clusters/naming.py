"""A name for every cluster, from the words that are both common in it and rare outside."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from analysis.clusters.descriptions import Descriptions
from analysis.clusters.vectors import Numbers, sums_by
from analysis.tags import Tag, Vocabulary

SEPARATOR = " / "
CANDIDATES = 12
LEAST_SHARE = 0.3  # of a cluster's described members, for a word to name it
SECOND_WORD = 0.4  # of the first word's merit, for another to join it
NEARLY_AS_GOOD = 0.7
MOST_WORDS = 3


def cluster_names(
    group: Numbers, descriptions: Descriptions, typical: Sequence[Sequence[str]]
) -> list[str]:
    """Distinct names; earlier clusters choose first. Typical members stand in for words."""
    names: list[str] = []
    for words, members in zip(_best_words(group, descriptions), typical, strict=True):
        names.append(next(name for name in _choices(words, members) if name not in names))
    return names


def _best_words(group: Numbers, descriptions: Descriptions) -> Iterator[list[tuple[str, float]]]:
    """By merit p log(1 + p / q), where p is a word's mean weight inside and q that in all."""
    weights, words, vocabulary = descriptions
    sizes, overall = np.bincount(group), weights.mean(axis=0)
    described = np.bincount(group, np.diff(weights.indptr) > 0)
    totals, bearers = sums_by(group, weights), sums_by(group, weights.sign())
    for cluster, size in enumerate(sizes):
        inside = totals[[cluster]].toarray()[0] / size
        merit = inside * np.log1p(inside / np.maximum(overall, 1e-9))
        merit *= bearers[[cluster]].toarray()[0] >= LEAST_SHARE * described[cluster]
        best = np.argsort(-merit, kind="stable")[: min(CANDIDATES, np.count_nonzero(merit))]
        ranked = [(words[word], merit[word] / merit[best[0]]) for word in best]
        yield _without_repeats(ranked, vocabulary)


def _without_repeats(
    ranked: list[tuple[Tag, float]], vocabulary: Vocabulary
) -> list[tuple[str, float]]:
    """A genre gives way to a subgenre that is nearly as good: "metal" to "thrash metal"."""

    def implies(tag: Tag, other: Tag) -> bool:
        return other.name in vocabulary.lineage(tag) or other.name in tag.name.split()

    chosen: list[tuple[Tag, float]] = []
    for tag, merit in ranked:
        narrower = (m for other, m in ranked if other is not tag and implies(other, tag))
        if max(narrower, default=0) >= NEARLY_AS_GOOD * merit:
            continue
        # A subgenre that only some members play is kept back, to tell equal names apart.
        refines = any(implies(tag, earlier) for earlier, _ in chosen)
        chosen.append((tag, 0 if refines else merit))
    return [(tag.name, merit / chosen[0][1]) for tag, merit in chosen]


def _choices(words: list[tuple[str, float]], members: Sequence[str]) -> Iterator[str]:
    names = [name for name, _ in words]
    usual = 1 + sum(merit >= SECOND_WORD for _, merit in words[1:2])
    for size in range(usual, min(len(names), MOST_WORDS) + 1):
        yield SEPARATOR.join(names[:size])
    around = "around " + " and ".join(members[:2])
    name = f"{SEPARATOR.join(names[:usual])}, {around}" if names else around
    yield name
    for number in count(2):  # namesakes
        yield f"{name} ({number})"
