"""Writing a table in the format that a file's extension names.

A format is a function `(table, file)` and one line in `FORMATS`. Writers load on first use.
"""

import gzip
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO

from crawler.atomic import clear_partials, replacing
from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.outputs import refuse_replacing_edits, with_checksum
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
    ".parquet": "arrow:write_parquet",
    ".arrow": "arrow:write_arrow",
    ".m3u": "playlists:write_m3u",
    ".m3u8": "playlists:write_m3u",
    ".xspf": "playlists:write_xspf",
}
# Further files that a format writes beside the first, where the table has something for them.
COMPANIONS = {
    ".xml": {
        ".definitions.xml": "ace:write_definitions",
        ".classes.xml": "ace:write_classes",
        ".taxonomy.xml": "ace:write_taxonomy",
    }
}
PLAYLISTS = (".m3u", ".m3u8", ".xspf")
BINARY = (".npz", ".parquet", ".arrow")
GZIP_LEVEL = 3  # higher levels take twice the time to save a tenth of the size


class NothingToWrite(BandkinError):
    """The format has no valid file for this table."""


def format_of(path: str | os.PathLike[str]) -> str:
    """The extension that picks the format, if `path` may be written. Call it before long work."""
    extension = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if extension not in FORMATS:
        raise UsageError(
            f"{path}: the extension names no format.{did_you_mean(extension, FORMATS)}"
            f" Choose from: {', '.join(FORMATS)}."
        )
    if extension in BINARY and _is_gzip(Path(path)):
        raise UsageError(f"{path}: no program reads {extension} through gzip. Leave out the .gz.")
    refuse_folder(Path(path))
    for companion in companions(Path(path)):
        refuse_replacing_edits(companion)
    return extension


def refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the name of a file.")


def companions(path: Path) -> dict[Path, str]:
    """The further files that saving to `path` may write, and their writers."""
    for extension, writers in COMPANIONS.items():
        if path.name.lower().removesuffix(".gz").endswith(extension):
            start = path.name.lower().rindex(extension)
            stem, compression = path.name[:start], path.name[start + len(extension) :]
            return {path.with_name(stem + end + compression): w for end, w in writers.items()}
    return {}


def save(table: "Frame", path: str | os.PathLike[str]) -> None:
    """Replace the file atomically. A further `.gz` compresses it."""
    extension, path = format_of(path), Path(path)
    clear_partials(path.parent)
    with _opened(path) as file:
        _writer(FORMATS[extension])(table, file)
    for companion, writer in companions(path).items():
        try:
            _writer(writer)(table, content := io.BytesIO())
        except NothingToWrite:
            companion.unlink(missing_ok=True)  # an earlier table's would pass for this one's
            continue
        with _opened(companion) as file:
            file.write(with_checksum(content.getvalue()))
        log.info("Wrote %s.", companion)


def _writer(name: str) -> Callable[["Frame", io.BufferedIOBase | BinaryIO], None]:
    return resolve_name(f"{__name__}.{name}")  # type: ignore[no-any-return]


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase | BinaryIO]:
    with replacing(path) as file:
        if _is_gzip(path):
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as compressed:
                yield compressed
        else:
            yield file


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"
