"""`evidence.db`: the evidence that may be passed on and the user's decisions, for `restore`."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from analysis.evidence import Evidence
from analysis.features.genre_words import lexicon
from analysis.genres.given import Genres, labels_for
from analysis.publish.provenance import public_names, shareable, why_withheld
from analysis.tags.corrections import corrected_ids
from analysis.text.corpus import corpus
from analysis.text.phrases import Phrases
from analysis.text.subjects import titled_documents
from analysis.text.words import split_words
from crawler.articles import Subject
from crawler.config.profiles import EVERYWHERE
from crawler.config.sources import SETTINGS
from crawler.hits.jobs import CountJob, Site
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
    scrubbers: dict[str, Callable[[Any], str | bool]] = {
        "is_in_collection": corrected_ids(evidence).__contains__,
        "public_title": lambda title: titles.get(title, ""),
        "public_key": lambda id_: f"{id_}/{subjects.get(id_, f'document {id_}')}",
        "public_settings": partial(_with_public_sites, public_document_sets(evidence)),
    }
    write_shared(evidence.db, path, origins, scrubbers)


def public_document_sets(evidence: Evidence) -> dict[str, str]:
    """The public name of each set of documents, which a profile may list as a site."""
    names, origins = public_names(evidence), origins_by_content(evidence.db)
    return {origin.name: names[origin.id] for origin in origins if origin.kind == "documents"}


def _with_public_sites(sets: dict[str, str], text: str) -> str:
    settings, public = orjson.loads(text), sets | {EVERYWHERE: EVERYWHERE}
    if "corpus" in settings:
        job = CountJob.from_json(settings["corpus"])
        sites = [
            Site(scope._replace(site=public.get(scope.site, "a purged set")), weight)
            for scope, weight in job.sites
        ]
        settings["corpus"] = job._replace(sites=sites).to_json()
    return orjson.dumps(settings).decode()


def _public_location(origin: Origin) -> str:
    """Only whether a service was the official one."""
    service = SERVICES.get(origin.name) if origin.kind == SOURCE else None
    official = service and service.is_official(origin.location)
    return SETTINGS[origin.name].model_fields["url"].default if official else ""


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
