"""What is said about each artist: its tags, and the genre words near its name in documents."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence
from analysis.features import genre_words
from analysis.linalg import column_sizes, unit_rows
from analysis.tags import Kind, Tag, Vocabulary, clean_tags, vocabulary_of
from analysis.tags.ancestors import implied_tags
from analysis.tags.labels import Labels

# Chosen.
INHERITED = 0.8  # "death metal" also says "metal", this much less firmly
HINTED = 0.5  # "rapper" says "hip hop"
NOT_A_GENRE = 0.3
DAMPING = 0.7  # the power that keeps one word from drowning the rest
# The weight of each source, and the amount of it that earns half of that weight.
TAGS, OWN_ARTICLE, NEAR_NAME = (1.0, 1.0), (0.75, 1.0), (1.5, 2.0)


class Descriptions(NamedTuple):
    weights: sparse.csr_array  # artist × word, in rows of length 1 or 0
    words: list[Tag]
    vocabulary: Vocabulary


def describe(evidence: Evidence, kinds: Collection[str]) -> Descriptions:
    """The descriptions of the collection, from whichever of "tags" and "text" are in `kinds`."""
    size, vocabulary = evidence.artists.size, vocabulary_of(evidence)
    sources: list[tuple[sparse.csr_array, Sequence[Tag], tuple[float, float]]] = []
    if "tags" in kinds:
        tags = clean_tags(evidence)
        sources.append((tags.weights[:size], tags.entries, TAGS))
    if "text" in kinds and evidence.origins("documents"):
        labels = Labels.broad(vocabulary)
        lexicon, words = (
            genre_words.lexicon(evidence, labels),
            genre_words.in_documents(evidence, labels),
        )
        for seen, trust in (
            (genre_words.in_own_articles(evidence, labels), OWN_ARTICLE),
            (genre_words.near_names(evidence, labels), NEAR_NAME),
        ):
            cells = (seen.artist, words.tag[seen.word])
            weights = sparse.csr_array((seen.weight, cells), shape=(size, len(lexicon.tags)))
            sources.append((weights, lexicon.tags, trust))

    known = vocabulary.tags | {tag.name: tag for _, listed, _ in sources for tag in listed}
    column = {name: number for number, name in enumerate(known)}
    total = sparse.csr_array((size, len(column)), dtype=np.float32)
    for weights, listed, (weight, half) in sources:
        amount = weights.sum(axis=1)
        said = (weights @ _implied(listed, column, vocabulary)).astype(np.float32).power(DAMPING)
        total += sparse.diags_array(weight * amount / (amount + half)) @ unit_rows(said)
    # A word that describes one artist links it to nobody, but a genre can still name its cluster.
    listed = list(known.values())
    shared = np.flatnonzero(column_sizes(total) > [tag.kind is not Kind.GENRE for tag in listed])
    return Descriptions(
        unit_rows(sparse.csr_array(total[:, shared], dtype=np.float32)),
        [listed[number] for number in shared],
        vocabulary,
    )


def _implied(
    tags: Sequence[Tag], column: dict[str, int], vocabulary: Vocabulary
) -> sparse.csr_array:
    """Tag × word: each tag stands for itself, and for the genres above it or that it hints at."""
    is_genre = np.array([tag.kind is Kind.GENRE for tag in tags], np.bool_)
    hinted = [vocabulary.tags[tag.parents[0]] if tag.parents else tag for tag in tags]
    hints = np.array([bool(tag.parents) for tag in tags], np.bool_) & ~is_genre
    own, above = (implied_tags(some, column, vocabulary, INHERITED) for some in (tags, hinted))
    return own * np.where(is_genre, 1, NOT_A_GENRE)[:, None] + above * HINTED * hints[:, None]
