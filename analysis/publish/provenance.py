"""Where the evidence came from, on what terms, and how much of it is still to come."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, per_evidence
from analysis.publish.licences import is_open
from analysis.tags import Kind, clean_tags
from crawler.sources.configured import configured_source
from crawler.sources.registry import SERVICES
from crawler.store.dumps import STATISTICS
from crawler.store.origins import SOURCE, Origin, live_origins, origins_by_content
from crawler.store.queries import State, tally
from crawler.store.reading import public_credits
from crawler.wording import listed

EVIDENCE_TABLES = ("tags", "similar", "playlists", "listens", "documents", "tracks", "hit_counts")
NAMED_IN_A_NOTE = 10
PERSONAL_KINDS = ("listens", "playlists", "audio")
NEED_A_LICENCE = ("listens", "documents")


@dataclass(frozen=True)
class Provenance:
    """One service or import. Nothing here names a folder, a key or a person."""

    name: str
    title: str
    imported: bool
    gave: list[str]
    updated: str | None
    licence: str
    credit: str
    homepage: str
    shareable: bool
    why_withheld: str
    official: bool  # false for a mirror or the sandbox
    checksum: str
    queries: dict[str, dict[str, int]]  # by kind, then state


def anonymous(evidence: Evidence) -> Evidence:
    """The same evidence with its imported sets under their public names."""
    return replace(evidence, renamed=public_names(evidence))


@per_evidence
def shareable(evidence: Evidence) -> Evidence:
    """Only the rows that may be passed on."""
    withheld = frozenset(origin.id for origin in live_origins(evidence.db) if why_withheld(origin))
    return replace(evidence, hidden=withheld) if withheld else evidence


@per_evidence
def private_words(evidence: Evidence) -> set[str]:
    """The tags outside the vocabulary that only withheld imports have. No result may quote them."""
    withheld = frozenset(
        o.id for o in evidence.origins("tags") if o.kind != SOURCE and why_withheld(o)
    )
    if not withheld:
        return set()
    words = {tag.name for tag in clean_tags(evidence).entries if tag.kind is Kind.OTHER}
    return words.difference(clean_tags(replace(evidence, hidden=withheld)).tags)


def is_nameable(evidence: Evidence, artists: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For artists outside the collection: false if only a private import knows of them."""
    if not any(origin.private for origin in live_origins(evidence.db)):
        return np.ones(len(artists), np.bool_)
    return np.isin(artists, evidence.artist_of_credit[public_credits(evidence.db)])


@per_evidence
def public_names(evidence: Evidence) -> dict[int, str]:
    """By origin. A set that is named after a path, or may be after a person, is "tags-1"…"""
    origins = origins_by_content(evidence.db)
    names = {
        origin.id: origin.name
        for origin in origins
        if origin.kind == SOURCE
        or origin.name == STATISTICS
        or (origin.named and origin.kind not in PERSONAL_KINDS)
    }
    taken, numbers = set(names.values()), defaultdict[str, Iterator[int]](lambda: count(1))
    for origin in origins:
        if origin.id not in names:
            numbered = (f"{origin.kind}-{number}" for number in numbers[origin.kind])
            names[origin.id] = next(name for name in numbered if name not in taken)
    return names


def why_withheld(origin: Origin) -> str:
    """Why an origin's rows may not be passed on; empty if they may."""
    if origin.kind == SOURCE:
        return _why_withheld_from(origin.name)
    if origin.kind == "audio":
        return "they are music files"
    if origin.name == STATISTICS:
        return "they are people's listening, which the dump's publisher already offers"
    if origin.private:
        return "they were imported with --private"
    if origin.licence:
        return "" if is_open(origin.licence) else "their licence is not known to be an open one"
    return "their import states no licence" if origin.kind in NEED_A_LICENCE else ""


@per_evidence
def provenance(evidence: Evidence) -> list[Provenance]:
    """The services, with any that have only pending queries so far; then the imports."""
    queries = tally(evidence.db)
    origins = origins_by_content(evidence.db)
    gave: dict[int, list[str]] = {origin.id: [] for origin in origins}
    for table in EVIDENCE_TABLES:
        for each in evidence.origins(table):
            gave[each.id].append(table)
    harvested = {origin.name: origin for origin in origins if origin.kind == SOURCE}
    found = []
    for name, service in SERVICES.items():
        origin = harvested.get(name)
        if name in queries or (origin and gave[origin.id]):
            found.append(
                Provenance(
                    name=name,
                    title=service.title,
                    imported=False,
                    gave=gave[origin.id] if origin else [],
                    updated=origin and _date(origin),
                    licence=service.licence,
                    credit=service.credit,
                    homepage=service.homepage,
                    shareable=not _why_withheld_from(name),
                    why_withheld=_why_withheld_from(name),
                    official=not origin or service.is_official(origin.location),
                    checksum="",
                    queries={kind: _states(n) for kind, n in queries.get(name, {}).items()},
                )
            )
    names = public_names(evidence)
    return found + [_imported(o, names[o.id], gave[o.id]) for o in origins if o.kind != SOURCE]


def withheld_note(evidence: Evidence) -> str | None:
    names, titles = public_names(evidence), defaultdict(list)
    with_rows = {origin.id for table in EVIDENCE_TABLES for origin in evidence.origins(table)}
    for origin in live_origins(evidence.db):
        if origin.id in with_rows and (why := why_withheld(origin)):
            is_service = origin.kind == SOURCE
            titles[why].append(SERVICES[origin.name].title if is_service else names[origin.id])
    if not titles:
        return None
    left_out = (
        f"Raw rows from {_some_of(whose)} are left out, because {why}."
        for why, whose in titles.items()
    )
    informed = "They did inform the results. `bandkin export` writes them for your own use."
    return " ".join([*left_out, informed])


def _some_of(names: list[str]) -> str:
    more = len(names) - NAMED_IN_A_NOTE
    return listed([*names[:NAMED_IN_A_NOTE], f"{more:,} more"] if more > 1 else names)


def public_settings(evidence: Evidence) -> dict[str, Any]:
    """The settings that shape the results: no key, contact, address or path."""
    config = evidence.config
    used = [source.name for source in provenance(evidence) if not source.imported]
    return {
        "sources": {name: _public(configured_source(config, name).settings) for name in used},
        "tags": config.tags.model_dump(mode="json"),
        "profiles": {name: _public(profile) for name, profile in config.profiles.items()},
    }


def _public(section: Any) -> dict[str, Any]:
    """Numbers, switches and lists only: free text is where a secret could be."""
    return {
        key: value
        for key, value in section
        if isinstance(value, int | float | tuple) or key == "language"
    }


def _why_withheld_from(source: str) -> str:
    if source == "opensearch":
        return "its queries name your sets of documents"
    forbidden = source in SERVICES and not SERVICES[source].shareable
    return "their terms forbid passing them on" if forbidden else ""


def _imported(origin: Origin, name: str, gave: list[str]) -> Provenance:
    return Provenance(
        name=name,
        title=name,
        imported=True,
        gave=gave,
        updated=_date(origin),
        licence=origin.licence,
        credit=origin.credit,
        homepage="",
        shareable=not why_withheld(origin),
        why_withheld=why_withheld(origin),
        official=True,
        checksum=origin.checksum,
        queries={},
    )


def _date(origin: Origin) -> str:
    return datetime.fromtimestamp(origin.updated_at, UTC).date().isoformat()


def _states(counts: Counter[State]) -> dict[str, int]:
    return {state.value: counts[state] for state in State}
