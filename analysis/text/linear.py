"""The counts of Geleijnse and Korst (2006) that need a few documents per term, not per pair."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.text.mentions import Mentions, Terms, mentions, term_mentions
from analysis.text.patterns import OTHER, TERM, fill
from analysis.text.phrases import ranges
from analysis.text.scan import Matching
from analysis.text.subjects import subjects

NOUNS = ("artists", "acts", "musicians", "bands", "groups", "singers")
LINKS = ("like", "such as", "for example", "including")
LIST_GAP = 1  # words between the names of a list: none, or an "and"

TOP_DOCUMENTS = 50
# BM25's usual constants, for ranking the documents of a term as a search engine would.
SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's k and b (Robertson and Zaragoza 2009)


def pattern_counts(evidence: Evidence, terms: Terms) -> sparse.csr_array:
    """PM, artist × term: how often "G artists such as A" or "A and other G artists" occurs.

    A may be any name of a list, as in "jazz musicians like A, B and C".
    """
    artists, genres = mentions(evidence), term_mentions(evidence, terms)
    fixed = {
        "examples": [f"{noun} {link}" for noun, link in product(NOUNS, LINKS)],
        "and other": ["and other"],
        "noun": NOUNS,
    }
    phrases = term_mentions(evidence, list(fixed.values()), Matching.LITERAL)
    found = {TERM: artists, OTHER: genres} | {name: phrases.of(n) for n, name in enumerate(fixed)}

    start = artists.places()
    opens_list = np.diff(start, prepend=-1 << 32) > np.roll(artists.size, 1) + LIST_GAP
    list_of = np.cumsum(opens_list) - 1
    bounds = np.append(np.flatnonzero(opens_list), len(artists))
    after = fill([OTHER, "examples", TERM], found).mention
    before = fill([TERM, "and other", OTHER, "noun"], found).mention
    firsts = np.concatenate([after[TERM], bounds[list_of[before[TERM]]]])
    ends = np.concatenate([bounds[list_of[after[TERM]] + 1], before[TERM] + 1])
    occurrence, named = ranges(firsts, ends - firsts)
    genre = genres.term[np.concatenate([after[OTHER], before[OTHER]])][occurrence]
    return sparse.csr_array(
        (np.ones(len(named), np.float32), (artists.term[named], genre)),
        shape=(len(artists.searchable), len(genres.searchable)),
    )


def document_counts(evidence: Evidence, terms: Terms) -> sparse.csr_array:
    """DM, artist × term: mentions of G in the documents of A, plus those of A in G's documents.

    The documents of a term are the best hits of a search for it; an artist's own article is first.
    """
    artists, genres = mentions(evidence), term_mentions(evidence, terms)
    of_artists = _top_documents(artists, subjects(evidence))
    of_genres = _top_documents(genres, np.empty(0, np.int32))
    return sparse.csr_array(of_artists @ genres.matrix().T + artists.matrix() @ of_genres.T)


def _top_documents(found: Mentions, subject: NDArray[np.int32]) -> sparse.csr_array:
    """Term × document: 1 for the `TOP_DOCUMENTS` that rank highest for the term, and ties."""
    scores = found.matrix()
    relative_length = (
        found.lengths[scores.indices] * len(found.lengths) / max(found.lengths.sum(), 1)
    )
    scores.data /= scores.data + SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * relative_length)
    own = np.flatnonzero(subject >= 0)
    scores = (
        scores + sparse.csr_array((np.ones(len(own)), (subject[own], own)), scores.shape)
    ).tocoo()
    order = np.lexsort((-scores.data, scores.row))
    rows, columns = scores.row[order], scores.col[order]
    cut = np.minimum(
        np.searchsorted(rows, rows) + TOP_DOCUMENTS, np.searchsorted(rows, rows, "right")
    )
    best = scores.data[order] >= scores.data[order][cut - 1]
    ones = np.ones(np.count_nonzero(best), np.float32)
    return sparse.csr_array((ones, (rows[best], columns[best])), scores.shape)
