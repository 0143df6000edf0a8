"""Documents as evidence: who is named with whom, and the words used of each artist."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.features import genre_words
from analysis.features.graphs import Graph, bipartite_graph, link_graph
from analysis.features.kind import EvidenceKind
from analysis.features.scope import Scope
from analysis.features.views import (
    Description,
    normalised_links,
)
from analysis.features.votes import Vote, without_banned
from analysis.features.words import described_by_words
from analysis.linalg import (
    divide_rows,
    matrix_of,
    row_sizes,
    with_values,
)
from analysis.tags.labels import Labels
from analysis.text import corpus, mentions, subjects

# The constants here are chosen.
ARTICLE_WORTH = 8  # an artist's own article, in documents
OWN_ARTICLE_WEIGHT = 3.0  # of its subject in a graph, beside 1 for a single mention
# Pseudo-counts of the votes, each in its own unit.
ARTICLE_PSEUDO_COUNT = 0.3  # 1 / rank of a genre word
WORDS_PSEUDO_COUNT = 3.0  # genre words
NEARBY_PSEUDO_COUNT = 1.5  # genre words
DOCUMENT_PSEUDO_COUNT = 3.0  # documents
# Mentions this many words apart count half; their weights are whole numbers, which add up exactly.
HALF_WEIGHT_WORDS = 5
FULL_WEIGHT = 256
MENTIONS_AHEAD = 11


class Text(EvidenceKind):
    name = "text"
    table = "documents"
    remedy = "`bandkin import documents PATH`"
    noun = "document"

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return _mention_counts(evidence)

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        return self.matrix(evidence), corpus(evidence).titles

    def describe(self, scope: Scope) -> Description:
        evidence, size, documents = scope.evidence, scope.size, self.rows(scope)
        articles = scope.rows(_own_articles(evidence))[:size]
        in_article = articles @ documents.T
        in_article += in_article.T
        links = {
            "named near": normalised_links(scope.pairs(_proximity(evidence))[:size, :size].sqrt()),
            "in article": with_values(in_article, in_article.data / (in_article.data + 2)),
        }
        cited, written = row_sizes(documents), ARTICLE_WORTH * row_sizes(articles)
        return described_by_words(scope, cited, written)._replace(links=links)

    def votes(self, evidence: Evidence, labels: Labels, profile: str | None) -> Iterator[Vote]:
        tags = genre_words.lexicon(evidence, labels).tags
        words, shape = (
            genre_words.in_documents(evidence, labels),
            (evidence.artists.size, len(tags)),
        )

        def vote(source: str, terms: sparse.csr_array, pseudo_count: float) -> Vote:
            return Vote(source, without_banned(evidence, terms, tags), tags, pseudo_count)

        def summed(seen: genre_words.Attributions) -> sparse.csr_array:
            return matrix_of(seen.weight, seen.artist, words.tag[seen.word], shape)

        own, near = genre_words.in_own_articles(evidence, labels), genre_words.near_names
        yield vote("own article", summed(own), ARTICLE_PSEUDO_COUNT)
        counted = own._replace(weight=np.ones_like(own.weight))
        yield vote("whole article", summed(counted), WORDS_PSEUDO_COUNT)
        yield vote("nearby words", summed(near(evidence, labels)), NEARBY_PSEUDO_COUNT)

        documents = len(corpus(evidence))
        topics = matrix_of(1 / words.rank, words.document, words.tag, (documents, len(tags)))
        topics = divide_rows(topics, topics.sum(axis=1) + ARTICLE_PSEUDO_COUNT)
        terms = genre_words.mentioned_elsewhere(evidence) @ topics
        yield vote("document topics", terms, DOCUMENT_PSEUDO_COUNT)

    def graphs(self, evidence: Evidence) -> Iterator[Graph]:
        size, own = evidence.artists.size, OWN_ARTICLE_WEIGHT * _own_articles(evidence)
        elsewhere = genre_words.mentioned_elsewhere(evidence)
        yield bipartite_graph("shared documents", elsewhere + own, size)
        yield link_graph("named together", _proximity(evidence, power=2) / 2, size)


@per_evidence
def _mention_counts(evidence: Evidence) -> sparse.csr_array:
    return mentions(evidence).matrix()


def _own_articles(evidence: Evidence) -> sparse.csr_array:
    """Collection × document: 1 where the document is about the artist."""
    subject = subjects(evidence)
    own = np.flatnonzero(subject >= 0)
    return matrix_of(np.ones(len(own)), subject[own], own, (evidence.artists.size, len(subject)))


def _proximity(evidence: Evidence, power: int = 1) -> sparse.csr_array:
    """Collection × collection: Σ (1 + words between / 5) ** -power over mentions in one text."""
    found, size = mentions(evidence), evidence.artists.size
    total = sparse.csr_array((size, size))
    for ahead in range(1, MENTIONS_AHEAD + 1):
        a, b = found.term[:-ahead], found.term[ahead:]
        together = (found.document[:-ahead] == found.document[ahead:]) & (a != b)
        apart = (found.position[ahead:] - found.position[:-ahead])[together]
        weights = np.ceil(FULL_WEIGHT / (1 + apart / HALF_WEIGHT_WORDS) ** power)
        total += sparse.csr_array((weights, (a[together], b[together])), shape=total.shape)
    return ((total + total.T) / FULL_WEIGHT).astype(np.float32)
