"""Numbers and times as messages show them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from crawler.errors import UsageError

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS = {
    "s": 1,
    "min": 60,
    "h": 3_600,
    "d": 86_400,
    "w": 604_800,
    "mo": 2_592_000,
    "y": 31_536_000,
}
_UNIT_NAMES = {
    "s": "s|secs?|seconds?",
    "min": "m|mins?|minutes?",
    "h": "h|hours?",
    "d": "d|days?",
    "w": "w|weeks?",
    "mo": "mo|months?",
    "y": "y|years?",
}


def printable(text: str) -> str:
    """One line that cannot steer a terminal; names come from strangers."""
    return _UNPRINTABLE.sub("\ufffd", text)


def counted(count: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def listed(items: Sequence[str], separator: str = ", ") -> str:
    """As in "a, b and c", or "a; b; and c"."""
    last = " and " if separator == ", " else f"{separator}and "
    return last.join(filter(None, (separator.join(items[:-1]), *items[-1:])))


def moment(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")


def day(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).date().isoformat()


def byte_size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    if seconds < 6_000:
        return f"{seconds / 60:.0f} min"
    if seconds < 48 * 3_600:
        return f"{seconds / 3_600:.1f} hours"
    return f"{seconds / 86_400:.1f} days"


def age_in_seconds(age: str | timedelta | None) -> float | None:
    """An age may be a text such as "12h", "30 days" or "6mo"."""
    if age is None or isinstance(age, timedelta):
        return None if age is None else age.total_seconds()
    for unit, names in _UNIT_NAMES.items():
        if found := re.fullmatch(rf"\s*(\d+(?:\.\d+)?)\s*(?:{names})\s*", str(age), re.I):
            return float(found[1]) * _UNITS[unit]
    raise UsageError(f"{age!r} is not an age. Give a number and a unit, like 12h, 30d or 6mo.")
