"""Setting the genre where mutagen cannot: ID3v2.2, WAV's INFO list and AU.

Each function changes a scratch copy in place. With no text, it removes the field.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from typing import BinaryIO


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


def id3v22_with_genres(tag: bytes, genres: list[str]) -> bytes:
    """A header of 10 bytes, then frames with a name and a size of 3 bytes each, then padding."""
    if tag[5]:
        raise Unwritable("its ID3v2.2 tag is unsynchronised or compressed")
    frames, at = b"", 10
    while tag[at : at + 3].strip(b"\0"):
        end = at + 6 + int.from_bytes(tag[at + 3 : at + 6])
        frames += b"" if tag[at : at + 3] == b"TCO" else tag[at:end]
        at = end
    if genres:
        text = "\0".join(genres)
        data = (
            b"\0" + text.encode()
            if text.isascii()
            else b"\1" + b"\0\0".join(g.encode("utf-16") for g in genres)
        )
        frames += b"TCO" + len(data).to_bytes(3) + data
    frames = frames.ljust(len(tag) - 10, b"\0")
    return tag[:6] + bytes(len(frames) >> shift & 0x7F for shift in (21, 14, 7, 0)) + frames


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
