"""Tables for people: aligned text, and HTML for a notebook."""

from collections.abc import Iterator
from html import escape
from math import isfinite
from typing import Any

import numpy as np
from rich.cells import cell_len, set_cell_size

from analysis.formats.frame import PREVIEW_ROWS, Frame, type_of
from crawler.wording import counted, printable

GAP = "  "
NARROWEST_TEXT = 12
# The widths of a long table are those of its first rows, so that it can stream.
ROWS_AT_ONCE = 10_000


def aligned_lines(table: Frame, width: int | None = None) -> Iterator[str]:
    """The header, then every row. Texts are shortened only to fit a given `width`."""
    table = _without_needless_ids(table)
    is_text = [type_of(column) in (str, bool) for column in table.columns.values()]
    header = [[_cell(name)] for name in table.columns]
    first = _cell_columns(table.head(ROWS_AT_ONCE))
    widths = [max(map(cell_len, name + cells)) for name, cells in zip(header, first, strict=True)]
    if width is not None:
        widths = _fitted(widths, is_text, width)

    def lines(columns: list[list[str]]) -> Iterator[str]:
        padded = (
            [_padded(cell, size, left=left, cut=width is not None) for cell in cells]
            for cells, size, left in zip(columns, widths, is_text, strict=True)
        )
        return (GAP.join(cells).rstrip() for cells in zip(*padded, strict=True))

    yield from lines(header)
    yield from lines(first)
    for start in range(ROWS_AT_ONCE, len(table), ROWS_AT_ONCE):
        yield from lines(_cell_columns(table.take(slice(start, start + ROWS_AT_ONCE))))


def preview(table: Frame) -> str:
    return "\n".join([*aligned_lines(table.head()), _summary(table)])


def html_preview(table: Frame) -> str:
    shown = _without_needless_ids(table.head())
    header = "".join(f"<th>{escape(name)}</th>" for name in shown.columns)
    rows = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"
        for cells in zip(*_cell_columns(shown), strict=True)
    )
    return (
        f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"
        f"<p>{escape(_summary(table))}</p>"
    )


def _summary(table: Frame) -> str:
    part = f"the first {PREVIEW_ROWS} of " if len(table) > PREVIEW_ROWS else ""
    return f"[{table.kind}: {part}{counted(len(table), 'row')}]"


def _without_needless_ids(table: Frame) -> Frame:
    """An id is shown only where it tells two artists of one name apart."""

    def needless(column: str) -> bool:
        named = column.removesuffix("_id")
        if named == column or named not in table.columns:
            return False
        ids, names = (np.unique(table.coded(name).codes) for name in (column, named))
        labels = table.coded(named).labels
        return len(ids) == len({labels[code] if code >= 0 else None for code in names.tolist()})

    return table.select(*(column for column in table.columns if not needless(column)))


def _cell_columns(table: Frame) -> list[list[str]]:
    return [list(map(_cell, _whole_if_counts(table[name]))) for name in table.columns]


def _whole_if_counts(values: list[Any]) -> list[Any]:
    """Plays and votes are stored as floats, but read better without decimals."""
    known = [value for value in values if value is not None]
    if all(isinstance(v, float) and v.is_integer() for v in known) and max(known, default=0) > 1:
        return [value if value is None else int(value) for value in values]
    return values


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        size = abs(float(value))
        if not isfinite(size):
            return ""
        return format(value, ".1e" if 0 < size < 0.001 else ".3f" if size < 1000 else ".0f")
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return printable(str(value))


def _fitted(widths: list[int], is_text: list[bool], width: int) -> list[int]:
    """Narrow the widest texts until the line fits, or they are all as narrow as is useful."""
    room = width - len(GAP) * (len(widths) - 1)
    for limit in range(max(width, NARROWEST_TEXT), NARROWEST_TEXT - 1, -1):
        widths = [min(w, limit) if text else w for w, text in zip(widths, is_text, strict=True)]
        if sum(widths) <= room:
            break
    return widths


def _padded(cell: str, width: int, *, left: bool, cut: bool) -> str:
    spare = width - (len(cell) if cell.isascii() else cell_len(cell))
    if spare < 0 and cut:
        return set_cell_size(cell, width - 1) + "…"
    return cell + " " * spare if left else " " * spare + cell
