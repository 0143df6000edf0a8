"""Requests and replies as plain values."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import orjson

from crawler.sources.faults import Denied, Rejected, Retry, Throttled

_CONTROL_BYTES = re.compile(rb"[\x00-\x1f]")
_MAX_AGE = re.compile(r"(?<![\w-])max-age=(\d{1,10})")
_PASSING_CLIENT_ERRORS = (408, 425)


class Request(NamedTuple):
    """`url` is sent exactly as it is, so it must be percent-encoded already."""

    url: str
    method: str = "GET"
    headers: Mapping[str, str] | None = None
    body: bytes | None = None


def address(base: str, **parameters: str | int) -> str:
    return f"{base}?{urlencode(parameters, quote_via=quote)}"


def post_json(url: str, body: object, headers: Mapping[str, str] | None = None) -> Request:
    json_headers = {**(headers or {}), "Content-Type": "application/json"}
    return Request(url, "POST", json_headers, orjson.dumps(body))


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    seconds: float = 0  # from sending the request to the end of the reply

    def json(self) -> Any:
        """The body as JSON, whatever the status; a body that is not JSON is a fault."""
        try:
            return orjson.loads(self.body)
        except orjson.JSONDecodeError:
            self.check_status()
        try:  # services pass on names with raw control characters in them
            return orjson.loads(_CONTROL_BYTES.sub(b" ", self.body))
        except orjson.JSONDecodeError:
            raise Retry("a reply that is not JSON, or is cut short") from None

    def check_status(self) -> None:
        """Raise what the status means by HTTP's own rules, unless it is a success."""
        if self.status < 300:
            return
        reason = f"HTTP {self.status}"
        if self.status == 429 or (self.status == 503 and "Retry-After" in self.headers):
            raise Throttled(reason)
        if self.status in (401, 403, 407):
            raise Denied(f"access is refused ({reason}); check the key, the contact and the url")
        if self.status in (404, 405, 410):
            raise Denied(f"nothing answers at this address ({reason}); check the url")
        if self.status >= 500 or self.status in _PASSING_CLIENT_ERRORS:
            raise Retry(reason)
        raise Rejected(reason)

    def retry_after(self) -> float:
        """The seconds that `Retry-After` asks for; 0 without a usable one."""
        value = self.headers.get("Retry-After", "").strip()
        return float(value) if re.fullmatch(r"\d+(\.\d+)?", value) else self._seconds_until(value)

    def cache_life(self) -> float:
        """The seconds for which the reply's headers ask to keep it."""
        if max_age := _MAX_AGE.search(self.headers.get("Cache-Control", "")):
            return float(max_age[1])
        return self._seconds_until(self.headers.get("Expires", ""))

    def sent_at(self) -> float:
        """By the server's clock where it gives one, since ours may be wrong."""
        try:
            return parsedate_to_datetime(self.headers["Date"]).timestamp()
        except (KeyError, ValueError, OverflowError):
            return time.time()

    def _seconds_until(self, date: str) -> float:
        if not date:
            return 0
        try:
            return max(parsedate_to_datetime(date).timestamp() - self.sent_at(), 0)
        except (ValueError, OverflowError):
            return 0
