"""A name for every cluster, from the vocabulary's words that are common in it and rare outside.

The constants here are chosen.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, count
from typing import NamedTuple

import numpy as np

from analysis.clusters.descriptions import Descriptions
from analysis.clusters.regions import BroadGenres
from analysis.linalg import Numbers, divide_rows, row_sizes, sums_by
from analysis.tags import Kind, Tag, Vocabulary

SEPARATOR = " / "
CANDIDATES = 16
LEAST_WEIGHT = 0.08  # in an artist's description of length 1, for the artist to bear a word
MOST = 0.5  # of a cluster's artists, for a broad genre to name it
LEAST_SHARE = 0.3  # of a cluster's described members, for a word to name it
LEAST_SHARE_TO_DISTINGUISH = 0.15  # for a further word that tells equal names apart
SECOND_WORD = 0.4  # of the first word's merit, for another to join it
INCIDENTAL = "soundtrack"  # any hit ends up in a film, so this is never a second word
NEARLY_AS_GOOD = 0.7  # of a genre's merit, for a subgenre to replace it
BETTER_THAN_THE_REGION = 0.3  # the same, where the region's name says the genre already


class Word(NamedTuple):
    tag: Tag
    merit: float
    share: float


def cluster_names(
    fine: Numbers,
    parents: Numbers,
    genres: BroadGenres,
    descriptions: Descriptions,
    typical_of_fine: Sequence[Sequence[str]],
    typical_of_broad: Sequence[Sequence[str]],
) -> tuple[list[str], list[str]]:
    """The names of the fine clusters and of the regions. Larger ones choose first.

    No name is used twice, except that a region's only cluster may have the region's.
    """
    broad, vocabulary = parents[fine], descriptions.vocabulary
    main_genres = [_main_genres(row, genres.names) for row in genres.counts(broad)]
    regions: list[str] = []
    for main, words, members in zip(
        main_genres,
        _best_words(broad, np.zeros_like(broad), descriptions),
        typical_of_broad,
        strict=True,
    ):
        own = [SEPARATOR.join(main)] if main and main_genres.count(main) == 1 else []
        options = chain(own, _choices(words, main, vocabulary, members))
        regions.append(next(name for name in options if name not in regions))

    names, taken = [""] * len(parents), set(regions)
    best_words, siblings = list(_best_words(fine, broad, descriptions)), np.bincount(parents)
    for cluster in np.argsort(-np.bincount(fine), kind="stable"):
        region = parents[cluster]
        free = regions[region] if siblings[region] == 1 else None
        choices = _choices(
            best_words[cluster], main_genres[region], vocabulary, typical_of_fine[cluster]
        )
        names[cluster] = next(name for name in choices if name not in taken or name == free)
        taken.add(names[cluster])
    return names, regions


def _main_genres(counts: Numbers, names: Sequence[str]) -> list[str]:
    """The commonest one or two broad genres, if they are those of most of the artists."""
    ranked = np.argsort(-counts[:-1], kind="stable")[:2]
    covered = np.flatnonzero(np.cumsum(counts[ranked]) > MOST * counts.sum())
    return [names[genre] for genre in ranked[: covered[0] + 1]] if len(covered) else []


def _best_words(group: Numbers, above: Numbers, descriptions: Descriptions) -> Iterator[list[Word]]:
    """By merit p log(1 + p / q), where p is a word's mean weight inside a group.

    q is halfway between that in the group `above` it and that in all.
    """
    weights, words, vocabulary = descriptions
    sizes, overall = np.bincount(group), weights.mean(axis=0)
    around = divide_rows(sums_by(above, weights), np.bincount(above))
    parents = above[np.unique(group, return_index=True)[1]]
    described = np.bincount(group, row_sizes(weights) > 0).clip(1)
    totals, bearers = sums_by(group, weights), sums_by(group, weights >= LEAST_WEIGHT)
    # Tags outside the vocabulary, such as a radio station's, only serve where it has none.
    usable = np.array(
        [tag.name in vocabulary.tags or tag.kind is Kind.GENRE for tag in words], np.bool_
    )
    usable |= not any(tag.kind is Kind.GENRE for tag in words)
    for cluster, size in enumerate(sizes):
        inside = totals[[cluster]].toarray()[0] / size
        share = bearers[[cluster]].toarray()[0] / described[cluster]
        usual = (overall + around[[parents[cluster]]].toarray()[0]) / 2
        merit = inside * np.log1p(inside / np.maximum(usual, 1e-9))
        merit *= usable & (share >= LEAST_SHARE_TO_DISTINGUISH)
        best = np.argsort(-merit, kind="stable")[: min(CANDIDATES, np.count_nonzero(merit))]
        yield [Word(words[word], merit[word], share[word]) for word in best]


def _choices(
    words: list[Word], main_genres: list[str], vocabulary: Vocabulary, members: Sequence[str]
) -> Iterator[str]:
    """Names from the best down: a genre or two, then with further words, then with members."""

    def implies(tag: Tag, other: Tag) -> bool:
        return other.name in vocabulary.lineage(tag) or other.name in tag.name.split()

    def gives_way(word: Word) -> bool:
        """To a subgenre that is nearly as good: "metal" to "thrash metal"."""
        narrower = (w.merit for w in common if w is not word and implies(w.tag, word.tag))
        enough = BETTER_THAN_THE_REGION if word.tag.name in main_genres else NEARLY_AS_GOOD
        return max(narrower, default=0) >= enough * word.merit

    def is_at_home(tag: Tag) -> bool:
        nearest = next((name for name in vocabulary.lineage(tag) if name in vocabulary.broad), None)
        return tag.kind is Kind.GENRE and (not main_genres or nearest in main_genres)

    common = [word for word in words if word.share >= LEAST_SHARE]
    ranked = [word for word in common if not gives_way(word)]
    first = next((word for word in ranked if is_at_home(word.tag)), None)
    if first is None and main_genres:
        first = Word(vocabulary.tags[main_genres[0]], 0, 1)
    first = first or next(iter(ranked), None)
    around = "around " + " and ".join(members)
    if first:
        others = [w for w in words if not implies(first.tag, w.tag) and w.tag.name != INCIDENTAL]
        seconds = [
            word.tag.name
            for word in others
            if word in ranked
            and word.tag.kind is Kind.GENRE
            and word.merit >= SECOND_WORD * first.merit
            and not implies(word.tag, first.tag)
            and (
                word.tag.name not in vocabulary.broad or word.merit >= NEARLY_AS_GOOD * first.merit
            )
        ]
        usual = [first.tag.name, *seconds[:1]]
        yield SEPARATOR.join(usual)
        further = [
            word.tag.name
            for word in others
            if word.tag.name not in usual
            and (word.tag.name not in vocabulary.broad or word.share > MOST)
        ]
        yield from (SEPARATOR.join([first.tag.name, name]) for name in further)
        yield from (SEPARATOR.join([first.tag.name, *two]) for two in combinations(further, 2))
        around = f"{SEPARATOR.join(usual)}, {around}"
    yield around
    yield from (f"{around} ({number})" for number in count(2))  # namesakes
