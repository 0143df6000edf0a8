"""Importing librosa safely from many processes.

Its first import compiles code into a cache. Processes that do so at once leave parts that do not
fit together, and from then on librosa crashes in every program.
"""

import hashlib
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

from filelock import FileLock, Timeout

_COMPILED_MODULES = ("util.utils", "core.audio", "core.pitch", "feature.spectral", "feature.rhythm")


@cache
def compile_librosa() -> None:
    """Return once the cache is full. One process fills it, and the others wait."""
    installation = f"{Path.home()} {import_module('librosa').__file__}"
    digest = hashlib.sha256(installation.encode(errors="replace")).hexdigest()[:16]
    lock = FileLock(Path(tempfile.gettempdir(), f"bandkin-librosa-{digest}.lock"))
    try:
        with lock.acquire(blocking=False):
            for module in _COMPILED_MODULES:
                import_module(f"librosa.{module}")
    except Timeout:
        with lock:
            pass
