"""The ways in which a request can go wrong, scripted or at random."""

import random
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from bandkin.sandbox.messages import JSON, Reply, Request, html_reply, json_reply, text_reply
from bandkin.sandbox.quirks import QUIRKS

MEGABYTE = 1 << 20
GZIP_FORMAT = 16 + zlib.MAX_WBITS
#: Random faults pass: the same request meets no more than this many in a row.
LONGEST_RUN = 2


@dataclass(frozen=True)
class Fault:
    """What to do in place of a proper answer. Make one with the class methods."""

    kind: str
    reply: Reply | None = None
    seconds: float = 0

    @classmethod
    def status(
        cls, status: int, body: object = b"", headers: Mapping[str, str] | None = None
    ) -> "Fault":
        """This very reply. A body that is neither bytes nor text is sent as JSON."""
        if isinstance(body, bytes):
            reply = Reply(status, body)
        elif isinstance(body, str):
            reply = text_reply(body, status)
        else:
            reply = json_reply(body, status)
        return cls("status", reply.with_headers(headers or {}))

    @classmethod
    def error(cls) -> "Fault":
        """The service's own passing error, under status 200 if the service ever does that."""
        return cls("error")

    @classmethod
    def refusal(cls, seconds: float = 1, *, quota: bool = False) -> "Fault":
        """The service's own "too many requests" or "quota spent", with the wait if it names one."""
        return cls("quota" if quota else "refusal", seconds=seconds)

    @classmethod
    def shed(cls, seconds: int = 1) -> "Fault":
        """MusicBrainz's refusal of a search under load, whatever the client's pace."""
        reply = json_reply({"error": "The MusicBrainz web server is currently busy."}, 503)
        headers = {"Retry-After": str(seconds), "X-RateLimit-Who": "search-shed"}
        return cls("shed", reply.with_headers(headers))

    @classmethod
    def quirk(cls, name: str) -> "Fault":
        """The proper reply, changed in one of the ways in `quirks.QUIRKS`."""
        if name not in QUIRKS:
            raise ValueError(f"There is no quirk {name!r}, only {', '.join(QUIRKS)}.")
        return cls(name)

    @classmethod
    def html(cls, status: int = 200) -> "Fault":
        """A gateway's or a captive portal's page."""
        return cls("html", html_reply("Temporarily unavailable", status))

    @classmethod
    def reset(cls) -> "Fault":
        """Reset the connection."""
        return cls("reset")

    @classmethod
    def drop(cls) -> "Fault":
        """Close the connection without a word, as when a keep-alive runs out."""
        return cls("drop")

    @classmethod
    def truncate(cls) -> "Fault":
        """Promise the proper reply, send half of it, and close."""
        return cls("truncate")

    @classmethod
    def stall(cls, seconds: float = 3600) -> "Fault":
        """Wait, then answer properly if the client is still there."""
        return cls("stall", seconds=seconds)

    @classmethod
    def bomb(cls, megabytes: int = 256) -> "Fault":
        """A small gzip body that unpacks to this size."""
        headers = {"Content-Type": JSON, "Content-Encoding": "gzip"}
        return cls("bomb", Reply(200, _packed_spaces(megabytes), headers))

    @classmethod
    def redirect(cls, url: str, status: int = 302) -> "Fault":
        return cls("redirect", Reply(status, headers={"Location": url}))


@cache
def _packed_spaces(megabytes: int) -> bytes:
    packer = zlib.compressobj(wbits=GZIP_FORMAT, strategy=zlib.Z_RLE)
    spaces = b" " * MEGABYTE
    return b"".join(packer.compress(spaces) for _ in range(megabytes)) + packer.flush()


PASSING_FAULTS = (
    Fault.html(502),
    Fault.html(504),
    Fault.html(),
    Fault.error(),
    Fault.reset(),
    Fault.drop(),
    Fault.truncate(),
    Fault.stall(0.2),
)


@dataclass
class Script:
    service: str
    faults: Iterator[Fault | None]
    when: Callable[[Request], object] | None


class FaultPlan:
    """Decides which fault, if any, each request meets: the scripts first, then chance."""

    def __init__(self, seed: int) -> None:
        self.scripts: list[Script] = []
        self._seed = seed
        self._shedding = random.Random(seed)
        self._attempts: Counter[str] = Counter()
        self._run: Counter[str] = Counter()

    def fault_for(self, request: Request, rate: float, shed_rate: float) -> Fault | None:
        for script in self.scripts:
            if script.service == request.service and (not script.when or script.when(request)):
                for fault in script.faults:
                    return fault
        is_search = request.service == "musicbrainz" and "query" in request.params
        if is_search and self._shedding.random() < shed_rate:
            return Fault.shed(self._shedding.choice((0, 1)))
        return self._by_chance(request, rate) if rate else None

    def _by_chance(self, request: Request, rate: float) -> Fault | None:
        # Seeded by the request itself, so that the order of arrival changes nothing.
        key = repr((request.service, request.path, request.fields, request.body))
        self._attempts[key] += 1
        chance = random.Random(f"{self._seed} {self._attempts[key]} {key}")
        if chance.random() < rate and self._run[key] < LONGEST_RUN:
            self._run[key] += 1
            return chance.choice(PASSING_FAULTS)
        del self._run[key]
        return None
