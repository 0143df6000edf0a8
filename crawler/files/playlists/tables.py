"""Long tables, with a row for each entry. A table without a playlist column is one playlist."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

from crawler.files.credits import CreditTable
from crawler.files.grouping import grouped
from crawler.files.headings import HEADINGS
from crawler.files.inputs import Input
from crawler.files.layout import NoHeader
from crawler.files.playlists.entries import MAX_POSITION, Entry, playlist
from crawler.records import Identified, Playlist

_OPTIONAL = ("playlist", "playlist_title", "user", "position", "length", "title")
_SIGNS_OF_A_PLAYLIST = ("playlist", "position", "title", "artist_uris")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")

_Key = tuple[str, str, str, int]  # user, playlist, its title and its length
_Row = tuple[int | None, Sequence[Any], str]  # position, credits as plain values, and title


def table_playlists(source: Input) -> Iterator[Playlist]:
    table = CreditTable(source, (), _OPTIONAL, names={"title": (*HEADINGS["title"], "name")})
    if table.headings.keys().isdisjoint(_SIGNS_OF_A_PLAYLIST) and not source.options.columns:
        raise NoHeader(
            f"{source}: it has no playlist, position or title column. Choose one, as in"
            " --column playlist=HEADING; or give --column artist=HEADING if it is one playlist."
        )
    table.note_columns()
    if "playlist" not in table.headings:
        source.tally.note("With no playlist column, a file is read as one playlist.")
    for (user, key, title, length), rows in grouped(_rows(table)):
        entries = [
            Entry(position, [c if type(c) is str else Identified(*c) for c in credits], song)
            for position, (_, credits, song) in zip(_positions(rows, length), rows, strict=True)
        ]
        name = f"{user}/{key}" if user else key
        yield playlist(name, title or key, entries, source.tally, length=length)


def _rows(table: CreditTable) -> Iterator[tuple[_Key, _Row]]:
    only_list = "" if "playlist" in table.headings else table.source.stem
    positioned, identified = "position" in table.headings, "mbid" in table.headings
    number = table.numbers("position")

    def whole(text: str) -> int | None:
        value = number(text)
        if value is not None and not (value.is_integer() and value < MAX_POSITION):
            raise table.error(f"{text!r} is not a position in a playlist.")
        return None if value is None else int(value)

    for credits, (key, title, user, position, length, song) in table.credited(nameless=True):
        place = whole(position) if positioned else None
        if not (key or only_list):
            table.skip("rows with no playlist")
        elif positioned and place is None:
            table.skip("rows with no position")
        elif credits or not _DATE.match(song):  # Serato's first row is the session, by its date
            # Without a playlist column, a user is whoever added the track.
            owner = user if key else ""
            size = whole(length) or 0 if positioned and length.isdecimal() else 0
            playlist_key = (owner, normalize("NFC", key) or only_list, title, size)
            plain = [c if type(c) is str else tuple(c) for c in credits] if identified else credits
            yield playlist_key, (place, plain, song)


def _positions(rows: list[_Row], length: int) -> list[int]:
    """From 0. Without a stated length, a list that has no position 0 counts from 1."""
    given = [row[0] for row in rows if row[0] is not None]
    if not given:
        return list(range(len(rows)))
    return given if length or min(given) == 0 else [position - 1 for position in given]
