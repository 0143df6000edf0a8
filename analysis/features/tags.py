"""Tags as evidence. The constants here are chosen."""

from collections.abc import Iterator

import numpy as np
import orjson
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays, packed_matrix, unpacked_matrix
from analysis.features.graphs import Graph, bipartite_graph
from analysis.features.kind import EvidenceKind, Scope, made_from
from analysis.features.reasons import Reason, in_common
from analysis.features.views import AXES, NARROW_AXES, WIDE_AXES, Description, View, embedded
from analysis.features.votes import Vote
from analysis.linalg import (
    Numbers,
    divide_rows,
    first_rows,
    largest_in_row,
    row_sizes,
    with_idf,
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


class Tags(EvidenceKind):
    name = table = "tags"
    remedy = "`bandkin harvest` or `bandkin import tags FILE`"
    noun = "tag"

    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        return clean_tags(evidence).weights

    def describe(self, scope: Scope) -> Description:
        tags, size = clean_tags(scope.evidence), scope.size
        kinds = np.array(tags.kinds, str)
        column_of = {name: column for column, name in enumerate(tags.tags)}
        vocabulary = vocabulary_of(scope.evidence)
        implied = tags.weights @ implied_tags(tags.entries, column_of, vocabulary, PARENT_SHARE)

        def of_kind(name: str, kind: Kind, axes: int) -> View:
            part = implied[:, np.flatnonzero(kinds == kind)]
            return View(name, embedded(with_idf(part), size, axes), 2 * row_sizes(part)[:size])

        everything = embedded(with_idf(implied.sqrt()), size, WIDE_AXES)
        views = [
            View("tags", everything, row_sizes(implied)[:size]),
            of_kind("genres", Kind.GENRE, AXES),
            of_kind("tagged era", Kind.ERA, NARROW_AXES),
            of_kind("tagged style", Kind.STYLE, NARROW_AXES),
        ]
        return Description(views, {})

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
        """The tags that both have strongly and few others have."""

        def make() -> Arrays:
            names = np.frombuffer(orjson.dumps(clean_tags(evidence).tags), np.uint8)
            weights = first_rows(self.matrix(evidence), evidence.artists.size)
            return {"names": names, **packed_matrix(weights.multiply(with_idf(weights)).sqrt())}

        saved = evidence.cache.get("reasons-tags", made_from(evidence), make)
        names = orjson.loads(saved["names"].tobytes())
        for part, both in in_common(unpacked_matrix(saved), a, b):
            for row, reason in enumerate(found[part]):
                reason.tags = [names[t] for t, _ in largest_in_row(both, row, NAMED_IN_A_REASON)]
