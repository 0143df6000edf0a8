"""Playlists as evidence: who is in the same list, who plays near whom, and the lists' titles."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.playlists import playlist_texts, playlists
from analysis.evidence.sequences import distance_weights
from analysis.features import genre_words
from analysis.features.kind import EvidenceKind
from analysis.features.scope import Scope
from analysis.features.views import Description, cosine_links, graph_view, normalised_links
from analysis.features.votes import Vote, without_banned
from analysis.linalg import divide_rows, first_rows, row_sizes, with_values
from analysis.tags.labels import Labels

# Chosen.
LENGTH_POWER = -0.25  # a pair says less in a long list than in a short one
SAME_LIST_SHARE = 0.1  # beside playing near each other
TITLE_PSEUDO_COUNT = 3.0  # in playlists


class Playlists(EvidenceKind):
    name = table = "playlists"
    remedy = "`bandkin import playlists FILE`"
    noun = "playlist"

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return playlists(evidence).holders

    def rows(self, scope: Scope) -> sparse.csr_array:
        return first_rows(scope.playlists().holders, scope.size)

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        return self.matrix(evidence), [text.title or text.key for text in playlist_texts(evidence)]

    def describe(self, scope: Scope) -> Description:
        size, lists, holders = scope.size, scope.playlists(), self.rows(scope)
        amounts = row_sizes(holders)
        worth = np.maximum(np.diff(lists.starts) - 1, 1).astype(np.float32) ** LENGTH_POWER
        together = cosine_links(with_values(holders, worth[holders.indices]), amounts)
        near = normalised_links(distance_weights(lists, lists.artist_count)[0])
        padded = together.copy()
        padded.resize(near.shape)
        graph = near.power(2) + padded.power(2) * SAME_LIST_SHARE
        links = {"same playlist": together, "played near": near[:size, :size]}
        return Description([graph_view("playlists", graph, size, amounts)], links)

    def votes(self, evidence: Evidence, labels: Labels, profile: str | None) -> Iterator[Vote]:
        named = genre_words.in_playlist_titles(evidence, labels)
        if named.nnz:
            tags = genre_words.lexicon(evidence, labels).tags
            lists = first_rows(self.matrix(evidence), evidence.artists.size)
            terms = without_banned(evidence, lists @ divide_rows(named, named.sum(axis=1)), tags)
            yield Vote("playlist titles", terms, tags, TITLE_PSEUDO_COUNT)
