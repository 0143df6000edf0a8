"""`manifest.json`: what a data set was made from, and a checksum of each of its files."""

import hashlib
import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson

from analysis.genres.methods import DEFAULT_METHOD
from analysis.publish.findings import Findings
from analysis.publish.provenance import provenance, public_settings
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import DEFAULT_TOP
from crawler import VERSION
from crawler.atomic import replacing

MANIFEST_VERSION = 1
LIBRARIES = ("numpy", "scipy", "scikit-learn", "scikit-network", "numba")
# It stands in the folder while the files are replaced, so that no checksum is ever a wrong one.
UNFINISHED = {"version": MANIFEST_VERSION, "software": {"bandkin": VERSION}, "unfinished": True}


def describe(findings: Findings, rows: dict[Path, int | None], notes: list[str]) -> dict[str, Any]:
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
            path.name: {"bytes": path.stat().st_size, "rows": count, "sha256": checksum(path)}
            for path, count in rows.items()
        },
    }


def write_manifest(path: Path, manifest: dict[str, Any]) -> None:
    with replacing(path) as file:
        file.write(orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def read_manifest(path: Path) -> dict[str, Any] | None:
    """None unless the file is a manifest of ours."""
    try:
        manifest: dict[str, Any] = orjson.loads(path.read_bytes())
        return manifest if "bandkin" in manifest["software"] else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
