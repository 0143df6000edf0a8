"""The lock that lets one process at a time talk to the services."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.errors import BandkinError


@contextmanager
def harvest_lock(state: Path) -> Iterator[None]:
    """The system frees it after a crash, so there is nothing to clean up."""
    state.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(state / "harvest.lock").acquire(blocking=False)
    except Timeout:
        raise BandkinError(
            f"A harvest is already running on {state}. Wait for it or stop it;"
            " `bandkin status` shows how far it is."
        ) from None
    with held:
        yield
