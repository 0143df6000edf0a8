"""How far each source is, and what the rest will cost. Nothing here sends or writes."""

import math
import sqlite3
import time
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from crawler.engine.planner import planning_mark
from crawler.engine.quota import DAY, HOUR, Quotas, pause
from crawler.sources.base import AnySource, StoreView
from crawler.store import queries
from crawler.store.database import read_meta
from crawler.store.dumps import CATALOGUE, find_dump
from crawler.store.origins import stored_bytes
from crawler.store.queries import Failure, State
from crawler.store.throttles import read_quota_use, read_throttle


@dataclass(frozen=True)
class Counts:
    """Queries by state. The first five add up to `total`."""

    done: int
    empty: int
    not_found: int
    failed: int
    pending: int
    total: int

    @classmethod
    def of(cls, states: Counter[State]) -> "Counts":
        done, empty, not_found, failed, pending = (states[state] for state in State)
        return cls(done, empty, not_found, failed, pending, states.total())


@dataclass(frozen=True)
class QuotaLeft:
    period: str
    limit: int
    left: int
    resets_at: float


@dataclass(frozen=True)
class SourceStatus:
    title: str
    queries: Counts
    kinds: dict[str, Counts]
    failures: list[Failure]
    quotas: list[QuotaLeft]
    paused_until: float | None
    pause_reason: str | None
    seconds_left: float
    stored_bytes: int
    storage_cap_bytes: int | None
    notes: list[str]  # what is known about its empty answers

    @property
    def work_remains(self) -> bool:
        return self.queries.pending > 0 or any(not f.permanent for f in self.failures)


@dataclass(frozen=True)
class SourcePlan:
    """The cost of what is left. `is_estimate` is true while it depends on answers not yet in."""

    title: str
    queries: int
    requests: int
    is_estimate: bool
    hours: float  # of sending, at the configured rate
    days: float  # from now to the end, with the waits for quota
    expected_bytes: int
    storage_cap_bytes: int | None
    reaches_storage_cap: bool
    download_bytes: int = 0  # of a dump, whose `expected_bytes` is the disk that it takes


def source_status(
    db: sqlite3.Connection, source: AnySource, *, planned: bool = False
) -> SourceStatus:
    """`planned` says that the queue is known to hold every query that the source wants."""
    now = time.time()
    planned = planned or read_meta(db, f"planned {source.name}") == planning_mark(db, source)
    states = _states(db, source, planned=planned)
    quotas = Quotas(source.settings, read_quota_use(db, source.name))
    closed = pause(quotas, read_throttle(db, source.name), now)
    requests = requests_for(source, {kind: n[State.PENDING] for kind, n in states.items()})
    return SourceStatus(
        title=source.service.title,
        queries=Counts.of(sum(states.values(), Counter())),
        kinds={kind: Counts.of(counts) for kind, counts in states.items() if counts.total()},
        failures=list(queries.failures(db, source.name, states)),
        quotas=[QuotaLeft(w.period, w.limit, w.left, w.resets_at) for w in quotas.windows(now)],
        paused_until=closed.until if closed else None,
        pause_reason=closed.reason if closed else None,
        seconds_left=_seconds_for(db, source, requests),
        stored_bytes=stored_bytes(db, source.name),
        storage_cap_bytes=_storage_cap(source),
        notes=[
            f"{empty:,} of {states[kind].total():,} came back empty ({kind}): {why}"
            for kind, why in source.service.why_empty.items()
            if kind in states and (empty := states[kind][State.EMPTY])
        ],
    )


def source_plan(
    db: sqlite3.Connection, source: AnySource, dumps: Container[str] = ()
) -> SourcePlan:
    """`dumps` names those that the harvest will have."""
    left = Counter({k: n[State.PENDING] for k, n in _states(db, source, planned=False).items()})
    for failure in queries.failures(db, source.name, source.kinds()):
        left[failure.kind] += 0 if failure.permanent else failure.queries
    to_come = +Counter(source.queries_to_come(StoreView(db, upstream_done=False)))
    left += to_come
    consulted = source.name == "musicbrainz" and find_dump(db, CATALOGUE)
    replaced = {kind: new for kind, new in source.replaced_by(dumps).items() if left[kind]}
    for kind, cheaper in replaced.items():
        # What is queued after the catalogue was consulted is what it lacks.
        lacking = queries.count_pending(db, source.name, [kind]) if consulted else 0
        if cheaper:
            left[cheaper] += left[kind]
        left[kind] = lacking
    requests = requests_for(source, left)
    growth = sum(source.service.typical_bytes.get(kind, 0) * count for kind, count in left.items())
    expected, cap = stored_bytes(db, source.name) + growth, _storage_cap(source)
    return SourcePlan(
        title=source.service.title,
        queries=left.total(),
        requests=requests,
        is_estimate=bool(to_come or replaced),
        hours=requests / source.settings.rate / HOUR,
        days=_seconds_for(db, source, requests) / DAY,
        expected_bytes=expected,
        storage_cap_bytes=cap,
        reaches_storage_cap=cap is not None and expected > cap,
    )


def requests_for(source: AnySource, queries_by_kind: dict[str, int]) -> int:
    batch_sizes = source.kinds()
    return sum(math.ceil(n / batch_sizes.get(kind, 1)) for kind, n in queries_by_kind.items())


def _states(
    db: sqlite3.Connection, source: AnySource, *, planned: bool
) -> dict[str, Counter[State]]:
    """The states of the kinds in use; what the source wants and has not queued is pending."""
    stored = queries.tally(db, source.name).get(source.name, {})
    states = {kind: stored.get(kind, Counter()) for kind in source.kinds()}
    if not planned:
        wanted = source.wanted(StoreView(db, upstream_done=False))
        for kind, count in queries.count_new(db, source.name, wanted).items():
            states[kind][State.PENDING] += count
    return states


def _seconds_for(db: sqlite3.Connection, source: AnySource, requests: int) -> float:
    now = time.time()
    blocked = max(read_throttle(db, source.name).blocked_until - now, 0) if requests else 0
    quotas = Quotas(source.settings, read_quota_use(db, source.name))
    return max(quotas.seconds_for(requests, now), blocked + requests / source.settings.rate)


def _storage_cap(source: AnySource) -> int | None:
    return round(source.settings.storage_mb * 1e6) if source.settings.storage_mb else None
