"""Music files: finding them, and reading each into a Song."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from crawler.files.credits import paired, split_slashes
from crawler.files.finding import find_inputs
from crawler.files.inputs import Input, PathLike, detect_encoding
from crawler.files.music_tags import MusicTags, read_tags
from crawler.files.songs import Song, whole_number
from crawler.files.values import split_values

AUDIO_SUFFIXES = frozenset(
    ".aac .aif .aifc .aiff .ape .au .dsf .flac .m4a .mka .mp2 .mp3 .mpc .oga .ogg .opus .spx .tak"  # noqa: SIM905
    " .tta .wav .wma .wv".split()
)
# A name is too short to detect its encoding, unless it cannot be Western European: a run of
# accented letters, nothing but such letters, or the pairs of UTF-8 or Shift JIS.
_NOT_WESTERN = re.compile(
    r"[\x80-\xff]{3}|\A[^A-Za-z]*[\xc0-\xff]{2}[^A-Za-z]*\Z"
    r"|[\xc2-\xdf][\x80-\xbf]|[\x82\x83].[\x82\x83]"
)


def audio_files(*paths: PathLike) -> list[Path]:
    """The files given, and the audio files under the folders given, each once."""
    found = (source.path for path in paths for source in find_inputs(path, AUDIO_SUFFIXES))
    return list(dict.fromkeys(found))


def read_song(path: Path, source: Input | None = None) -> Song:
    """A file's tags. They are all empty if it has none, or none that can be read.

    `source` is the input through which it was reached; it has the user's `--encoding`.
    """
    return song_of(path, read_tags(path, partial(recoded, source=source)))


def song_of(path: Path, tags: MusicTags) -> Song:
    fields = tags.fields

    def first(field: str) -> str:
        return fields.get(field, [""])[0].partition("\0")[0]

    artists, owners = fields.get("artist", []), split_values(fields.get("album_artist", []))
    listed, ids = fields.get("artists", []), fields.get("mbids", [])
    if not (listed or ids):
        whole_in = [*owners, *path.absolute().parent.parts[-2:]]
        artists = [
            name
            for value in split_values(artists)
            for name in split_slashes(value, tight=tags.slashes_join, whole_in=whole_in)
        ]
    return Song(
        artists=paired(artists, listed, ids) or list(owners),
        title=first("title"),
        album=first("album"),
        album_artist="; ".join(owners),
        composer="; ".join(split_values(fields.get("composer", []))),
        genres=split_values(fields.get("genre", [])),
        disc=whole_number(first("disc")),
        number=whole_number(first("number")),
        compilation=first("compilation") in ("1", "True"),
        folder=str(path.parent),
    )


def read_songs(sources: Iterable[Input]) -> Iterator[Song]:
    """The tags of those files that name an artist."""
    for source in sources:
        song = Song() if source.member else read_song(source.path, source)
        source.task.done += source.size
        if song.artists:
            yield song
        else:
            source.tally.skip("music files without an artist tag", source.name)


def recoded(text: str, source: Input | None = None) -> str:
    """Old taggers wrote their system's code page into ID3 fields that claim to be Latin-1."""
    if text.isascii():
        return text
    raw = text.encode("latin-1", "replace")
    named = source.options.encoding if source else None
    encoding = named or (detect_encoding(raw) if _NOT_WESTERN.search(text) else "cp1252")
    with suppress(UnicodeError):
        meant = raw.decode(encoding)
        if source and not named and meant != text and encoding != "cp1252":
            remedy = source.offer("; if names look wrong, use --encoding")
            source.tally.note(f"Some old ID3 tags were read as {encoding}{remedy}.")
        return meant
    return text
