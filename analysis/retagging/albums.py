"""The files of a library, grouped into what gets one genre: an artist's tracks on one album."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crawler.files.albums import is_compilation
from crawler.files.inputs import Input, shown
from crawler.files.music import recoded, song_of
from crawler.files.music_tags import read_tags
from crawler.files.songs import Song
from crawler.identity.artists import NOBODY, Artists
from crawler.names import is_placeholder, name_key, split_guests
from crawler.records import Credit
from crawler.store.album_genres import AlbumKey


class AlbumKind(StrEnum):
    """Albums whose genre need not be their artist's. The values are how a reason names them."""

    CHRISTMAS = "a Christmas album"
    SOUNDTRACK = "a soundtrack"
    SPOKEN = "a spoken album"
    LIVE = "a live album"
    COMPILATION = "a compilation"


# Sought in the album's title, its genres, and the release type that Picard and beets write.
_SIGNS = {
    kind: re.compile(pattern, re.I)
    for kind, pattern in {
        AlbumKind.CHRISTMAS: r"christmas|\bx-?mas\b|weihnacht|\bno[eë]l\b|navidad|\bnatale?\b"
        r"|\bholidays?$(?<!billie holiday)|holiday (album|songs|music|classics)|\byule|\bcarols\b"
        r"|\bsanta (claus|baby)|jingle bell|silent night|\bhanukk?ah",
        AlbumKind.SOUNDTRACK: r"sound ?track|\bo\.?s\.?t\b|motion picture|(original|film) score"
        r"|^score$|(original|broadway|london) cast|music from (the|and)|bande originale|filmmusik",
        AlbumKind.SPOKEN: r"spoken|audio ?(book|drama)|h[öo]r(buch|spiel)|podcast|\binterviews?\b"
        r"|unabridged|^speech(es)?$|^(stand.up )?comedy$",
        AlbumKind.LIVE: r"^live\b(?! (and|to|through|forever|your)\b)|\blive (at|in|from|on)\b"
        r"|\blive[!)\]]*$|[(\[]live\b|unplugged|in concert|\b(en|ao) vivo\b",
        AlbumKind.COMPILATION: r"^compilation$|^dj.mix$",
    }.items()
}


class MusicFile(NamedTuple):
    path: Path
    song: Song
    release_types: Sequence[str] = ()
    artist: int | None = None  # in the evidence, if that is known already


@dataclass(frozen=True)
class Album:
    """Tracks that share a folder, an album title, an artist and their present genres."""

    folder: Path
    title: str
    artist_name: str
    artist: int  # in the collection, or NOBODY
    genres: tuple[str, ...]
    kind: AlbumKind | None
    files: list[Path]

    @property
    def key(self) -> AlbumKey:
        """Under which the user's choice is stored; it outlasts moving the files."""
        return name_key(self.artist_name), name_key(self.title or shown(self.folder.name))


def read_music(path: Path, source: Input | None = None) -> MusicFile:
    tags = read_tags(path, partial(recoded, source=source))
    return MusicFile(path, song_of(path, tags), tags.fields.get("release_type", ()))


def group_albums(files: Iterable[MusicFile], artists: Artists) -> list[Album]:
    releases = defaultdict(list)
    for file in files:
        song = file.song
        # Loose tracks say nothing of each other, and one with no artist stands alone.
        title = song.album or ("" if song.artists else shown(file.path.name))
        loose = () if song.album else (song.artist, *song.genres)
        releases[file.path.parent, title, song.album_artist, loose].append(file)
    albums = []
    for (folder, title, owner, _), tracks in releases.items():
        kind = _kind(folder, title, tracks)
        # A guest's track on an artist's album has the album's genre.
        main = (
            _find(artists, owner.partition("; ")[0])
            if kind is not AlbumKind.COMPILATION
            else NOBODY
        )
        groups = defaultdict(list)
        for path, song, _, known in tracks:
            artist = _find(artists, song.credit) if known is None else known
            if main != NOBODY and name_key(song.artist) != name_key(owner):
                artist = main
            artist = artist if artist < artists.size else NOBODY
            name = artists.names[artist] if artist != NOBODY else split_guests(song.artist)[0]
            groups[name, artist, tuple(song.genres)].append(path)
        albums += [Album(folder, title, *group, kind, paths) for group, paths in groups.items()]
    return sorted(albums, key=lambda album: (album.folder, album.title, album.artist_name))


def _kind(folder: Path, title: str, tracks: list[MusicFile]) -> AlbumKind | None:
    texts = {title or shown(folder.name)}
    texts.update(text for t in tracks for text in (*t.song.genres, *t.release_types))
    parts = [part.strip() for text in texts for part in {text, *re.split("[/;]", text)}]
    for kind, sign in _SIGNS.items():
        if any(map(sign.search, parts)):
            return kind
    songs = [track.song for track in tracks]
    various = bool(songs[0].album_artist) and is_placeholder(name_key(songs[0].album_artist))
    flagged = various or any(song.compilation for song in songs)
    return AlbumKind.COMPILATION if flagged or (title and is_compilation(songs)) else None


def _find(artists: Artists, credit: Credit) -> int:
    """The artist of the collection that a credit means; never a namesake with another id."""
    name, mbid = (credit, "") if isinstance(credit, str) else credit
    found = (mbid and artists.matches(mbid)) or (name and artists.matches(name))
    found = found or (name and artists.matches(split_guests(name)[0]))
    if not found or len(found) > 1 or (mbid and artists.mbids[found[0]] not in ("", mbid)):
        return NOBODY
    return found[0]
