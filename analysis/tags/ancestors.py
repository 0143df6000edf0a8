"""A genre implies the genres above it."""

from collections.abc import Mapping, Sequence

from scipy import sparse

from analysis.linalg import matrix_of
from analysis.tags.vocabulary import Kind, Tag, Vocabulary


def implied_tags(
    tags: Sequence[Tag], column_of: Mapping[str, int], vocabulary: Vocabulary, decay: float
) -> sparse.csr_array:
    """Tag × column: 1 for the tag itself, and `decay` ** n for its ancestor n steps up."""
    cells = [
        (decay**steps, row, column_of[name])
        for row, tag in enumerate(tags)
        for steps, name in enumerate(vocabulary.lineage(tag))
        if name in column_of
    ]
    values, rows, columns = zip(*cells, strict=True) if cells else ((), (), ())
    return matrix_of(values, rows, columns, (len(tags), len(column_of)))


def roots_of(vocabulary: Vocabulary, tag: Tag) -> set[str]:
    """The broad genres at the top of every line of a genre's parents."""
    if tag.kind is not Kind.GENRE:
        return set()
    above = (roots_of(vocabulary, vocabulary.tags[parent]) for parent in tag.parents)
    return set().union(*above) or {tag.name}
