"""Rate limits and quotas, counted by the server's own clock."""

import time
from collections import deque
from dataclasses import dataclass

DAY = 86_400


@dataclass(frozen=True)
class Limit:
    """At most `requests` in any `seconds`.

    A quota starts afresh at each multiple of `seconds` since the epoch (for a day, at 00:00 UTC),
    and is refused in the service's words for a spent allowance. A day or more is always a quota.
    """

    requests: int
    seconds: float
    quota: bool = False


class Window:
    """The requests that count against one limit."""

    def __init__(self, limit: Limit, *, fixed: bool) -> None:
        self.limit = limit
        self.quota = limit.quota or limit.seconds >= DAY
        self._fixed = fixed or self.quota
        self._expiries: deque[float] = deque(maxlen=limit.requests)

    def _now(self) -> float:
        return time.time() if self._fixed else time.monotonic()

    def _next_expiry(self) -> float:
        now, seconds = self._now(), self.limit.seconds
        return (now // seconds + 1) * seconds if self._fixed else now + seconds

    def remaining(self) -> int:
        now = self._now()
        while self._expiries and self._expiries[0] <= now:
            self._expiries.popleft()
        return self.limit.requests - len(self._expiries)

    def reset_in(self) -> float:
        """Seconds until a place comes free."""
        return (self._expiries[0] if self._expiries else self._next_expiry()) - self._now()

    def count(self) -> None:
        self._expiries.append(self._next_expiry())
