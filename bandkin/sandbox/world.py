"""What the stand-in services know: plain data, short enough to write by hand in a test."""

import os
import uuid
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = StrPath | Sequence[StrPath]


def derived_id(*parts: object) -> str:
    """A UUID that is the same in every run."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "\n".join(map(str, ("bandkin-sandbox", *parts)))))


@dataclass(slots=True)
class Artist:
    """One act. Namesakes are artists with one name and different disambiguations or ids.

    Wherever the world refers to an artist, it takes an id or a name; a shared name means the most
    popular of the namesakes.
    """

    name: str
    _: KW_ONLY
    mbid: str = ""
    aliases: Sequence[str] = ()
    disambiguation: str = ""
    type: str | None = None
    country: str | None = None
    #: MusicBrainz's partial dates, such as "1993" or "1993-04-01".
    begin: str | None = None
    end: str | None = None
    #: Tag → votes. Only MusicBrainz's search shows those with no more than zero votes.
    tags: Mapping[str, int] = field(default_factory=dict)
    #: What MusicBrainz and ListenBrainz give instead of `tags`, where the two should differ.
    musicbrainz_tags: Mapping[str, int] | None = None
    #: Artist → closeness, from 0 to 1.
    similar: Mapping[str, float] = field(default_factory=dict)
    #: The number of listeners. With none, ListenBrainz gives null counts.
    popularity: int = 100
    #: Title → the track's tags, the most played track first.
    top_tracks: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    #: Wikidata's genres.
    genres: Sequence[str] = ()
    #: The title of the English Wikipedia article that Wikidata links to.
    article: str | None = None
    #: The services that have never heard of this artist; "dumps" for one newer than they are.
    absent_from: Collection[str] = ()

    def __post_init__(self) -> None:
        self.mbid = self.mbid or derived_id("artist", self.name, self.disambiguation)

    @property
    def number(self) -> int:
        """Its id at Discogs and Wikidata."""
        return zlib.crc32(self.mbid.encode())


@dataclass(slots=True)
class Track:
    """A playlist's entry. One with no artist is a recording that ListenBrainz cannot resolve."""

    artist: str | None
    title: str = "Untitled"
    featuring: Sequence[str] = ()


@dataclass(slots=True)
class Playlist:
    """An ordered list of tracks; a bare artist or None stands for `Track(artist)`."""

    tracks: Sequence[Track | str | None]
    title: str = "Playlist"
    _: KW_ONLY
    #: Derived from the owner and the place in the owner's list, if absent.
    mbid: str = ""
    machine_made: bool = False
    #: The id of the playlist that this one copies.
    copied_from: str | None = None


@dataclass(slots=True)
class Fan:
    """A ListenBrainz user. The nine who play an artist most are that artist's top listeners."""

    name: str
    _: KW_ONLY
    #: Artist → plays.
    top_artists: Mapping[str, int] = field(default_factory=dict)
    playlists: Sequence[Playlist] = ()


@dataclass(slots=True)
class Document:
    """A page of Wikipedia, and of the web that Mojeek and SerpApi search."""

    title: str
    text: str
    _: KW_ONLY
    #: The page id; the next free one, if absent.
    id: int = 0
    #: A page that gives an address outside Wikipedia is found only by the web searches.
    url: str = ""
    redirects: Sequence[str] = ()
    disambiguation: bool = False


@dataclass
class World:
    """Everything that the services can be asked about."""

    artists: list[Artist] = field(default_factory=list)
    _: KW_ONLY
    fans: list[Fan] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    #: A retired MusicBrainz id → the artist it was merged into.
    merged: dict[str, str] = field(default_factory=dict)
    #: A misspelling → the name that Last.fm corrects it to.
    corrections: dict[str, str] = field(default_factory=dict)
    #: MusicBrainz's official genres, besides those that the artists have as `genres`.
    genres: Sequence[str] = ()
    #: When the newest whole dumps were made.
    dump_stamp: str = "20261230-001002"
    description: str = ""

    def artist(self, name: str) -> Artist:
        """The most popular artist of this name."""
        namesakes = [artist for artist in self.artists if artist.name == name]
        if not namesakes:
            raise KeyError(name)
        return max(namesakes, key=lambda artist: artist.popularity)

    @staticmethod
    def from_files(
        *, tags: Paths = (), listens: Paths = (), playlists: Paths = (), documents: Paths = ()
    ) -> "World":
        """Load a world. Each argument is a file, a folder or several; gzip is understood.

        `tags`: TSV with artist, tag, count. `listens`: TSV with user, artist, plays.
        `playlists`: JSON Lines with `artists` and `titles`. `documents`: JSON Lines with `id`,
        `title` and `text`. Similar artists and fans are derived from them.
        """
        from bandkin.sandbox.files import load_world

        return load_world(tags=tags, listens=listens, playlists=playlists, documents=documents)
