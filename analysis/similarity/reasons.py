"""Why two artists are neighbours: what the evidence says about both."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.evidence.matrices import similar_lists
from analysis.linalg import row_sizes, with_idf
from analysis.similarity.kinds import collection_vectors, made_from, stored_kinds
from analysis.tags import clean_tags
from crawler.wording import counted

Rows: TypeAlias = NDArray[np.intp]

TAGS_NAMED = 3
CELLS_AT_ONCE = 5_000_000
ALIKE_IN_SOUND = 0.5  # a cosine


@dataclass(slots=True)
class Reason:
    """What two artists share. `str(reason)` says it in a line."""

    tags: list[str] = field(default_factory=list)
    shared: dict[str, int] = field(default_factory=dict)  # by noun: {"playlist": 12}
    remarks: list[str] = field(default_factory=list)  # "listed by lastfm"

    def __str__(self) -> str:
        counts = [counted(number, noun) for noun, number in self.shared.items()]
        parts = map(", ".join, (self.tags, counts, self.remarks))
        return "; ".join(filter(None, parts)) or "alike only indirectly"


def reasons(
    evidence: Evidence,
    artists: Sequence[int] | NDArray[Any],
    others: Sequence[int] | NDArray[Any],
    *,
    kinds: Iterable[str] | None = None,
) -> list[Reason]:
    """One reason for each pair `artists[i]`, `others[i]` of the collection."""
    found = [Reason() for _ in artists]
    if found:
        for kind in stored_kinds(evidence, kinds):
            _NOTES[kind](evidence, np.asarray(artists), np.asarray(others), found)
    return found


def _note_tags(evidence: Evidence, a: Rows, b: Rows, found: list[Reason]) -> None:
    """The tags that both have strongly and few others have."""

    def load() -> Arrays:
        names = np.frombuffer(orjson.dumps(clean_tags(evidence).tags), np.uint8)
        weights = collection_vectors(evidence, "tags")
        return {"names": names, **_packed(weights.multiply(with_idf(weights)).sqrt())}

    saved = evidence.cache.get("reasons-tags", made_from(evidence), load)
    names = orjson.loads(saved["names"].tobytes())
    for part, both in _in_common(_unpacked(saved), a, b):
        for row, reason in enumerate(found[part]):
            cells = slice(both.indptr[row], both.indptr[row + 1])
            best = np.argsort(-both.data[cells], kind="stable")[:TAGS_NAMED]
            reason.tags = [names[tag] for tag in both.indices[cells][best]]


def _note_lists(
    kind: str, noun: str, evidence: Evidence, a: Rows, b: Rows, found: list[Reason]
) -> None:
    for part, both in _in_common(remembered_vectors(evidence, kind), a, b):
        _note_counts(noun, row_sizes(both), found[part])


def _note_hits(evidence: Evidence, a: Rows, b: Rows, found: list[Reason]) -> None:
    _note_counts("hit", np.ceil(remembered_vectors(evidence, "hits")[a, b]), found)


def _note_counts(noun: str, counts: NDArray[Any], found: list[Reason]) -> None:
    for pair in np.flatnonzero(counts):
        found[pair].shared[noun] = int(counts[pair])


def _note_services(evidence: Evidence, a: Rows, b: Rows, found: list[Reason]) -> None:
    for service, scores in similar_lists(evidence).items():
        for pair in np.flatnonzero(scores[a, b] + scores[b, a]):
            found[pair].remarks.append(f"listed by {service}")


def _note_sound(evidence: Evidence, a: Rows, b: Rows, found: list[Reason]) -> None:
    for part, both in _in_common(remembered_vectors(evidence, "audio"), a, b):
        for reason, cosine in zip(found[part], both.sum(axis=1).tolist(), strict=True):
            if cosine > 0:
                degree = "" if cosine > ALIKE_IN_SOUND else "somewhat "
                reason.remarks.append(f"{degree}alike in sound")


def remembered_vectors(evidence: Evidence, kind: str) -> sparse.csr_array:
    """`collection_vectors` from the disk cache, so that a second question is answered at once."""
    saved = evidence.cache.get(
        f"reasons-{kind}-rows",
        made_from(evidence),
        lambda: _packed(collection_vectors(evidence, kind)),
    )
    return _unpacked(saved)


def _packed(matrix: sparse.csr_array) -> Arrays:
    return {
        name: np.asarray(getattr(matrix, name)) for name in ("data", "indices", "indptr", "shape")
    }


def _unpacked(saved: Arrays) -> sparse.csr_array:
    return sparse.csr_array(
        (saved["data"], saved["indices"], saved["indptr"]), tuple(saved["shape"])
    )


def _in_common(
    vectors: sparse.csr_array, a: Rows, b: Rows
) -> Iterator[tuple[slice, sparse.csr_array]]:
    """Some of the pairs at a time, and the products of their rows, cell by cell."""
    sizes = row_sizes(vectors)
    batch = np.cumsum(sizes[a] + sizes[b]) // CELLS_AT_ONCE
    for start, end in pairwise([*np.flatnonzero(np.diff(batch, prepend=-1)).tolist(), len(a)]):
        yield slice(start, end), vectors[a[start:end]].multiply(vectors[b[start:end]])


_NOTES: dict[str, Callable[[Evidence, Rows, Rows, list[Reason]], None]] = {
    "tags": _note_tags,
    "playlists": partial(_note_lists, "playlists", "playlist"),
    "listens": partial(_note_lists, "listens", "listener"),
    "text": partial(_note_lists, "text", "document"),
    "hits": _note_hits,
    "similar": _note_services,
    "audio": _note_sound,
}
