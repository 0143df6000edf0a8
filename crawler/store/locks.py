"""The locks that let one process at a time talk to the services, or write dumps."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.errors import BandkinError


@contextmanager
def folder_lock(folder: Path, name: str, if_taken: str) -> Iterator[None]:
    """The system frees it after a crash, so there is nothing to clean up."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / f"{name}.lock").acquire(blocking=False)
    except Timeout:
        raise BandkinError(if_taken) from None
    with held:
        yield


def harvest_lock(state: Path) -> AbstractContextManager[None]:
    return folder_lock(
        state,
        "harvest",
        f"A harvest is already running on {state}. Wait for it or stop it;"
        " `bandkin status` shows how far it is.",
    )


def dump_folder_lock(folder: Path) -> AbstractContextManager[None]:
    taken = f"Another bandkin is taking in a dump in {folder}. Run this again when it has finished."
    return folder_lock(folder, "dumps", taken)
