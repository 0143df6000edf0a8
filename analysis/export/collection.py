"""JSON Lines, and the Collection of Unveil.js: `properties`, then `items` keyed by id.

The Collection is described by `collection.schema.json`. Its items are written one to a line.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from analysis.export.rows import JSON, as_json, row_chunks, text_chunks
from analysis.export.shapes import Entities, Pairs, entities, key_column, pairs_of
from analysis.table import Column, Table, type_of

VERSION = 1


class _Layout(NamedTuple):
    properties: dict[str, Any]
    items: Iterable[bytes]  # each is `"id":{…}`


def write_json_lines(table: Table, file: BinaryIO) -> None:
    file.writelines(text_chunks(table, JSON, [*_member_literals(table.columns), b"}\n"]))


def write_collection(table: Table, file: BinaryIO) -> None:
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
        separator = b",\n"
    file.write(b"\n}}\n")


def _flat(table: Table) -> _Layout:
    """An item for each row."""
    keys = _distinct_keys(table)
    items = _keyed_rows(table, keys)
    if table.artists is not None and "artist_id" in table.columns:
        present = set(table["artist_id"])
        absent = (
            as_json(id_) + b":" + as_json({"artist": name, "artist_id": id_})
            for name, id_ in table.artists.select("artist", "artist_id")
            if id_ not in present
        )
        items = chain(items, absent)
    return _Layout(_properties(table), items)


def _distinct_keys(table: Table) -> list[str]:
    for name in ("artist_id", "file"):
        if name in table.columns and len(set(keys := table[name]) - {None}) == len(table):
            return list(map(str, keys))
    return list(map(str, range(1, len(table) + 1)))


def _nested(table: Table, pairs: Pairs) -> _Layout:
    """An item for each subject, which holds a collection of its rows."""
    subjects = entities(table, pairs.subject)
    table, sizes = _grouped(table, subjects)
    # Unveil.js's own similarity collections say `source` and `name`.
    similar = pairs.nested_as == "similar_items"
    subject_as, other_as = ("source", "name") if similar else (pairs.subject, pairs.other)
    other_key = key_column(table, pairs.other)
    outer = {pairs.subject, key_column(table, pairs.subject), pairs.other, other_key}
    inner = Table(
        table.kind,
        {other_as: table.columns[pairs.other]}
        | {name: column for name, column in table.columns.items() if name not in outer},
    )
    rows = _keyed_rows(inner, _nested_keys(table, pairs))
    literal = b"," + as_json(pairs.nested_as) + b":{"
    items = (
        as_json(key) + b":" + as_json({subject_as: name})[:-1] + literal
        + b",".join(islice(rows, size)) + b"}}"
        for key, name, size in zip(subjects.keys, subjects.names, sizes, strict=True)
    )  # fmt: skip
    nested = _property(pairs.nested_as, "collection") | {"properties": _properties(inner)}
    return _Layout({subject_as: _property(subject_as, "string"), pairs.nested_as: nested}, items)


def _nested_keys(table: Table, pairs: Pairs) -> Column:
    """The other's id or name; with the source before it where several sources may give a pair."""
    name = key_column(table, pairs.other)
    if "source" not in table.columns:
        return table.coded(name)
    return [f"{source}:{key}" for source, key in zip(table["source"], table[name], strict=True)]


def _playlists(table: Table) -> _Layout:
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


def _grouped(table: Table, subjects: Entities) -> tuple[Table, list[int]]:
    """The table with each subject's rows together, and how many each has."""
    if (np.diff(subjects.of_row) < 0).any():
        table = table.take(np.argsort(subjects.of_row, kind="stable"))
    return table, np.bincount(subjects.of_row, minlength=len(subjects.keys)).tolist()


def _keyed_rows(table: Table, keys: Column) -> Iterator[bytes]:
    first, *rest = _member_literals(table.columns)
    keyed = Table(table.kind, {"": keys, **table.columns})
    return chain.from_iterable(row_chunks(keyed, JSON, [b"", b":" + first, *rest, b"}"]))


def _member_literals(names: Iterable[str]) -> list[bytes]:
    return [(b"," if n else b"{") + as_json(name) + b":" for n, name in enumerate(names)]


def _properties(table: Table) -> dict[str, Any]:
    types = {str: "string", bool: "boolean", int: "number", float: "number"}
    return {
        name: _property(name, types[type_of(column)], unique=not _holds_lists(column))
        for name, column in table.columns.items()
    }


def _holds_lists(column: Column) -> bool:
    return isinstance(column, list) and any(isinstance(value, list | tuple) for value in column)


def _property(key: str, type_: str, *, unique: bool = True) -> dict[str, Any]:
    return {"name": key.replace("_", " ").capitalize(), "type": type_, "unique": unique}
