"""Checking a public call's arguments against its annotations, and noting its input files."""

import inspect
import numbers
import os
import reprlib
import types
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import Any

from crawler.errors import UsageError

# What else passes for a type, NumPy's scalars included; and what a message calls it.
_TYPES: dict[object, tuple[Any, str]] = {
    type(None): (type(None), "None"),
    str: (str, "a string"),
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    Path: (str | os.PathLike, "a path"),
    os.PathLike: (os.PathLike, "a path"),
    Mapping: (Mapping, "a mapping"),
    Callable: (Callable, "a function"),
    **dict.fromkeys((Iterable, Sequence, tuple, list), (Iterable, "a list")),
}
CHECKED_ITEMS = 1_000


def checked(call: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(call)

    @wraps(call)
    def checking(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        for name, value in given.items():
            parameter = signature.parameters[name]
            wanted = parameter.annotation
            if parameter.kind is parameter.VAR_POSITIONAL:
                values = [each for v in value for each in _unpacked(v, wanted)]
                args = (*args[: len(args) - len(value)], *values)
            else:
                values = [] if parameter.kind is parameter.VAR_KEYWORD else [value]
            for each in values:
                if not _fits(each, wanted):
                    raise UsageError(
                        f"{call.__name__}: `{name}` must be {_described(wanted)},"
                        f" not {reprlib.repr(each)}."
                    )
        result = call(*args, **kwargs)
        if hasattr(result, "inputs"):  # a Table
            read = (value for name, value in given.items() if name != "output")
            return replace(result, inputs=[*result.inputs, *paths_among(read)])
        return result

    return checking


def paths_among(values: Iterable[object]) -> Iterator[object]:
    """The arguments that may name a file, those in short lists too."""
    for value in values:
        if isinstance(value, list | tuple):
            yield from paths_among(value[:CHECKED_ITEMS])
        elif isinstance(value, str | os.PathLike):
            yield "/dev/stdin" if str(value) == "-" else value


def _unpacked(value: Any, wanted: Any) -> Iterable[Any]:
    """Where a call takes any number of files, a list of them stands for its items."""
    is_several = isinstance(value, list | tuple) and not _fits(value, wanted)
    return value if is_several and _all_fit(value, wanted) else [value]


def _fits(value: Any, wanted: Any) -> bool:
    """What cannot be checked, such as an iterator's items or a protocol, is taken to fit."""
    base, parts = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if base in (typing.Union, types.UnionType):
        return any(_fits(value, part) for part in parts)
    if base is bool:
        return type(value).__name__ == "bool" or (isinstance(value, int) and value in (0, 1))
    if base not in _TYPES:
        plain = isinstance(base, type) and base not in (Any, inspect.Parameter.empty)
        if plain and getattr(base, "_is_protocol", False):
            return all(hasattr(value, name) for name in _members(base))
        return not plain or isinstance(value, base)
    kind = _TYPES[base][0]
    if not isinstance(value, kind) or (kind is Iterable and isinstance(value, bytes)):
        return False
    if kind is Mapping and parts:
        return _all_fit(value, parts[0]) and _all_fit(value.values(), parts[1])
    if kind is Iterable and parts and isinstance(value, str | list | tuple | set):
        return _all_fit(value, parts[0])
    return True


def _all_fit(values: Iterable[Any], wanted: Any) -> bool:
    return all(_fits(value, wanted) for value in islice(values, CHECKED_ITEMS))


def _members(protocol: type) -> list[str]:
    return [
        name
        for name, value in vars(protocol).items()
        if inspect.isfunction(value) and name != "__init__"
    ]


def _described(wanted: Any) -> str:
    base, parts = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if base in (typing.Union, types.UnionType):
        return " or ".join(dict.fromkeys(_described(p) for p in parts if p is not type(None)))
    if base is bool:
        return "True or False"
    name = _TYPES[base][1] if base in _TYPES else f"a {getattr(base, '__name__', base)}"
    if name in ("a list", "a mapping") and parts and parts[-1] not in (..., Any):
        return f"{name} (of which each is {_described(parts[-1])})"
    return name
