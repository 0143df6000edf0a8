"""M3U and XSPF playlists, from a table with the columns `artist`, `title` and `location`."""

from pathlib import Path
from typing import BinaryIO

from analysis.formats import NothingToWrite
from analysis.formats.frame import Frame
from analysis.formats.markup import DECLARATION, xml_text
from crawler.progress import log
from crawler.wording import counted, printable


def write_m3u(table: Frame, file: BinaryIO) -> None:
    """A track without a file is written as "Artist - Title", which importers search for."""
    lines = ["#EXTM3U"]
    for artist, title, location in _tracks(table):
        caption = printable(f"{artist} - {title}")
        if location and printable(location) != location:
            location = Path(location).as_uri()
        # A player must not take a stranger's text for a directive, a path or an address.
        entry = location or caption.translate(_NOT_IN_AN_ENTRY).lstrip("#. ")
        lines += f"#EXTINF:-1,{caption}", f"#EXTART:{printable(artist)}", entry
    file.write("".join(f"{line}\n" for line in lines).encode())


_NOT_IN_AN_ENTRY = str.maketrans("/\\:", "___")


def write_xspf(table: Frame, file: BinaryIO) -> None:
    tracks = _tracks(table)
    file.write(DECLARATION + b'<playlist version="1" xmlns="http://xspf.org/ns/0/">\n<trackList>\n')
    for artist, title, location in tracks:
        fields = {b"location": location and Path(location).as_uri(), b"title": title}
        elements = (
            b"<%s>%s</%s>" % (name, xml_text(text), name)
            for name, text in (fields | {b"creator": artist}).items()
            if text
        )
        file.write(b"<track>%s</track>\n" % b"".join(elements))
    file.write(b"</trackList>\n</playlist>\n")


def _tracks(table: Frame) -> list[tuple[str, str, str | None]]:
    if not {"artist", "title", "location"} <= table.columns.keys():
        raise NothingToWrite(
            "A playlist needs tracks. `recommend` and `path` find them; in Python, tracks=True."
        )
    rows = zip(table["artist"], table["title"], table["location"], strict=True)
    tracks = [(artist, title, location) for artist, title, location in rows if title]
    if not tracks:
        raise NothingToWrite(
            "No track of these artists is known. Give --music FOLDER, or import playlists that have"
            " titles with `bandkin import playlists FILE`; or write a table, such as a .tsv file."
        )
    if missing := len(table) - len(tracks):
        log.warning("Left out %s with no known track.", counted(missing, "artist"))
    return tracks
