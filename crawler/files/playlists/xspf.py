"""XSPF playlists."""

from collections.abc import Iterator

from crawler.files.inputs import Input
from crawler.files.markup import elements
from crawler.files.playlists.entries import Entry, playlist
from crawler.records import Playlist


def xspf_playlists(source: Input) -> Iterator[Playlist]:
    title = ""
    entries: list[Entry] = []
    for path, element in elements(source):
        if path == ["playlist", "title"]:
            title = (element.text or "").strip()
        elif path == ["playlist", "trackList", "track"]:
            artist, song = (element.findtext(tag, "").strip() for tag in ("creator", "title"))
            entries.append(Entry(len(entries), [artist] if artist else [], song))
            element.clear()
    yield playlist(source.stem, title or source.stem, entries, source.tally)
