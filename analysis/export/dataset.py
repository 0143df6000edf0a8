"""A folder that can be published and cited: the results, the report, and a manifest of both."""

import hashlib
import platform
from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson

from analysis.evidence import Evidence
from analysis.export import stored
from analysis.export.findings import Findings
from analysis.export.provenance import provenance, public_settings, shareable, withheld_note
from analysis.genres.given import Genres
from analysis.genres.methods import DEFAULT_METHOD
from analysis.report import Options, write_report
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import DEFAULT_TOP
from analysis.table import Table
from crawler import VERSION
from crawler.atomic import replacing
from crawler.progress import progress

MANIFEST_VERSION = 1
EXTENSIONS = (".json", ".tsv")
LIBRARIES = ("numpy", "scipy", "scikit-learn", "scikit-network", "numba")
SCHEMA = Path(__file__).with_name("collection.schema.json")


@dataclass(frozen=True)
class Dataset:
    """`tables` holds "similar", "genres", "clusters" and so on, where the evidence allowed them."""

    folder: Path
    report: Path
    manifest: Path
    files: list[Path]  # all but the manifest
    tables: dict[str, Table]
    notes: list[str]  # what is missing or left out, and why


def write_dataset(
    evidence: Evidence,
    folder: Path,
    *,
    genres: Genres | None = None,
    options: Options | None = None,
) -> Dataset:
    """Analyse whatever evidence there is. Raw rows that may not be passed on stay out."""
    folder.mkdir(parents=True, exist_ok=True)
    findings, public = Findings(evidence, genres), shareable(evidence)
    results: dict[str, Callable[[], Table]] = {
        "artists": lambda: stored.artists_table(evidence),
        "tags": lambda: stored.tags_table(public),
        "playlists": lambda: stored.playlists_table(public),
        "similar": lambda: findings.similar,
        "genres": lambda: findings.genres,
        "clusters": lambda: findings.clusters,
    }
    report, manifest = folder / "report.html", folder / "manifest.json"
    with progress("Analysing", len(results) + 1) as task:
        tables = {}
        for task.note, result in results.items():
            if (table := findings.if_possible(result)) is not None:
                tables[task.note] = table
            task.done += 1
        task.note = "report"
        write_report(findings, report, options)

    earlier = _listed_files(manifest)
    rows: dict[Path, int | None] = {report: None}
    for name, table in tables.items():
        for path in (folder / f"{name}{extension}" for extension in EXTENSIONS):
            table.save(path)
            rows[path] = len(table)
    with replacing(folder / SCHEMA.name) as file:
        file.write(SCHEMA.read_bytes())
    rows[folder / SCHEMA.name] = None
    # A result of an earlier run would pass for one of this run. Files changed since are the user's.
    for path in (folder / f"{name}{ext}" for name in results.keys() - tables for ext in EXTENSIONS):
        if path.is_file() and earlier.get(path.name) == _checksum(path):
            path.unlink()

    notes = [*findings.missing, *filter(None, [withheld_note(evidence)])]
    described = _manifest(findings, rows, [*filter(None, [options and options.notice]), *notes])
    with replacing(manifest) as file:
        file.write(orjson.dumps(described, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return Dataset(folder, report, manifest, list(rows), tables, notes)


def _manifest(findings: Findings, rows: dict[Path, int | None], notes: list[str]) -> dict[str, Any]:
    """It has no time of writing, so that the same data gives the same bytes."""
    evidence = findings.evidence
    sources = provenance(evidence)
    analysis = {
        "measure": DEFAULT_MEASURE,
        "top": DEFAULT_TOP,
        "method": DEFAULT_METHOD,
        "genres": findings.genre_names,
    }
    return {
        "version": MANIFEST_VERSION,
        "software": {"bandkin": VERSION, "python": platform.python_version()}
        | {library: version(library) for library in LIBRARIES},
        "evidence_as_of": max((s.updated for s in sources if s.updated), default=None),
        "artists": evidence.artists.size,
        "settings": {"analysis": analysis, **public_settings(evidence)},
        "sources": [asdict(source) for source in sources],
        "notes": notes,
        "files": {
            path.name: {"bytes": path.stat().st_size, "rows": count, "sha256": _checksum(path)}
            for path, count in rows.items()
        },
    }


def _listed_files(manifest: Path) -> dict[str, str]:
    """The checksums in an earlier manifest, if there is one of ours."""
    try:
        listed = orjson.loads(manifest.read_bytes())["files"]
        return {name: facts["sha256"] for name, facts in listed.items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
