"""Where the evidence came from, on what terms, and how much of it is still to come."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from analysis.evidence import Evidence, per_evidence
from crawler.sources.configured import configured_source
from crawler.sources.registry import SERVICES
from crawler.store.origins import SOURCE, Origin, live_origins
from crawler.store.queries import State, tally

EVIDENCE_TABLES = ("tags", "similar", "playlists", "listens", "documents", "tracks", "hit_counts")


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
    official: bool  # false for a mirror or the sandbox
    checksum: str
    queries: dict[str, dict[str, int]]  # by kind, then state


class ShareableEvidence(Evidence):
    """The same snapshot without the rows that may not be passed on."""

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence.db, evidence.config)
        self.artists = evidence.artists
        # Whatever is cached from this part must never be taken for the whole.
        self.revision = f"{evidence.revision} shareable"

    def origins(self, table: str) -> list[Origin]:
        return list(filter(_is_shareable, super().origins(table)))


@per_evidence
def shareable(evidence: Evidence) -> Evidence:
    everything = all(map(_is_shareable, live_origins(evidence.db)))
    return evidence if everything else ShareableEvidence(evidence)


@per_evidence
def provenance(evidence: Evidence) -> list[Provenance]:
    """The services, with any that have only pending queries so far; then the imports."""
    queries = tally(evidence.db)
    origins = live_origins(evidence.db)
    gave: dict[int, list[str]] = {origin.id: [] for origin in origins}
    for table in EVIDENCE_TABLES:
        for giver in evidence.origins(table):
            gave[giver.id].append(table)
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
                    shareable=service.shareable,
                    official=not origin or service.is_official(origin.location),
                    checksum="",
                    queries={kind: _states(n) for kind, n in queries.get(name, {}).items()},
                )
            )
    return found + [_imported(o, gave[o.id]) for o in origins if o.kind != SOURCE]


def withheld_note(evidence: Evidence) -> str | None:
    titles = [
        source.title for source in provenance(evidence) if source.gave and not source.shareable
    ]
    if not titles:
        return None
    return (
        f"Raw rows from {' and '.join(titles)} are left out, because their terms forbid passing"
        " them on. They did inform the results. `bandkin export` writes them for your own use."
    )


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


def _imported(origin: Origin, gave: list[str]) -> Provenance:
    return Provenance(
        name=origin.name,
        title=origin.name,
        imported=True,
        gave=gave,
        updated=_date(origin),
        licence=origin.licence,
        credit="",
        homepage="",
        shareable=True,
        official=True,
        checksum=origin.checksum,
        queries={},
    )


def _is_shareable(origin: Origin) -> bool:
    service = SERVICES.get(origin.name) if origin.kind == SOURCE else None
    return service is None or service.shareable


def _date(origin: Origin) -> str:
    return datetime.fromtimestamp(origin.updated_at, UTC).date().isoformat()


def _states(counts: Counter[State]) -> dict[str, int]:
    return {state.value: counts[state] for state in State}
