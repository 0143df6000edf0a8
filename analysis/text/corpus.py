"""The stored documents, numbered from 0 across all sets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence
from crawler.store import documents, reading
from crawler.store.database import read_meta

SENTENCE_REACH = 200  # characters on either side
_SENTENCE_END = re.compile(r'\n|(?<=[^\W_]{2}[^\W_A-Z][.!?])\s+(?=[A-Z"“])|(?<=[.!?]["”])\s+')


@dataclass(frozen=True)
class Corpus:
    """Set `s` holds the documents `starts[s]:starts[s + 1]`."""

    sets: list[str]
    starts: NDArray[np.int64]
    ids: list[int]
    titles: list[str]  # for a text file, its name
    about: dict[int, int]  # the credit of each document that names its subject

    def __len__(self) -> int:
        return len(self.ids)

    def set_of(self, document: int) -> str:
        return self.sets[int(np.searchsorted(self.starts, document, "right")) - 1]


@per_evidence
def corpus(evidence: Evidence) -> Corpus:
    origins = evidence.origins("documents")
    ids: list[int] = []
    titles, about, starts = [], {}, [0]
    for origin in origins:
        for id_, key, title, credit in documents.headings(evidence.db, origin.id):
            if credit is not None:
                about[len(ids)] = credit
            ids.append(id_)
            titles.append(title or PurePosixPath(key).name.partition(".txt")[0])
        starts.append(len(ids))
    return Corpus([origin.name for origin in origins], np.array(starts), ids, titles, about)


def contents(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The title and text of every document, streamed."""
    for origin in evidence.origins("documents"):
        yield from documents.contents(evidence.db, origin.id)


def corpus_revision(evidence: Evidence) -> object:
    """Differs whenever the documents do, but not when other evidence changes."""
    origins = [(origin.id, origin.revision) for origin in evidence.origins("documents")]
    return read_meta(evidence.db, "id"), origins


def sentence(evidence: Evidence, document: int, offset: int) -> str:
    """The sentence around a mention's `offset`, cut short where it is very long."""
    content = "\n".join(reading.document(evidence.db, corpus(evidence).ids[document]))
    start, end = max(offset - SENTENCE_REACH, 0), offset + SENTENCE_REACH
    opening, closing = "…" if start else "", "…" if end < len(content) else ""
    for boundary in _SENTENCE_END.finditer(content, start, end):
        if boundary.end() > offset:
            end, closing = boundary.start(), ""
            break
        start, opening = boundary.end(), ""
    return opening + " ".join(content[start:end].split()) + closing
