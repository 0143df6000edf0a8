"""Recognising a dump by its content, and streaming the one member that is wanted.

Nothing is unpacked to disk, so an archive's own names never become paths.
"""

import gzip
import io
import lzma
import re
import sys
import tarfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import IO, Any, NamedTuple, Self, cast

import msgspec
import zstandard

from crawler.errors import BandkinError
from crawler.store.dumps import CATALOGUE, MASTERS, STATISTICS

MEGABYTE = 1 << 20
CHUNK_BYTES = 16 * MEGABYTE  # decompressed at a time, while the last chunk is parsed
LONGEST_RECORD = 64 * MEGABYTE
MOST_MEMBERS = 1_000
XZ_MEMORY = 512 * MEGABYTE

_MEMBERS = {CATALOGUE: "mbdump/artist", STATISTICS: "statistics/artists_all_time.jsonl"}
_UNPACKED_STARTS = {
    CATALOGUE: re.compile(rb'\{(?=[^\n]*"gender")[^\n]*"sort-name"'),
    STATISTICS: re.compile(rb'\{[^\n]*"listen_count"'),
    MASTERS: re.compile(rb"(?:<\?xml[^<>]*>)?\s*<masters?[ >]"),
}
_DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, zstandard.ZstdError)


class BadDump(BandkinError):
    """The file is cut, changed, or no dump that bandkin reads."""


class Stream:
    """Decompressed bytes as a file that can only go forward."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(next(chunks, b""))
        self._position = 0
        self.start = bytes(self._rest[:MEGABYTE])

    def read(self, size: int) -> bytes:
        parts = []
        while size and (self._rest or self._refill()):
            parts.append(self._rest[:size])
            self._rest, size = self._rest[size:], size - len(parts[-1])
            self._position += len(parts[-1])
        return b"".join(parts)

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        while self._position < position and self.read(min(position - self._position, MEGABYTE)):
            pass

    def _refill(self) -> bool:
        self._rest = memoryview(next(self._chunks, b""))
        return bool(self._rest)


class Content(NamedTuple):
    """The records of a dump, not yet read."""

    name: str  # which dump it is
    made_at: float | None
    stream: Stream
    size: int | None  # None if it is all of the stream

    def blocks(self, terminator: bytes = b"\n") -> Iterator[bytes]:
        """About a megabyte of whole records at a time, then what follows the last terminator."""
        left, rest = sys.maxsize if self.size is None else self.size, b""
        while left and (data := self.stream.read(min(max(MEGABYTE, len(rest)), left))):
            left -= len(data)
            block, found, rest = (rest + data).rpartition(terminator)
            if found:
                yield block + found
            elif len(rest) > LONGEST_RECORD:
                raise ValueError(f"a record is longer than {LONGEST_RECORD // MEGABYTE} MB")
        if left and self.size is not None:
            raise EOFError
        yield rest

    def read_to_the_end(self) -> None:
        """The compression's own checksum is tested only there."""
        self.stream.seek(sys.maxsize)


@contextmanager
def open_dump(
    file: io.BufferedReader, label: str, on_chunk: Callable[[], None] | None = None
) -> Iterator[Content]:
    """With `on_chunk`, a thread decompresses ahead; without, no more is read than is needed."""
    try:
        with ExitStack() as stack:
            chunks = _decompressed(file, CHUNK_BYTES if on_chunk else MEGABYTE // 8)
            if on_chunk:
                chunks = stack.enter_context(_read_ahead(chunks, on_chunk))
            yield _content(Stream(chunks), label)
    except (*_DAMAGE, tarfile.TarError) as error:
        problem = "is cut short" if isinstance(error, EOFError) else "is cut short or damaged"
        raise BadDump(f"{label} {problem}. Download it again; nothing was changed.") from None
    except (ValueError, OverflowError, SyntaxError, msgspec.MsgspecError) as error:
        raise BadDump(
            f"{label} is damaged, or is not laid out as its publisher's dump is ({error})."
            " Nothing was changed."
        ) from None


def stamp_time(text: str) -> float | None:
    """The UTC time in "20260909-001002", "2026-09-09 00:10:02" or "20260909"."""
    found = re.search(r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?:[- ](\d\d):?(\d\d):?(\d\d))?(?!\d)", text)
    with suppress(ValueError):
        if found:
            parts: Any = [int(part or 0) for part in found.groups()]
            return datetime(*parts).replace(tzinfo=UTC).timestamp()
    return None


def _content(stream: Stream, label: str) -> Content:
    if stream.start[257:262] == b"ustar":
        return _member(stream, label)
    for name, start in _UNPACKED_STARTS.items():
        if start.match(stream.start):
            return Content(name, stamp_time(re.split(r"[/\\]", label)[-1]), stream, None)
    raise _foreign(label)


def _member(stream: Stream, label: str) -> Content:
    made_at = None
    with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:", tarinfo=_Header) as archive:
        for _, member in zip(range(MOST_MEMBERS), archive, strict=False):
            path = f"/{member.name}"
            for name, wanted in _MEMBERS.items():
                if member.isreg() and path.endswith(f"/{wanted}"):
                    return Content(name, made_at or stamp_time(path), stream, member.size)
            if path.endswith("/TIMESTAMP"):
                made_at = stamp_time(stream.read(min(member.size, 100)).decode(errors="replace"))
            elif member.size > MEGABYTE and "/statistics/" not in path:
                break  # the publishers' other archives take hours to read through
    raise _foreign(label)


def _foreign(label: str) -> BadDump:
    return BadDump(
        f"{label} is no dump that bandkin reads, or is cut short. It reads MusicBrainz's JSON"
        " artist.tar.xz, listenbrainz-statistics-dump-….tar.zst and discogs_…_masters.xml.gz."
    )


class _Header(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        header = super().frombuf(buf, encoding, errors)
        if header.size > MEGABYTE and not header.isreg():  # tarfile would read it into memory
            raise ValueError("a header of the archive is too long")
        return header


def _decompressed(file: io.BufferedReader, size: int) -> Iterator[bytes]:
    magic = file.peek(6)
    if magic.startswith(b"\xfd7zXZ"):
        return _xz_chunks(file, size)
    reader: Any = file
    if magic.startswith(b"\x1f\x8b"):
        reader = gzip.GzipFile(fileobj=file)
    elif magic.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):  # a frame, or pzstd's index
        reader = zstandard.ZstdDecompressor().stream_reader(
            file, size // 8, read_across_frames=True
        )
    return iter(partial(reader.read, size), b"")


def _xz_chunks(file: IO[bytes], size: int) -> Iterator[bytes]:
    # lzma.open works 8 KB at a time, and would wait for the interpreter lock after each.
    data = file.read(size // 4)
    while data:
        stream = lzma.LZMADecompressor(memlimit=XZ_MEMORY)
        while not stream.eof:
            if stream.needs_input and not (data := data or file.read(size // 4)):
                raise EOFError
            chunk, data = stream.decompress(data, size), b""
            if chunk:
                yield chunk
        data = (stream.unused_data or file.read(size // 4)).lstrip(b"\0")


@contextmanager
def _read_ahead(chunks: Iterator[bytes], on_chunk: Callable[[], None]) -> Iterator[Iterator[bytes]]:
    def ahead() -> Iterator[bytes]:
        coming = thread.submit(next, chunks, b"")
        while chunk := coming.result():
            coming = thread.submit(next, chunks, b"")
            on_chunk()
            yield chunk

    # The thread needs the interpreter lock several times a chunk, and by default waits 5 ms.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(interval / 10)
    try:
        with ThreadPoolExecutor(1) as thread:
            yield ahead()
    finally:
        sys.setswitchinterval(interval)
