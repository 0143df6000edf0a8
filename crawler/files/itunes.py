"""The library XML of iTunes and Apple Music, streamed track by track."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from crawler.files.albums import compilations
from crawler.files.credits import paired
from crawler.files.inputs import Input
from crawler.files.markup import elements
from crawler.files.songs import Contents, Song, SongList, whole_number
from crawler.files.values import split_values

ROOT = "plist"
UNUSABLE = "entries whose track is absent, not music or has no artist"
_GENRE_JOINT = " + "  # between several genres in one field
_NOT_MUSIC = ("Podcast", "Has Video", "Movie", "TV Show", "Music Video", "Audiobook", "iTunesU")
_BUILT_IN = ("Master", "Distinguished Kind", "Folder")
_TRACK_PATH = [ROOT, "dict", "dict", "dict"]
_PLAYLIST_PATH = [ROOT, "dict", "array", "dict"]


def read_itunes(source: Input) -> Contents:
    songs, lists = {}, []
    for path, element in elements(source):
        if path == _TRACK_PATH:
            track = _fields(element)
            if any(map(track.get, _NOT_MUSIC)) or "audiobook" in track.get("Kind", "").lower():
                source.tally.skip("podcasts, videos and audiobooks")
            else:
                songs[track.get("Track ID", "")] = _song(track)
            element.clear()
        elif path == _PLAYLIST_PATH:
            ids = [_fields(item).get("Track ID", "") for item in element.iterfind("array/dict")]
            lists.append((_fields(element), ids))
            element.clear()

    def own_lists() -> Iterator[SongList]:
        for fields, ids in lists:
            title = fields.get("Name", "")
            if any(map(fields.get, _BUILT_IN)):
                source.tally.skip("built-in lists and folders", title)
            else:
                key = fields.get("Playlist Persistent ID") or fields.get("Playlist ID") or title
                yield SongList(key, title, [songs.get(id_, Song()) for id_ in ids], UNUSABLE)
        yield from compilations(songs.values(), source.tally)

    return Contents(songs.values(), own_lists())


def _fields(element: Element) -> dict[str, str]:
    """A property list's dictionary as text; true is "1" and false is empty."""
    children = iter(element)
    return {
        key.text or "": "1" if value.tag == "true" else (value.text or "").strip()
        for key, value in zip(children, children, strict=False)
    }


def _song(track: dict[str, str]) -> Song:
    return Song(
        artists=paired([track.get("Artist") or track.get("Album Artist", "")]),
        title=track.get("Name", ""),
        album=track.get("Album", ""),
        album_artist=track.get("Album Artist", ""),
        composer=track.get("Composer", ""),
        genres=split_values(track.get("Genre", "").split(_GENRE_JOINT)),
        disc=whole_number(track.get("Disc Number", "")),
        number=whole_number(track.get("Track Number", "")),
        compilation=bool(track.get("Compilation")),
        plays=whole_number(track.get("Play Count", "")),
    )
