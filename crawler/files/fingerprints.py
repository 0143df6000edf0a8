"""The files that some paths stand for, each with a digest of all that reading it depends on."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from io import BufferedIOBase
from pathlib import Path, PurePath
from typing import NamedTuple, cast

import orjson

from crawler import VERSION
from crawler.errors import UsageError
from crawler.files.cells import WORKBOOK_SUFFIXES
from crawler.files.finding import find_inputs
from crawler.files.inputs import Input, Options, PathLike, shown
from crawler.files.music import AUDIO_SUFFIXES
from crawler.files.path_lists import linked_files
from crawler.store.import_files import ImportFile


class Selection(NamedTuple):
    """What one import is given."""

    paths: list[Path]  # absolute and sorted; empty for a pipe, which has no successor
    sources: list[Input]
    options: Options

    @property
    def location(self) -> str:
        return "\n".join(shown(path) + sheet_suffix(self.options) for path in self.paths)

    def fingerprints(self) -> dict[ImportFile, Input]:
        options = options_json(self.options)
        return {ImportFile(_path(each), _digest(each), options): each for each in self.sources}


def select(
    paths: Sequence[PathLike | Input], suffixes: Collection[str], options: Options
) -> Selection:
    found = {
        path.path if isinstance(path, Input) else Path(path).expanduser().resolve(): inputs
        for path in paths
        if (inputs := find_inputs(path, suffixes, options))
    }
    sources = [source for path in sorted(found) for source in found[path]]
    if any(source.spool for source in sources):
        return Selection([], sources, options)
    if options.sheet and not any(source.suffix in WORKBOOK_SUFFIXES for source in sources):
        raise UsageError(f"{paths[0]} is no workbook, so it has no sheets. Leave out --sheet.")
    return Selection(sorted(found), sources, options)


def sheet_suffix(options: Options) -> str:
    return f"#{options.sheet}" if options.sheet else ""


def options_json(options: Options) -> str:
    columns = {role: shown(str(column)) for role, column in options.columns.items()}
    fields = {"columns": columns, "sheet": options.sheet, "encoding": options.encoding}
    return orjson.dumps(fields, option=orjson.OPT_SORT_KEYS).decode()


def checksum(files: Iterable[ImportFile]) -> str:
    """Of a set. A file's name counts, since it can be a title, a listener or an artist."""
    contents = sorted((PurePath(path).name, digest, options) for path, digest, options in files)
    return hashlib.sha256(orjson.dumps([VERSION, contents])).hexdigest()


def _path(source: Input) -> str:
    if source.spool:
        return ""
    return shown(source.path.resolve() / source.member) + sheet_suffix(source.options)


def _digest(source: Input) -> str:
    if source.suffix in AUDIO_SUFFIXES and not source.member:
        return _stamp(source.path)
    with source.open_packed() as file:
        digest = hashlib.file_digest(cast(BufferedIOBase, file), "sha256")
    for path in linked_files(source):
        digest.update(_stamp(path).encode())
    return digest.hexdigest()


def _stamp(music: Path) -> str:
    """Music is too large to hash. Taggers may keep a file's size and mtime, but not its ctime."""
    status = music.stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
