"""The vectors of many files: from the cache, or else from workers, and saved file by file."""

import hashlib
import os
import struct
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from analysis.audio.features import FEATURE_SETS, FeatureSet
from analysis.audio.features.arrays import Array
from analysis.pool import Lost, spread
from crawler.atomic import replacing
from crawler.errors import BandkinError
from crawler.files.inputs import shown
from crawler.progress import log, progress

SECONDS_PER_FILE = 120

# A file's vector, or the reason why it has none.
Outcome: TypeAlias = Array | str

# A cache entry: the file's size and date, what follows (a vector, the reason why there is none,
# or a reason that may pass), and its length.
_HEADER = struct.Struct("<qqBI")
_VECTOR, _LASTING, _PASSING = range(3)
_Stamp: TypeAlias = tuple[int, int]


class Vectors(NamedTuple):
    rows: Array  # one for each usable file, in the order given
    usable: Array  # their places among the files given
    skipped: dict[str, str]  # the other files, with the reasons


@dataclass(frozen=True)
class Extractor:
    state: Path
    workers: int | None = None
    cluster: str | None = None
    # False takes earlier failures as they are, and in silence, so that none is waited for twice.
    retry: bool = True

    def folder(self, features: FeatureSet) -> Path:
        return self.state / "cache" / "audio" / features.name

    def outcomes(
        self, files: Sequence[Path], features: FeatureSet
    ) -> Iterator[tuple[int, Outcome]]:
        """The place of each file among `files`, with its outcome; in no particular order."""
        with progress("Analysing sound", len(files)) as task:
            for place, outcome in self._outcomes(files, features):
                if isinstance(outcome, str) and self.retry:
                    log.warning("Skipped %s: %s.", shown(files[place]), outcome)
                task.done += 1
                task.note = f"{task.done:,.0f} of {len(files):,} files"
                yield place, outcome

    def vectors(self, files: Sequence[Path], features: FeatureSet) -> Vectors:
        rows, reasons = None, {}
        for place, outcome in self.outcomes(files, features):
            if isinstance(outcome, str):
                reasons[place] = outcome
                continue
            if rows is None:
                rows = np.empty((len(files), len(outcome)), np.float32)
            rows[place] = outcome
        if rows is None:
            raise BandkinError("None of the files could be analysed.")
        usable = np.setdiff1d(np.arange(len(files)), list(reasons))
        skipped = {shown(files[place]): reasons[place] for place in sorted(reasons)}
        return Vectors(rows[usable] if reasons else rows, usable, skipped)

    def _outcomes(
        self, files: Sequence[Path], features: FeatureSet
    ) -> Iterator[tuple[int, Outcome]]:
        folder = self.folder(features)
        new = []
        for place, file in enumerate(files):
            path = os.path.realpath(file)
            stamp = _stamp(path)
            known = _load(_entry(folder, path), stamp, self.retry)
            if known is not None:
                yield place, known
            elif stamp is None:
                yield place, "no such file"
            else:
                new.append(_Uncached(place, path, stamp))
        if not new:
            return
        results = spread(
            partial(_describe, features.name),
            new,
            workers=self.workers,
            cluster=self.cluster,
            timeout=SECONDS_PER_FILE,
        )
        with closing(results):
            for job, result in results:
                if isinstance(result, Lost):
                    result = _PASSING, f"decoding {result.reason}"
                kind, outcome = result
                _save(_entry(folder, job.path), job.stamp, kind, outcome)
                yield job.place, outcome


class _Uncached(NamedTuple):
    place: int
    path: str
    stamp: _Stamp


def _describe(feature_set: str, job: _Uncached) -> tuple[int, Outcome]:
    """In a worker: the kind of outcome, and the mean over the file's windows or a reason."""
    from analysis.audio.decoding import Unreadable, Unusable, windows

    _raise_mmap_threshold()
    features = FEATURE_SETS[feature_set]
    try:
        described = [(features.vector(w), len(w)) for w in windows(job.path, features.rate)]
    except Unusable as error:
        return _PASSING if isinstance(error, Unreadable) else _LASTING, str(error)
    vectors, lengths = zip(*described, strict=True)
    return _VECTOR, np.average(vectors, axis=0, weights=lengths).astype(np.float32)


@cache
def _raise_mmap_threshold() -> None:
    """Once glibc has freed a block this large, it reuses smaller ones instead of unmapping them.

    Fresh pages for every clip would take a fifth of the time. See mallopt(3), M_MMAP_THRESHOLD.
    """
    np.empty(24 << 20, np.uint8)


def _stamp(path: str) -> _Stamp | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _entry(folder: Path, path: str) -> Path:
    return folder / hashlib.blake2b(os.fsencode(path), digest_size=16).hexdigest()


def _load(entry: Path, stamp: _Stamp | None, retry: bool) -> Outcome | None:
    """What was saved, unless the file has changed. One on an unplugged disk has not."""
    try:
        saved = entry.read_bytes()
        size, date, kind, length = _HEADER.unpack_from(saved)
    except (OSError, struct.error):
        return None
    body = saved[_HEADER.size :]
    if stamp not in (None, (size, date)) or len(body) != length or (retry and kind == _PASSING):
        return None
    return np.frombuffer(body, "<f4") if kind == _VECTOR else body.decode()


def _save(entry: Path, stamp: _Stamp, kind: int, outcome: Outcome) -> None:
    body = outcome.encode() if isinstance(outcome, str) else outcome.astype("<f4").tobytes()
    with suppress(OSError), replacing(entry) as file:  # an unwritable cache only costs time
        file.write(_HEADER.pack(*stamp, kind, len(body)) + body)
