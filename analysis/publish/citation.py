"""`CITATION.cff`, in the Citation File Format 1.2.0, which GitHub, Zenodo and Zotero read."""

from collections.abc import Sequence
from typing import Any

import orjson

from analysis.publish.provenance import Provenance
from crawler import VERSION

CITATION = "CITATION.cff"


def citation(title: str, authors: Sequence[str], sources: Sequence[Provenance]) -> bytes:
    """Each value is JSON, which is YAML too."""
    software = {"type": "software", "title": "bandkin", "version": VERSION}
    references: list[dict[str, Any]] = [software | {"authors": [{"name": "The bandkin project"}]}]
    for source in (source for source in sources if source.credit):
        reference = {
            "type": "data",
            "title": source.credit,
            "authors": [{"name": source.credit if source.imported else source.title}],
            "url": source.homepage,
            "date-accessed": source.updated,
            "notes": source.licence and f"Licence: {source.licence}",
        }
        references.append({key: value for key, value in reference.items() if value})
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this data set, please cite it and its sources.",
        "type": "dataset",
        "title": title,
        "authors": [_author(name) for name in dict.fromkeys(authors or ["anonymous"])],
        "date-released": max((s.updated for s in sources if s.updated), default=None),
    }
    lines = [b"%b: %b" % (key.encode(), orjson.dumps(v)) for key, v in fields.items() if v]
    listed = dict.fromkeys(b"  - " + orjson.dumps(reference) for reference in references)
    return b"\n".join([*lines, b"references:", *listed, b""])


def _author(name: str) -> dict[str, str]:
    """A name of the form "Family, Given" is a person's; any other is cited as it is."""
    family, comma, given = (part.strip() for part in name.partition(","))
    return {"family-names": family, "given-names": given} if comma and given else {"name": name}
