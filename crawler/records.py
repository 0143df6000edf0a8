"""Evidence as sources and file readers hand it to the store: parsed, but not cleaned."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias


class Identified(NamedTuple):
    """A spelling that came with a MusicBrainz id."""

    name: str
    mbid: str


# Most credits are bare names; leaving those as strings keeps large imports fast.
Credit: TypeAlias = str | Identified


def credit(name: str, mbid: str | None) -> Credit:
    return Identified(name, mbid) if mbid else name


class Artist(NamedTuple):
    """One entry of a user's artist list. `hint` is free text that tells namesakes apart."""

    name: str
    mbid: str = ""
    aliases: Sequence[str] = ()
    hint: str = ""


class Tags(NamedTuple):
    """The tags of an artist, or of one of its tracks. Weights are None if only order is known."""

    artist: Credit
    tags: Sequence[str]
    weights: Sequence[float] | None = None
    track: str = ""


class Similar(NamedTuple):
    """A service's own list of an artist's neighbours, best first."""

    artist: Credit
    neighbours: Sequence[Credit]
    scores: Sequence[float]


class Playlist(NamedTuple):
    """Entries in playing order; `titles` and `positions` run parallel to `artists`.

    Positions count from 0 and default to 0, 1, 2… They may skip (tracks that were left out) or
    repeat (a track by several artists). `length` is that of the original list.
    """

    key: str
    artists: Sequence[Credit]
    titles: Sequence[str] | None = None
    title: str = ""
    positions: Sequence[int] | None = None
    length: int | None = None


class Listens(NamedTuple):
    """What one listener played. Several records of one listener add up."""

    listener: str
    artists: Sequence[Credit]
    plays: Sequence[float]


class Document(NamedTuple):
    """A text. `about` names the artist whose own article it is, where that is known."""

    key: str
    title: str
    text: str
    about: Credit | None = None


class Track(NamedTuple):
    """An audio file and the artist it belongs to. `genre` is the file's own tag: never evidence."""

    path: str
    artist: Credit
    title: str = ""
    genre: str = ""
