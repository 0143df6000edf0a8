"""What the columns of a result mean, for the formats that nest, pivot or draw it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.formats.frame import Coded, Frame, values_of


class Pairs(NamedTuple):
    """A result with a row for each pair of a `subject` and an `other`, which has a `value`."""

    subject: str
    other: str
    value: str
    nested_as: str
    absent_is_zero: bool = True

    @property
    def one_kind(self) -> bool:
        """Whether the others are the same kind of thing as the subjects."""
        return self.other in ("neighbour", "other")


PAIRS = (
    Pairs("artist", "neighbour", "score", "similar_items"),
    Pairs("artist", "tag", "weight", "tags"),
    Pairs("term", "other", "score", "others", absent_is_zero=False),
    Pairs("listener", "artist", "plays", "artists"),
    Pairs("playlist", "artist", "position", "artists"),
)


def pairs_of(table: Frame) -> Pairs | None:
    if "song" in table.columns:  # similar songs: a pair of artists comes many times
        return None
    return next((pairs for pairs in PAIRS if set(pairs[:3]) <= table.columns.keys()), None)


def key_column(table: Frame, name: str) -> str:
    """The column that tells namesakes apart: `artist_id` for `artist`, where there is one."""
    return f"{name}_id" if f"{name}_id" in table.columns else name


@dataclass
class Entities:
    """The distinct artists, tags or terms of a column."""

    keys: list[str]
    names: list[str]
    of_row: NDArray[Any]  # the entity of each of the table's rows


def entities(table: Frame, column: str, *, among: Entities | None = None) -> Entities:
    """Those of `among`, or else of `table.artists`, come first; then the rest as they appear."""
    names: dict[str, str] = {}
    if among is not None:
        names.update(zip(among.keys, among.names, strict=True))
    elif table.artists is not None and key_column(table, column) == "artist_id":
        names.update(zip(table.artists["artist_id"], table.artists["artist"], strict=True))

    keys = table.coded(key_column(table, column))
    # The last slot stands for the unknown key.
    first_row = np.full(len(keys.labels) + 1, len(table))
    np.minimum.at(first_row, np.maximum(keys.codes, -1), np.arange(len(table)))
    firsts = np.sort(first_row[first_row < len(table)])
    met = table.take(firsts)
    met_keys = [key or "" for key in values_of(Coded(keys.codes[firsts], keys.labels))]
    for key, name in zip(met_keys, met[column], strict=True):
        names.setdefault(key, "" if name is None else str(name))

    number = {key: n for n, key in enumerate(names)}
    of_code = np.zeros(len(first_row), np.int32)
    of_code[np.maximum(keys.codes[firsts], -1)] = [number[key] for key in met_keys]
    return Entities(list(names), list(names.values()), of_code[np.maximum(keys.codes, -1)])


def artist_facts(table: Frame, subjects: Entities) -> Frame | None:
    """The further columns of `table.artists`, whose rows are the first of the subjects."""
    roster = table.artists
    if roster is None or roster["artist_id"] != subjects.keys[: len(roster)]:
        return None
    further = [name for name in roster.columns if name not in ("artist", "artist_id")]
    return roster.select(*further) if further else None


def distinct(names: Sequence[str], *, taken: tuple[str, ...] = ()) -> list[str]:
    """The names, with a number after each repeat: "Nirvana", "Nirvana (2)"."""
    used, repeats, result = set(taken), Counter[str](), []
    for name in names:
        unique = name
        while unique in used:
            repeats[name] += 1
            unique = f"{name} ({repeats[name] + 1})"
        used.add(unique)
        result.append(unique)
    return result


def paired(first: Coded, second: Coded) -> Coded:
    """A column of "first:second"."""
    width = len(second.labels)
    used, codes = np.unique(
        first.codes.astype(np.int64) * width + second.codes, return_inverse=True
    )
    places = (divmod(cell, width) for cell in used.tolist())
    return Coded(codes, [f"{first.labels[a]}:{second.labels[b]}" for a, b in places])


def numbers_of(table: Frame, name: str) -> NDArray[np.floating[Any]]:
    column = table.columns[name]
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        return column
    return np.array(table[name], np.float64)


def pair_values(table: Frame, pairs: Pairs) -> NDArray[np.floating[Any]]:
    """The weight of each row. An entry of a playlist counts as 1, wherever it stands."""
    return np.ones(len(table)) if pairs.value == "position" else numbers_of(table, pairs.value)
