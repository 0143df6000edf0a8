"""Starting librosa safely. Its first use compiles code into numba's cache.

Processes that fill that cache at once leave parts that do not fit together, and from then on
librosa crashes in every program. Where no cache can be written, librosa refuses to load.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


def compile_once(first_use: Callable[[], object]) -> None:
    """One process runs `first_use` and so fills the cache; the others wait, then read it."""
    import librosa

    installation = f"{os.environ.get('HOME')} {librosa.__file__}"
    digest = hashlib.sha256(installation.encode(errors="replace")).hexdigest()[:16]
    lock = FileLock(Path(tempfile.gettempdir(), f"bandkin-librosa-{digest}.lock"))
    try:
        with suppress(Timeout), lock.acquire(blocking=False):
            first_use()
            return
        lock.acquire()
        lock.release()
        first_use()
    except RuntimeError:  # "cannot cache function": a read-only install with no writable home
        import numba

        with tempfile.TemporaryDirectory() as folder:
            numba.config.CACHE_DIR = folder
            first_use()
