"""Tags as evidence. The constants here are chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.evidence.cache import Arrays, packed_matrix, unpacked_matrix
from analysis.features.graphs import Graph, bipartite_graph
from analysis.features.kind import EvidenceKind, made_from
from analysis.features.reasons import Reason, add_counts, in_common
from analysis.features.scope import Scope
from analysis.features.views import AXES, NARROW_AXES, WIDE_AXES, Description, View, embedded
from analysis.features.votes import Vote
from analysis.linalg import (
    Numbers,
    column_sizes,
    divide_rows,
    ranks_in_rows,
    row_of_each_cell,
    row_sizes,
    unit_rows,
    with_idf,
    with_values,
)
from analysis.tags import Kind, clean_tags, origin_tags, vocabulary_of
from analysis.tags.ancestors import implied_tags
from analysis.tags.cleaning import uncorrected_tags
from analysis.tags.labels import Labels

PARENT_SHARE = 0.5
PSEUDO_COUNT = 0.3  # in top tags
POWER = 2.5  # in a vote, a tag of half the top weight counts for a sixth
FEW_TAGGERS = 2  # in units of an origin's smallest weight
NAMED_IN_A_REASON = 3
WORTH_BESIDE_A_GENRE = 0.5  # of a mood, place or era, as a reason
OWN_TERMS_FROM = 2 / 3  # the share of unknown tags


class Tags(EvidenceKind):
    name = table = "tags"
    remedy = "`bandkin harvest` or `bandkin import tags FILE`"
    noun = "tag"

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return clean_tags(evidence).weights

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        return self.matrix(evidence), clean_tags(evidence).tags

    def describe(self, scope: Scope) -> Description:
        tags, size = cached_tags(scope.evidence), scope.size
        implied = scope.rows(tags.with_parents)

        def of_kind(name: str, kind: Kind, axes: int) -> View:
            part = implied[:, np.flatnonzero(tags.kinds == kind)]
            return View(name, embedded(with_idf(part), size, axes), 2 * row_sizes(part)[:size])

        everything = embedded(with_idf(implied.sqrt()), size, WIDE_AXES)
        views = [
            View("tags", everything, row_sizes(implied)[:size]),
            of_kind("genres", Kind.GENRE, AXES),
            of_kind("tagged era", Kind.ERA, NARROW_AXES),
            of_kind("tagged style", Kind.STYLE, NARROW_AXES),
        ]
        own = unit_rows(with_idf(scope.rows(tags.weights).sqrt())[:size])
        return Description(views, {}, profiles={"tags": own})

    def votes(self, evidence: Evidence, labels: Labels, profile: str | None) -> Iterator[Vote]:
        """One for each origin. It is weaker for an artist whose top tag has few taggers."""
        for origin, tags in origin_tags(evidence).items():
            if tags.weights.nnz:
                largest = tags.weights.max(axis=1).toarray()
                relative = divide_rows(tags.weights, largest).power(POWER)
                support = largest / (largest + FEW_TAGGERS * tags.weights.data.min())
                support /= support.max()  # an origin without weights loses nothing
                yield Vote("tags", relative, tags.entries, PSEUDO_COUNT, support[:, None], origin)

    def graphs(self, evidence: Evidence) -> Iterator[Graph]:
        weights = uncorrected_tags(evidence).weights
        yield bipartite_graph("shared tags", weights, evidence.artists.size)

    def add_reasons(self, evidence: Evidence, a: Numbers, b: Numbers, found: list[Reason]) -> None:
        """The known tags that both have strongly and few others have, or else their parents."""
        tags = cached_tags(evidence)
        sizes = column_sizes(tags.weights)
        worth = np.log1p(np.count_nonzero(row_sizes(tags.weights)) / np.maximum(sizes, 1))
        is_unknown = tags.kinds == Kind.OTHER
        # Where the vocabulary knows few of the tags, they are the user's own terms.
        worth[is_unknown] *= sizes[is_unknown].sum() > OWN_TERMS_FROM * sizes.sum()
        worth[tags.kinds != Kind.GENRE] *= WORTH_BESIDE_A_GENRE
        pairs = np.arange(len(a))
        for weights in (tags.weights, tags.with_parents):
            for part, both in in_common(weights, a[pairs], b[pairs]):
                telling = with_values(both, np.sqrt(both.data) * worth[both.indices])
                telling.eliminate_zeros()
                rows, ranks = row_of_each_cell(telling), ranks_in_rows(telling).data
                for rank in range(1, NAMED_IN_A_REASON + 1):
                    named = pairs[part][rows[ranks == rank]], telling.indices[ranks == rank]
                    for pair, tag in zip(*(numbers.tolist() for numbers in named), strict=True):
                        found[pair].tags.append(tags.names[tag])
            pairs = pairs[[not found[pair].tags for pair in pairs.tolist()]]
        for part, both in in_common(tags.weights, a[pairs], b[pairs]):
            add_counts(self.noun, row_sizes(both), [found[pair] for pair in pairs[part]])


@dataclass(frozen=True)
class CachedTags:
    weights: sparse.csr_array  # artist × tag
    implied: sparse.csr_array  # tag × tag
    names: list[str]
    kinds: NDArray[np.str_]

    @cached_property
    def with_parents(self) -> sparse.csr_array:
        """Each genre passes half its weight to the one above it."""
        return (self.weights @ self.implied).sorted_indices()


@per_evidence
def cached_tags(evidence: Evidence) -> CachedTags:
    """Every artist's clean tags from the disk cache, which is much quicker than cleaning them."""

    def make() -> Arrays:
        tags = clean_tags(evidence)
        column_of = {name: column for column, name in enumerate(tags.tags)}
        implied = implied_tags(tags.entries, column_of, vocabulary_of(evidence), PARENT_SHARE)
        names = np.frombuffer(orjson.dumps(tags.tags), np.uint8)
        return {"names": names, "kinds": np.array(tags.kinds, str), **packed_matrix(implied)}

    saved = evidence.cache.get("tag-names", made_from(evidence), make)
    names = orjson.loads(saved["names"].tobytes())
    return CachedTags(Tags().cached_matrix(evidence), unpacked_matrix(saved), names, saved["kinds"])
