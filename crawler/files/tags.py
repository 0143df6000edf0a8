"""Tags of artists: with weights, with ranks, in plain order, or one row for each tagging."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from crawler.files.credits import cell_credit
from crawler.files.grouping import grouped
from crawler.files.headings import plain
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json
from crawler.files.layout import passing_over
from crawler.files.table import TABLE_SUFFIXES, TableReader
from crawler.records import Credit, Tags

SUFFIXES = TABLE_SUFFIXES | {".txt"}
_OPTIONAL = ("weight", "rank", "mbid", "user", "title")
_PLURAL_HEADINGS = ("tags", "toptags", "genres")
_LIST_SEPARATOR = re.compile(r"[;|\n]")


def read_tags(sources: Sequence[Input]) -> Iterator[Tags]:
    for source in sources:
        with passing_over(source):
            table = TableReader(source, ("artist", "tag"), _OPTIONAL)
            table.note_columns()
            for artist, rows in grouped(_rows(table)):
                yield _tags(cell_credit(*artist), rows, table)


def _rows(table: TableReader) -> Iterator[tuple[tuple[str, str], tuple[str, float]]]:
    """Artist and id; tag and its weight, or else its rank, or else 1."""
    role = next((role for role in ("weight", "rank") if role in table.headings), None)
    number = table.numbers(role or "weight")
    listed = plain(table.headings["tag"]) in _PLURAL_HEADINGS and not is_json(table.source)
    for artist, tag, weight, rank, mbid, _, _ in table:
        if role is None:
            for each in _split(tag) if listed else [tag]:
                yield (artist, mbid), (each, 1)
        elif (value := number(weight if role == "weight" else rank)) is None:
            table.skip(f"rows with no {role}")
        else:
            yield (artist, mbid), (tag, value)


def _split(cell: str) -> list[str]:
    """A cell of several tags. Commas separate them only if nothing else does."""
    tags = _LIST_SEPARATOR.split(cell)
    if len(tags) == 1 and ", &" not in cell:  # "Folk, World, & Country" is one tag
        tags = cell.split(",")
    return [tag for part in tags if (tag := part.strip())]


def _tags(artist: Credit, rows: list[tuple[str, float]], table: TableReader) -> Tags:
    weighted = "weight" in table.headings
    if "rank" in table.headings and not weighted:
        ranked = sorted(rows, key=lambda row: row[1])
        return Tags(artist, list(dict.fromkeys(tag for tag, _ in ranked)))
    taggings = "user" in table.headings or "title" in table.headings
    if weighted and not taggings:
        tags, weights = zip(*rows, strict=True)
        return Tags(artist, tags, weights)
    totals = Counter[str]()
    for tag, weight in rows:
        totals[tag] += weight  # type: ignore[assignment]
    counted = taggings or len(totals) < len(rows)
    return Tags(artist, list(totals), list(totals.values()) if counted else None)
