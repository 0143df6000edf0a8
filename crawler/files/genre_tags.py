"""Reading and setting the genre field of a music file, block of tags by block, and nothing else."""
# mypy: allow-untyped-calls

import io
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO, TypeAlias

import mutagen
from mutagen import aiff, apev2, asf, id3, mp4, wave

from crawler.files import splicing
from crawler.files.matroska import set_matroska_genre
from crawler.files.music_tags import BARE_SUFFIXES, MATROSKA_SUFFIXES, ffmpeg_items
from crawler.files.splicing import Unwritable, read_at, splice

# The genre's values in each block that is to be written; None if the file lacks the block.
GenreField: TypeAlias = dict[str, list[str] | None]

_APE_SUFFIXES = frozenset({".ape", ".mpc", ".tak", ".wv"})
_JOINT = "; "  # for blocks that hold one text
_ID3V1_BYTES = 128
_NO_ID3V1_GENRE = 255
_APE_FOOTER = b"APETAGEX"
_APE_FOOTER_BYTES = 32
_TAIL_BYTES = 1 << 16  # holds an APE footer, and the lyrics and ID3v1 tag that may follow it


def read_genre_field(file: BinaryIO, suffix: str) -> GenreField:
    """The blocks in which this file keeps its genre, or would."""
    if suffix in MATROSKA_SUFFIXES or suffix == ".au":
        items = ffmpeg_items(file, suffix)
        return {suffix: [texts[0] for key, texts in items if key.lower() == "genre"][:1]}
    if suffix not in BARE_SUFFIXES | _APE_SUFFIXES | {".tta"}:
        tags = _container(file).tags
        field: GenreField = {"container": None if tags is None else _genres(tags)}
        if suffix == ".wav" and (text := splicing.info_genre(file)) is not None:
            field["info"] = [text.decode("latin-1")] if text else []
        return field
    version2, ape = _id3v2(file), _ape(file)
    if version2 is None and ape is None and not _has_id3v1(file):
        _container(file, suffix)  # a file that is no music gets no tag
    field = {} if version2 is None else {"id3v2": _genres(version2)}
    if suffix in _APE_SUFFIXES or (ape is not None and (not field or "genre" in ape)):
        field["ape"] = None if ape is None else _genres(ape)
    if not field and _has_id3v1(file):
        field["id3v1"] = [str(read_at(file, file.seek(0, os.SEEK_END) - 1, 1)[0])]
    return field or {"id3v2": None}


def with_genres(field: GenreField, genres: Sequence[str]) -> GenreField:
    """What each block holds once it has these genres."""
    joined = _JOINT.join(genres)
    new: GenreField = {block: list(genres) for block in field}
    for block in field.keys() & {".au", *MATROSKA_SUFFIXES}:
        new[block] = [joined]
    if "info" in field:
        new["info"] = [joined.encode().decode("latin-1")]
    if "id3v1" in field:
        # A second tag with only a genre would hide the title and artist from many players.
        numbers = {name.lower().replace("-", " "): n for n, name in enumerate(id3.TCON.GENRES)}
        known = [numbers.get(genre.lower().replace("-", " ")) for genre in genres]
        if (number := next((n for n in known if n is not None), None)) is None:
            raise Unwritable("it has only an ID3v1 tag, which cannot hold these genres")
        new["id3v1"] = [str(number)]
    return new


def write_genre_field(file: BinaryIO, suffix: str, field: GenreField) -> None:
    """Change `file`, a scratch copy, and check that the genre and only the genre has changed."""
    before = _other_tags(file, suffix)
    for block, values in field.items():
        text = "".join(values or ())
        if block == "container":
            _set_in_container(file, values)
        elif block == "id3v2":
            _set_in_id3v2(file, values)
        elif block == "ape":
            _set_in_ape(file, values)
        elif block == "id3v1":
            end = file.seek(0, os.SEEK_END)
            splice(file, end - 1, end, bytes([int(text or _NO_ID3V1_GENRE)]))
        elif block == "info":
            splicing.set_info_genre(file, text.encode("latin-1"))
        elif block == ".au":
            splicing.set_au_genre(file, text)
        else:
            set_matroska_genre(file, text)
    file.flush()
    if _other_tags(file, suffix) != before:
        raise Unwritable("saving it would change other tags")
    if not same_genres(read_genre_field(file, suffix), field):
        raise Unwritable("its new genre could not be read back")


def same_genres(first: GenreField, second: GenreField) -> bool:
    return all((first.get(block) or []) == (second.get(block) or []) for block in first | second)


def _container(file: BinaryIO, suffix: str = "") -> Any:
    file.seek(0)
    if (audio := mutagen.File(fileobj=file, filename=suffix)) is None:
        raise Unwritable("its format is unknown")
    if isinstance(audio.tags, id3.ID3):  # loaded again as it is, and not turned into ID3v2.4
        file.seek(0)
        audio = type(audio)(file, translate=False)
    return audio


def _key(tags: Any) -> str:
    for kind, key in ((id3.ID3, "TCON"), (mp4.MP4Tags, "©gen"), (asf.ASFTags, "WM/Genre")):
        if isinstance(tags, kind):
            return key
    return next(
        (key for key, _ in _items(tags) if key.lower() == "genre"),
        "Genre" if isinstance(tags, apev2.APEv2) else "GENRE",
    )


def _items(tags: Any) -> list[tuple[str, Any]]:
    """Vorbis comments and ASF attributes are lists of pairs, and the others mappings."""
    return list(tags if isinstance(tags, list) else tags.items())


def _genres(tags: Any) -> list[str]:
    return [str(value) for value in tags.get(_key(tags), ())]


def _set(tags: Any, values: list[str]) -> None:
    key = _key(tags)
    if key in tags:
        del tags[key]
    if values and isinstance(tags, id3.ID3):
        plain = all(value.isascii() for value in values)
        encoding = 0 if plain else 3 if tags.version >= (2, 4) else 1  # Latin-1, UTF-8, UTF-16
        tags.add(id3.TCON(encoding=encoding, text=values))
    elif values:
        tags[key] = values


def _id3_options(tags: Any) -> dict[str, Any]:
    """ID3v2.3 has no lists. With NULs between the genres, an old player shows just the first."""
    if not isinstance(tags, id3.ID3):
        return {}
    if tags.version < (2, 3):
        raise Unwritable("its ID3v2.2 tag would have to be converted")
    return {"v2_version": tags.version[1], "v23_sep": None}


def _set_in_container(file: BinaryIO, values: list[str] | None) -> None:
    audio = _container(file)
    if audio.tags is None:
        audio.add_tags()
    _set(audio.tags, values or [])
    file.seek(0)
    # mutagen leaves a wrong size in a DSF file whose tag it deletes, so that keeps an empty one.
    if values is None and isinstance(audio, wave.WAVE | aiff.AIFF) and not audio.tags:
        audio.delete(file)
    else:
        audio.save(file, **_id3_options(audio.tags))


def _id3v2_bytes(file: BinaryIO) -> bytes:
    header = read_at(file, 0, 10)
    if len(header) < 10 or not header.startswith(b"ID3"):
        return b""
    size = splicing.unpacked(header[6:], 7)
    has_footer = header[3] == 4 and header[5] & 0x10
    return read_at(file, 0, 10 + size + 10 * bool(has_footer))


def _id3v2(file: BinaryIO) -> Any:
    tag = _id3v2_bytes(file)
    return id3.ID3(io.BytesIO(tag), translate=False, load_v1=False) if tag else None


def _set_in_id3v2(file: BinaryIO, values: list[str] | None) -> None:
    """mutagen gets the tag alone: given the file, it would rewrite an ID3v1 tag too."""
    old, tags = _id3v2_bytes(file), _id3v2(file)
    if tags is None:
        tags = id3.ID3()
    _set(tags, values or [])
    if values is None and not tags:
        new = b""
    elif old and (spliced := splicing.id3v2_with_genres(old, values or [])):
        new = spliced
    else:
        saved = io.BytesIO(old[: tags.size].ljust(tags.size, b"\0") + bytes(2 * _ID3V1_BYTES))
        tags.save(saved, v1=0, **_id3_options(tags))
        new = _id3v2_bytes(saved)
    splice(file, 0, len(old), new)


def _has_id3v1(file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    return size >= _ID3V1_BYTES and read_at(file, size - _ID3V1_BYTES, 3) == b"TAG"


def _ape(file: BinaryIO) -> Any:
    with suppress(apev2.APENoHeaderError):
        file.seek(0)
        return apev2.APEv2(file)
    return None


def _set_in_ape(file: BinaryIO, values: list[str] | None) -> None:
    """What follows the tag is put aside, since mutagen would drop it."""
    tags, size = _ape(file), file.seek(0, os.SEEK_END)
    start = max(size - _TAIL_BYTES, 0)
    footer = read_at(file, start, _TAIL_BYTES).rfind(_APE_FOOTER)
    end = size - _ID3V1_BYTES * _has_id3v1(file)
    if tags is None:
        tags = apev2.APEv2()
    elif footer >= 0 and start + footer > 0:
        end = start + footer + _APE_FOOTER_BYTES
    rest = read_at(file, end, size - end)
    file.truncate(end)
    _set(tags, values or [])
    file.seek(0)
    (tags.save if tags else tags.delete)(file)
    file.seek(0, os.SEEK_END)
    file.write(rest)


def _other_tags(file: BinaryIO, suffix: str) -> list[str]:
    """Everything but the genre that can be read from the file, in a form to compare."""
    if suffix in MATROSKA_SUFFIXES or suffix == ".au":
        return sorted(
            repr(item) for item in ffmpeg_items(file, suffix) if item[0].lower() != "genre"
        )
    found, blocks = [], [_id3v2(file), _ape(file)]
    if suffix not in BARE_SUFFIXES | _APE_SUFFIXES | {".tta"}:
        audio = _container(file)
        blocks = [audio.tags]
        found = [
            repr(audio.info.length),
            *(repr(p.write()) for p in getattr(audio, "pictures", ())),
        ]
    for tags in blocks:
        if tags is not None:
            genre = _key(tags).lower()
            found += [_described(*item) for item in _items(tags) if item[0].lower() != genre]
            found += map(repr, getattr(tags, "unknown_frames", ()))
    return sorted(found)


def _described(key: str, value: Any) -> str:
    if isinstance(value, id3.Frame):  # ID3v2.3 has no UTF-8, so such a frame is saved as UTF-16
        value = {name: field for name, field in vars(value).items() if name != "encoding"}
    return f"{key} {value!r}"
