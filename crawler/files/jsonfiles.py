"""JSON and JSON Lines, whatever the file is called."""

import re
import reprlib
from collections.abc import Iterator
from itertools import chain
from typing import Any

import orjson

from crawler.errors import BandkinError
from crawler.files.frames import PARQUET_SUFFIX, parquet_rows
from crawler.files.inputs import Input
from crawler.files.layout import WrongKind

JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson", ".jspf", PARQUET_SUFFIX})
_JSON_START = re.compile(r'\s*(\[\s*)*\{\s*"')


def is_json(source: Input) -> bool:
    """Whether it is read as objects, as the rows of a Parquet file are too."""
    return source.suffix in JSON_SUFFIXES or bool(_JSON_START.match(source.head))


def json_values(source: Input) -> Iterator[tuple[int, Any]]:
    """Line number and value: one for each line of JSON Lines (streamed), or one for a document."""
    if source.suffix == PARQUET_SUFFIX:
        yield from enumerate(parquet_rows(source), 1)
        return
    blocks = (block.removesuffix("\n").split("\n") for block in source.blocks())
    lines = enumerate(chain.from_iterable(blocks), 1)
    first = next((pair for pair in lines if pair[1].strip()), None)
    if first is None:
        return
    try:
        value = orjson.loads(first[1])
    except orjson.JSONDecodeError:
        yield first[0], _document(source)
        return
    yield first[0], value
    for number, line in lines:
        try:
            yield number, orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.strip():
                raise _invalid(source, error, number) from None


def json_objects(source: Input, *wrappers: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Line number and object, from JSON Lines, an array, or the items of a Collection.

    An array may also stand under one of the keys `wrappers`. A Collection's item gets its key
    as `id`. The objects of a document have no line of their own, and get 0.
    """
    envelopes = {*wrappers, "items"}
    for line, value in json_values(source):
        if type(value) is dict:
            if envelopes.isdisjoint(value):
                yield line, value
                continue
            value = _unwrapped(value, wrappers)
        several = isinstance(value, list)
        for item in value if several else [value]:
            if not isinstance(item, dict):
                problem = f"expected a JSON object, not {reprlib.repr(item)}."
                raise WrongKind(*source.error(problem, line).args)
            yield 0 if several else line, item


def _unwrapped(value: dict[str, Any], wrappers: tuple[str, ...]) -> object:
    for key in (*wrappers, "items"):
        items = value.get(key)
        if isinstance(items, dict) and key == "items":
            return [
                {"id": id_} | item if isinstance(item, dict) else item
                for id_, item in items.items()
            ]
        if isinstance(items, list) and value.keys().isdisjoint(("id", "name", "title", "artist")):
            return items
    return value


def _document(source: Input) -> Any:
    try:
        return orjson.loads(source.read_text())
    except orjson.JSONDecodeError as error:
        raise _invalid(source, error, error.lineno) from None


def _invalid(source: Input, error: orjson.JSONDecodeError, line: int) -> BandkinError:
    return source.error(f"not valid JSON at column {error.colno}: {error.msg}.", line)
