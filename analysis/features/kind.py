"""What a kind of evidence provides. Only `matrix` is required."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.features.graphs import Graph, bipartite_graph
from analysis.features.reasons import Reason, add_counts, in_common
from analysis.features.scope import Scope
from analysis.features.views import Description, View, embedded
from analysis.features.votes import Vote
from analysis.linalg import Numbers, first_rows, padded, row_sizes, with_idf
from analysis.tags.labels import Labels
from analysis.text import RULES_VERSION


class EvidenceKind(ABC):
    name: ClassVar[str]  # as `--evidence` takes it
    table: ClassVar[str]  # of the database
    remedy: ClassVar[str]  # the command that gets some
    noun: ClassVar[str]  # what a column of the matrix is: "playlist"
    columns_are_lists: ClassVar[bool] = True  # of artists, so co-occurrences can be counted

    def is_stored(self, evidence: Evidence) -> bool:
        return bool(evidence.origins(self.table))

    @abstractmethod
    def matrix(self, evidence: Evidence) -> sparse.csr_array:
        """Artist × column, for the collection at least; boolean where there are no weights."""

    def cached_matrix(self, evidence: Evidence) -> sparse.csr_array:
        """A row for every artist, from the disk cache, so a second question is answered at once."""
        return _cached_matrix(evidence, type(self))

    def cached_rows(self, evidence: Evidence) -> sparse.csr_array:
        """The collection's rows."""
        return first_rows(self.cached_matrix(evidence), evidence.artists.size)

    def rows(self, scope: Scope) -> sparse.csr_array:
        return first_rows(scope.rows(self.cached_matrix(scope.evidence)), scope.size)

    def labelled(self, evidence: Evidence) -> tuple[sparse.csr_array, Sequence[str]]:
        """The matrix for `bandkin.matrix`, and the name of each column."""
        matrix = self.matrix(evidence)
        return matrix, [f"{self.name} {number}" for number in range(1, matrix.shape[1] + 1)]

    def describe(self, scope: Scope) -> Description:
        """Vectors and links for similarity. By default, latent semantic analysis of the matrix."""
        matrix = scope.rows(self.cached_matrix(scope.evidence))
        vectors = embedded(with_idf(matrix), scope.size)
        return Description([View(self.name, vectors, row_sizes(matrix)[: scope.size])], {})

    def votes(self, evidence: Evidence, labels: Labels, profile: str | None) -> Iterable[Vote]:
        """What it says of each artist's genre by itself. `profile` picks among hit counts."""
        return ()

    def graphs(self, evidence: Evidence) -> Iterable[Graph]:
        """What genres propagate along. By default, the columns that artists share."""
        yield bipartite_graph(f"shared {self.noun}s", self.matrix(evidence), evidence.artists.size)

    def add_reasons(self, evidence: Evidence, a: Numbers, b: Numbers, found: list[Reason]) -> None:
        """Add what each pair `a[i]`, `b[i]` shares to `found[i]`."""
        for part, both in in_common(self.cached_matrix(evidence), a, b):
            add_counts(self.noun, row_sizes(both), found[part])


def made_from(evidence: Evidence) -> object:
    """A cache key for whatever is derived from the matrices."""
    return evidence.revision, evidence.config.tags, evidence.config.profiles, RULES_VERSION


@per_evidence
def _cached_matrix(evidence: Evidence, kind: type[EvidenceKind]) -> sparse.csr_array:
    return evidence.cache.matrix(
        f"matrix-{kind.name}",
        made_from(evidence),
        lambda: padded(kind().matrix(evidence), len(evidence.artists)),
    )
