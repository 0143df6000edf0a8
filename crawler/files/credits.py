"""The artists that a table's cells credit."""

import re

from crawler.files.table import TableReader
from crawler.names import find_mbid
from crawler.records import Credit, credit

_EXPORTIFY_HEADING = "artist name(s)"
_UNESCAPED_COMMA = re.compile(r"(?<!\\),\s*")
_TIGHT_SEPARATOR = re.compile(r";|(?<![\\\d]),(?=\S)")


def cell_credit(name: str, mbid: str) -> Credit:
    return credit(name, find_mbid(mbid)) if mbid else name


def lists_artists(table: TableReader) -> bool:
    """Whether a cell of the artist column may name several artists, as in Exportify's files."""
    return table.headings.get("artist", "").lower() == _EXPORTIFY_HEADING


def listed_artists(names: str, uris: str) -> list[str]:
    """The names in an Exportify cell. There is one URI for each, which says where to split."""
    splits = [[names], names.split(";"), _UNESCAPED_COMMA.split(names)]
    if uris:
        count = len(re.split("[,;]", uris))
        parts = next((split for split in splits if len(split) == count), [names])
    else:
        parts = _TIGHT_SEPARATOR.split(names)
    return [part.replace("\\,", ",").strip() for part in parts]
