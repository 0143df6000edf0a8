"""JSON Lines, and the Collection of Unveil.js: `properties`, then `items` keyed by id.

The Collection is described by `collection.schema.json`.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, repeat
from operator import itemgetter
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.formats.frame import Column, Frame, type_of, values_of
from analysis.formats.rows import JSON, as_json, text_chunks
from analysis.formats.shapes import (
    Entities,
    Pairs,
    artist_facts,
    distinct,
    entities,
    key_column,
    paired,
    pairs_of,
)

VERSION = 1
_BETWEEN_ITEMS = b",\n"


class _Layout(NamedTuple):
    properties: dict[str, Any]
    items: Iterable[bytes]  # each is `"id":{…}`


def write_json_lines(table: Frame, file: BinaryIO) -> None:
    file.writelines(text_chunks(table, JSON, [*_member_literals(table.columns), b"}\n"]))


def write_collection(table: Frame, file: BinaryIO) -> None:
    pairs = pairs_of(table)
    if pairs is None:
        layout = _flat(table)
    elif pairs.subject == "playlist":
        layout = _playlists(table)
    else:
        layout = _nested(table, pairs)
    head = {"version": VERSION, "kind": table.kind, "properties": layout.properties}
    file.write(as_json(head)[:-1] + b',\n"items":{')
    separator = b"\n"
    for item in layout.items:
        file.write(separator + item)
        separator = _BETWEEN_ITEMS
    file.write(b"\n}}\n")


def _flat(table: Frame) -> _Layout:
    """An item for each row."""
    keys = _distinct_keys(table)
    items = _keyed_rows(table, keys, repeat(1, len(table)))
    if table.artists is not None and "artist_id" in table.columns:
        present = set(table["artist_id"])
        absent = (
            as_json(id_) + b":" + as_json({"artist": name, "artist_id": id_})
            for name, id_ in table.artists.select("artist", "artist_id")
            if id_ not in present
        )
        items = chain(items, absent)
    return _Layout(_properties(table), items)


def _distinct_keys(table: Frame) -> list[str]:
    for name in ("artist_id", "file"):
        if name in table.columns and len(set(keys := table[name]) - {None}) == len(table):
            return list(map(str, keys))
    return list(map(str, range(1, len(table) + 1)))


def _nested(table: Frame, pairs: Pairs) -> _Layout:
    """An item for each subject, which holds a collection of its rows."""
    subjects = entities(table, pairs.subject)
    table, sizes = _grouped(table, subjects)
    # Unveil.js's own similarity collections say `source` and `name`.
    similar = pairs.nested_as == "similar_items"
    subject_as, other_as = ("source", "name") if similar else (pairs.subject, pairs.other)
    other_key = key_column(table, pairs.other)
    outer = {pairs.subject, key_column(table, pairs.subject), pairs.other, other_key}
    inner = Frame(
        table.kind,
        {other_as: table.columns[pairs.other]}
        | {name: column for name, column in table.columns.items() if name not in outer},
    )
    keys = _nested_keys(table, pairs, np.sort(subjects.of_row, kind="stable"))
    opening = b"," + as_json(pairs.nested_as) + b":{\n"
    facts = artist_facts(table, subjects) or Frame(table.kind, {})
    known = (dict(zip(facts.columns, row, strict=True)) for row in (facts if facts.columns else ()))
    heads = (as_json({subject_as: name} | next(known, {}))[:-1] for name in subjects.names)
    items = (
        b"%b:%b%b%b}}" % (as_json(key), head, opening, rows)
        for key, head, rows in zip(
            subjects.keys, heads, _keyed_rows(inner, keys, sizes), strict=True
        )
    )
    nested = _property(pairs.nested_as, "collection") | {"properties": _properties(inner)}
    properties = {subject_as: _property(subject_as, "string"), **_properties(facts)}
    return _Layout(properties | {pairs.nested_as: nested}, items)


def _nested_keys(table: Frame, pairs: Pairs, subject_of_row: NDArray[Any]) -> Column:
    """The other's id or name; after its source, if sources may each give the same pair."""
    keys = table.coded(key_column(table, pairs.other))
    if "source" in table.columns:
        keys = paired(table.coded("source"), keys)
    alike = {label: code for code, label in enumerate(keys.labels)}
    codes = np.array([alike[label] for label in keys.labels], np.int32)[keys.codes]
    cells = np.sort(subject_of_row.astype(np.int64) * len(keys.labels) + codes)
    if not (cells[1:] == cells[:-1]).any():
        return keys
    # A JSON reader would keep only the last of two equal keys.
    rows = groupby(zip(subject_of_row.tolist(), values_of(keys), strict=True), itemgetter(0))
    return [key for _, own in rows for key in distinct([key for _, key in own])]


def _playlists(table: Frame) -> _Layout:
    """An item for each playlist, with its entries as parallel arrays."""
    lists = entities(table, "playlist")
    table, sizes = _grouped(table, lists)
    arrays = {"artists": "string", "artist_ids": "string", "songs": "string", "positions": "number"}
    properties = {"name": _property("name", "string")}
    properties |= {key: _property(key, type_, unique=False) for key, type_ in arrays.items()}
    properties |= {key: _property(key, "number") for key in ("song_count", "length")}

    def items() -> Iterator[bytes]:
        end = 0
        for key, name, size in zip(lists.keys, lists.names, sizes, strict=True):
            entries = table.take(slice(end, end := end + size))
            artists = entries["artist"]
            songs = zip(artists, entries["title"], strict=True)
            item = {
                "name": name,
                "artists": artists,
                "artist_ids": entries["artist_id"],
                "songs": [f"{artist} - {title}" if title else "" for artist, title in songs],
                "positions": entries["position"],
                "song_count": size,
                "length": entries["length"][0],
            }
            yield as_json(key) + b":" + as_json(item)

    return _Layout(properties, items())


def _grouped(table: Frame, subjects: Entities) -> tuple[Frame, list[int]]:
    """The table with each subject's rows together, and how many each has."""
    if (np.diff(subjects.of_row) < 0).any():
        table = table.take(np.argsort(subjects.of_row, kind="stable"))
    return table, np.bincount(subjects.of_row, minlength=len(subjects.keys)).tolist()


def _keyed_rows(table: Frame, keys: Column, sizes: Iterable[int]) -> Iterator[bytes]:
    """The rows as the members of an object, in runs of the given sizes."""
    first, *rest = _member_literals(table.columns)
    keyed = Frame(table.kind, {"": keys, **table.columns})
    chunks = text_chunks(keyed, JSON, [b"", b":" + first, *rest, b"}" + _BETWEEN_ITEMS])
    chunk, starts, row = memoryview(b""), np.zeros(1, np.intp), 0
    for size in sizes:
        parts = []
        while size:
            if row == len(starts) - 1:
                chunk, row = memoryview(next(chunks)), 0
                # JSON escapes the line feeds of a text, so each one here ends a row.
                starts = np.append(
                    0, np.flatnonzero(np.frombuffer(chunk, np.uint8) == ord("\n")) + 1
                )
            taken = min(size, len(starts) - 1 - row)
            parts.append(chunk[starts[row] : starts[row + taken]])
            row, size = row + taken, size - taken
        yield b"".join(parts).removesuffix(_BETWEEN_ITEMS)


def _member_literals(names: Iterable[str]) -> list[bytes]:
    return [(b"," if n else b"{") + as_json(name) + b":" for n, name in enumerate(names)]


def _properties(table: Frame) -> dict[str, Any]:
    types = {str: "string", bool: "boolean", int: "number", float: "number"}
    return {
        name: _property(name, types[type_of(column)], unique=not _holds_lists(column))
        for name, column in table.columns.items()
    }


def _holds_lists(column: Column) -> bool:
    return isinstance(column, list) and any(isinstance(value, list | tuple) for value in column)


def _property(key: str, type_: str, *, unique: bool = True) -> dict[str, Any]:
    return {"name": key.replace("_", " ").capitalize(), "type": type_, "unique": unique}
