"""The rule for every writer: it never replaces an input, nor a file that the user neither named
nor got unedited from bandkin.

A file whose name bandkin chose ends in a checksum of itself, by which it is known again.
"""

import gzip
import hashlib
import os
import zlib
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from crawler.errors import BandkinError

_COMMENT = b"<!-- bandkin sha256 %b -->\n"
_COMMENT_BYTES = len(_COMMENT % bytes(64))


def refuse_replacing_inputs(outputs: Iterable[object], inputs: Iterable[object]) -> None:
    """Values that are not the paths of files are passed over, so any option can be given."""
    for output, source in product(_files(outputs), _files(inputs)):
        if output.samefile(source):
            raise BandkinError(f"That would replace the input {output}. Write to another place.")


def with_checksum(markup: bytes) -> bytes:
    """HTML or XML with its checksum in a closing comment."""
    return markup + _COMMENT % hashlib.sha256(markup).hexdigest().encode()


def is_unedited(path: Path) -> bool:
    """Whether the file is as `with_checksum` made it."""
    try:
        content = path.read_bytes()
        if path.suffix.lower() == ".gz":
            content = gzip.decompress(content)
    except (OSError, EOFError, zlib.error):
        return False
    return content == with_checksum(content[:-_COMMENT_BYTES])


def refuse_replacing_edits(path: Path, remedy: str = "Move it, or choose another name.") -> None:
    """Call it before writing a file that the user did not name."""
    if path.exists() and not is_unedited(path):
        raise BandkinError(f"{path} is not as bandkin wrote it, and would be lost. {remedy}")


def _files(values: Iterable[object]) -> list[Path]:
    paths = (os.path.expanduser(v) for v in values if isinstance(v, str | os.PathLike))  # noqa: PTH111
    # Unlike Path's, this test takes any text, such as an artist's name, without raising.
    return [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113
