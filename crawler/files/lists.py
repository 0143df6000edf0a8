"""Plain lists: one entry a line, as typed, or as a spreadsheet saves a single column."""

import re
from collections import Counter

from crawler.files.cells import (
    DIALECTS,
    QUOTED,
    RULED_LINES,
    WORKBOOK_SUFFIXES,
    sheets,
    unguarded,
    unquoted,
)
from crawler.files.headings import KNOWN, plain
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json, json_values
from crawler.files.layout import SAMPLED_LINES, sample_rows

SYNONYM = "<SYNONYM>"
COMMENT = "# "  # with the space, because "#1 Dads" is a band
# Read line by line, these would give markup for names.
UNREAD_SUFFIXES = frozenset({".cue", ".doc", ".docx", ".htm", ".html", ".pdf", ".pls", ".rtf"})
_RICH_TEXT = rb"{\rtf"
_TABLE_SHARE = 0.8
_TIGHT_COMMA = re.compile(r"\D,\S|,[^\s\d]")


def read_list(source: Input) -> list[str] | None:
    """The entries, trimmed, without blank lines and comments. None if the file is a table."""
    if source.suffix in UNREAD_SUFFIXES:
        raise source.error(f"{source.suffix} files are not read. Save it as text, CSV or M3U.")
    if source.start(len(_RICH_TEXT)) == _RICH_TEXT:
        raise source.error("it is rich text. Save it as plain text.")
    if source.suffix in WORKBOOK_SUFFIXES:
        _, rows = next(sheets(source), ("", iter(())))
        filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in rows]
        return None if any(row[1:] for row in filled) else [row[0] for row in filled if row]
    if is_json(source):
        _, names = next(json_values(source), (0, []))
        if isinstance(names, list) and all(isinstance(name, str | int) for name in names):
            return [name for value in names if (name := str(value).strip())]
        return None
    lines = []
    for line in filter(None, map(str.strip, source.lines())):
        if line.startswith(COMMENT):
            source.tally.skip("comments", repr(line[:40]))
        elif line.startswith(RULED_LINES):
            source.tally.skip("ruled lines")
        else:
            lines.append(line)
    if _has_columns(source, lines[:SAMPLED_LINES]):
        return None
    is_csv = source.suffix == ".csv"
    if is_csv:
        if lines and plain(lines[0]) in KNOWN:
            return None  # a table of something else
        lines = [line.rstrip(",;") for line in lines]
    if is_csv or _is_quoted(lines):
        lines = [unquoted(line).strip() for line in lines]
    return [unguarded(line) if is_csv else line for line in lines if line]


def synonyms(entry: str) -> tuple[str, ...]:
    """`Bop <SYNONYM> Bebop` as ("Bop", "Bebop")."""
    return tuple(filter(None, map(str.strip, entry.split(SYNONYM))))


def _has_columns(source: Input, lines: list[str]) -> bool:
    """Whether it has a header or most lines split alike. Outside a .csv, "Cash, Jo" is a name."""
    most = max(_TABLE_SHARE * len(lines), 1)
    tight = sum(bool(_TIGHT_COMMA.search(line)) for line in lines) >= most
    for dialect in DIALECTS:
        if dialect.separator == "," and not (tight or source.suffix == ".csv"):
            continue
        rows = [cells for _, cells in sample_rows(source, lines, dialect)]
        widths = Counter(len(cells) for cells in rows if "".join(cells[1:]).strip())
        has_header = bool(rows) and sum(plain(cell) in KNOWN for cell in rows[0]) > 1
        if has_header or max(widths.values(), default=0) >= most:
            return True
    return False


def _is_quoted(lines: list[str]) -> bool:
    """Whether a CSV writer made these lines: it quotes all of them, or those that need it."""
    quoted = [line for line in lines if QUOTED.fullmatch(line)]
    needing = [line for line in lines if "," in line or '"' in line]
    return quoted == needing and (
        len(quoted) == len(lines) > 1 or all("," in line or '""' in line for line in quoted)
    )
