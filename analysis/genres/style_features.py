"""The candidate styles of each artist, and the features that a network scores them by.

Every matrix is sparse, artist × style, so the work grows with the evidence, not with the tree.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.genres.inputs import graphs_of, votes_of
from analysis.linalg import (
    Numbers,
    column_sizes,
    divide_rows,
    matrix_of,
    row_blocks,
    row_sizes,
    with_values,
)
from analysis.network import Features
from analysis.tags import Kind, Tag, clean_tags, origin_tags
from analysis.tags.cleaning import uncorrected_tags
from analysis.tags.labels import Labels

TEXT_SOURCES = ("own article", "whole article", "nearby words")
# Chosen: what makes a style a candidate although no source gives it to the artist.
LEAST_NEARBY = 0.3  # genre words
LEAST_NEIGHBOURS_SHARE = 0.025
LEAST_NARROWER_SHARE = 0.1
BLOCK_ARTISTS = 4_000


class StyleEvidence:
    def __init__(
        self, evidence: Evidence, labels: Labels, kinds: Sequence[str], *, corrected: bool = True
    ) -> None:
        """`labels` only saves a second reading of the text; the result does not depend on it."""
        vocabulary, size = labels.vocabulary, evidence.artists.size
        if labels.further_tags:
            labels = Labels.broad(vocabulary)
        origins = origin_tags(evidence) if "tags" in kinds else {}
        entries = uncorrected_tags(evidence).entries if origins else ()
        known = [*vocabulary.tags.values(), *(tag for tag in entries if tag.parents)]
        self.tags = [tag for tag in dict.fromkeys(known) if tag.kind is Kind.GENRE]
        self._column_of = {tag.name: column for column, tag in enumerate(self.tags)}
        self._size = size
        self._nothing = sparse.csr_array((size, len(self.tags)), dtype=np.float32)

        # Each origin's tags, as multiples of its smallest weight.
        self.origins = {
            f"tags: {name}": self._as_styles(tags.weights[:size], entries) / tags.weights.data.min()
            for name, tags in origins.items()
            if tags.weights.nnz
        }
        votes = votes_of(evidence, labels, "text", None) if "text" in kinds else ()
        self.text = dict.fromkeys(TEXT_SOURCES, self._nothing) | {
            vote.source: self._as_styles(vote.terms, vote.tags)
            for vote in votes
            if vote.source in TEXT_SOURCES
        }
        everyone = (len(evidence.artists), len(self.tags))
        article = _shares(self.text["own article"], 0.3)
        article.resize(everyone)
        if origins:
            weights = (clean_tags if corrected else uncorrected_tags)(evidence).weights
            article += 2 * _shares(self._as_styles(weights, entries), 0.5)
        self._own = _shares(article, 0.3)
        self._graphs = [g for kind in kinds for g in graphs_of(evidence, kind) if g.is_direct]
        self._passed_on = [g.members @ self._own[: g.members.shape[0]] for g in self._graphs]

        lineages = [[self._column_of[name] for name in vocabulary.lineage(t)] for t in self.tags]
        self._to_ancestors = self._links([lineage[1:] for lineage in lineages])
        self._to_parent = self._links([lineage[1:2] for lineage in lineages])
        self._to_root = self._links([lineage[-1:] for lineage in lineages])
        self._is_style = row_sizes(self._to_parent) > 0
        self._of_style = {
            "depth": row_sizes(self._to_ancestors) / 3,
            "descendants": np.log1p(column_sizes(self._to_ancestors)) / 2,
            "is broad": np.isin([tag.name for tag in self.tags], vocabulary.broad),
            "in vocabulary": np.array([tag.name in vocabulary.tags for tag in self.tags]),
            **self._agreement(),
        }

    def neighbours(self, rows: Numbers) -> dict[str, sparse.csr_array]:
        """For each graph of direct links: the smoothed mean of the neighbours' styles."""
        return {
            graph.source: _shares(graph.incoming[rows] @ passed_on, graph.pseudo_count)
            for graph, passed_on in zip(self._graphs, self._passed_on, strict=True)
        }

    def candidates(self) -> Iterator[tuple[Numbers, Numbers, Features]]:
        """Blocks of parallel arrays: artist, style and features."""
        for rows in row_blocks(self._size, 1, BLOCK_ARTISTS):
            yield self._block(rows)

    def _block(self, rows: Numbers) -> tuple[Numbers, Numbers, Features]:
        nothing, own = self._nothing[rows], self._own[rows]
        origins = [weights[rows] for weights in self.origins.values()]
        article, whole, nearby = (self.text[source][rows] for source in TEXT_SOURCES)
        neighbours = self.neighbours(rows)
        similar = neighbours.pop("similar lists", nothing)
        linked = sum(neighbours.values(), nothing)
        narrower = own @ self._to_ancestors
        fine = with_values(own, own.data * self._is_style[own.indices])

        proposed = own + (nearby > LEAST_NEARBY) + (narrower > LEAST_NARROWER_SHARE)
        proposed += similar + linked / 3 > LEAST_NEIGHBOURS_SHARE
        artist, style = proposed.nonzero()
        artist, style = artist[self._is_style[style]], style[self._is_style[style]]

        def at(matrix: sparse.csr_array, through: sparse.csr_array | None = None) -> NDArray[Any]:
            """The candidates' cells; or, `through` a link such as the parent, those linked to."""
            if not len(artist):
                return np.zeros(0)
            columns = style if through is None else through.indices[through.indptr[style]]
            matrix.sort_indices()
            return np.asarray(matrix[artist, columns])

        def total(matrix: sparse.csr_array) -> NDArray[Any]:
            return np.asarray(matrix.sum(axis=1)[artist])

        relative = [divide_rows(weights, weights.max(axis=1).toarray()) for weights in origins]
        tagging = sum((row_sizes(weights) > 0 for weights in origins), np.zeros(len(rows)))[artist]
        tags, count = sum(relative, nothing), np.maximum(tagging, 1)
        sharpened = sum((_shares(weights.power(2), 0.3) for weights in relative), nothing)
        features = {name: values[style] for name, values in self._of_style.items()} | {
            "tag weight": at(tags) / count,
            "tag share": np.sqrt(at(sharpened) / count),
            "tag votes": np.log1p(np.minimum(at(sum(origins, nothing)), 30)) / 2,
            "origins with it": np.minimum(at(sum((w.sign() for w in origins), nothing)), 3) / 2,
            "origins": np.minimum(tagging, 3) / 2,
            "tags": np.log1p(row_sizes(tags)[artist]) / 2,
            "own article": np.sqrt(np.minimum(at(article), 2)),
            "whole article": np.log1p(at(whole)),
            "whole article share": np.sqrt(at(whole) / (total(whole) + 3)),
            "has article": total(whole) > 0,
            "nearby words": np.log1p(at(nearby)),
            "nearby words share": np.sqrt(at(nearby) / (total(nearby) + 1.5)),
            "own share": np.sqrt(at(own)),
            "own share to best": at(own) / (fine.max(axis=1).toarray()[artist] + 0.02),
            "narrower styles": np.sqrt(at(narrower)),
            "parent": np.sqrt(at(own, self._to_parent)),
            "parent's styles": np.sqrt(at(narrower, self._to_parent)),
            "family": at(own @ self._to_root, self._to_root),
            "own strength": total(own),
            "similar lists": np.sqrt(at(similar)),
            "similar lists strength": total(similar),
            "other links": np.sqrt(np.minimum(at(linked), 1)),
            "neighbours' family": at(_shares(similar + linked, 0.2) @ self._to_root, self._to_root),
        }
        return rows[artist], style, features

    def _agreement(self) -> dict[str, NDArray[Any]]:
        """By style: how far people who vote on tags use what articles and unweighted lists say."""
        voted, stated = self._nothing, self.text["own article"]
        for weights in self.origins.values():
            if (weights.data > 1).any():
                voted = voted + weights
            else:
                stated = stated + weights
        checked = stated[np.flatnonzero(row_sizes(voted))]
        confirmed, checks = column_sizes(stated * voted), column_sizes(checked)
        usual = confirmed.sum() / max(checks.sum(), 1)
        return {
            "confirmed": (confirmed + 3 * usual) / (checks + 3) - usual,
            "voted": np.log((column_sizes(voted) + 1) / (column_sizes(voted + stated) + 2)) / 2,
        }

    def _as_styles(self, terms: sparse.csr_array, tags: Sequence[Tag]) -> sparse.csr_array:
        columns = [[self._column_of[t.name]] if t.name in self._column_of else [] for t in tags]
        return terms @ self._links(columns)

    def _links(self, columns: list[list[int]]) -> sparse.csr_array:
        """Row × style: 1 at each row's columns."""
        rows = np.repeat(np.arange(len(columns)), list(map(len, columns)))
        flat = [column for listed in columns for column in listed]
        return matrix_of(np.ones(len(flat)), rows, flat, (len(columns), len(self.tags)))


def _shares(weights: sparse.csr_array, pseudo_count: float) -> sparse.csr_array:
    return divide_rows(weights, weights.sum(axis=1) + pseudo_count).copy()
