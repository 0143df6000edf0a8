"""The evidence as a matrix."""

from analysis.evidence import open_evidence
from analysis.features.labelled import labelled_matrix
from analysis.table import Matrix
from crawler.config import ConfigLike


def matrix(kind: str, *, everyone: bool = False, config: ConfigLike = None) -> Matrix:
    """One kind of evidence: `.values` is a SciPy CSR array of `.rows` (artists) × `.columns`.

    `kind` is "tags", "playlists", "listens", "text", "hits", "similar" or "audio". The rows are
    those of `export("artists")`; `everyone` adds the artists outside the collection.

        tags = bandkin.matrix("tags")
        TruncatedSVD(50).fit_transform(tags.values)
    """
    with open_evidence(config) as evidence:
        return labelled_matrix(evidence, kind, everyone=everyone)
