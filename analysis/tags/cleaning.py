"""Stored tags under their usual spellings, on one scale, without those that say nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.evidence.matrices import RawTags, raw_tags
from analysis.linalg import divide_rows, matrix_of, row_of_each_cell
from analysis.tags.corrections import corrections_of
from analysis.tags.vocabulary import Kind, Tag, Vocabulary, tag_key
from crawler.errors import did_you_mean
from crawler.progress import log
from crawler.store.facts import genre_names

OVERRULED = 0.3  # chosen: what is left of the weight of a corrected artist's other genre tags


@dataclass(frozen=True)
class CleanTags:
    """A row for every artist of the evidence, and a column for every tag, sorted by key."""

    weights: sparse.csr_array
    entries: Sequence[Tag]

    @property
    def tags(self) -> list[str]:
        return [tag.name for tag in self.entries]

    @property
    def kinds(self) -> list[Kind]:
        return [tag.kind for tag in self.entries]


@per_evidence
def vocabulary_of(evidence: Evidence) -> Vocabulary:
    return Vocabulary(evidence.config.tags, genre_names(evidence.db))


@per_evidence
def clean_tags(evidence: Evidence) -> CleanTags:
    """`uncorrected_tags`, in which an artist's corrections lead and its other genres recede."""
    tags = uncorrected_tags(evidence)
    column_of = {tag_key(tag.name): column for column, tag in enumerate(tags.entries)}
    cells = {
        (artist, column_of[key])
        for artist, (genres, styles) in corrections_of(evidence).items()
        for label in (*genres, *styles)
        if (key := tag_key(vocabulary_of(evidence).read(label).name)) in column_of
    }
    if not cells:
        return tags
    rows, columns = zip(*cells, strict=True)
    weights = tags.weights.copy()
    is_genre = np.array([tag.kind is Kind.GENRE for tag in tags.entries])
    weights.data[np.isin(row_of_each_cell(weights), rows) & is_genre[weights.indices]] *= OVERRULED
    given = matrix_of(np.ones(len(cells)), rows, columns, weights.shape)
    return CleanTags(weights.maximum(given), tags.entries)


@per_evidence
def uncorrected_tags(evidence: Evidence) -> CleanTags:
    """The tags of all origins, with weights in (0, 1].

    An origin's weights are divided by the artist's largest; then the origins that tag the
    artist are averaged. Anything cached from this depends on `evidence.config.tags` too.
    """
    origins = list(origin_tags(evidence).values())
    if not origins or not origins[0].entries:
        return CleanTags(sparse.csr_array((len(evidence.artists), 0), dtype=np.float32), [])
    total = sum(divide_rows(o.weights, o.weights.max(axis=1).toarray()) for o in origins)
    tagging = np.sum([np.diff(origin.weights.indptr) > 0 for origin in origins], axis=0)
    return CleanTags(divide_rows(total, tagging), origins[0].entries)


@per_evidence
def origin_tags(evidence: Evidence, *, of_tracks: bool = False) -> dict[str, CleanTags]:
    """Each origin's clean tags on its own scale, all with the same columns.

    Spellings of one tag keep the largest of their weights, as the same people may have used
    several. Dropped: personal, blank, ignored and banned tags, and the artist's own name.
    """
    vocabulary = vocabulary_of(evidence)
    origins = raw_tags(evidence, of_tracks=True) if of_tracks else raw_tags(evidence)
    key_of: dict[str, str] = {}
    entry_of: dict[str, Tag] = {}
    spellings = {spelling for origin in origins for spelling in origin.tags}
    spellings.update(*chain.from_iterable(corrections_of(evidence).values()))
    for spelling in sorted(spellings):
        tag = vocabulary.read(spelling)
        if tag.name and tag.kind is not Kind.PERSONAL and not vocabulary.is_ignored(tag, spelling):
            key_of[spelling] = tag_key(tag.name)
            entry_of.setdefault(key_of[spelling], tag)
    column_of = {key: column for column, key in enumerate(sorted(entry_of))}
    entries = [entry_of[key] for key in column_of]
    banned = [
        artist * len(entries) + column_of[key]
        for artist, tag in banned_tags(evidence)
        if (key := tag_key(tag.name)) in column_of
    ]
    cleaned = {}
    for origin in origins:
        columns = np.array([column_of.get(key_of.get(tag, ""), -1) for tag in origin.tags])
        weights = _merge_columns(evidence, origin, columns, len(entries), banned)
        cleaned[origin.origin.name] = CleanTags(weights, entries)
    return cleaned


@per_evidence
def banned_tags(evidence: Evidence) -> list[tuple[int, Tag]]:
    """The artists and tags of `[tags.ban]`."""
    artists, vocabulary = evidence.artists, vocabulary_of(evidence)
    banned = []
    for name, spellings in evidence.config.tags.ban.items():
        found = artists.matches(name)
        if not found:
            hint = did_you_mean(name, artists.names[: artists.size])
            log.warning("tags.ban: %r is not in the collection.%s", name, hint)
        banned += [(artist, vocabulary.read(tag)) for artist in found for tag in spellings]
    return banned


def _merge_columns(
    evidence: Evidence, origin: RawTags, columns: NDArray[np.int64], width: int, banned: list[int]
) -> sparse.csr_array:
    raw = origin.weights.tocoo()
    number_of_key: dict[str, int] = {}
    spellings = np.array(
        [number_of_key.setdefault(tag_key(t), n) for n, t in enumerate(origin.tags)]
    )
    own_names = np.full(raw.shape[0], -1)
    for artist in np.flatnonzero(np.diff(origin.weights.indptr)).tolist():
        own_names[artist] = number_of_key.get(tag_key(evidence.artists.names[artist]), -1)
    cells = raw.row.astype(np.int64) * width + columns[raw.col]
    kept = (columns[raw.col] >= 0) & (spellings[raw.col] != own_names[raw.row])
    kept &= ~np.isin(cells, banned)
    cells, merged = np.unique(cells[kept], return_inverse=True)
    weights = np.zeros(len(cells), np.float32)
    np.maximum.at(weights, merged, raw.data[kept])
    places = tuple(part.astype(np.int32) for part in np.divmod(cells, max(width, 1)))
    return sparse.csr_array((weights, places), shape=(raw.shape[0], width))
