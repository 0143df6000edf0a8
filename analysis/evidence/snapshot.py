"""One consistent view of the store, which every analysis starts from."""

import os
import sqlite3
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from analysis.evidence.cache import Arrays, Cache
from crawler.config import Config, ConfigLike, load_config
from crawler.identity.artists import Artists, load_artists
from crawler.store import reading
from crawler.store.database import revision, snapshot
from crawler.store.members import count_members
from crawler.store.origins import Origin, origins_by_content

P = ParamSpec("P")
T = TypeVar("T")

CACHED_FROM_NAMES = 5_000  # fewer are mapped faster than a file is written


@dataclass(frozen=True, eq=False)
class Evidence:
    """Nothing is read until it is asked for."""

    db: sqlite3.Connection
    config: Config
    audio_model: Path | None = None  # classifies the tracks in place of the built-in one
    # By origin id, for what is published: those to leave out, and other names to go by.
    hidden: frozenset[int] = frozenset()
    renamed: Mapping[int, str] = field(default_factory=dict)
    loaded: dict[Hashable, Any] = field(default_factory=dict, init=False)  # for `per_evidence`

    @cached_property
    def revision(self) -> str:
        return " ".join([revision(self.db), *map(str, sorted(self.hidden))])

    @property
    def cache(self) -> Cache:
        return Cache(self.config.state)

    @cached_property
    def artists(self) -> Artists:
        if reading.last_credit(self.db) + count_members(self.db) < CACHED_FROM_NAMES:
            return load_artists(self.db)

        def make() -> Arrays:
            return {"json": np.frombuffer(load_artists(self.db).to_json(), np.uint8)}

        return Artists.from_json(
            self.cache.get("artists", revision(self.db), make)["json"].tobytes()
        )

    @cached_property
    def artist_of_credit(self) -> NDArray[np.int32]:
        """The row of each credit id; negative for placeholders."""
        return np.frombuffer(self.artists.of_credit, np.int32)

    def origins(self, table: str) -> list[Origin]:
        """The sources and imports that have rows in a table of evidence."""
        return list(_origins_with_rows(self, table))


@contextmanager
def open_evidence(
    config: ConfigLike = None,
    *,
    audio_model: Path | None = None,
    members: Collection[int] | None = None,
) -> Iterator[Evidence]:
    """With `members`, a list of their ids, the collection is only those."""
    settings = load_config(config)
    with snapshot(settings.state, members) as db, _one_blas_thread():
        yield Evidence(db, settings, audio_model)


def _one_blas_thread() -> AbstractContextManager[object]:
    """BLAS splits a sum among its threads, so their number would change roundings, and ranks."""
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        import_module("scipy.linalg")  # SciPy has a BLAS of its own; only loaded ones are limited
    return threadpool_limits(1, "blas")  # type: ignore[no-any-return]


def per_evidence(
    load: Callable[Concatenate[Evidence, P], T],
) -> Callable[Concatenate[Evidence, P], T]:
    """Like `functools.cache`, but the result lives only as long as the evidence does."""

    @wraps(load)
    def remembered(evidence: Evidence, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (load, args, tuple(kwargs.items()))
        if key not in evidence.loaded:
            evidence.loaded[key] = load(evidence, *args, **kwargs)
        return cast(T, evidence.loaded[key])

    return remembered


@per_evidence
def _origins_with_rows(evidence: Evidence, table: str) -> list[Origin]:
    return [
        origin._replace(name=evidence.renamed.get(origin.id, origin.name))
        for origin in origins_by_content(evidence.db)
        if origin.id not in evidence.hidden and reading.has_rows(evidence.db, table, origin.id)
    ]
