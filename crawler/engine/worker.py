"""One request, and what its outcome means for its batch of queries and for the source."""

import time
from collections import Counter
from collections.abc import Sequence

from crawler.engine.backlog import Backlog, Batch
from crawler.engine.checkpoints import Checkpoints
from crawler.engine.gate import GateClosed
from crawler.engine.session import MAX_ATTEMPTS, Session
from crawler.progress import log
from crawler.sources.faults import (
    Denied,
    Fault,
    KindDenied,
    Rejected,
    Retry,
    Throttled,
    Unreachable,
)
from crawler.store.answers import Answer, AnswerWriter, Outcome
from crawler.store.queries import Query, State

ATTEMPTS_BEFORE_SPLITTING = 2
# Being throttled is rarely a query's fault, but even that must not go on for ever.
THROTTLED_ATTEMPT = 0.2
# Under MAX_ATTEMPTS, so that an outage is noticed before any query has failed because of it.
FAULTS_BEFORE_PROBE = 5
DENIALS_BEFORE_STOP = 3
FAILURES_BEFORE_SUSPENSION = 50


class Workers:
    """What a source's workers share. Each runs `attempt` for one batch."""

    def __init__(
        self, session: Session, backlog: Backlog, checkpoints: Checkpoints, writer: AnswerWriter
    ) -> None:
        self.answered = False  # whether the service has given any answer in this run
        self.finished_queries = 0
        self.suspected_outage = ""
        self.stopped = ""
        self.suspended: dict[str, str] = {}
        self._session = session
        self._source = session.source
        self._backlog = backlog
        self._checkpoints = checkpoints
        self._writer = writer
        self._unconfirmed: set[int] = set()
        self._faults_in_a_row = 0
        self._denials_in_a_row: Counter[str] = Counter()
        self._failures_in_a_row: Counter[str] = Counter()

    async def attempt(self, batch: Batch) -> None:
        try:
            answers, cache_life = await self._session.ask(batch.queries)
        except GateClosed:
            self._backlog.postpone(batch)
        except Fault as fault:
            log.debug("%s %s %r: %s", self._source.name, batch.kind, batch.queries[0].key, fault)
            await self._handle(batch, fault)
        else:
            log.debug(
                "%s %s %r: %s", self._source.name, batch.kind, batch.queries[0].key, answers[0][0]
            )
            self.service_is_up()
            self._denials_in_a_row.pop(batch.kind, None)
            await self._keep(batch, answers, time.time() + cache_life)

    def service_is_up(self) -> None:
        self.answered = True
        self._faults_in_a_row = 0
        self.suspected_outage = ""

    async def _keep(self, batch: Batch, answers: Sequence[Answer], fresh_until: float) -> None:
        outcomes, again = [], []
        for query, answer in zip(batch.queries, answers, strict=True):
            if answer.state is State.PENDING and answer.next_args is None:
                again.append((query, answer.note))
            elif query.id not in self._unconfirmed and self._source.needs_confirming(query, answer):
                self._unconfirmed.add(query.id)  # it stays pending, and joins a later batch
                self._backlog.release([query])
                self._backlog.reread([query.kind])
            else:
                outcomes.append(Outcome(query, answer, fresh_until))
        if outcomes:
            await self._commit(outcomes)
        if again:
            rest = Batch([query for query, _ in again], batch.attempts)
            await self._try_again(rest, again[0][1] or "left out of the reply")

    async def _handle(self, batch: Batch, fault: Fault) -> None:
        reason = str(fault)
        if isinstance(fault, Denied):
            self._denied(batch, fault)
        elif isinstance(fault, Rejected):
            if not self._split(batch, attempts=batch.attempts):
                await self._fail(batch.queries, reason, permanent=True)
        elif isinstance(fault, Throttled):
            batch.attempts += THROTTLED_ATTEMPT
            if batch.attempts < MAX_ATTEMPTS:
                self._backlog.postpone(batch)
            else:
                await self._fail(batch.queries, reason, permanent=False)
        elif isinstance(fault, Retry):
            self._faults_in_a_row += 1
            if isinstance(fault, Unreachable) or self._faults_in_a_row >= FAULTS_BEFORE_PROBE:
                self.suspected_outage = reason
            await self._try_again(batch, reason)

    def _denied(self, batch: Batch, fault: Denied) -> None:
        self._denials_in_a_row[batch.kind] += 1
        if self._denials_in_a_row[batch.kind] >= DENIALS_BEFORE_STOP:
            if isinstance(fault, KindDenied):
                self._suspend(batch.kind, str(fault))
            else:
                self.stopped = self.stopped or str(fault)
        batch.attempts += 1
        if batch.attempts < MAX_ATTEMPTS:  # else it stays pending, for a later run
            self._backlog.postpone(batch, self._session.backoff(1) if batch.attempts > 1 else 0)

    async def _try_again(self, batch: Batch, reason: str) -> None:
        batch.attempts += 1
        if batch.attempts >= ATTEMPTS_BEFORE_SPLITTING and self._split(batch, attempts=1):
            return
        if batch.attempts < MAX_ATTEMPTS:
            self._backlog.postpone(batch, self._session.backoff(batch.attempts))
        else:
            await self._fail(batch.queries, reason, permanent=False)

    def _split(self, batch: Batch, *, attempts: float) -> bool:
        """Halve a batch, so that one bad query ends up alone."""
        middle = len(batch.queries) // 2
        if middle:
            self._backlog.postpone(Batch(batch.queries[:middle], attempts))
            self._backlog.postpone(Batch(batch.queries[middle:], attempts))
        return bool(middle)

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
            if self._failures_in_a_row[query.kind] >= FAILURES_BEFORE_SUSPENSION:
                self._suspend(query.kind, f"they keep failing: {answer.note}")

    def _suspend(self, kind: str, reason: str) -> None:
        self.suspended.setdefault(kind, reason)
        self._backlog.suspend(kind)
