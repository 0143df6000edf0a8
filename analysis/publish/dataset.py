"""A folder that can be published and cited: the results, the report, and a manifest of both."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from analysis import formats
from analysis.evidence import Evidence
from analysis.genres.given import Genres
from analysis.publish import stored
from analysis.publish.findings import Findings
from analysis.publish.manifest import UNFINISHED, checksum, describe, read_manifest, write_manifest
from analysis.publish.provenance import shareable, withheld_note
from analysis.publish.report import Options, write_report
from analysis.table import Table
from crawler.atomic import replacing
from crawler.errors import BandkinError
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
TABLE_FILES = {f"{name}{ending}": name for name in RESULTS for ending in (".json", ".tsv")}
REPORT, MANIFEST = "report.html", "manifest.json"
NAMED_IN_A_NOTE = 10
SCHEMA = Path(formats.__file__).with_name("collection.schema.json")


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
    refuse_overwriting(folder)
    findings, options = Findings(evidence, genres), options or Options()
    tables = {}
    with progress("Analysing", len(RESULTS) + 1) as task:
        for name, result in RESULTS.items():
            task.note = name
            if (table := findings.if_possible(partial(result, findings))) is not None:
                tables[name] = table
            task.done += 1
        task.note = "report"
        write_manifest(folder / MANIFEST, UNFINISHED)
        write_report(findings, folder / REPORT, options)

    rows: dict[Path, int | None] = {folder / REPORT: None, folder / SCHEMA.name: None}
    with replacing(folder / SCHEMA.name) as file:
        file.write(SCHEMA.read_bytes())
    for file_name, name in TABLE_FILES.items():
        path = folder / file_name
        if name in tables:
            tables[name].save(path)
            rows[path] = len(tables[name])
        else:
            path.unlink(missing_ok=True)  # an earlier run's result would pass for this one's

    notes = [*findings.missing, *filter(None, [_unknown_note(findings), withheld_note(evidence)])]
    remarks = [options.notice, *notes] if options.notice else notes
    write_manifest(folder / MANIFEST, describe(findings, rows, remarks))
    return Dataset(folder, folder / REPORT, folder / MANIFEST, list(rows), tables, notes)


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


def refuse_overwriting(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise if the data set would replace an input, or a file that is the user's own work."""
    remedy = "Move it, or choose another --out."
    if folder.exists() and not folder.is_dir():
        raise BandkinError(f"{folder} is a file, not a folder. {remedy}")
    earlier = read_manifest(folder / MANIFEST)
    sources = [path for path in inputs if path.exists()]
    for name in (*TABLE_FILES, REPORT, MANIFEST, SCHEMA.name):
        path = folder / name
        if not path.exists():
            continue
        if any(map(path.samefile, sources)):
            raise BandkinError(f"The results would replace the input {path}. {remedy}")
        if earlier is None:
            raise BandkinError(f"{path} is not from an earlier run, and would be lost. {remedy}")
        if name in TABLE_FILES and "files" in earlier:
            written = earlier["files"].get(name, {}).get("sha256")
            if written != checksum(path):
                raise BandkinError(
                    f"{path} has changed since the last run, and would be lost. {remedy}"
                )
