"""Lists of similar artists: a row for each pair, with a score, a rank or neither."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from crawler.files.credits import CreditTable, cell_credit, discogs_number
from crawler.files.grouping import grouped
from crawler.files.headings import plain
from crawler.files.inputs import Input
from crawler.files.layout import skipping_other_kinds
from crawler.files.lists import is_enumeration
from crawler.files.table import TABLE_SUFFIXES
from crawler.files.values import split_values, trimmed, written_out
from crawler.records import Identified, Similar

SUFFIXES = TABLE_SUFFIXES | {".txt"}

_Key: TypeAlias = tuple[str, str]  # a name and its id


def read_similar(sources: Sequence[Input]) -> Iterator[Similar]:
    """Without scores, the neighbour in place n scores 1 / n."""
    for source in sources:
        with skipping_other_kinds(source):
            table = CreditTable(source, ("similar",), ("score", "rank", "similar_mbid"))
            table.note_columns()
            for artist, rows in grouped(_rows(table)):
                best: dict[_Key, float] = {}
                for neighbour, value in sorted(rows, key=lambda row: -row[1]):
                    best.setdefault(neighbour, value)
                scores = [v if v > 0 else 1 / place for place, v in enumerate(best.values(), 1)]
                yield Similar(cell_credit(*artist), [cell_credit(*n) for n in best], scores)


def _rows(table: CreditTable) -> Iterator[tuple[_Key, tuple[_Key, float]]]:
    """Artist; neighbour and its score, or else minus its rank, or else 0."""
    role = next((role for role in ("score", "rank") if role in table.headings), None)
    number = table.numbers(role or "score")
    several = plain(table.headings["similar"]).endswith("s") or role is None
    for credits, (cell, score, rank, mbid) in table.credited():
        text = score if role == "score" else rank
        value = number(text.removeprefix("-")) if role else 0
        if value is None or (role == "score" and (not value or text.startswith("-"))):
            table.skip(f"rows with no {role}" if value is None else "scores of 0 or less")
            continue
        listed = written_out(cell)
        if listed is None:
            listed = [(name, None) for name in (_names(cell) if several else [cell])]
        for credit in credits:
            artist = tuple(credit) if isinstance(credit, Identified) else (credit, "")
            for name, own in listed:
                neighbour = discogs_number(name)[0], "" if listed[1:] else mbid
                yield (
                    (artist[0], artist[1]),
                    (neighbour, value if role == "score" else own or -value),
                )


def _names(cell: str) -> list[str]:
    """Semicolons part names; so do commas in "Low, Can, Neu!", but not in "Earth, Wind & Fire"."""
    if ";" not in cell and is_enumeration(cell) and " & " not in cell:
        return trimmed(cell.split(", "))
    return split_values([cell])
