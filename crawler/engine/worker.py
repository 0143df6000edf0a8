"""One request for one job, and what its outcome means for the job and for the source."""

import random
import time
from collections import Counter
from collections.abc import Sequence

from crawler.engine.backlog import Backlog, Job
from crawler.engine.checkpoints import Checkpoints
from crawler.engine.gate import GateClosed
from crawler.engine.line import Line
from crawler.progress import log
from crawler.sources.faults import (
    Barred,
    Fault,
    KindBarred,
    Rejected,
    Retry,
    Throttled,
    Unreachable,
)
from crawler.store.answers import Answer, AnswerWriter, Outcome
from crawler.store.queries import Query, State

MAX_ATTEMPTS = 6
ATTEMPTS_BEFORE_SPLITTING = 2
# Being throttled is rarely a query's fault, but even that must not go on for ever.
THROTTLED_ATTEMPT = 0.2
# Under MAX_ATTEMPTS, so that an outage is noticed before any query has failed because of it.
FAULTS_BEFORE_PROBE = 5
BARS_BEFORE_STOP = 3
FAILURES_BEFORE_PARKING = 50


class Workers:
    """What a source's workers share. Each runs `attempt` for one job."""

    def __init__(
        self, line: Line, backlog: Backlog, checkpoints: Checkpoints, writer: AnswerWriter
    ) -> None:
        self.answered = False  # whether the service has given any answer in this run
        self.finished_queries = 0
        self.suspected_outage = ""
        self.stopped = ""
        self.parked: dict[str, str] = {}
        self._line = line
        self._source = line.source
        self._backlog = backlog
        self._checkpoints = checkpoints
        self._writer = writer
        self._faults_in_a_row = 0
        self._bars_in_a_row: Counter[str] = Counter()
        self._failures_in_a_row: Counter[str] = Counter()

    async def attempt(self, job: Job) -> None:
        try:
            answers, cache_life = await self._line.ask(job.queries)
        except GateClosed:
            self._backlog.postpone(job)
        except Fault as fault:
            log.debug("%s %s %r: %s", self._source.name, job.kind, job.queries[0].key, fault)
            await self._handle(job, fault)
        else:
            log.debug(
                "%s %s %r: %s", self._source.name, job.kind, job.queries[0].key, answers[0][0]
            )
            self.service_is_up()
            self._bars_in_a_row.pop(job.kind, None)
            await self._keep(job, answers, time.time() + cache_life)

    def service_is_up(self) -> None:
        self.answered = True
        self._faults_in_a_row = 0
        self.suspected_outage = ""

    async def _keep(self, job: Job, answers: Sequence[Answer], fresh_until: float) -> None:
        outcomes, again = [], []
        for query, answer in zip(job.queries, answers, strict=True):
            if answer.state is State.PENDING and answer.next_args is None:
                again.append((query, answer.note))
            else:
                outcomes.append(Outcome(query, answer, fresh_until))
        if outcomes:
            await self._commit(outcomes)
        if again:
            rest = Job([query for query, _ in again], job.attempts)
            await self._try_again(rest, again[0][1] or "left out of the reply")

    async def _handle(self, job: Job, fault: Fault) -> None:
        reason = str(fault)
        if isinstance(fault, Barred):
            self._barred(job, fault)
        elif isinstance(fault, Rejected):
            if not self._split(job, attempts=job.attempts):
                await self._fail(job.queries, reason, permanent=True)
        elif isinstance(fault, Throttled):
            job.attempts += THROTTLED_ATTEMPT
            if job.attempts < MAX_ATTEMPTS:
                self._backlog.postpone(job)
            else:
                await self._fail(job.queries, reason, permanent=False)
        elif isinstance(fault, Retry):
            self._faults_in_a_row += 1
            if isinstance(fault, Unreachable) or self._faults_in_a_row >= FAULTS_BEFORE_PROBE:
                self.suspected_outage = reason
            await self._try_again(job, reason)

    def _barred(self, job: Job, fault: Barred) -> None:
        self._bars_in_a_row[job.kind] += 1
        if self._bars_in_a_row[job.kind] >= BARS_BEFORE_STOP:
            if isinstance(fault, KindBarred):
                self._park(job.kind, str(fault))
            else:
                self.stopped = self.stopped or str(fault)
        job.attempts += 1
        if job.attempts < MAX_ATTEMPTS:  # else it stays pending, for a later run
            self._backlog.postpone(job, self._backoff(1) if job.attempts > 1 else 0)

    async def _try_again(self, job: Job, reason: str) -> None:
        job.attempts += 1
        if job.attempts >= ATTEMPTS_BEFORE_SPLITTING and self._split(job, attempts=1):
            return
        if job.attempts < MAX_ATTEMPTS:
            self._backlog.postpone(job, self._backoff(job.attempts))
        else:
            await self._fail(job.queries, reason, permanent=False)

    def _split(self, job: Job, *, attempts: float) -> bool:
        """Halve a batch, so that one poisonous query ends up alone."""
        middle = len(job.queries) // 2
        if middle:
            self._backlog.postpone(Job(job.queries[:middle], attempts))
            self._backlog.postpone(Job(job.queries[middle:], attempts))
        return bool(middle)

    def _backoff(self, attempts: float) -> float:
        return float(self._source.settings.backoff * 2 ** (attempts - 1) * random.uniform(0.5, 1))

    async def _fail(self, queries: list[Query], reason: str, *, permanent: bool) -> None:
        failed = Answer(State.FAILED, note=reason, permanent=permanent)
        await self._commit([Outcome(query, failed, 0) for query in queries])

    async def _commit(self, outcomes: list[Outcome]) -> None:
        await self._checkpoints.save(self._writer, outcomes)
        self._backlog.release([outcome.query for outcome in outcomes])
        for query, answer, _ in outcomes:
            if answer.next_args is not None:
                self._backlog.reread([query.kind])
                continue
            self.finished_queries += 1
            if answer.follow_ups:
                self._backlog.reread({follow_up.kind for follow_up in answer.follow_ups})
            if answer.state is not State.FAILED:
                self._failures_in_a_row.pop(query.kind, None)
                continue
            self._failures_in_a_row[query.kind] += 1
            if self._failures_in_a_row[query.kind] >= FAILURES_BEFORE_PARKING:
                self._park(query.kind, f"they keep failing: {answer.note}")

    def _park(self, kind: str, reason: str) -> None:
        self.parked.setdefault(kind, reason)
        self._backlog.park(kind)
