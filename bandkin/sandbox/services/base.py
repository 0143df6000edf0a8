"""What every stand-in service is made of."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from bandkin.sandbox.catalog import Catalog
from bandkin.sandbox.limits import Limit, Window
from bandkin.sandbox.messages import Reply, Request

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def is_uuid(value: object) -> bool:
    return isinstance(value, str) and UUID.fullmatch(value) is not None


def is_invalid(key: str) -> bool:
    """Every service takes any key but these."""
    return not key or key.startswith("invalid")


def retry_after(seconds: float) -> dict[str, str]:
    return {"Retry-After": str(math.ceil(seconds))}


def present(**fields: object) -> dict[str, object]:
    """For services that leave out what they do not have."""
    return {name: value for name, value in fields.items() if value}


class Service(ABC):
    name: ClassVar[str]
    #: The path that a client's `url` setting ends in.
    endpoint: ClassVar[str]
    needs_key: ClassVar[bool] = False
    fixed_windows: ClassVar[bool] = False
    refusals_count: ClassVar[bool] = False

    def __init__(self, catalog: Catalog, limits: Sequence[Limit]) -> None:
        self.catalog = catalog
        self.windows = [Window(limit, fixed=self.fixed_windows) for limit in limits]
        self.prepare()

    def prepare(self) -> None:  # noqa: B027
        """Build indexes now: a pause while serving would bunch up the times of arrival."""

    def admit(self, request: Request) -> Reply | None:
        """Count the request against the limits; the refusal, if it breaks one."""
        full = [window for window in self.windows if not window.remaining()]
        if not full or self.refusals_count:
            for window in self.windows:
                window.count()
        if not full:
            return None
        longest = max(full, key=Window.reset_in)
        return self.refusal(longest.reset_in(), quota=longest.quota)

    def respond(self, request: Request) -> Reply:
        try:
            return self.answer(request)
        except Reply as reply:
            return reply

    @abstractmethod
    def answer(self, request: Request) -> Reply: ...

    @abstractmethod
    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        """The reply to a client that is over a limit for `seconds` more."""

    @abstractmethod
    def passing_error(self) -> Reply:
        """The reply when the service's backend fails for a moment."""
