"""The library XML of iTunes and Apple Music, streamed track by track."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from crawler.files.inputs import Input
from crawler.files.markup import elements
from crawler.files.music import Song

ROOT = "plist"
GENRE_JOINT = " + "  # between several genres in one field
_NOT_MUSIC = ("Podcast", "Has Video", "Movie", "TV Show", "Music Video", "Audiobook", "iTunesU")
_BUILT_IN = ("Master", "Distinguished Kind", "Folder")
_TRACK_PATH = [ROOT, "dict", "dict", "dict"]
_PLAYLIST_PATH = [ROOT, "dict", "array", "dict"]


class LibraryList(NamedTuple):
    key: str
    title: str
    track_ids: list[str]
    built_in: bool


class Library(NamedTuple):
    songs: dict[str, Song]  # by track id
    lists: list[LibraryList]


def read_library(source: Input) -> Library:
    library = Library({}, [])
    for path, element in elements(source):
        if path[0] != ROOT:
            raise source.error(f"a <{path[0]}> file is not an iTunes library.")
        if path == _TRACK_PATH:
            track = _fields(element)
            if any(map(track.get, _NOT_MUSIC)) or "audiobook" in track.get("Kind", "").lower():
                source.tally.skip("podcasts, videos and audiobooks")
            else:
                library.songs[track.get("Track ID", "")] = _song(track)
            element.clear()
        elif path == _PLAYLIST_PATH:
            fields = _fields(element)
            title = fields.get("Name", "")
            key = fields.get("Playlist Persistent ID") or fields.get("Playlist ID") or title
            ids = [_fields(item).get("Track ID", "") for item in element.iterfind("array/dict")]
            library.lists.append(LibraryList(key, title, ids, any(map(fields.get, _BUILT_IN))))
            element.clear()
    return library


def _fields(element: Element) -> dict[str, str]:
    """A property list's dictionary as text; true is "1" and false is empty."""
    children = iter(element)
    return {
        key.text or "": "1" if value.tag == "true" else (value.text or "").strip()
        for key, value in zip(children, children, strict=False)
    }


def _song(track: dict[str, str]) -> Song:
    def number(key: str) -> int:
        text = track.get(key, "")
        return int(text[:9]) if text.isdecimal() else 0

    return Song(
        artist=track.get("Artist") or track.get("Album Artist", ""),
        title=track.get("Name", ""),
        album=track.get("Album", ""),
        album_artist=track.get("Album Artist", ""),
        composer=track.get("Composer", ""),
        genre=track.get("Genre", ""),
        disc=number("Disc Number"),
        number=number("Track Number"),
        compilation=bool(track.get("Compilation")),
        plays=number("Play Count"),
    )
