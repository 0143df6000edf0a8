"""Quotas: how many requests are left before the next reset, by the wall clock."""

import calendar
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crawler.config.sources import SourceSettings
from crawler.store.throttles import QuotaUse, Throttle

HOUR, DAY = 3_600, 86_400
PERIOD_SECONDS = {"hourly": HOUR, "daily": DAY, "monthly": 30 * DAY}


def next_reset(period: str, settings: SourceSettings, after: float) -> float:
    """The first reset later than `after`. A daily one follows the local clock through DST."""
    zone = ZoneInfo(settings.quota_timezone)
    local, resets = datetime.fromtimestamp(after, zone), settings.quota_resets
    if period == "hourly":
        into_hour = (local.minute - resets.minute) * 60 + local.second - resets.second
        return int(after) - into_hour % HOUR + HOUR
    if period == "daily":
        days = [local.date() + timedelta(offset) for offset in (-1, 0, 1)]
    else:
        days = [_reset_day(local.year, local.month + n, settings.quota_day) for n in (0, 1)]
    moments = (datetime.combine(day, resets, zone).timestamp() for day in days)
    return min(moment for moment in moments if moment > after)


def _reset_day(year: int, month: int, day: int) -> date:
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, min(day, calendar.monthrange(year, month)[1]))


@dataclass
class Window:
    period: str
    limit: int
    used: int
    counted_at: float
    resets_at: float = 0

    @property
    def left(self) -> int:
        return max(self.limit - self.used, 0)


class Quotas:
    """A source's windows. They only move forward, so setting the clock back wins no requests."""

    def __init__(self, settings: SourceSettings, stored: list[QuotaUse]) -> None:
        self._settings = settings
        limits = {
            "hourly": settings.hourly_quota,
            "daily": settings.daily_quota,
            "monthly": settings.monthly_quota,
        }
        counts = {use.period: (use.used, use.counted_at) for use in stored}
        self._windows = [
            Window(period, limit, *counts.get(period, (0, 0.0)))
            for period, limit in limits.items()
            if limit
        ]
        for window in self._windows:
            self._anchor(window, window.counted_at)

    def __bool__(self) -> bool:
        return bool(self._windows)

    def windows(self, now: float) -> list[Window]:
        for window in self._windows:
            latest = now + PERIOD_SECONDS[window.period]
            if now >= window.resets_at:
                window.used = 0
                self._anchor(window, now)
            elif window.counted_at > latest:  # the clock was far ahead; do not wait for years
                self._anchor(window, latest)
        return self._windows

    def spent(self, now: float) -> Window | None:
        """The full window that resets last, if any is full."""
        full = (window for window in self.windows(now) if not window.left)
        return max(full, key=lambda window: window.resets_at, default=None)

    def next_reset(self, now: float) -> float:
        return min(window.resets_at for window in self.windows(now))

    def count(self, now: float, requests: int = 1) -> None:
        for window in self.windows(now):
            window.used = max(window.used + requests, 0)
            window.counted_at = max(window.counted_at, now)

    def use(self) -> list[QuotaUse]:
        return [QuotaUse(window.period, window.counted_at, window.used) for window in self._windows]

    def seconds_for(self, requests: int, now: float) -> float:
        """How long `requests` take, at the configured rate and with the waits for resets."""
        seconds = requests / self._settings.rate
        for window in self.windows(now):
            if requests > window.left:
                full_windows, rest = divmod(requests - window.left - 1, window.limit)
                waiting = window.resets_at - now + full_windows * PERIOD_SECONDS[window.period]
                seconds = max(seconds, waiting + (rest + 1) / self._settings.rate)
        return seconds

    def _anchor(self, window: Window, moment: float) -> None:
        window.counted_at = moment
        window.resets_at = next_reset(window.period, self._settings, moment)


class Pause(NamedTuple):
    until: float
    reason: str
    by_quota: bool


def pause(quotas: Quotas, throttle: Throttle, now: float) -> Pause | None:
    """Why a source must not send now, and until when."""
    spent = quotas.spent(now) if quotas else None
    if spent and spent.resets_at >= throttle.blocked_until:
        return Pause(spent.resets_at, f"the {spent.period} quota of {spent.limit:,} is spent", True)
    if now < throttle.blocked_until:
        return Pause(throttle.blocked_until, throttle.reason, False)
    return None
