"""Whose own article each document is, and which documents are about an artist's namesake."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence
from analysis.text.corpus import corpus
from crawler.articles import Subject, subject_of, subject_of_qualifier
from crawler.identity.artists import NOBODY
from crawler.store import reading

_QUALIFIED = re.compile(r"(.+?) \(([^()]+)\)")
_RECORDING = re.compile(r"\b(?:album|EP|song)$")  # often the artist's own, and about it


class _Titled(NamedTuple):
    """A document whose title is an artist's name."""

    document: int
    artist: int
    subject: Subject
    is_bare: bool  # the title has no qualifier
    length: int


def subjects(evidence: Evidence) -> NDArray[np.int32]:
    """For each document the artist of the collection that it is about, or -1.

    A document that does not name its subject is known by its title: the artist's name, bare or
    with a qualifier such as "(musician)". Each set gives an artist one such article.
    """
    return _subjects_and_namesakes(evidence)[0]


def namesakes(evidence: Evidence) -> NDArray[np.int32]:
    """For each document the artist whose name it bears without being about it, or -1."""
    return _subjects_and_namesakes(evidence)[1]


@per_evidence
def _subjects_and_namesakes(evidence: Evidence) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    documents = corpus(evidence)
    subject, namesake = np.full((2, len(documents)), NOBODY, np.int32)
    subject[list(documents.about)] = evidence.artist_of_credit[list(documents.about.values())]
    subject[subject >= evidence.artists.size] = NOBODY

    titled = list(titled_documents(evidence))
    # A collection may be one of painters or writers; among musicians, those are namesakes.
    counts = Counter(found.subject for found in titled)
    accepted = {Subject.MUSICIAN, Subject.UNSTATED}
    if counts[Subject.OTHER_ARTIST] > counts[Subject.MUSICIAN] + len(documents.about):
        accepted.add(Subject.OTHER_ARTIST)
    rivals = defaultdict(list)
    for found in titled:
        namesake[found.document] = found.artist
        if found.subject in accepted:
            rivals[found.artist, documents.set_of(found.document)].append(found)
    for candidates in rivals.values():
        # "Bill Evans", a pianist, wins over "Bill Evans (saxophonist)".
        best = max(candidates, key=lambda f: (f.subject is Subject.MUSICIAN, f.is_bare, f.length))
        subject[best.document] = best.artist
        # Several documents under the bare name, such as reviews, may all be about the artist.
        namesake[[f.document for f in candidates if (f.is_bare and best.is_bare) or f is best]] = (
            NOBODY
        )
    return subject, namesake


def titled_documents(evidence: Evidence) -> Iterator[_Titled]:
    documents, artists = corpus(evidence), evidence.artists
    for document, title in enumerate(documents.titles):
        if document in documents.about:
            continue
        found, qualifier = artists.matches(title), None
        if not found and (qualified := _QUALIFIED.fullmatch(title)):
            found, qualifier = artists.matches(qualified[1]), qualified[2]
        if len(found) == 1 and not (qualifier and _RECORDING.search(qualifier)):
            _, text = reading.document(evidence.db, documents.ids[document])
            subject = subject_of_qualifier(qualifier) if qualifier else subject_of(text)
            yield _Titled(document, found[0], subject, not qualifier, len(text))
