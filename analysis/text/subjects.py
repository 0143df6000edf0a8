"""Whose own article each document is."""

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence
from analysis.text.corpus import corpus
from crawler.identity.artists import NOBODY
from crawler.store import reading

OPENING = 300  # characters in which an article says what its subject is
_QUALIFIED = re.compile(r"(.+?) \(([^()]+)\)")
_PERFORMER = (
    r"band|banda|group|groupe|grupo|duo|trio|quartet|ensemble|orchestra|musician|musiker(?:in)?"
    r"|musicien(?:ne)?|músic[oa]|singer|sänger(?:in)?|chanteu(?:r|se)|cantante|songwriter|rapper"
    r"|composer|komponist(?:in)?|conductor|producer|dj|vocalist|drummer|bandleader|entertainer"
    r"|trumpeter|fiddler|soprano|tenor|baritone"
    r"|(?:guitar|pian|bass|saxophon|violin|cell|organ|keyboard|trombon|percussion|clarinet)ist"
)
_MUSICAL = re.compile(rf"\b(?:{_PERFORMER})\b", re.I)
# Not "(Some Band album)"; but "(musician, born 1950)".
_MUSICAL_QUALIFIER = re.compile(rf"\b(?:{_PERFORMER}|artist)(?:,|$)", re.I)


@per_evidence
def subjects(evidence: Evidence) -> NDArray[np.int32]:
    """For each document the artist of the collection that it is about, or -1.

    A document that does not name its subject is known by its title: the artist's name, bare or
    with a qualifier such as "(musician)". Each set gives an artist one such article.
    """
    documents, artists = corpus(evidence), evidence.artists
    subject = np.full(len(documents), NOBODY, np.int32)
    subject[list(documents.about)] = evidence.artist_of_credit[list(documents.about.values())]
    subject[subject >= artists.size] = NOBODY

    rivals = defaultdict(list)
    for document, title in enumerate(documents.titles):
        if document in documents.about:
            continue
        found, bare = artists.matches(title), True
        qualified = _QUALIFIED.fullmatch(title)
        if not found and qualified and _MUSICAL_QUALIFIER.search(qualified[2]):
            found, bare = artists.matches(qualified[1]), False
        if len(found) == 1:
            rivals[found[0], documents.set_of(document)].append((document, bare))

    def merit(rival: tuple[int, bool]) -> tuple[bool, bool, int, str]:
        # "Chicago" is a city and loses to "(band)"; "Bill Evans" is a pianist and wins.
        document, bare = rival
        title, text = reading.document(evidence.db, documents.ids[document])
        return not bare or bool(_MUSICAL.search(text, 0, OPENING)), bare, len(text), title

    for (artist, _), candidates in rivals.items():
        best, _ = max(candidates, key=merit) if len(candidates) > 1 else candidates[0]
        subject[best] = artist
    return subject
