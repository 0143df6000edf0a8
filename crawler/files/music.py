"""Music files: finding them, and reading their tags."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tinytag import TinyTag, TinyTagException

from crawler.files.finding import find_inputs
from crawler.files.headings import plain
from crawler.files.inputs import Input, PathLike
from crawler.names import find_mbid, split_guests
from crawler.records import Credit, credit

AUDIO_SUFFIXES = frozenset(
    ".aac .aif .aifc .aiff .ape .au .flac .m4a .mp2 .mp3 .mpc .oga .ogg .opus .wav .wma .wv".split()  # noqa: SIM905
)


class Song(NamedTuple):
    """The tags of a music file or of a library's track; what is missing is empty."""

    artist: str = ""
    title: str = ""
    album: str = ""
    album_artist: str = ""
    composer: str = ""
    genre: str = ""
    mbid: str = ""  # of the (first) artist
    disc: int = 0
    number: int = 0
    compilation: bool = False
    plays: int = 0
    folder: str = ""
    partners: tuple[Credit, ...] = ()  # the artists after the first, where the tags list them

    @property
    def credit(self) -> Credit:
        return credit(self.artist, self.mbid)

    @property
    def credits(self) -> list[Credit]:
        return [self.credit, *self.partners] if self.artist else []


def audio_files(*paths: PathLike) -> list[Path]:
    """The files given, and the audio files under the folders given, each once."""
    found = (source.path for path in paths for source in find_inputs(path, AUDIO_SUFFIXES))
    return list(dict.fromkeys(found))


def read_song(path: Path) -> Song:
    """A file's tags. They are all empty if it has none, or none that can be read."""
    try:
        tags = TinyTag.get(path, duration=False)
    except TinyTagException:
        return Song()
    other = {plain(key): values for key, values in tags.other.items()}
    flags = (other.get(key, ["0"])[0] for key in ("compilation", "tcmp", "cpil"))
    texts = (tags.artist, tags.title, tags.album, tags.albumartist, tags.composer, tags.genre)
    artist, title, album, album_artist, composer, genre = ((text or "").strip() for text in texts)
    (artist, mbid), *partners = _artists(artist or album_artist, other)
    return Song(
        artist=artist,
        title=title,
        album=album,
        album_artist=album_artist,
        composer=composer,
        genre=genre,
        mbid=mbid,
        partners=tuple(credit(*partner) for partner in partners),
        disc=tags.disc or 0,
        number=tags.track or 0,
        compilation="1" in flags,
        folder=str(path.parent),
    )


def _artists(artist: str, other: dict[str, list[str]]) -> list[tuple[str, str]]:
    """Names and ids. The first of several ids is never given to a joint credit such as "A & B"."""
    ids = re.split("[/;]", "/".join(other.get("musicbrainzartistid", [])))
    mbids = [mbid for text in ids if (mbid := find_mbid(text))]
    listed = other.get("artists") or other.get("artist", [])
    if not mbids:
        return [(name, "") for name in (artist, *other.get("artist", []))]
    for names in ([artist], listed, [artist, *listed], "/".join(listed).split("/")):
        if len(names) == len(mbids):
            return list(zip(names, mbids, strict=True))
    return [(artist, mbids[0] if split_guests(artist)[1:] else "")]


def read_songs(sources: Iterable[Input]) -> Iterator[Song]:
    """The tags of those files that name an artist."""
    for source in sources:
        song = Song() if source.member else read_song(source.path)
        source.task.done += source.path.stat().st_size
        if song.artist:
            yield song
        else:
            source.tally.skip("music files without an artist tag", source.name)
