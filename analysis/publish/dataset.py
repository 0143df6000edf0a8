"""A folder that can be published and cited: the results, the report, and a manifest of both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from analysis import formats
from analysis.evidence import Evidence
from analysis.genres.given import Genres
from analysis.publish import stored
from analysis.publish.findings import Findings
from analysis.publish.folder import DATA_SET, MANIFEST, refuse_overwriting, replacing_folder
from analysis.publish.manifest import describe
from analysis.publish.provenance import anonymous, shareable, withheld_note
from analysis.publish.report import Options, write_report
from analysis.table import Table
from crawler.progress import progress
from crawler.wording import counted

RESULTS: dict[str, Callable[[Findings], Table]] = {
    "artists": lambda found: stored.artists_table(found.evidence),
    "tags": lambda found: stored.tags_table(shareable(found.evidence)),
    "playlists": lambda found: stored.playlists_table(shareable(found.evidence), public=True),
    "similar": lambda found: found.similar,
    "genres": lambda found: found.genres,
    "clusters": lambda found: found.clusters,
}
ENDINGS = (".json", ".tsv")
REPORT = "report.html"
NAMED_IN_A_NOTE = 10
SCHEMA = Path(formats.__file__).with_name("collection.schema.json")
FILES = (*(name + ending for name in RESULTS for ending in ENDINGS), REPORT, SCHEMA.name)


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
    kind: str = DATA_SET,
    further: Mapping[str, bytes] | None = None,
) -> Dataset:
    """Analyse whatever evidence there is. Raw rows that may not be passed on stay out."""
    refuse_overwriting(folder, kind, FILES)
    findings, options = Findings(anonymous(evidence), genres), options or Options()
    tables = {}
    with replacing_folder(folder, kind) as draft, progress("Analysing", len(RESULTS) + 1) as task:
        for name, result in RESULTS.items():
            task.note = name
            if (table := findings.if_possible(partial(result, findings))) is not None:
                tables[name] = table
                for ending in ENDINGS:
                    table.save(draft.path / f"{name}{ending}")
                    draft.rows[f"{name}{ending}"] = len(table)
            task.done += 1
        task.note = "report"
        write_report(findings, draft.path / REPORT, options)
        for name, content in {SCHEMA.name: SCHEMA.read_bytes(), **(further or {})}.items():
            (draft.path / name).write_bytes(content)
        notes = [
            *findings.missing,
            *filter(None, [_unknown_note(findings), withheld_note(evidence)]),
        ]
        draft.description = describe(
            findings, [options.notice, *notes] if options.notice else notes
        )
        files = [folder / file.name for file in sorted(draft.path.iterdir())]
    return Dataset(folder, folder / REPORT, folder / MANIFEST, files, tables, notes)


def _unknown_note(findings: Findings) -> str | None:
    if not findings.items_per_artist:
        return None
    unknown = np.flatnonzero(np.sum(list(findings.items_per_artist.values()), axis=0) == 0)
    if not len(unknown):
        return None
    names = ", ".join(findings.evidence.artists.names[n] for n in unknown[:NAMED_IN_A_NOTE])
    return (
        f"Nothing is known about {counted(len(unknown), 'artist')}:"
        f" {names}{'…' if len(unknown) > NAMED_IN_A_NOTE else '.'}"
        " `bandkin remove NAME` takes out a misspelled one."
    )
