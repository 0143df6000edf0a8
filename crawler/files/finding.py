"""From a path to the files that it stands for: itself, a folder's, an archive's or a pipe."""

import os
import shutil
import sys
import tempfile
import weakref
import zipfile
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.files.frames import json_lines, rows_in_memory
from crawler.files.inputs import NO_OPTIONS, UNPACKING_ERRORS, Input, Options, PathLike, shown

STANDARD_INPUT = "-"


def as_input(path: PathLike | Input, options: Options | None = None) -> Input:
    """One file; "-" is standard input. A zip archive must hold just one file."""
    if isinstance(path, Input):
        return path
    if table := in_memory(path, options):
        return table
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"Give a file or a table with named columns, not {path!r:.60}.")
    if Path(path).expanduser().is_dir():
        raise BandkinError(f"{path} is a folder. Give a file.")
    found = find_inputs(path, None, options)
    if len(found) > 1:
        raise BandkinError(f"{path} holds {len(found)} files. Unpack it and give one of them.")
    return found[0]


def find_inputs(
    path: PathLike | Input, suffixes: Collection[str] | None, options: Options | None = None
) -> list[Input]:
    """The file at `path`; or, in a folder or zip archive, those with these extensions, sorted."""
    if isinstance(path, Input):
        return [path]
    blank = Input(Path(path).expanduser(), shown(path), options=options or NO_OPTIONS)
    if os.fspath(path) == STANDARD_INPUT:
        return [_spooled(sys.stdin.buffer, replace(blank, name="stdin"))]
    if not blank.path.exists():
        if blank.path.is_symlink():
            raise blank.error("it is a link to a file that is not there.")
        folder = blank.path.parent
        others = [other.name for other in folder.iterdir()] if folder.is_dir() else []
        raise blank.error(f"no such file or folder.{did_you_mean(blank.path.name, others)}")
    if blank.path.is_dir():
        found = [replace(blank, path=file, name=shown(file)) for file in walk(blank.path)]
    elif not blank.path.is_file():
        with blank.path.open("rb") as pipe:
            return [_spooled(pipe, blank)]
    elif blank.suffix == ".zip":
        found = _members(blank)
    else:
        return [blank]
    wanted = [
        replace(source, found=True)
        for source in found
        if suffixes is None or source.suffix in suffixes
    ]
    if not wanted:
        raise blank.error(f"it holds no {', '.join(sorted(suffixes or ['']))} files.")
    return wanted


def in_memory(data: Any, options: Options | None = None) -> Input | None:
    """A data frame, a mapping of columns or a list of dicts as an input. None for anything else."""
    if isinstance(data, str | os.PathLike) or (rows := rows_in_memory(data)) is None:
        return None
    return _spooled(json_lines(rows), Input(Path(), "rows.jsonl", options=options or NO_OPTIONS))


def walk(folder: Path) -> list[Path]:
    """Every visible file under `folder`, sorted. Links are followed, but to no folder twice."""
    files, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_is_visible, folders))
        files += [Path(parent, name) for name in filter(_is_visible, names)]
    return sorted(filter(Path.is_file, files))


def size_on_disk(sources: Iterable[Input]) -> int:
    return sum(source.size for source in sources)


def _is_visible(name: str) -> bool:
    # "...And Justice for All" is an album; "~$" starts the lock files of Excel.
    return name.startswith(("..", ".scrobbler")) or not name.startswith((".", "~$", "__MACOSX"))


def _raise(error: OSError) -> None:
    raise error


def _members(source: Input) -> list[Input]:
    try:
        archive = zipfile.ZipFile(source.path)
        names = sorted(name for name in archive.namelist() if not name.endswith("/"))
        for name in names:
            archive.open(name).close()  # fails on a password or an unknown compression
    except (*UNPACKING_ERRORS, RuntimeError, ValueError) as error:
        raise source.error(f"cannot be unpacked ({error}). Unpack it yourself.") from None
    # zipfile reads no more of a member than the size that the archive states for it.
    source.check_expansion(sum(member.file_size for member in archive.infolist()), source.size)
    return [
        replace(source, member=name, archive=archive, name=f"{source}/{name}")
        for name in names
        if all(map(_is_visible, PurePath(name).parts))
    ]


def _spooled(pipe: Iterable[bytes], source: Input) -> Input:
    spool = _Spool()
    with spool.path.open("wb") as copy:
        copy.writelines(pipe)
    return replace(source, path=spool.path, spool=spool)


class _Spool:
    """A temporary file that lasts as long as an input refers to it."""

    def __init__(self) -> None:
        folder = tempfile.mkdtemp(prefix="bandkin-")
        self.path = Path(folder, "pipe")
        weakref.finalize(self, shutil.rmtree, folder)
