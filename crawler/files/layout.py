"""Finding a table in a file: its separator or sheet, its header row and its columns."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice, takewhile
from typing import NamedTuple

from crawler.errors import BandkinError
from crawler.files.cells import (
    DIALECTS,
    WORKBOOK_SUFFIXES,
    Dialect,
    Rows,
    fixed_widths,
    one_column,
    sheets,
    split_lines,
)
from crawler.files.headings import ARTIST, KNOWN, match_headings, plain
from crawler.files.inputs import Input

HEADER_WITHIN = 30  # rows that are not blank
TITLE_LINES_IN_A_LIST = 2
SAMPLED_LINES = 1_000

_YEAR = re.compile(r"\s*(19|20)\d\d\b")

Sample = list[tuple[int, list[str]]]


class WrongKind(BandkinError):
    """The file does not hold what the command reads."""


class NoHeader(WrongKind):
    """No row names the columns that are needed."""


@contextmanager
def skipping_other_kinds(source: Input) -> Iterator[None]:
    """A folder or archive also holds notes and other tables; only a named file must fit."""
    try:
        yield
    except WrongKind:
        if not source.found:
            raise
        source.tally.pass_over("files of another kind", source.name)


class ColumnSpec(NamedTuple):
    """The columns to find: by their headings, or by the numbers that the user gave."""

    required: Sequence[str]
    names: Mapping[str, Sequence[str]]
    numbers: Mapping[str, int]

    def match(self, cells: Sequence[str]) -> dict[str, int]:
        return match_headings(cells, self.names) | dict(self.numbers)

    def missing(self, found: Container[str]) -> list[str]:
        return [role for role in self.required if role not in found]


class Layout(NamedTuple):
    header: list[str]
    columns: dict[str, int]
    rows: Rows  # those below the header


class _Header(NamedTuple):
    name_fit: tuple[int, ...]  # how well the row names the columns
    split_fit: tuple[int, ...]  # how well the separator splits the rows
    line: int
    cells: list[str]


def find_layout(source: Input, spec: ColumnSpec) -> Layout:
    best: tuple[_Header, Rows, str] | None = None
    first_rows = []
    for sheet, sample, rows in _parsings(source, by_number=bool(spec.numbers)):
        first_rows += [cells for _, cells in sample[:HEADER_WITHIN]]
        header = _header(sample, spec)
        if header and sheet:  # of sheets with like headers the first wins, not the longest
            header = header._replace(split_fit=())
        if header and (best is None or header[:2] > best[0][:2]):
            best = header, rows, sheet
    if best is None:
        raise no_header(source, spec, first_rows)
    header, rows, sheet = best
    if sheet:
        source.tally.note(f"Read the sheet {sheet!r}{source.offer('; --sheet chooses another')}.")
    if header.line:
        _skip_title(source, header, rows)
    return Layout(header.cells, spec.match(header.cells), rows)


def _skip_title(source: Input, header: _Header, rows: Rows) -> None:
    above = takewhile(lambda row: row[0] < header.line, rows)
    title = [text for _, cells in above if (text := "".join(cells).strip())]
    if _filled(header.cells) == 1 and len(title) > TITLE_LINES_IN_A_LIST:
        raise source.error(
            f"this looks like a heading, but the {len(title)} lines above it may be names."
            " Delete either it or them.",
            header.line,
        )
    for text in title:
        source.tally.skip("lines above the header", repr(text[:40]))


def no_header(source: Input, spec: ColumnSpec, rows: Sequence[Sequence[str]]) -> NoHeader:
    if not rows:
        return NoHeader(f"{source}: it is empty.")
    nearest = max(rows, key=lambda cells: (len(spec.match(cells)), _filled(cells) > 1))
    role = (spec.missing(spec.match(nearest)) or spec.required)[0]
    seen = ", ".join(repr(cell.strip()[:30]) for cell in nearest[:12] if cell.strip())
    choosing = source.offer(
        f", or choose the column: --column {role}=HEADING, or --column {role}=NUMBER if there is"
        " no header"
    )
    return NoHeader(
        f"{source}: no column is named {source.options.columns.get(role, role)!r}; found {seen}."
        f" Give it a header row with {', '.join(spec.required)}{choosing}."
    )


def _parsings(source: Input, *, by_number: bool) -> Iterator[tuple[str, Sample, Rows]]:
    """Each way to read the file: a sheet's name if there is a choice, its start, and all of it."""
    if source.suffix in WORKBOOK_SUFFIXES:
        book = list(sheets(source))
        for name, rows in book:
            start = list(islice(rows, SAMPLED_LINES))
            sample = [row for row in start if _filled(row[1])]
            yield name if len(book) > 1 else "", sample, chain(start, rows)
        return
    lines = source.lines()
    head = list(islice(lines, SAMPLED_LINES))
    text = "".join(head)
    dialects = [one_column(source), *(d for d in DIALECTS if d.separator in text)]
    for dialect in (*dialects, *fixed_widths(head[:HEADER_WITHIN], by_number)):
        rows = split_lines(source, chain(head, lines), dialect)
        yield "", sample_rows(source, head, dialect), rows


def sample_rows(source: Input, lines: list[str], dialect: Dialect) -> Sample:
    sample: Sample = []
    with suppress(BandkinError):  # the wrong dialect, or a cell that runs past the sample
        sample.extend(row for row in split_lines(source, lines, dialect) if _filled(row[1]))
    return sample


def _header(sample: Sample, spec: ColumnSpec) -> _Header | None:
    """The row that names the most columns, and the earliest of equals."""
    if not sample:
        return None
    if all(role in spec.numbers for role in spec.required):
        return _numbered(sample, spec)
    headers = []
    for index, (line, cells) in enumerate(sample[:HEADER_WITHIN]):
        found = spec.match(cells)
        if spec.missing(found):
            continue
        known = sum(plain(cell) in KNOWN for cell in cells)
        sure = len(found) > 1 or plain(cells[found[spec.required[0]]]) in ARTIST
        above = max((_filled(row) for _, row in sample[:index]), default=0)
        if not sure and above >= min(_filled(cells), 3):
            continue  # below what is no title, "Band" or "Name" is a band's name
        below = sample[index + 1][1] if sample[index + 1 :] else []
        if known == 1 == len(found) and (above >= 3 or _share_a_year(cells, below)):
            continue  # a row like the others, in which one cell happens to be a heading's word
        fitting = [len(row) == len(cells) for _, row in sample[index:]]
        unquoted = not any(cell.startswith('"') for cell in cells)
        name_fit = (len(found), _filled(cells) > 1, sure, known)
        split_fit = (unquoted, len(cells) > 1, sum(fitting), all(fitting))
        headers.append(_Header(name_fit, split_fit, line, cells))
    return max(headers, key=lambda header: header[:2], default=None)


def _share_a_year(first: Sequence[str], second: Sequence[str]) -> bool:
    return any(all(map(_YEAR.match, pair)) for pair in zip(first, second, strict=False))


def _numbered(sample: Sample, spec: ColumnSpec) -> _Header | None:
    line, cells = sample[0]
    if len(cells) <= max(spec.numbers.values()):
        return None
    score = (sum(_filled(row) > 1 and len(row) == len(cells) for _, row in sample),)
    if all(plain(cells[spec.numbers[role]]) in KNOWN for role in spec.required):
        return _Header((), score, line, cells)
    return _Header((), score, 0, [""] * max(len(row) for _, row in sample))


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
