"""Where the documents mention artists, genres and other terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence, per_evidence
from analysis.evidence.cache import Arrays
from analysis.text.corpus import corpus_revision
from analysis.text.disambiguation import meant_as_names
from analysis.text.orthography import Names, outermost, unbroken
from analysis.text.phrases import Phrases
from analysis.text.scan import Matching, places, scan
from analysis.text.subjects import namesakes

Term = str | Sequence[str]  # one spelling, or its synonyms
Terms = Sequence[Term]

RULES_VERSION = 5  # part of the cache key
_CONJUNCTION = re.compile(r" (?:and|&|\+) ", re.I)
_ARTICLE = re.compile(r"^the (?=\w.* \w)", re.I)


@dataclass(frozen=True)
class Mentions:
    """Parallel arrays with an entry for each mention, by document and then position.

    A document is its title, a line break and its text.
    """

    term: NDArray[np.int32]
    document: NDArray[np.int32]  # numbered as in `corpus`
    position: NDArray[np.int32]  # of its first word, in words
    size: NDArray[np.int32]  # in words
    offset: NDArray[np.int32]  # of its first character, for `sentence`
    lengths: NDArray[np.int32]  # of every document, in words
    searchable: NDArray[np.bool_]  # for every term: false if it has no letter or digit
    doubtful: NDArray[np.bool_]  # for every term: as a name, it is one word or ordinary words

    def __len__(self) -> int:
        return len(self.term)

    def matrix(self) -> sparse.csr_array:
        """Term × document: the number of mentions."""
        return sparse.csr_array(
            (np.ones(len(self), np.float32), (self.term, self.document)),
            shape=(len(self.searchable), len(self.lengths)),
        )

    def of(self, term: int) -> "Mentions":
        """The mentions of one term, which becomes term 0."""
        own = self.where(self.term == term)
        flags = {name: getattr(self, name)[[term]] for name in ("searchable", "doubtful")}
        return replace(own, term=own.term - term, **flags)

    def where(self, kept: NDArray[np.bool_]) -> "Mentions":
        fields = ("term", "document", "position", "size", "offset")
        return replace(self, **{name: getattr(self, name)[kept] for name in fields})

    def places(self) -> NDArray[np.int64]:
        """Document and position as one rising number; differences are distances in words."""
        return places(self.document, self.position)


@per_evidence
def mentions(evidence: Evidence, *, literal: bool = False) -> Mentions:
    """Mentions of the collection's artists, by name or alias; `term` is the artist."""
    matching = Matching.LITERAL if literal else Matching.NAMES
    found = term_mentions(evidence, artist_names(evidence), matching)
    return found if literal else found.where(namesakes(evidence)[found.document] != found.term)


def artist_names(evidence: Evidence) -> list[tuple[str, ...]]:
    artists = evidence.artists
    return [(artists.names[n], *artists.aliases.get(n, ())) for n in range(artists.size)]


def synonyms_of(term: Term) -> tuple[str, ...]:
    return (term,) if isinstance(term, str) else tuple(term)


def term_mentions(
    evidence: Evidence,
    terms: Terms,
    matching: Matching = Matching.WORDS,
    *,
    cluster: str | None = None,
) -> Mentions:
    """Mentions of any terms, found in one scan and cached on disk."""
    synonyms = list(map(synonyms_of, terms))
    made_from = (RULES_VERSION, corpus_revision(evidence), synonyms)
    return Mentions(
        **evidence.cache.get(
            f"mentions-{matching}", made_from, lambda: _find(evidence, synonyms, matching, cluster)
        )
    )


def _find(
    evidence: Evidence, terms: list[tuple[str, ...]], matching: Matching, cluster: str | None
) -> Arrays:
    literal = matching is Matching.LITERAL
    entries = dict.fromkeys(
        (term, variant)
        for term, synonyms in enumerate(terms)
        for spelling in synonyms
        for variant in ([spelling] if literal else _variants(spelling))
    )
    term_of = np.array([term for term, _ in entries], np.int32)
    spellings = [spelling for _, spelling in entries]
    phrases = Phrases(spellings)
    scanned = scan(evidence, spellings, matching, cluster)
    found = scanned.matches
    if not literal:
        found = unbroken(found, phrases, names=matching is Matching.NAMES)
    if matching is Matching.WORDS:
        found = found[outermost(found, phrases)]
    if matching is Matching.NAMES:
        found = meant_as_names(found, phrases, scanned.tallies)

    columns = {
        "term": term_of[found["phrase"]],
        "size": phrases.sizes.astype(np.int32)[found["phrase"]],
        **{name: found[name] for name in ("document", "position", "offset")},
    }
    # Synonyms that fold to the same words are found side by side, and are one mention.
    distinct = np.ones(len(found), np.bool_)
    distinct[1:] = np.any([column[1:] != column[:-1] for column in columns.values()], axis=0)
    return {
        **{name: column[distinct] for name, column in columns.items()},
        "lengths": scanned.lengths,
        "searchable": np.bincount(term_of, phrases.sizes, len(terms)) > 0,
        "doubtful": np.bincount(term_of, Names(phrases, scanned.tallies).doubtful, len(terms)) > 0,
    }


def _variants(spelling: str) -> list[str]:
    """With "and" and with "&"; and, if several words remain, without "The"."""
    joined = [spelling, _CONJUNCTION.sub(" and ", spelling), _CONJUNCTION.sub(" & ", spelling)]
    return joined + [_ARTICLE.sub("", variant) for variant in joined]
