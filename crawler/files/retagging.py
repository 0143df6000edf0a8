"""Writing genres into music files so that no file is ever half written, and taking that back.

A file is copied, the copy is changed and checked, and then takes its place. The journal has the
old values of all the files before the first of them is touched.
"""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from mutagen import MutagenError

from crawler.atomic import clear_partials, partial_beside
from crawler.errors import BandkinError
from crawler.files.genre_tags import (
    GenreField,
    read_genre_field,
    same_genres,
    with_genres,
    write_genre_field,
)
from crawler.files.splicing import Unwritable
from crawler.progress import progress
from crawler.store.retag_journal import Entry, Journal, open_journal

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
EDITED = "it was edited since"


class Outcome(NamedTuple):
    file: Path
    problem: str = ""  # why it was left as it is


def obstacle(file: Path, folder: Path) -> str:
    """Why a file that was found in `folder` must not be written; empty if it may be."""
    real, status = file.resolve(), file.stat()
    if not real.is_relative_to(folder.resolve()):
        return "it is a link to a file outside the folder"
    if status.st_nlink > 1:
        return "it has hard links, which would keep the old tags"
    if not status.st_mode & stat.S_IWUSR or not os.access(real, os.W_OK):
        return "it is read-only"
    if not real.parent.stat().st_mode & stat.S_IWUSR or not os.access(real.parent, os.W_OK):
        return "its folder is read-only"
    return ""


def write_genres(
    state: Path, folder: Path, genres: Mapping[Path, Sequence[str]]
) -> Iterator[Outcome]:
    """Give each file, by its real path, its genres."""
    planned = {}
    for file, values in genres.items():
        problems: list[str] = []
        with _collecting(problems, file), file.open("rb") as music:
            old = read_genre_field(music, file.suffix.lower())
            planned[file] = old, with_genres(old, values)
        yield from (Outcome(file, problem) for problem in problems)
    with open_journal(state) as journal, progress("Writing genres", len(planned)) as task:
        run = journal.start(folder.resolve(), {file: old for file, (old, _) in planned.items()})
        for each in {file.parent for file in planned}:
            clear_partials(each)
        for file, (old, new) in planned.items():
            problems = []
            with _collecting(problems, file):
                _rewrite(file, old, new, lambda *digests: journal.writing(run, file, *digests))  # noqa: B023
            task.done += 1
            yield Outcome(file, *problems)
        journal.finish(run)


def undo_genres(state: Path, folder: Path, files: Sequence[Path]) -> Iterator[Outcome]:
    """Take back the last writing to `files`, the real paths of the music in `folder`."""
    with open_journal(state) as journal:
        places = _places(journal.entries(), folder.resolve(), files)
        last = max((entry.run for entry in places), default=None)
        places = {entry: file for entry, file in places.items() if entry.run == last}
        for each in {file.parent for file in places.values()}:
            clear_partials(each)
        with progress("Restoring genres", len(places)) as task:
            for entry, file in places.items():
                problems: list[str] = []
                with _collecting(problems, file):
                    problems += _restore(journal, entry, file, folder)
                task.done += 1
                yield Outcome(file, *problems)


def _restore(journal: Journal, entry: Entry, file: Path, folder: Path) -> list[str]:
    if not file.is_file():
        journal.close(entry)
        return ["it is gone"]
    with file.open("rb") as music:
        present, digest = read_genre_field(music, file.suffix.lower()), _digest(music)
    if same_genres(present, entry.old):  # an earlier undo was killed just after restoring it
        journal.close(entry)
        return []
    if digest not in entry.written:
        journal.close(entry)
        return [EDITED]
    if problem := obstacle(file, folder):
        return [problem]
    _rewrite(file, present, entry.old, lambda _, new, size: journal.restoring(entry, new, size))
    journal.close(entry)
    return []


def _places(entries: list[Entry], folder: Path, files: Sequence[Path]) -> dict[Entry, Path]:
    """Where the file of each entry is now, if in the folder. A moved one is known by content."""
    moved = {d: entry for entry in entries if not entry.file.exists() for d in entry.written}
    sizes = {size for entry in moved.values() for size in entry.sizes}
    places = {entry: entry.file for entry in entries if entry.file.is_relative_to(folder)}
    for file in files if moved else ():
        if file.stat().st_size in sizes:
            with file.open("rb") as music:
                if entry := moved.pop(_digest(music), None):
                    places[entry] = file
    return places


def _rewrite(
    file: Path, old: GenreField, new: GenreField, record: Callable[[str, str, int], None]
) -> None:
    """`record` gets the old digest, and the new one with its size, before the file is replaced."""
    status, suffix = file.stat(), file.suffix.lower()
    with partial_beside(file) as partial:
        partial.touch(0o600)
        shutil.copyfile(file, partial)
        with partial.open("r+b") as copy:
            before = _digest(copy)
            if read_genre_field(copy, suffix) != old:
                raise Unwritable("another program changed it meanwhile")
            write_genre_field(copy, suffix, new)
            after = _digest(copy)
            os.fsync(copy.fileno())
        with suppress(OSError):  # some file systems have neither owners nor modes
            if hasattr(os, "chown"):
                os.chown(partial, status.st_uid, status.st_gid)
        with suppress(OSError):
            shutil.copystat(file, partial)
        os.utime(partial)  # players rescan a file when its date changes
        record(before, after, partial.stat().st_size)
        if file.stat().st_ctime_ns != status.st_ctime_ns:
            raise Unwritable("another program changed it meanwhile")
        partial.replace(file)


def _digest(file: BufferedIOBase) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _collecting(problems: list[str], file: Path) -> Iterator[None]:
    """One bad file holds back no other, but a full disk stops them all."""
    try:
        yield
    except Unwritable as problem:
        problems.append(str(problem))
    except (MutagenError, OSError, ValueError, OverflowError) as error:
        cause = error.args[0] if isinstance(error, MutagenError) and error.args else error
        if getattr(cause, "errno", None) in _NO_ROOM:
            raise BandkinError(
                f"{file}: there is no room for a copy of it. Every file is whole: free some space"
                " and run the command again, or take it back with --undo."
            ) from None
        problems.append(getattr(cause, "strerror", None) or f"its tags cannot be read ({cause})")
