"""Features on disk. A path points to a fingerprint of its sound, and that to the features.

So a file that was retagged, moved or copied is recognised without decoding it.
"""

import hashlib
import os
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from analysis.audio.features.arrays import Array

VERSION = 2

Stamp: TypeAlias = tuple[int, int]  # a file's size and date

_PATH_HEADER = struct.Struct("<qqB")  # the stamp, and which of these follows
_FINGERPRINT, _LASTING, _PASSING = range(3)


class Described(NamedTuple):
    fingerprint: bytes
    vector: Array
    seconds: float  # of the longest window
    bandwidth: float  # in Hz


class Failure(NamedTuple):
    reason: str
    lasting: bool = False  # until the file changes


Outcome: TypeAlias = Described | Failure


@dataclass(frozen=True)
class FeatureCache:
    folder: Path

    @classmethod
    def of(cls, state: Path, feature_set: str) -> "FeatureCache":
        return cls(state.absolute() / "cache" / "audio" / f"{feature_set}.v{VERSION}")

    def by_path(self, path: str, stamp: Stamp | None) -> Outcome | None:
        """What was saved, unless the file has changed. One on an unplugged disk has not."""
        if not (entry := _read(self._path_entry(path))):
            return None
        size, date, kind = _PATH_HEADER.unpack_from(entry)
        if stamp not in (None, (size, date)):
            return None
        body = entry[_PATH_HEADER.size :]
        if kind == _FINGERPRINT:
            return self.by_fingerprint(body)
        return Failure(body.decode(), kind == _LASTING)

    def by_fingerprint(self, fingerprint: bytes) -> Described | None:
        if not (entry := _read(self.folder / fingerprint.hex())):
            return None
        values = np.frombuffer(entry, "<f4")
        return Described(fingerprint, values[2:], *values[:2].tolist())

    def save(self, path: str, stamp: Stamp, outcome: Outcome) -> None:
        if isinstance(outcome, Failure):
            kind, body = _LASTING if outcome.lasting else _PASSING, outcome.reason.encode()
        else:
            kind, body = _FINGERPRINT, outcome.fingerprint
            values = np.append([outcome.seconds, outcome.bandwidth], outcome.vector)
            _write(self.folder / body.hex(), values.astype("<f4").tobytes())
        _write(self._path_entry(path), _PATH_HEADER.pack(*stamp, kind) + body)

    def last_change(self) -> int | None:
        with suppress(OSError):
            return self.folder.stat().st_mtime_ns
        return None

    def _path_entry(self, path: str) -> Path:
        return self.folder / f"{hashlib.sha256(os.fsencode(path)).hexdigest()}.path"


def stamp_of(path: str) -> Stamp | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _read(entry: Path) -> bytes:
    """Nothing if it is missing or damaged."""
    try:
        saved = entry.read_bytes()
    except OSError:
        return b""
    return saved[4:] if saved[:4] == zlib.crc32(saved[4:]).to_bytes(4) else b""


def _write(entry: Path, content: bytes) -> None:
    """An entry left half written fails its checksum, so it need not be atomic."""
    with suppress(OSError):  # an unwritable cache only costs time
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.unlink(missing_ok=True)  # so that the folder's date changes
        entry.write_bytes(zlib.crc32(content).to_bytes(4) + content)
