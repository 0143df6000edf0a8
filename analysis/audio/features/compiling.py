"""Using librosa safely from many processes.

Its first use compiles code into a cache. Processes that do so at once leave parts that do not fit
together, and from then on librosa crashes in every program.
"""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout


def fill_cache(first_use: Callable[[], object]) -> None:
    """Return once the cache holds what `first_use` needs. One process runs it; the others wait."""
    import librosa

    installation = f"{Path.home()} {librosa.__file__}"
    digest = hashlib.sha256(installation.encode(errors="replace")).hexdigest()[:16]
    lock = FileLock(Path(tempfile.gettempdir(), f"bandkin-librosa-{digest}.lock"))
    try:
        with lock.acquire(blocking=False):
            first_use()
    except Timeout:
        with lock:
            pass
