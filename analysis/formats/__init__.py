"""Writing a table in the format that a file's extension names.

A format is a function `(table, file)` and one line in `FORMATS`. Writers load on first use.
"""

import gzip
import os
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from crawler.atomic import replacing
from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.progress import log

if TYPE_CHECKING:
    from analysis.formats.frame import Frame

FORMATS = {
    ".tsv": "delimited:write_tsv",
    ".csv": "delimited:write_csv",
    ".jsonl": "collection:write_json_lines",
    ".json": "collection:write_collection",
    ".arff": "arff:write_arff",
    ".xml": "ace:write_values",
    ".gexf": "gexf:write_gexf",
    ".npz": "features:write_npz",
}
# Further files that a format writes beside the first, where the table has something for them.
COMPANIONS = {
    ".xml": {
        ".definitions.xml": "ace:write_definitions",
        ".classes.xml": "ace:write_classes",
        ".taxonomy.xml": "ace:write_taxonomy",
    }
}
GZIP_LEVEL = 3  # higher levels take twice the time to save a tenth of the size


class NothingToWrite(BandkinError):
    """The format has no valid file for this table."""


def format_of(path: str | os.PathLike[str]) -> str:
    """The extension that picks the format. It is cheap: call it before any long work."""
    extension = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if extension not in FORMATS:
        raise UsageError(
            f"{path}: the extension names no format.{did_you_mean(extension, FORMATS)}"
            f" Choose from: {', '.join(FORMATS)}."
        )
    if extension == ".npz" and _is_gzip(Path(path)):
        raise UsageError(f"{path}: an .npz file is compressed already. Leave out the .gz.")
    refuse_folder(Path(path))
    return extension


def refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the name of a file.")


def save(table: "Frame", path: str | os.PathLike[str]) -> None:
    """Replace the file atomically. A further `.gz` compresses it."""
    extension, path = format_of(path), Path(path)
    _write(table, path, FORMATS[extension])
    start = path.name.lower().rindex(extension)
    stem, compression = path.name[:start], path.name[start + len(extension) :]
    for ending, writer in COMPANIONS.get(extension, {}).items():
        companion = path.with_name(stem + ending + compression)
        with suppress(NothingToWrite):
            _write(table, companion, writer)
            log.info("Wrote %s.", companion)


def _write(table: "Frame", path: Path, writer: str) -> None:
    write = resolve_name(f"{__name__}.{writer}")
    with replacing(path) as file:
        if _is_gzip(path):
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as compressed:
                write(table, compressed)
        else:
            write(table, file)


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"
