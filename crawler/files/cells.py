"""Rows of text cells from delimited lines and from workbooks."""

import csv
import fnmatch
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

from crawler.errors import did_you_mean
from crawler.files.headings import ARTIST, KNOWN, plain
from crawler.files.inputs import MAX_LINE, UNPACKING_ERRORS, Input

Rows: TypeAlias = Iterator[tuple[int, list[str]]]  # line number and cells

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
RULED_LINES = ("---", "===", "```")
MAX_CELLS = 50_000_000
_LAST_CELL = re.compile(r'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_SHEET_HEAD_BYTES = 4096
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
QUOTED = re.compile(r'\s*"((?:[^"]|"")*+)"\s*')
# Exports put an apostrophe before what a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile(r"'(?='*[=+\-@\t\r\n])")
_TSV_FORMULA_GUARD = re.compile(r"'(?='*(=|[-+@].*[(|!]))")  # TSV leaves "+44" as it is

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


class Dialect(NamedTuple):
    separator: str
    quoting: bool  # without it, a quotation mark is part of a name
    starts: tuple[int, ...] = ()  # of the columns, if they have fixed widths


DIALECTS = (
    Dialect("\t", quoting=False),
    Dialect("\t", quoting=True),
    Dialect(",", quoting=True),
    Dialect(";", quoting=True),
    Dialect("|", quoting=True),
)
_NO_SEPARATOR = "\0"  # text never holds it


def one_column(source: Input) -> Dialect:
    return Dialect(_NO_SEPARATOR, quoting=source.suffix == ".csv")


def fixed_widths(lines: Sequence[str], by_number: bool) -> list[Dialect]:
    """The dialect of columns that are lined up with spaces under a header, if these lines are."""
    for line in lines:
        cells = list(_SPACED_CELL.finditer(line))
        known = sum(plain(cell[0]) in KNOWN for cell in cells)
        if "\t" not in line and len(cells) > 1 and (known > 1 or by_number or _names_artist(cells)):
            return [Dialect("  ", False, (0, *(cell.start() for cell in cells[1:])))]
    return []


def _names_artist(cells: list[re.Match[str]]) -> bool:
    return any(plain(cell[0]) in ARTIST for cell in cells)


def _fixed_width_cells(line: str, starts: tuple[int, ...]) -> list[str]:
    """By their places; by the gaps where a long or right-aligned value crosses a border."""
    crossed = any(
        line[start - 1 : start + 1].count(" ") == 0 for start in starts[1:] if start < len(line) - 1
    )
    if crossed and len(spaced := _SPACED_CELL.findall(line)) == len(starts):
        return spaced
    return [line[start:end] for start, end in pairwise((*starts, None))]


def split_lines(source: Input, lines: Iterable[str], dialect: Dialect) -> Rows:
    """Cells may keep the white space around them."""
    separator, quoting, starts = dialect
    guard = _FORMULA_GUARD if separator in ",;" or source.suffix == ".csv" else _TSV_FORMULA_GUARD
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if starts:
            cells = _fixed_width_cells(line, starts)
        elif '"' not in line:
            cells = line.split(separator)
        elif quoting:
            cells = _quoted_row(source, number, line, numbered, separator)
        else:
            cells = [_needed_quotes_off(cell) for cell in line.split(separator)]
        if "'" in line:
            cells = [unguarded(cell, guard) for cell in cells]
        yield number, cells


def unguarded(cell: str, guard: re.Pattern[str] = _FORMULA_GUARD) -> str:
    return cell[1:] if guard.match(cell) else cell


def unquoted(cell: str) -> str:
    quoted = QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _needed_quotes_off(cell: str) -> str:
    """Excel quotes what holds a comma or a quotation mark, even between tabs."""
    inner = unquoted(cell)
    return inner if '"' in inner or "," in inner else cell


def _quoted_row(
    source: Input, number: int, line: str, rest: Iterator[tuple[int, str]], separator: str
) -> list[str]:
    lines = chain([line], (line for _, line in rest))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(reader)
    except csv.Error:
        if reader.line_num > 1 or line.count('"') % 2:
            raise source.error("a quotation mark is opened and never closed.", number) from None
    # Typed by hand, as in `"Weird Al" Yankovic,pop`: only a cell that is all quoted is unquoted.
    cell = rf"(?:^|(?<=[{separator}]))(?:{QUOTED.pattern}(?![^{separator}])|[^{separator}]*)"
    found = re.finditer(rf"({cell})[{separator}]?", line)
    return [unquoted(match[1]) for match in found]


def sheets(source: Input) -> Iterator[tuple[str, Rows]]:
    """The name and rows of each visible sheet, or of the one that the user chose."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = io.BytesIO(source.read_bytes())
    try:
        if zipfile.is_zipfile(data):
            _check_size(source, data)
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if chosen := source.options.sheet:
            if chosen not in book.sheet_names:
                hint = did_you_mean(chosen, names) or f" It has: {', '.join(names)}."
                raise source.error(f"no sheet is named {chosen!r}.{hint}")
            names = [chosen]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start is not None:
                rows = sheet.iter_rows()
                yield name, enumerate(([*map(cell_text, row)] for row in rows), 1)
    except (CalamineError, *UNPACKING_ERRORS, RuntimeError, ValueError) as error:
        raise source.error(f"not a readable workbook ({error}). Save it again.") from None


def _check_size(source: Input, workbook: io.BytesIO) -> None:
    """A sheet is loaded whole, with every empty cell between its corners."""
    with zipfile.ZipFile(workbook) as parts:
        expanded = sum(part.file_size for part in parts.infolist())
        source.check_expansion(expanded, len(workbook.getbuffer()))
        for name in fnmatch.filter(parts.namelist(), "xl/worksheets/*.xml"):
            with parts.open(name) as part:
                corner = _LAST_CELL.search(part.read(_SHEET_HEAD_BYTES).decode(errors="replace"))
            if corner and _column_number(corner[1]) * int(corner[2]) > MAX_CELLS:
                raise source.error(
                    f"a sheet reaches to cell {corner[1]}{corner[2]}, past the limit of"
                    f" {MAX_CELLS:,} cells. Delete the unused rows and columns, or save it as CSV."
                )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**at for at, letter in enumerate(reversed(letters)))


def cell_text(value: object) -> str:
    """A typed value as it was written: the band 311 is not 311.0. A nested value is no text."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or isinstance(value, list | dict) else str(value)
