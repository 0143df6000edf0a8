"""The tags of a music file in any container, under common names. mutagen parses them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

from crawler.files.headings import plain

MATROSKA_SUFFIXES = frozenset({".mka"})
# Streams with no container, in front of and behind which taggers put their blocks.
BARE_SUFFIXES = frozenset({".mp3", ".mp2", ".aac"})

_FFMPEG_FORMATS = dict.fromkeys(MATROSKA_SUFFIXES, "matroska") | {".au": "au", ".wav": "wav"}

# A field's keys: in Vorbis comments, APE and Matroska; in ID3; in MP4; in ASF.
_KEYS = {
    "artist": "artist, TPE1, ©ART, Author",
    "artists": "artists, WM/ARTISTS",
    "mbids": "MusicBrainz Artist Id",
    "title": "title, TIT2, ©nam",
    "album": "album, TALB, ©alb, WM/AlbumTitle",
    "album_artist": "album artist, TPE2, aART, WM/AlbumArtist",
    "composer": "composer, TCOM, ©wrt, WM/Composer",
    "genre": "genre, TCON, ©gen, WM/Genre",
    "disc": "disc number, disc, TPOS, disk, WM/PartOfSet",
    "number": "track number, track, part number, TRCK, trkn, WM/TrackNumber",
    "compilation": "compilation, TCMP, cpil, WM/IsCompilation",
    "release_type": "release type, MusicBrainz Album Type",
}
_FIELD_OF = {plain(key): field for field, keys in _KEYS.items() for key in keys.split(",")}

Fields: TypeAlias = dict[str, list[str]]
Recode: TypeAlias = Callable[[str], str]


class MusicTags(NamedTuple):
    fields: Fields
    slashes_join: bool = False  # before ID3v2.4, a slash stands between values


def read_tags(path: Path, recode: Recode = str) -> MusicTags:
    """Empty if there are none that can be read. `recode` gets ID3's text that claims to be Latin-1.

    Where a file has two blocks of tags, each field comes from the first that has it.
    """
    from mutagen.id3 import ID3

    fields: Fields = {}
    slashes_join = False
    for block in tag_blocks(path):
        if isinstance(block, ID3):
            slashes_join = "artist" not in fields and (2, 2) <= block.version < (2, 4)
            fields = _fields(_id3_items(block, recode)) | fields
        else:
            fields = _fields((key, _texts(value)) for key, value in block.items()) | fields
    suffix = path.suffix.lower()
    incomplete = not {"artist", "genre"} <= fields.keys()
    if suffix in _FFMPEG_FORMATS and (suffix != ".wav" or incomplete):
        with suppress(OSError), path.open("rb") as file:
            fields = _fields(ffmpeg_items(file, suffix)) | fields
    return MusicTags(fields, slashes_join)


def tag_blocks(path: Path) -> list[Any]:
    """mutagen's objects for the tags of a file, the most expressive first."""
    import mutagen
    from mutagen.apev2 import APEv2
    from mutagen.id3 import ID3

    blocks = []
    # On a damaged file mutagen may raise anything.
    if path.suffix.lower() not in BARE_SUFFIXES:
        with suppress(Exception):
            blocks.append(mutagen.File(path).tags)
    for kind in () if any(blocks) else (ID3, APEv2):
        with suppress(Exception):
            blocks.append(kind(path))
    blocks = [block for block in blocks if block]
    return sorted(blocks, key=lambda block: isinstance(block, ID3) and block.version < (2,))


def _fields(items: Iterable[tuple[str, list[str]]]) -> Fields:
    fields: Fields = {}
    for key, values in items:
        field = _FIELD_OF.get(plain(key.rpartition(":")[2]))
        if field and (filled := [value.strip() for value in values if value.strip("\0 ")]):
            fields.setdefault(field, filled)
    return fields


def _id3_items(tags: Any, recode: Recode) -> Iterator[tuple[str, list[str]]]:
    for key, frame in sorted(tags.items(), key=lambda item: item[0].startswith("TXXX")):
        if key.startswith("T") and plain(key.rpartition(":")[2]) in _FIELD_OF:
            texts = map(str, frame.text)
            yield key, [recode(text) if frame.encoding == 0 else text for text in texts]


def _texts(value: Any) -> list[str]:
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, bytes):  # MP4's free-form values
            texts.append(item[:4096].decode(errors="replace"))
        else:  # a pair is MP4's "3 of 12"
            texts.append(str(item[0] if isinstance(item, tuple) else item))
    return texts


def ffmpeg_items(file: BinaryIO, suffix: str) -> list[tuple[str, list[str]]]:
    """For what mutagen does not read: Matroska, AU, and the INFO list of a WAV file."""
    import av

    file.seek(0)
    # With the format named, a file cannot pose as a playlist and make FFmpeg open others.
    with (
        suppress(av.FFmpegError, ValueError),
        av.open(file, "r", _FFMPEG_FORMATS[suffix], metadata_errors="replace") as media,
    ):
        tagged = [media.metadata, *(stream.metadata for stream in media.streams.audio[:1])]
        return [(key, [text]) for each in tagged for key, text in each.items()]
    return []
