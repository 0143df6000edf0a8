"""Hit counts over the stored documents: every single, pair and cross count as a sparse product."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.text.corpus import corpus, sentence
from analysis.text.mentions import Mentions, Term, Terms, artist_names, synonyms_of, term_mentions
from analysis.text.patterns import OTHER, TERM, fill, pattern_parts
from analysis.text.phrases import Indices
from analysis.text.scan import Matching, places
from analysis.text.words import hashes_of
from crawler.errors import BandkinError


class CorpusCounts(NamedTuple):
    """Numbers of documents in one set. A term with no letter or digit has the count NaN."""

    documents: int
    terms: NDArray[np.float64]
    others: NDArray[np.float64]
    pairs: sparse.csr_array  # term × other


class Hit(NamedTuple):
    title: str
    set: str
    sentence: str


def count_documents(
    evidence: Evidence,
    terms: Terms,
    others: Terms | None = None,
    *,
    required: Sequence[str] = (),
    excluded: Sequence[str] = (),
    patterns: Sequence[str] = (),
    literal: bool = False,
    cluster: str | None = None,
) -> dict[str, CorpusCounts]:
    """The counts of each set, for `terms` against `others` or else against one another.

    `terms` are matched as names and `others` as words, unless `literal`. A document counts if it
    has every required phrase and pattern and no excluded phrase. Any synonym fills the slots
    {term} and {other}; in the count of one term alone, the other slot is empty.
    """
    search = _Search(evidence, required, excluded, patterns, literal, cluster)
    rows = search.find(terms, Matching.NAMES)
    columns = rows if others is None else search.find(others, Matching.WORDS)
    query = search.query(rows, columns)
    singles = [query.documents(TERM, alone=True), query.documents(OTHER, alone=True)]
    left, right = query.documents(TERM), query.documents(OTHER)
    joint = query.joint(left, right)

    documents, counts = corpus(evidence), {}
    for name, start, end in zip(
        documents.sets, documents.starts, documents.starts[1:], strict=False
    ):
        if joint is None:
            pairs = left[:, start:end] @ right[:, start:end].T
        else:
            term, other, _ = joint[:, (start <= joint[2]) & (joint[2] < end)]
            pairs = _ones(term, other, (left.shape[0], right.shape[0]))
        of_terms, of_others = (
            np.where(found.searchable, matrix[:, start:end].sum(axis=1), np.nan)
            for found, matrix in zip((rows, columns), singles, strict=True)
        )
        counts[name] = CorpusCounts(int(end - start), of_terms, of_others, pairs.tocsr())
    return counts


def first_hits(
    evidence: Evidence,
    term: Term,
    other: Term | None = None,
    *,
    required: Sequence[str] = (),
    excluded: Sequence[str] = (),
    patterns: Sequence[str] = (),
    literal: bool = False,
    sets: Collection[str] | None = None,
    limit: int = 5,
) -> tuple[int, list[Hit]]:
    """The count of one query, and the documents that mention its term most."""
    search = _Search(evidence, required, excluded, patterns, literal, None)
    # A name is disambiguated beside the collection's names, as it is in a table of counts.
    known = [] if literal else artist_names(evidence)

    def find(sought: Term, matching: Matching) -> Mentions:
        synonyms = synonyms_of(sought)
        row = next((row for row, names in enumerate(known) if names[0] == synonyms[0]), None)
        if row is None and matching is Matching.WORDS:
            return search.find([synonyms], matching)
        row = len(known) if row is None else row
        return search.find([*known[:row], synonyms, *known[row + 1 :]], Matching.NAMES).of(row)

    found = find(term, Matching.NAMES)
    if other is None:
        hits = search.query(found, found).documents(TERM, alone=True).indices
    else:
        query = search.query(found, find(other, Matching.WORDS))
        left, right = query.documents(TERM), query.documents(OTHER)
        joint = query.joint(left, right)
        hits = left.multiply(right).indices if joint is None else joint[2]
    documents = corpus(evidence)
    if sets is not None:
        hits = hits[[documents.set_of(hit) in sets for hit in hits]] if len(hits) else hits
    uses = np.bincount(found.document, minlength=len(documents))
    shown = []
    for hit in hits[np.lexsort((hits, -uses[hits]))][:limit]:
        own = np.flatnonzero(found.document == hit)
        in_text = own[found.position[own] > 0]  # says more than a title
        offset = found.offset[in_text[0] if len(in_text) else own[0]]
        shown.append(
            Hit(documents.titles[hit], documents.set_of(hit), sentence(evidence, hit, offset))
        )
    return len(hits), shown


@dataclass(frozen=True)
class _Search:
    evidence: Evidence
    required: Sequence[str]
    excluded: Sequence[str]
    patterns: Sequence[str]
    literal: bool
    cluster: str | None

    def __post_init__(self) -> None:
        if not len(corpus(self.evidence)):
            raise BandkinError("No documents are stored. Get some with `bandkin import documents`.")
        for phrase in (*self.required, *self.excluded, *self.patterns):
            if not len(hashes_of(phrase)):
                raise BandkinError(f"The phrase {phrase!r} has no letter or digit to search for.")

    def find(self, terms: Terms, matching: Matching) -> Mentions:
        matching = Matching.LITERAL if self.literal else matching
        return term_mentions(self.evidence, terms, matching, cluster=self.cluster)

    def query(self, rows: Mentions, columns: Mentions) -> "_Query":
        parts = {
            part
            for pattern in self.patterns
            for without in ("", TERM, OTHER)
            for part in pattern_parts(pattern, without=without)
        }
        phrases = sorted({*self.required, *self.excluded, *parts} - {TERM, OTHER})
        found = {TERM: rows, OTHER: columns}
        if phrases:
            together = self.find(phrases, Matching.LITERAL)
            found |= {phrase: together.of(row) for row, phrase in enumerate(phrases)}
        allowed = np.ones(len(rows.lengths), np.bool_)
        for phrase in self.required:
            allowed &= np.bincount(found[phrase].document, minlength=len(allowed)) > 0
        for phrase in self.excluded:
            allowed[found[phrase].document] = False
        return _Query(found, allowed, self.patterns)


@dataclass(frozen=True)
class _Query:
    found: dict[str, Mentions]  # of each slot and each fixed phrase
    allowed: NDArray[np.bool_]  # by document
    patterns: Sequence[str]

    def documents(self, slot: str, *, alone: bool = False) -> sparse.csr_array:
        """Term × document: 1 where all holds that does not depend on the other slot."""
        found, missing = self.found[slot], OTHER if slot == TERM else TERM
        kept, cells = self.allowed[found.document], places(found.term, found.document)
        for pattern in self.patterns:
            parts = pattern_parts(pattern, without=missing if alone else "")
            if slot in parts and missing not in parts:
                kept &= np.isin(cells, cells[fill(parts, self.found).mention[slot]])
            elif parts and missing not in parts:
                kept &= np.isin(found.document, fill(parts, self.found).document)
        shape = len(found.searchable), len(self.allowed)
        return (_ones(found.term[kept], found.document[kept], shape) > 0).astype(np.int32)

    def joint(self, left: sparse.csr_array, right: sparse.csr_array) -> Indices | None:
        """Rows of term, other and document for the patterns that have both slots, if any has."""
        joint = None
        for parts in map(pattern_parts, self.patterns):
            if TERM in parts and OTHER in parts:
                document, mention = fill(parts, self.found)
                term, other = (self.found[slot].term[mention[slot]] for slot in (TERM, OTHER))
                triples = np.unique(np.stack([term, other, document]), axis=1)
                if joint is not None:
                    triples, seen = np.unique(
                        np.hstack([joint, triples]), axis=1, return_counts=True
                    )
                    triples = triples[:, seen == 2]
                joint = triples
        if joint is None or not joint.size:
            return joint
        term, other, document = joint
        return joint[:, left[term, document] * right[other, document] > 0]


def _ones(
    rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]
) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)
