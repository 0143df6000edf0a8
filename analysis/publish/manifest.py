"""What `manifest.json` says of a data set: what it was made from, and how."""

import platform
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from analysis.genres.methods import DEFAULT_METHOD
from analysis.publish.findings import Findings
from analysis.publish.provenance import provenance, public_settings
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import DEFAULT_TOP
from crawler import VERSION
from crawler.store.dumps import STATISTICS, read_dumps
from crawler.wording import day

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")


def describe(findings: Findings, results: list[str], notes: list[str]) -> dict[str, Any]:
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
        "software": {"bandkin": VERSION, "python": platform.python_version()}
        | {library: version(library) for library in LIBRARIES},
        "evidence_as_of": max((s.updated for s in sources if s.updated), default=None),
        "artists": evidence.artists.size,
        "settings": {"analysis": analysis, **public_settings(evidence)},
        "sources": [asdict(source) for source in sources],
        "dumps": [
            {"name": name, "title": title, "date": made_at and day(made_at), "licence": licence}
            for name, title, made_at, licence, _ in read_dumps(evidence.db)
        ],
        "withheld": [
            {
                "source": source.name,
                "rows": source.gave,
                "why": source.why_withheld,
                # The statistics also give each artist's number of listeners.
                "affects": ["artists", *results] if source.name == STATISTICS else results,
            }
            for source in sources
            if source.gave and source.why_withheld
        ],
        "notes": notes,
    }
