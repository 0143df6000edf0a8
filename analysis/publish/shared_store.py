"""`evidence.db`: the evidence that may be passed on and the user's decisions, for `restore`."""

from collections import defaultdict
from pathlib import Path

from analysis.evidence import Evidence
from analysis.features.genre_words import lexicon
from analysis.genres.given import Genres, labels_for
from analysis.publish.provenance import public_names, shareable, why_withheld
from analysis.text.corpus import corpus
from analysis.text.phrases import Phrases
from analysis.text.subjects import titled_documents
from analysis.text.words import split_words
from crawler.articles import Subject
from crawler.sources.registry import SERVICES
from crawler.store import reading
from crawler.store.origins import SOURCE, Origin, origins_by_content
from crawler.store.sharing import write_shared

_QUALIFIERS = {Subject.MUSICIAN: "musician", Subject.OTHER_ARTIST: "painter"}


def write_shared_store(evidence: Evidence, path: Path, genres: Genres | None) -> None:
    names, shared = public_names(evidence), shareable(evidence)
    origins = [
        origin._replace(name=names[origin.id], location=_public_location(origin))
        for origin in origins_by_content(evidence.db)
        if not why_withheld(origin)
    ]
    titles, subjects = _genre_words_of_titles(shared, genres), _subjects_of_files(shared)
    write_shared(
        evidence.db,
        path,
        origins,
        public_title=lambda title: titles.get(title, ""),
        public_key=lambda id_: f"{id_}/{subjects.get(id_, f'document {id_}')}",
    )


def _public_location(origin: Origin) -> str:
    """Only whether a service was the official one."""
    service = SERVICES.get(origin.name) if origin.kind == SOURCE else None
    return service.url if service and service.is_official(origin.location) else ""


def _genre_words_of_titles(evidence: Evidence, genres: Genres | None) -> dict[str, str]:
    """All that the analysis reads in a title: "Punk for Ann, and jazz" is "punk etc. jazz"."""
    origins = evidence.origins("playlists")
    titles = list({t for o in origins for _, t, _ in reading.playlist_texts(evidence.db, o.id)})
    spellings = lexicon(evidence, labels_for(evidence, genres, ())).spellings
    words, phrases = split_words(titles), Phrases([spelling.text for spelling in spellings])
    phrase, first = phrases.find(words)
    runs: defaultdict[int, list[list[int]]] = defaultdict(list)  # of words, which phrases cover
    owners = words.first_word.searchsorted(first, "right") - 1
    for title, start, size in zip(
        owners.tolist(), first.tolist(), phrases.sizes[phrase].tolist(), strict=True
    ):
        if runs[title] and start < runs[title][-1][1]:
            runs[title][-1][1] = max(runs[title][-1][1], start + size)
        else:
            runs[title].append([start, start + size])

    def text(title: int, start: int, end: int) -> str:
        offset = words.first_character[title]
        return titles[title][words.starts[start] - offset : words.ends[end - 1] - offset].lower()

    return {titles[n]: " etc. ".join(text(n, *run) for run in own) for n, own in runs.items()}


def _subjects_of_files(evidence: Evidence) -> dict[int, str]:
    """By document id, a file name that says as much as its own did about whose article it is."""
    artists, ids, names = evidence.artists, corpus(evidence).ids, {}
    for found in titled_documents(evidence):
        name = artists.names[found.artist]
        if "/" in name or ".txt" in name or len(artists.matches(name)) > 1:
            name = artists.ids[found.artist]
        qualifier = "" if found.is_bare else f" ({_QUALIFIERS.get(found.subject, 'other')})"
        names[ids[found.document]] = name + qualifier
    return names
