"""Several values in one cell or tag."""

import ast
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

MAX_WRITTEN_OUT = 100_000  # characters
_WRITTEN_OUT = re.compile(r"""(?:c?\(|[\[{])\s*(?:[({]?\s*u?['"].*)?[\]})]""", re.DOTALL)
_BRACKETED = re.compile(r"\[(.*,.*)\]|\{(.*)\}", re.DOTALL)
_SPACED_STRINGS = re.compile(r"""(?<=['"])\s+(?=['"])""")  # as NumPy prints an array
_MISSING = frozenset({"nan", "NaN", "None", "NULL", "NA", "N/A"})  # as programs print it
_SEPARATOR = re.compile(r"[;|\n\0]")
_COMMA = re.compile(r",(?!\s*(?:World, )?&)")  # "Folk, World, & Country" is one genre


def written_out(cell: str) -> list[tuple[str, float | None]] | None:
    """The names, and weights if any, of a list as Python, JSON or R prints it. Else None.

    `['pop', 'soul']`, `{"pop": 3}`, `[('pop', 3)]`, `[{'name': 'pop', 'count': 3}]`, `c("pop")`
    """
    if cell[-1:] not in "]})" or len(cell) > MAX_WRITTEN_OUT or not _WRITTEN_OUT.fullmatch(cell):
        return None
    text = cell.removeprefix("c") if "," in cell else _SPACED_STRINGS.sub(",", cell.lstrip("c"))
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            value = ast.literal_eval(text)
        if isinstance(value, set):
            value = sorted(value)
        items = value.items() if isinstance(value, dict) else value
        pairs = map(_name_and_weight, [value] if isinstance(value, str) else items)
        return [(name, weight) for name, weight in pairs if name]
    return None


def _name_and_weight(item: Any) -> tuple[str, float | None]:
    if isinstance(item, dict):
        item = item.get("name", ""), item.get("count", item.get("weight"))
    name, weight, *_ = (*item, None) if isinstance(item, tuple | list) else (item, None)
    return str(name or "").strip(), None if weight is None else float(weight)


def split_tags(cell: str, *, commas: bool) -> list[tuple[str, float | None]]:
    """The tags or genres in a cell. With `commas`, these separate them if nothing else does."""
    if (listed := [] if cell in _MISSING else written_out(cell)) is not None:
        return listed
    if bracketed := _BRACKETED.fullmatch(cell):
        cell, commas = (bracketed[1] or bracketed[2] or "").replace('"', ""), True
    tags = _SEPARATOR.split(cell)
    return [(tag, None) for tag in trimmed(_COMMA.split(cell) if commas and not tags[1:] else tags)]


def split_values(values: Iterable[str]) -> list[str]:
    """The values of a music tag, whether it repeats or joins them with a semicolon."""
    return trimmed(part for value in values for part in value.replace("\0", ";").split(";"))


def trimmed(texts: Iterable[str]) -> list[str]:
    """Without the blank ones and repeats."""
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))
