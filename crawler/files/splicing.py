"""Setting the genre where mutagen cannot, or would rewrite more: ID3v2, WAV's INFO list and AU.

Each function changes a scratch copy in place. With no text, it removes the field.
"""

import codecs
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from typing import BinaryIO

_FRAME_NAME = re.compile(rb"[A-Z0-9]{3,4}")
_ID3_ENCODINGS = ((b"\0", "latin-1"), (b"\1", "utf-16"), (b"\3", "utf-8"))


class Unwritable(Exception):
    """The genre of this file cannot be changed without changing more; the message says why."""


def splice(file: BinaryIO, start: int, end: int, data: bytes) -> None:
    """Put `data` in place of the bytes from `start` to `end`."""
    if len(data) == end - start:
        file.seek(start)
        file.write(data)
        return
    with tempfile.TemporaryFile(dir=os.path.dirname(file.name)) as rest:  # noqa: PTH120
        file.seek(end)
        shutil.copyfileobj(file, rest)
        rest.seek(0)
        file.seek(start)
        file.write(data)
        shutil.copyfileobj(rest, file)
        file.truncate()


def read_at(file: BinaryIO, start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)


def id3v2_with_genres(tag: bytes, genres: list[str]) -> bytes | None:
    """The tag with every other frame as it is, byte for byte. None if it is not plainly laid out.

    After a header of 10 bytes come the frames, then padding. A frame has a name and a size, of
    3 bytes each in version 2.2; later of 4, with 2 bytes of flags.
    """
    version, flags = tag[3], tag[5]
    width, header = (3, 6) if version == 2 else (4, 10)
    bits = 7 if version == 4 else 8  # that count in each byte of a frame's size
    genre_name, new = b"TCON"[:width], b""
    if genres:
        code, encoding = _ID3_ENCODINGS[0 if "".join(genres).isascii() else 1 + (version == 4)]
        data = code + "\0".encode(encoding).removeprefix(codecs.BOM_UTF16).join(
            genre.encode(encoding) for genre in genres
        )
        new = (genre_name + _packed(len(data), width, bits)).ljust(header, b"\0") + data
    frames: list[bytes] = []
    at = 10
    while _FRAME_NAME.fullmatch(name := tag[at : at + width]):
        start, at = at, at + header + unpacked(tag[at + width : at + 2 * width], bits)
        if name == genre_name:
            frames, new = [*frames, new], b""
        else:
            frames.append(tag[start:at])
    if flags or at > len(tag) or tag[at:].strip(b"\0"):
        return None
    body = b"".join([*frames, new]).ljust(len(tag) - 10, b"\0")
    return tag[:6] + _packed(len(body), 4, 7) + body


def unpacked(size: bytes, bits: int) -> int:
    return sum(byte << bits * place for place, byte in enumerate(reversed(size)))


def _packed(size: int, width: int, bits: int) -> bytes:
    return bytes(size >> bits * place & (1 << bits) - 1 for place in reversed(range(width)))


def info_genre(file: BinaryIO) -> bytes | None:
    """The genre in a WAV file's INFO list. None if it has no such list."""
    for name, start, end in _riff_chunks(file, 12, file.seek(0, os.SEEK_END)):
        if name == b"LIST" and read_at(file, start + 8, 4) == b"INFO":
            genres = (c[1:] for c in _riff_chunks(file, start + 12, end) if c[0] == b"IGNR")
            first, last = next(genres, (0, 0))
            return read_at(file, first + 8, max(last - first - 8, 0)).rstrip(b"\0")
    return None


def set_info_genre(file: BinaryIO, text: bytes) -> None:
    for name, start, end in _riff_chunks(file, 12, file.seek(0, os.SEEK_END)):
        if name == b"LIST" and read_at(file, start + 8, 4) == b"INFO":
            kept = [c[1:] for c in _riff_chunks(file, start + 12, end) if c[0] != b"IGNR"]
            items = b"".join(read_at(file, first, last - first) for first, last in kept)
            new = _riff_chunk(
                b"LIST", b"INFO" + items + (text and _riff_chunk(b"IGNR", text + b"\0"))
            )
            size = int.from_bytes(read_at(file, 4, 4), "little") + len(new) - (end - start)
            splice(file, start, end, new)
            splice(file, 4, 8, size.to_bytes(4, "little"))
            return


def _riff_chunks(file: BinaryIO, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    while at + 8 <= end:
        header = read_at(file, at, 8)
        size = int.from_bytes(header[4:], "little")
        start, at = at, min(at + 8 + size + size % 2, end)
        yield header[:4], start, at


def _riff_chunk(name: bytes, data: bytes) -> bytes:
    return name + len(data).to_bytes(4, "little") + data + b"\0" * (len(data) % 2)


def set_au_genre(file: BinaryIO, text: str) -> None:
    """The annotation, between the header of 24 bytes and the sound, holds lines of key=value."""
    end = int.from_bytes(read_at(file, 4, 4))
    lines = read_at(file, 24, max(end - 24, 0)).rstrip(b"\0").splitlines()
    if read_at(file, 0, 4) != b".snd" or not all(
        b"=" in line and b"\0" not in line for line in lines
    ):
        raise Unwritable("its annotation is no list of tags")
    lines = [line for line in lines if not line.lower().startswith(b"genre=")]
    annotation = b"\n".join([*lines, *([b"genre=" + text.encode()] if text else [])])
    annotation += b"\0" * (8 - len(annotation) % 8)
    splice(file, 24, end, annotation)
    splice(file, 4, 8, (24 + len(annotation)).to_bytes(4))
