"""The vectors of many files: from the cache, or else from workers, and saved file by file."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.audio.cache import Described, Failure, FeatureCache, Outcome, Stamp, stamp_of
from analysis.audio.features import FEATURE_SETS, FeatureSet, Vectors
from analysis.audio.features.arrays import Array
from analysis.audio.features.quality import bandwidth_of
from analysis.pool import Lost, spread
from crawler.errors import BandkinError
from crawler.files.inputs import shown
from crawler.progress import log, progress

SECONDS_PER_FILE = 120
FILES_PER_BATCH = 1_000


class Extracted(NamedTuple):
    vectors: Vectors  # one for each usable file
    usable: Array  # their places among the files given, ascending
    skipped: dict[int, str]  # the places of the others, with the reasons


@dataclass(frozen=True)
class Extractor:
    state: Path
    workers: int | None = None
    cluster: str | None = None
    # False takes earlier failures as they are, and in silence, so that none is waited for twice.
    retry: bool = True

    def cache(self, features: FeatureSet) -> FeatureCache:
        return FeatureCache.of(self.state, features.name)

    def outcomes(
        self, files: Sequence[Path], features: FeatureSet
    ) -> Iterator[tuple[int, Outcome]]:
        """The place of each file among `files`, with its outcome; in no particular order."""
        with progress("Analysing sound", len(files)) as task:
            for place, outcome in self._outcomes(files, features):
                if isinstance(outcome, Failure) and self.retry:
                    log.warning("Skipped %s: %s.", shown(files[place]), outcome.reason)
                task.done += 1
                task.note = f"{task.done:,.0f} of {len(files):,} files"
                yield place, outcome

    def batches(self, files: Sequence[Path], features: FeatureSet) -> Iterator[Extracted]:
        """A part of the files at a time, so that memory does not grow with their number."""
        batch: dict[int, Outcome] = {}
        for place, outcome in self.outcomes(files, features):
            batch[place] = outcome
            if len(batch) == FILES_PER_BATCH:
                yield _gathered(batch, features)
                batch = {}
        yield _gathered(batch, features)

    def extract(self, files: Sequence[Path], features: FeatureSet) -> Extracted:
        extracted = _gathered(dict(self.outcomes(files, features)), features)
        if not len(extracted.usable):
            raise BandkinError("None of the files could be analysed.")
        return extracted

    def _outcomes(
        self, files: Sequence[Path], features: FeatureSet
    ) -> Iterator[tuple[int, Outcome]]:
        saved, new = self.cache(features), []
        for place, file in enumerate(files):
            path = os.path.realpath(file)
            stamp = stamp_of(path)
            known = saved.by_path(path, stamp)
            if known and (isinstance(known, Described) or known.lasting or not self.retry):
                yield place, known
            elif stamp is None:
                yield place, Failure("no such file")
            else:
                new.append(_Uncached(place, path, stamp))
        if not new:
            return
        results = spread(
            partial(_describe, features.name, saved),
            new,
            workers=self.workers,
            cluster=self.cluster,
            timeout=SECONDS_PER_FILE,
        )
        with closing(results):
            for uncached, result in results:
                outcome = (
                    Failure(f"decoding {result.reason}") if isinstance(result, Lost) else result
                )
                saved.save(uncached.path, uncached.stamp, outcome)
                yield uncached.place, outcome


class _Uncached(NamedTuple):
    place: int
    path: str
    stamp: Stamp


def _gathered(outcomes: dict[int, Outcome], features: FeatureSet) -> Extracted:
    ordered = sorted(outcomes.items())
    found = {place: one for place, one in ordered if isinstance(one, Described)}
    vectors = Vectors(
        np.array([one.vector for one in found.values()], np.float32).reshape(-1, features.width),
        np.array([one.seconds for one in found.values()], np.float32),
        np.array([one.bandwidth for one in found.values()], np.float32),
    )
    reasons = {place: one.reason for place, one in ordered if isinstance(one, Failure)}
    return Extracted(vectors, np.array(list(found), np.intp), reasons)


def _describe(feature_set: str, saved: FeatureCache, file: _Uncached) -> Outcome:
    """In a worker: the mean over the file's windows, unless the same sound is in the cache."""
    from analysis.audio import decoding

    _raise_mmap_threshold()
    features = FEATURE_SETS[feature_set]
    try:
        with decoding.excerpts(file.path) as excerpts:
            fingerprint = excerpts.fingerprint()
            if known := saved.by_fingerprint(fingerprint):
                return known
            windows = list(excerpts.windows())
        if not windows:
            windows = [decoding.first_sound(file.path)]
            fingerprint = hashlib.sha256(
                windows[0].samples.tobytes()
            ).digest()  # silence tells none apart
    except decoding.Unusable as error:
        return Failure(str(error), lasting=not isinstance(error, decoding.Unreadable))
    seconds = [window.seconds for window in windows]
    sounds = [features.resample(*window, features.rate) for window in windows]
    vector = np.average([features.vector(sound) for sound in sounds], 0, seconds)
    bandwidth = max(bandwidth_of(sound, features.rate) for sound in sounds)
    return Described(fingerprint, vector.astype(np.float32), max(seconds), bandwidth)


@cache
def _raise_mmap_threshold() -> None:
    """Once glibc has freed a block this large, it reuses smaller ones instead of unmapping them.

    Fresh pages for every clip would take a fifth of the time. See mallopt(3), M_MMAP_THRESHOLD.
    """
    np.empty(30 << 20, np.uint8)
