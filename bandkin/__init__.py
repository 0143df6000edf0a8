"""Harvest what the world says about artists; find who is like whom, and their genres.

Every command is one function here. Each takes `config`: a file, a mapping with the file's keys,
or nothing for `./config.toml`. Names load on first use, so importing the package is instant.
"""

from importlib.util import find_spec
from pathlib import Path
from types import FunctionType

import lazy_loader


def _refuse_shadowing(package: str) -> None:
    """A script called analysis.py would be loaded in place of our package of that name."""
    found = find_spec(package)
    origin = found and found.origin
    if origin and Path(origin).resolve().parents[1] != Path(__file__).resolve().parents[1]:
        raise ImportError(f"{origin} hides bandkin's own package {package!r}. Rename it.")


_refuse_shadowing("analysis")
_refuse_shadowing("crawler")

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _load(name)
    if isinstance(found, FunctionType):
        from bandkin.api.arguments import checked

        found = globals()[name] = checked(found)
    return found
