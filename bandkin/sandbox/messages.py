"""Requests and replies, apart from the server that carries them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

Json = dict[str, Any]

JSON = "application/json; charset=utf-8"
HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"


@dataclass(slots=True)
class Request:
    """One request, as the log keeps it."""

    service: str
    #: When it arrived, by `time.monotonic()`.
    time: float
    method: str
    #: As the real service would see it, such as `/ws/2/artist`.
    path: str
    #: The fields of the query string and of a posted form, in order.
    fields: list[tuple[str, str]]
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(default=b"", repr=False)
    #: None until it is answered, and for good if the connection is broken instead.
    status: int | None = None
    #: The kind of fault that it met.
    fault: str | None = None
    #: Whether it broke a limit.
    refused: bool = False
    #: `fields` by name; of a repeated one, the last.
    params: dict[str, str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.params = dict(self.fields)

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.fields if key == name]

    def number(self, name: str, default: int) -> int:
        """A whole-number parameter; `default` if it is absent or anything else."""
        try:
            return int(self.params[name])
        except (KeyError, ValueError):
            return default


@dataclass
class Reply(Exception):
    """An answer. A service may raise one, to refuse from inside a helper."""

    status: int
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)

    def with_headers(self, headers: Mapping[str, str]) -> "Reply":
        return Reply(self.status, self.body, {**self.headers, **headers})


def json_reply(body: object, status: int = 200) -> Reply:
    return Reply(status, orjson.dumps(body), {"Content-Type": JSON})


def text_reply(text: str, status: int = 200, content_type: str = TEXT) -> Reply:
    return Reply(status, text.encode(), {"Content-Type": content_type})


def html_reply(heading: str, status: int) -> Reply:
    page = f"<!DOCTYPE html><html><title>{heading}</title><body><h1>{heading}</h1></body></html>"
    return text_reply(page, status, HTML)
