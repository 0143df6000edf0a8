"""Opening one input: its compression, its encoding, and their limits."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, TypeAlias

import chardet

from crawler.errors import BandkinError, UsageError
from crawler.files.tally import Tally
from crawler.progress import Task

PathLike: TypeAlias = str | os.PathLike[str]

MB = 1 << 20
HEAD_BYTES = 16_384  # from which a format is recognised
MAX_LINE = 64 * MB
MAX_WHOLE = 512 * MB  # of a file that cannot be streamed: a JSON document or a workbook
MAX_EXPANSION = 200  # times the compressed size, once past EXPANSION_GRACE
EXPANSION_GRACE = 64 * MB

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
UNPACKING_ERRORS = (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)
ARCHIVE_SUFFIXES = frozenset({*_DECOMPRESSORS, ".zip"})
# A short list of names holds too little text to tell more code pages than these apart.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1252", "cp1251", "cp932")


@dataclass(frozen=True)
class Options:
    """What a user may say about a file. `columns` maps a role to a heading or a number."""

    columns: Mapping[str, str | int] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(
                f"Unknown encoding {self.encoding!r}. Try utf-8, cp1252 or mac_roman."
            ) from None


NO_OPTIONS = Options()  # for the files of commands that have none, such as lists of labels


@dataclass(frozen=True)
class Input:
    """One file to read, as often as needed. `str()` gives its name for messages."""

    path: Path
    name: str
    member: str = ""  # of the zip archive at `path`
    archive: zipfile.ZipFile | None = None  # shared by its members, so its index is read once
    found: bool = False  # in a folder or archive, and not named by the user
    among_other_data: bool = False  # found in a service's export of a whole account
    options: Options = NO_OPTIONS
    tally: Tally = field(default_factory=Tally)
    task: Task = field(default_factory=lambda: Task(""))  # counts the bytes read from disk
    spool: object = None  # keeps the temporary copy of a pipe alive

    def __str__(self) -> str:
        return self.name

    @cached_property
    def suffix(self) -> str:
        """The format's extension in lower case: ".tsv" for `TAGS.TSV.gz`."""
        return uncompressed(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return uncompressed(self.name).stem

    @property
    def folder(self) -> PurePath:
        """Where it lies, on the disk or in its archive."""
        return (self.path.absolute() / self.member).parent

    @cached_property
    def head(self) -> str:
        """The start of the text, for recognising its format."""
        start = self.start(HEAD_BYTES)
        encoding = self.options.encoding or detect_encoding(start)
        return start.decode(encoding, "replace").removeprefix("\ufeff")

    def unmetered(self) -> "Input":
        """The same file for a first look, which counts neither as progress nor in the summary."""
        return replace(self, tally=Tally(), task=Task(""))

    def offer(self, remedy: str) -> str:
        """A remedy that names an option, or nothing if the command has none."""
        return "" if self.options is NO_OPTIONS else remedy

    def error(self, problem: str, line: int | None = None) -> BandkinError:
        return BandkinError(f"{self}, line {line}: {problem}" if line else f"{self}: {problem}")

    @property
    def size(self) -> int:
        """Of what `open_packed` gives."""
        if self.archive:
            return self.archive.getinfo(self.member).file_size
        return self.path.stat().st_size

    @contextmanager
    def open_packed(self) -> Iterator[IO[bytes]]:
        """The bytes of the file or member, still compressed if it is a `.gz` or the like."""
        try:
            with self.archive.open(self.member) if self.archive else self.path.open("rb") as file:
                yield file
        except UNPACKING_ERRORS as error:
            if getattr(error, "errno", None):
                raise
            raise self.error(f"cannot be unpacked ({error}). Copy or download it again.") from None

    @contextmanager
    def open(self, *, look_ahead: bool = True) -> Iterator[IO[bytes]]:
        """The decompressed bytes."""
        decompress = _DECOMPRESSORS.get(PurePath(self.name).suffix.lower(), nullcontext)
        with self.open_packed() as packed, decompress(packed) as stream:
            yield io.BufferedReader(_Metered(self, stream, packed, look_ahead))

    def start(self, size: int) -> bytes:
        """The first bytes; looking at them does not count as progress."""
        with self.unmetered().open(look_ahead=False) as stream:
            return stream.read(size)

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            blocks = iter(lambda: stream.read(MB), b"")
            return b"".join(self._whole(blocks))

    def read_text(self) -> str:
        return "".join(self._whole(self.blocks()))

    def lines(self) -> Iterator[str]:
        """Every line; each ends in "\\n", except perhaps the last."""
        return chain.from_iterable(map(io.StringIO, self.blocks()))

    def blocks(self) -> Iterator[str]:
        """The text, in pieces that end with a line."""
        encoding = self.options.encoding or self._encoding()
        with self.open() as stream, io.TextIOWrapper(stream, encoding) as text:
            try:
                block = text.read(MB).removeprefix("\ufeff")
                while block:
                    rest = text.readline(MAX_LINE)
                    if len(rest) == MAX_LINE:
                        raise self.error(f"a line is longer than the limit of {MAX_LINE // MB} MB.")
                    if "\0" in block or "\0" in rest:
                        raise self.error("not a text file: it holds NUL bytes.")
                    yield block + rest
                    block = text.read(MB)
            except UnicodeError as error:
                naming = self.offer(", or name its encoding, as in --encoding cp1252")
                raise self.error(
                    f"not {encoding} text{_near(error)}. Save it as UTF-8{naming}."
                ) from None

    def _encoding(self) -> str:
        encoding = detect_encoding(self.start(MB))
        if encoding in _CODE_PAGES:
            remedy = self.offer("use --encoding") or "save it as UTF-8"
            self.tally.note(f"{self} was read as {encoding}; if names look wrong, {remedy}.")
        return encoding

    def _whole(self, blocks: Iterable[Any]) -> Iterator[Any]:
        size = 0
        for block in blocks:
            size += len(block)
            if size > MAX_WHOLE:
                raise self.error(
                    f"larger than {MAX_WHOLE // MB} MB, the limit for this format."
                    " Split it, or use a table or JSON Lines, which have no limit."
                )
            yield block

    def check_expansion(self, expanded: int, packed: int) -> None:
        if expanded > max(EXPANSION_GRACE, MAX_EXPANSION * packed):
            raise self.error(
                f"it expands to more than {MAX_EXPANSION} times its size, which is the limit."
                " If you trust it, unpack it first."
            )


class _Metered(io.RawIOBase):
    """Reports progress through the packed file, and stops a decompression bomb.

    Parsing costs a hundred times more than unpacking. So at the first stretch that expands past
    the limit, the whole file is unpacked and measured before any more of it is parsed.
    """

    def __init__(self, source: Input, stream: IO[bytes], packed: IO[bytes], look: bool) -> None:
        self.source, self.stream, self.file, self.look_ahead = source, stream, packed, look
        self.packed = self.expanded = 0
        self.stretch_start = 0, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)  # type: ignore[attr-defined]
        packed = self.file.tell() - self.packed
        self.source.task.done += packed
        self.packed += packed
        self.expanded += size
        self.source.check_expansion(self.expanded, self.packed)
        packed, expanded = self.stretch_start
        if self.look_ahead and self.expanded - expanded >= MB:
            self.stretch_start = self.packed, self.expanded
            if self.expanded - expanded > MAX_EXPANSION * (self.packed - packed):
                self.look_ahead = False
                with self.source.unmetered().open(look_ahead=False) as ahead:
                    while ahead.read(MB):
                        pass
        return size


@lru_cache(4)  # a small file is looked at several times in a row
def detect_encoding(start: bytes) -> str:
    found = chardet.detect(
        start, max_bytes=MB, include_encodings=_UNICODE + _CODE_PAGES, no_match_encoding="utf-8"
    )
    encoding = codecs.lookup(found["encoding"] or "utf-8").name
    return "utf-8" if encoding == "ascii" else encoding


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    context = error.object[max(error.start - 20, 0) : error.end + 20]
    return f" near {context.decode(error.encoding, 'replace')!r}"


def uncompressed(name: PathLike) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path


def shown(path: PathLike) -> str:
    """A path as text that can be printed and stored, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")
