"""The loopback server that carries the stand-in services."""

import asyncio
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self
from urllib.parse import parse_qsl

import orjson
from aiohttp import web

from bandkin.sandbox.catalog import Catalog
from bandkin.sandbox.faults import Fault, FaultPlan, Script
from bandkin.sandbox.limits import Limit
from bandkin.sandbox.messages import Reply, Request, html_reply
from bandkin.sandbox.quirks import QUIRKS
from bandkin.sandbox.services import SERVICES
from bandkin.sandbox.services.base import Service
from bandkin.sandbox.world import World

HOST = "127.0.0.1"
BACKLOG = 4096
SHUTDOWN_SECONDS = 0.01
DEFAULT_SOURCES = ("musicbrainz", "listenbrainz", "wikidata", "lastfm", "wikipedia")
CONTACT = "sandbox@bandkin.test"
API_KEY = "sandbox-key-0123456789abcdef"
HIGH_RATE = 1000.0
#: SO_LINGER on, for no time: closing then sends a reset.
RESET_ON_CLOSE = struct.pack("ii", 1, 0)


class Sandbox:
    """Serves a world from a background thread, for as long as its `with` block lasts.

    `limits` gives a service one `Limit` or several; without any it refuses nothing. A share
    `fault_rate` of the requests meets a passing fault, and MusicBrainz sheds a share `shed_rate`
    of its searches, both chosen by `seed`. `requests` logs all that arrived, unless `log` is false.
    """

    def __init__(
        self,
        world: World,
        *,
        limits: Mapping[str, Limit | Sequence[Limit]] | None = None,
        fault_rate: float = 0,
        shed_rate: float = 0,
        seed: int = 0,
        port: int = 0,
        log: bool = True,
    ) -> None:
        self.world = world
        self.fault_rate = fault_rate
        self.shed_rate = shed_rate
        self.port = port
        self.requests: list[Request] = []
        self._log = log
        self._faults = FaultPlan(seed)
        self._limits = {
            _known(name): [limit] if isinstance(limit, Limit) else limit
            for name, limit in (limits or {}).items()
        }
        self.reload()

    def reload(self) -> None:
        """Serve `world` as it is now, after a change to it. The limits start afresh."""
        catalog = Catalog(self.world)
        self._services = {
            name: service(catalog, self._limits.get(name, ())) for name, service in SERVICES.items()
        }

    def url(self, service: str) -> str:
        """The value for that source's `url` setting."""
        return f"http://{HOST}:{self.port}/{service}{SERVICES[_known(service)].endpoint}"

    def config(self, *services: str) -> dict[str, Any]:
        """A configuration that harvests from these services alone; by default, the usual five."""
        enabled = services or DEFAULT_SOURCES
        sources: dict[str, dict[str, Any]] = {}
        for name in dict.fromkeys((*DEFAULT_SOURCES, *enabled)):
            sources[name] = {"enabled": name in enabled, "url": self.url(name)}
            if name in enabled:
                sources[name]["rate"] = HIGH_RATE
                if name in ("musicbrainz", "listenbrainz"):
                    sources[name]["dump_url"] = f"{self.url('dumps')}{name}/"
                if SERVICES[name].needs_key:
                    sources[name]["api_key"] = API_KEY
        return {"contact": CONTACT, "sources": sources}

    def script(
        self,
        service: str,
        faults: Iterable[Fault | None],
        *,
        when: Callable[[Request], object] | None = None,
    ) -> None:
        """Give the next requests for which `when` holds these faults; None lets one through."""
        self._faults.scripts.append(Script(_known(service), iter(faults), when))

    def heal(self) -> None:
        """Forget every script, and inject no more faults."""
        self._faults.scripts = []
        self.fault_rate = self.shed_rate = 0

    def requests_to(self, service: str) -> list[Request]:
        return [request for request in self.requests if request.service == service]

    def __enter__(self) -> Self:
        listener = socket.create_server((HOST, self.port), backlog=BACKLOG)
        self.port = listener.getsockname()[1]
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=SHUTDOWN_SECONDS)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=BACKLOG).start()
        await self._stop.wait()
        await runner.cleanup()

    async def _handle(self, incoming: web.BaseRequest) -> web.StreamResponse:
        request = await _read(incoming)
        service = self._services.get(request.service)
        if service is None:
            return _response(html_reply("No such service in the sandbox", 404))
        if self._log:
            self.requests.append(request)
        if reply := service.admit(request):
            request.refused = True
        elif fault := self._faults.fault_for(request, self.fault_rate, self.shed_rate):
            request.fault = fault.kind
            reply = await _inject(fault, service, request, incoming)
        else:
            reply = service.respond(request)
        if reply is None:
            return web.Response()  # Never sent: the connection is gone.
        request.status = reply.status
        return _response(reply)


def _known(service: str) -> str:
    if service not in SERVICES:
        raise ValueError(f"The sandbox has no service {service!r}, only {', '.join(SERVICES)}.")
    return service


async def _read(incoming: web.BaseRequest) -> Request:
    arrival = time.monotonic()
    service, _, path = incoming.path[1:].partition("/")
    fields = list(incoming.query.items())
    body = await incoming.read() if incoming.body_exists else b""
    if body and incoming.content_type == "application/x-www-form-urlencoded":
        fields += parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    return Request(service, arrival, incoming.method, f"/{path}", fields, incoming.headers, body)


def _response(reply: Reply) -> web.Response:
    return web.Response(status=reply.status, body=reply.body, headers=reply.headers)


async def _inject(
    fault: Fault, service: Service, request: Request, incoming: web.BaseRequest
) -> Reply | None:
    """Act a fault out. None if that broke the connection."""
    match fault.kind:
        case "error":
            return service.passing_error()
        case "refusal" | "quota":
            return service.refusal(fault.seconds, quota=fault.kind == "quota")
        case quirk if quirk in QUIRKS:
            return QUIRKS[quirk](orjson.loads(service.respond(request).body))
        case "stall":
            await asyncio.sleep(fault.seconds)
            return service.respond(request)
    if fault.reply or incoming.transport is None:
        return fault.reply
    if fault.kind == "reset":
        connection = incoming.transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
    elif fault.kind == "truncate":
        reply = service.respond(request)
        body = reply.body or b"{}"
        headers = {**reply.headers, "Content-Length": len(body)}
        lines = (f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"HTTP/1.1 {206 if reply.status == 206 else 200} OK\r\n{''.join(lines)}\r\n"
        incoming.transport.write(head.encode() + body[: len(body) // 2])
    incoming.transport.close()
    return None
