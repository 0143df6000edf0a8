"""Libraries and playlists in XML, each described by where its tracks and lists stand."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from crawler.files.credits import paired
from crawler.files.inputs import Input
from crawler.files.itunes import UNUSABLE
from crawler.files.markup import elements
from crawler.files.songs import Contents, Song, SongList, whole_number
from crawler.files.values import split_values


class XmlLibrary(NamedTuple):
    """Paths are ElementTree's. One that ends in `@NAME` is an attribute, and `+` joins several."""

    title: str
    track: str  # the tags down to a track, below the root
    fields: Mapping[str, str]  # of a Song
    keys: tuple[str, ...] = ()  # by any of which a list refers to a track; with none, one list
    list_tag: str = ""
    list_title: str = ""
    entries: str = ""
    entry_key: str = ""
    built_in: tuple[str, ...] = ()
    not_music: str = ""  # an attribute and the value that music has

    def read(self, source: Input) -> Contents:
        songs, lists = [], []
        by_key: dict[str, Song] = {}
        track_path, title = self.track.split("/"), ""
        attribute, _, music = self.not_music.partition("=")
        for path, element in elements(source):
            if path[1:] == track_path:
                if element.get(attribute, music) == music:
                    songs.append(self._song(element))
                    by_key |= {_text(element, key): songs[-1] for key in self.keys}
                element.clear()
            elif path[1:] == ["title"]:
                title = (element.text or "").strip()
            elif element.tag == self.list_tag:
                if keys := [_text(e, self.entry_key) for e in element.iterfind(self.entries)]:
                    lists.append((_text(element, self.list_title), keys))
                element.clear()
        by_key.pop("", None)
        if self.list_tag or "plays" in self.fields:
            return Contents(songs, self._lists(lists, by_key))
        return Contents.of_list(SongList(source.stem, title or source.stem, songs))

    def _lists(
        self, lists: list[tuple[str, list[str]]], songs: dict[str, Song]
    ) -> Iterator[SongList]:
        for number, (title, keys) in enumerate(lists, 1):
            if title not in self.built_in:
                yield SongList(str(number), title, [songs.get(k, Song()) for k in keys], UNUSABLE)

    def _song(self, element: Element) -> Song:
        texts = {field: _text(element, path) for field, path in self.fields.items()}
        return Song(
            artists=paired([texts["artist"]], (), [texts.get("mbid", "")]),
            title=texts["title"],
            album=texts.get("album", ""),
            composer=texts.get("composer", ""),
            genres=split_values([texts.get("genre", "")]),
            plays=whole_number(texts.get("plays", "")),
        )


def _text(element: Element, paths: str) -> str:
    text = ""
    for path in paths.split("+"):
        child, _, attribute = path.partition("@")
        if (found := element.find(child or ".")) is not None:
            text += (found.get(attribute) if attribute else found.text) or ""
    return text.strip()


def _fields(**paths: str) -> dict[str, str]:
    return paths


# By the tag of the root.
XML_LIBRARIES = {
    "playlist": XmlLibrary(
        "an XSPF playlist",
        "trackList/track",
        _fields(artist="creator", title="title", album="album"),
    ),
    "DJ_PLAYLISTS": XmlLibrary(
        "a Rekordbox library",
        "COLLECTION/TRACK",
        _fields(artist="@Artist", title="@Name", album="@Album", composer="@Composer")
        | _fields(genre="@Genre", plays="@PlayCount"),
        keys=("@Location", "@TrackID"),
        list_tag="NODE",
        list_title="@Name",
        entries="TRACK",
        entry_key="@Key",
    ),
    "NML": XmlLibrary(
        "a Traktor library",
        "COLLECTION/ENTRY",
        _fields(artist="@ARTIST", title="@TITLE", album="ALBUM@TITLE")
        | _fields(genre="INFO@GENRE", plays="INFO@PLAYCOUNT"),
        keys=("LOCATION@VOLUME+LOCATION@DIR+LOCATION@FILE",),
        list_tag="NODE",
        list_title="@NAME",
        entries="PLAYLIST/ENTRY",
        entry_key="PRIMARYKEY@KEY",
        built_in=("_LOOPS", "_RECORDINGS"),
    ),
    "VirtualDJ_Database": XmlLibrary(
        "a VirtualDJ library",
        "Song",
        _fields(artist="Tags@Author", title="Tags@Title", album="Tags@Album")
        | _fields(genre="Tags@Genre", plays="Infos@PlayCount"),
    ),
    "rhythmdb": XmlLibrary(
        "a Rhythmbox library",
        "entry",
        _fields(artist="artist", title="title", album="album", composer="composer")
        | _fields(genre="genre", plays="play-count", mbid="mb-artistid"),
        not_music="type=song",
    ),
}
