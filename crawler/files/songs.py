"""The common records. Libraries, histories, playlist files and music tags are read into these."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crawler.records import Credit


class Song(NamedTuple):
    """A track, an album or one play, as a file describes it; what is missing is empty."""

    artists: Sequence[Credit] = ()
    title: str = ""
    album: str = ""
    album_artist: str = ""
    composer: str = ""
    genres: Sequence[str] = ()
    disc: int = 0
    number: int = 0
    compilation: bool = False
    plays: float = 0
    no_play: str = ""  # why this row of a history is no play
    listener: str = ""
    folder: str = ""  # of a music file

    @property
    def credit(self) -> Credit:
        """The first artist."""
        return self.artists[0] if self.artists else ""

    @property
    def artist(self) -> str:
        return name_of(self.credit)

    @property
    def genre(self) -> str:
        return "; ".join(self.genres)


class SongList(NamedTuple):
    key: str
    title: str
    songs: Sequence[Song]
    unnamed: str = "entries with no artist"  # what the summary calls those


class Contents(NamedTuple):
    """All that a file holds. Iterate over each part once."""

    songs: Iterable[Song]
    lists: Iterable[SongList] = ()
    unnamed: str = "tracks with no artist"

    @classmethod
    def of_list(cls, songs: SongList) -> "Contents":
        return cls(songs.songs, [songs], songs.unnamed)


def name_of(credit: Credit) -> str:
    return credit if isinstance(credit, str) else credit.name


def whole_number(text: str) -> int:
    """The number that a tag starts with, as 3 in "3/12"; else 0."""
    digits = text.partition("/")[0].strip()
    return int(digits[:9]) if digits.isdecimal() else 0
