"""Writing a table in the format that a file's extension names.

A format is a function `(table, file)` and one line in `FORMATS`. Writers load on first use.
"""

import gzip
import os
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from crawler.atomic import replacing
from crawler.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    from analysis.table import Table

FORMATS = {
    ".tsv": "delimited:write_tsv",
    ".csv": "delimited:write_csv",
    ".jsonl": "collection:write_json_lines",
    ".json": "collection:write_collection",
}
GZIP_LEVEL = 3  # higher levels take twice the time to save a tenth of the size


def format_of(path: str | os.PathLike[str]) -> str:
    """The extension that picks the format. It is cheap: call it before any long work."""
    extension = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if extension not in FORMATS:
        raise UsageError(
            f"{path}: the extension names no format.{did_you_mean(extension, FORMATS)}"
            f" Choose from: {', '.join(FORMATS)}."
        )
    refuse_folder(Path(path))
    return extension


def refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the name of a file.")


def save(table: "Table", path: str | os.PathLike[str]) -> None:
    """Replace the file atomically. A further `.gz` compresses it."""
    write = resolve_name(f"{__name__}.{FORMATS[format_of(path)]}")
    path = Path(path)
    with replacing(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as compressed:
                write(table, compressed)
        else:
            write(table, file)
