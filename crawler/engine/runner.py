"""Running one source: starting workers, and all the waiting in between."""

import asyncio
import math
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crawler.engine.backlog import Backlog, Batch
from crawler.engine.checkpoints import Checkpoints
from crawler.engine.gate import GateClosed
from crawler.engine.planner import plan_queries
from crawler.engine.session import Session
from crawler.engine.worker import Workers
from crawler.progress import Task, log, progress
from crawler.sources.faults import Denied, Fault, Rejected, Throttled
from crawler.store.answers import AnswerWriter
from crawler.store.database import revision
from crawler.wording import duration, moment

# Until a service has answered, few requests go out: a dead key then costs only a few calls.
SLOW_START_WORKERS = 2
SLOW_START_SECONDS = 2
PROBES_BEFORE_FIRST_ANSWER = 3
LONGEST_PROBE_GAP = 600
ANNOUNCED_PAUSE_SECONDS = 5
# Long sleeps are taken in slices, because a timer stands still while a laptop sleeps.
SLEEP_SLICE_SECONDS = 1
# While it waits for another source, a source spends at most this share of its time planning.
PLANNING_SHARE = 0.05


class Patience(NamedTuple):
    """The longest waits, in seconds, before a source is left for a later run."""

    quota: float
    block: float
    outage: float


ENDLESS = Patience(math.inf, math.inf, math.inf)
BRIEF = Patience(quota=120, block=120, outage=20)
NONE = Patience(quota=0, block=12, outage=5)


class Runner:
    def __init__(
        self,
        session: Session,
        checkpoints: Checkpoints,
        writer: AnswerWriter,
        state: Path,
        patience: Patience,
    ) -> None:
        self.source = session.source
        self.upstream: list[Runner] = []
        self.downstream: list[Runner] = []
        self._session = session
        self._checkpoints = checkpoints
        self._writer = writer
        self._state = state
        self._patience = patience
        self._backlog = Backlog(self.source, checkpoints)
        self._workers = Workers(session, self._backlog, checkpoints, writer)
        self._changed = asyncio.Event()
        self._busy = 0
        self._finished = False
        self._paused = False
        self._planned_at = ""  # the store's revision
        self._planned_done = False
        self._planned_last = False  # after every upstream source had ended
        self._idle = False
        self._next_planning = 0.0
        self._task = Task(self.source.service.title)

    @property
    def problems(self) -> list[str]:
        """Why work was left undone."""
        suspended = (f"{kind}: {reason}" for kind, reason in self._workers.suspended.items())
        return [problem for problem in (self._workers.stopped, *suspended) if problem]

    async def run(self) -> None:
        try:
            with progress(self.source.service.title) as self._task:
                await self._plan()
                async with asyncio.TaskGroup() as pool:
                    await self._dispatch(pool)
        finally:
            self._finished = True
            self._wake_downstream()
        for problem in self.problems:
            log.warning("%s stopped: %s.", self.source.service.title, problem.rstrip("."))

    async def _dispatch(self, pool: asyncio.TaskGroup) -> None:
        workers, concurrency = self._workers, self.source.settings.concurrency
        slow_start_until = time.monotonic() + SLOW_START_SECONDS
        while not workers.stopped:
            self._changed.clear()
            slow_start = 0 if workers.answered else slow_start_until - time.monotonic()
            if self._busy >= concurrency:
                await self._changed.wait()
            elif slow_start > 0 and self._busy >= SLOW_START_WORKERS:
                await self._until_changed(slow_start)
            elif workers.suspected_outage:
                await self._wait_out_outage()
            elif batch := await self._backlog.next(full_batches_only=self._expects_more()):
                if await self._wait_for_slot() and not workers.stopped:
                    self._busy += 1
                    pool.create_task(self._work(batch))
            elif not await self._wait_for_work():
                return

    async def _work(self, batch: Batch) -> None:
        try:
            await self._workers.attempt(batch)
        finally:
            self._busy -= 1
            self._task.done = self._workers.finished_queries
            self._changed.set()

    def _expects_more(self) -> bool:
        """Whether a half-full batch should wait for what another source is about to find."""
        return bool(self.upstream) and not (self._planned_done and self._upstream_done())

    def _upstream_done(self) -> bool:
        """Whether nothing is to come soon. An outage upstream must not hold this source back."""
        return all(
            runner._finished or runner._paused or (runner._idle and not runner._expects_more())
            for runner in self.upstream
        )

    def _upstream_ended(self) -> bool:
        return all(runner._finished for runner in self.upstream)

    async def _wait_for_slot(self) -> bool:
        """Wait until the next request may start; False if that is too far off."""
        cap = self.source.settings.storage_mb
        if cap and self._writer.stored_bytes >= cap * 1e6:
            self._workers.stopped = (
                f"its storage cap of {cap:g} MB is reached;"
                f" `bandkin purge {self.source.name}` frees it"
            )
            return False
        announced = None
        while pause := self._session.gate.pause():
            seconds = pause.until - time.time()
            if seconds > (self._patience.quota if pause.by_quota else self._patience.block):
                self._workers.stopped = f"{pause.reason}; it can go on at {moment(pause.until)}"
                return False
            if not announced and (pause.by_quota or seconds >= ANNOUNCED_PAUSE_SECONDS):
                announced = f"{pause.reason}; sleeping until {moment(pause.until)}"
                log.warning("%s: %s.", self.source.service.title, announced)
                self._set_paused(announced if seconds > BRIEF.block else "")
            await asyncio.sleep(min(seconds, SLEEP_SLICE_SECONDS))
        if announced:
            self._set_paused("")
        await self._session.gate.pace.before_start()
        return True

    def _set_paused(self, reason: str) -> None:
        self._paused = bool(reason)
        self._task.note = reason
        self._wake_downstream()

    def _wake_downstream(self) -> None:
        for runner in self.downstream:
            runner._changed.set()

    async def _wait_for_work(self) -> bool:
        """With nothing to start: wait for a change, or plan. False when the source is done."""
        if self._changed.is_set() or self._backlog.is_stale:
            return True
        postponed = self._backlog.seconds_to_postponed()
        if self._busy or postponed is not None:
            await self._until_changed(postponed)
            return True
        as_planned = self._upstream_done() == self._planned_done and not self._upstream_ended()
        if as_planned and (rest := self._next_planning - time.monotonic()) > 0:
            await self._until_changed(rest)
            return True
        await self._plan()
        # Other sources keep changing the store, so only a batch is a reason to go on.
        if batch := await self._backlog.next(full_batches_only=self._expects_more()):
            self._backlog.postpone(batch)
        self._idle = batch is None
        self._wake_downstream()
        return batch is not None or not self._planned_last

    async def _plan(self) -> None:
        """Queue what the source wants now, unless nothing has changed since the last time."""
        started, upstream_done = time.monotonic(), self._upstream_done()
        self._planned_last, self._idle = self._upstream_ended(), False
        now_at = await self._checkpoints.run(revision)
        if (now_at, upstream_done) != (self._planned_at, self._planned_done):
            self._planned_at, self._planned_done = now_at, upstream_done
            pending = await self._checkpoints.run(
                plan_queries, self._state, self.source, upstream_done=upstream_done
            )
            self._backlog.reread()
            self._task.total = self._workers.finished_queries + pending
        rest = max((time.monotonic() - started) / PLANNING_SHARE, SLEEP_SLICE_SECONDS)
        self._next_planning = time.monotonic() + rest

    async def _wait_out_outage(self) -> None:
        """Ask a known query until it works. If the first does, the faults were the queries' own."""
        workers, title = self._workers, self.source.service.title
        started, probes = time.monotonic(), 0
        while workers.suspected_outage and await self._wait_for_slot():
            if await self._probe():
                break
            probes += 1
            waited = time.monotonic() - started
            gap = min(self.source.settings.backoff * 2 ** min(probes - 1, 20), LONGEST_PROBE_GAP)
            silent = not workers.answered
            if waited + gap > self._patience.outage or (
                silent and probes >= PROBES_BEFORE_FIRST_ANSWER
            ):
                workers.stopped = f"the service is not answering: {workers.suspected_outage}"
                return
            if not self._paused and waited + gap >= ANNOUNCED_PAUSE_SECONDS:
                log.warning("%s is not answering: %s. Waiting.", title, workers.suspected_outage)
                self._set_paused("waiting for the service to come back")
            await asyncio.sleep(gap)
        if probes:
            self._backlog.reset_attempts()
        if self._paused and not workers.stopped:
            log.warning("%s is back after %s.", title, duration(time.monotonic() - started))
            self._set_paused("")

    async def _probe(self) -> bool:
        try:
            await self._session.ask([self.source.probe()])
        except (GateClosed, Throttled):
            return False
        except (Denied, Rejected):
            pass  # someone is there; the queue's own requests will show what is wrong
        except Fault as fault:
            self._workers.suspected_outage = str(fault)
            return False
        self._workers.service_is_up()
        return True

    async def _until_changed(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()
