"""TSV, which is unquoted, and CSV. A spreadsheet can open both safely."""

import re
from typing import BinaryIO

from analysis.formats.frame import Frame
from analysis.formats.rows import Syntax, text_chunks

_NEEDS_QUOTES = re.compile(r'[",\r\n]')
# Apostrophes that are already there get one more, so that a reader can always take one away.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# TSV guards only what can call something, so that "+44" stays exact.
_CALL = re.compile(r"'*(?:=|[-+@].*[(|!])")


def _tsv_text(text: str) -> bytes:
    text = text.replace("\t", " ").replace("\r", " ").replace("\n", " ")
    return ("'" + text if _CALL.match(text) else text).encode(errors="replace")


def _csv_text(text: str) -> bytes:
    if _FORMULA.match(text):
        text = "'" + text
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")


def write_tsv(table: Frame, file: BinaryIO) -> None:
    _write(table, file, Syntax(_tsv_text, b""), b"\t")


def write_csv(table: Frame, file: BinaryIO) -> None:
    _write(table, file, Syntax(_csv_text, b""), b",")


def _write(table: Frame, file: BinaryIO, syntax: Syntax, separator: bytes) -> None:
    file.write(separator.join(map(syntax.text, table.columns)) + b"\n")
    literals = [b"", *[separator] * (len(table.columns) - 1), b"\n"]
    file.writelines(text_chunks(table, syntax, literals))
