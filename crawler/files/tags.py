"""Tags of artists: with weights, with ranks, in plain order, or one row for each tagging."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

from crawler.files.credits import CreditTable, cell_credit, discogs_number
from crawler.files.formats import LIBRARY_SUFFIXES, Format, identify_all
from crawler.files.grouping import grouped
from crawler.files.headings import plain
from crawler.files.inputs import Input
from crawler.files.layout import WrongKind, skipping_other_kinds
from crawler.files.table import TABLE_SUFFIXES
from crawler.files.values import split_tags
from crawler.records import Credit, Tags

SUFFIXES = TABLE_SUFFIXES | LIBRARY_SUFFIXES | {".txt"}
_REMEMBERED_CELLS = 1 << 16

_Key: TypeAlias = tuple[str, ...]  # a name and its id


def read_tags(sources: Sequence[Input]) -> Iterator[Tags]:
    for source, form in identify_all(sources):
        with skipping_other_kinds(source):
            yield from _of_songs(source, form) if form else _of_table(source)


def _of_songs(source: Input, form: Format) -> Iterator[Tags]:
    """A genre weighs as many tracks as have it. Genres are tags only if the user says so."""
    if "tag" not in source.options.columns:
        raise WrongKind(
            f"{source}: this is {form.title}, which has no tags. To take its genres for tags, add"
            " --column tag=genre."
        )
    pairs = (
        (_key(c), genre) for s in form.read(source).songs for c in s.artists for genre in s.genres
    )
    for (name, mbid), genres in grouped(pairs):
        tracks = Counter(genres)
        yield Tags(cell_credit(discogs_number(name)[0], mbid), list(tracks), list(tracks.values()))


def _of_table(source: Input) -> Iterator[Tags]:
    table = CreditTable(source, ("tag",), ("weight", "rank", "user", "title"))
    table.note_columns()
    for artist, rows in grouped(_rows(table)):
        yield _tags(cell_credit(*artist), rows, table)


def _key(credit: Credit) -> _Key:
    return (credit, "") if isinstance(credit, str) else tuple(credit)


def _rows(table: CreditTable) -> Iterator[tuple[_Key, tuple[str, float | None]]]:
    """Artist and id; tag and its weight, or else its rank, if it has either."""
    role = next((role for role in ("weight", "rank") if role in table.headings), None)
    number = table.numbers(role or "weight")
    plural = plain(table.headings["tag"]).endswith("s") and "tag" not in table.nested
    split = lru_cache(_REMEMBERED_CELLS)(partial(split_tags, commas=plural))
    # Beside a weight, or in a JSON list, a cell is one tag unless it is a written-out list.
    single = (role and not plural) or "tag" in table.nested
    for credits, (cell, weight, rank, _, _) in table.credited():
        value = number(weight if role == "weight" else rank) if role else None
        if role and value is None:
            table.skip(f"rows with no {role}")
            continue
        for tag, own in [(cell, None)] if single and cell[0] != "[" else split(cell):
            for credit in credits:
                yield _key(credit), (tag, value if role else own)


def _tags(artist: Credit, rows: list[tuple[str, float | None]], table: CreditTable) -> Tags:
    if "rank" in table.headings and "weight" not in table.headings:
        ranked = sorted(rows, key=lambda row: row[1] or 0)
        return Tags(artist, list(dict.fromkeys(tag for tag, _ in ranked)))
    taggings = "user" in table.headings or "title" in table.headings
    tags, weights = [tag for tag, _ in rows], [1 if w is None else w for _, w in rows]
    if not taggings and any(weight is not None for _, weight in rows):
        return Tags(artist, tags, weights)
    totals: dict[str, float] = {}
    for tag, weight in zip(tags, weights, strict=True):
        totals[tag] = totals.get(tag, 0) + weight
    counted = taggings or len(totals) < len(rows)
    return Tags(artist, list(totals), list(totals.values()) if counted else None)
