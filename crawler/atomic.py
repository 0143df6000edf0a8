"""Replacing a file so that a reader sees the old one or the new one, never half of one."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PARTIAL = re.compile(r"\..+\.(?:(\d{1,9})-)?[0-9a-f]{8}\.partial")
_in_use: set[str] = set()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with partial_beside(path) as partial:
        with partial.open("w+b") as file:
            if path.exists():  # a file kept private, as one with keys may be, stays so
                shutil.copymode(path, partial)
            yield file
        partial.replace(path)


@contextmanager
def partial_beside(path: Path) -> Iterator[Path]:
    """A free, hidden name in the same folder. The file or folder made there lasts for the block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:50]}.{os.getpid()}-{secrets.token_hex(4)}.partial")
    _in_use.add(partial.name)
    try:
        yield partial
    finally:
        _delete(partial)
        _in_use.discard(partial.name)


def clear_partials(folder: Path) -> None:
    """Delete what killed processes left half written."""
    for path in folder.glob(".*.partial"):
        named = _PARTIAL.fullmatch(path.name)
        if named and path.name not in _in_use and not (named[1] and _is_running(int(named[1]))):
            with suppress(OSError):
                _delete(path)


def _is_running(process: int) -> bool:
    # Containers reuse one number. Windows has no such probe, but will not delete an open file.
    if process == os.getpid() or os.name != "posix":
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
