"""A folder that can be published and cited: the results, the report, and a manifest of both."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from analysis import formats
from analysis.evidence import Evidence
from analysis.genres.given import Genres
from analysis.publish import stored
from analysis.publish.citation import CITATION, citation
from analysis.publish.findings import Findings
from analysis.publish.folder import DATA_SET, MANIFEST, refuse_overwriting, replacing_folder
from analysis.publish.manifest import describe
from analysis.publish.provenance import (
    NAMED_IN_A_NOTE,
    anonymous,
    provenance,
    shareable,
    withheld_note,
)
from analysis.publish.report import Options, write_report
from analysis.publish.settings import SETTINGS_FILE, settings_text
from analysis.publish.shared_store import public_document_sets, write_shared_store
from analysis.table import Table
from crawler.files.lists import SYNONYM
from crawler.progress import progress
from crawler.store.sharing import SHARED_STORE
from crawler.wording import counted

RESULTS: dict[str, Callable[[Findings], Table]] = {
    "artists": lambda found: stored.artists_table(found.evidence),
    "tags": lambda found: stored.tags_table(shareable(found.evidence)),
    "playlists": lambda found: stored.playlists_table(shareable(found.evidence), public=True),
    "listens": lambda found: stored.listens_table(shareable(found.evidence), public=True),
    "similar-lists": lambda found: stored.similar_lists_table(shareable(found.evidence)),
    "similar": lambda found: found.similar,
    "discoveries": lambda found: found.discoveries,
    "genres": lambda found: found.genres,
    "styles": lambda found: found.styles,
    "clusters": lambda found: found.clusters,
}
ENDINGS = (".json", ".tsv")
STORED = ("artists", "tags", "playlists", "listens", "similar-lists")
OMITTED_IF_EMPTY = ("listens", "similar-lists", "discoveries", "styles")
REPORT, GENRE_LIST = "report.html", "genre-list.txt"
SCHEMA = Path(formats.__file__).with_name("collection.schema.json")
FILES = (
    *(name + ending for name in RESULTS for ending in ENDINGS),
    REPORT,
    SCHEMA.name,
    SHARED_STORE,
    SETTINGS_FILE,
    CITATION,
    GENRE_LIST,
)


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
    authors: Sequence[str] = (),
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
            table = findings.if_possible(partial(result, findings))
            if table is not None and (len(table) or name not in OMITTED_IF_EMPTY):
                tables[name] = table
                for ending in ENDINGS:
                    table.save(draft.path / f"{name}{ending}")
                    draft.rows[f"{name}{ending}"] = len(table)
            task.done += 1
        task.note = "report"
        write_report(findings, draft.path / REPORT, options)
        write_shared_store(findings.evidence, draft.path / SHARED_STORE, genres)
        for name, content in {**_companions(findings, options, authors), **(further or {})}.items():
            (draft.path / name).write_bytes(content)
        notes = [
            *findings.missing,
            *filter(None, [_unknown_note(findings), withheld_note(evidence)]),
        ]
        results = [name for name in tables if name not in STORED]
        draft.description = describe(
            findings, [*results, "report"], [options.notice, *notes] if options.notice else notes
        )
        files = [folder / file.name for file in sorted(draft.path.iterdir())]
    return Dataset(folder, folder / REPORT, folder / MANIFEST, files, tables, notes)


def _companions(findings: Findings, options: Options, authors: Sequence[str]) -> dict[str, bytes]:
    evidence = findings.evidence
    files = {
        SCHEMA.name: SCHEMA.read_bytes(),
        SETTINGS_FILE: settings_text(evidence.config, public_document_sets(evidence)),
        CITATION: citation(options.title, authors, provenance(evidence)),
    }
    if findings.genre_names:
        lines = (f" {SYNONYM} ".join(names) + "\n" for names in findings.genre_names)
        files[GENRE_LIST] = "".join(lines).encode()
    return files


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
