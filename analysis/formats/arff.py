"""Weka's ARFF, with numbers at full precision."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from analysis.formats.features import class_column, features_of
from analysis.formats.frame import Frame, type_of
from analysis.formats.rows import Syntax, text_chunks
from analysis.formats.shapes import Pairs, distinct, pairs_of

_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x1f,{}'"\\%]|^\??$""")
_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
)


def _text(text: str) -> bytes:
    quoted = f"'{text.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(text) else text
    return quoted.encode(errors="replace")


ARFF = Syntax(_text, b"?")


def write_arff(table: Frame, file: BinaryIO) -> None:
    pairs = pairs_of(table)
    if pairs:
        _write_pivoted(table, pairs, file)
    else:
        _write_columns(table, file)


def _write_columns(table: Frame, file: BinaryIO) -> None:
    """Every column is an attribute. The class comes last, where Weka looks for it."""
    types = {int: b"numeric", float: b"numeric", bool: b"{false,true}", str: b"string"}
    attributes = {name: types[type_of(column)] for name, column in table.columns.items()}
    label = class_column(table)
    if label and (classes := set(table[label]) - {None}):
        del attributes[label]
        attributes[label] = _nominal(sorted(classes))
    _write_header(table, attributes, file)
    literals = [b"", *[b","] * (len(attributes) - 1), b"\n"]
    file.writelines(text_chunks(table.select(*attributes), ARFF, literals))


def _write_pivoted(table: Frame, pairs: Pairs, file: BinaryIO) -> None:
    """An instance for each subject: sparse rows, unless a missing pair means unknown."""
    found = features_of(table)
    features = distinct(found.features, taken=(pairs.subject, "class"))
    attributes = {pairs.subject: b"string"} | dict.fromkeys(features, b"numeric")
    if found.class_names:
        attributes["class"] = _nominal(found.class_names)
    _write_header(table, attributes, file)
    instances = zip(distinct(found.names), found.rows(ARFF), found.classes, strict=True)
    for name, (columns, values), label in instances:
        cells = {0: _text(name)} | {c + 1: value for c, value in zip(columns, values, strict=True)}
        if found.class_names:
            cells[len(attributes) - 1] = ARFF.cell(label)
        if found.absent_is_zero:
            file.write(b"{%b}\n" % b",".join(b"%d %b" % cell for cell in cells.items()))
        else:
            file.write(b",".join(cells.get(n, b"?") for n in range(len(attributes))) + b"\n")


def _write_header(table: Frame, attributes: dict[str, bytes], file: BinaryIO) -> None:
    file.write(b"@relation %b\n\n" % _text(f"bandkin-{table.kind}"))
    file.writelines(b"@attribute %b %b\n" % (_text(n), type_) for n, type_ in attributes.items())
    file.write(b"\n@data\n")


def _nominal(values: Iterable[str]) -> bytes:
    return b"{%b}" % b",".join(map(ARFF.cell, values))
