"""One source's HTTP: it turns a Request into a Reply, or into a Fault."""

import asyncio
import os
import ssl
import sys
import time
import urllib.request
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from types import SimpleNamespace

import aiohttp
import aiohttp_socks
import certifi
from yarl import URL

from crawler.engine.gate import Gate
from crawler.engine.terms import is_loopback
from crawler.sources.faults import Denied, Retry, Unreachable
from crawler.sources.messages import Reply, Request

MAX_REPLY_BYTES = 32 * 2**20  # after decompression
MAX_REDIRECTS = 3
CONNECT_SECONDS = 15
SPARE_FILES = 200
_REDIRECTS = (301, 302, 303, 307, 308)
_BAD_TLS = "its certificate or TLS is not accepted"
_SOCKS_ERRORS = (
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    asyncio.IncompleteReadError,
)

# It gets the reply without its body, and a function for the next piece, which is empty at the end.
Receiver = Callable[[Reply, Callable[[], Awaitable[bytes]]], Awaitable[None]]


@dataclass(slots=True)
class _Attempt:
    deadline: asyncio.Timeout
    sent_at: float = 0


class Client:
    def __init__(self, gate: Gate, user_agent: str, timeout: float) -> None:
        self._gate = gate
        self._timeout = timeout
        self._user_agent = user_agent
        self._proxy_for = cache(proxy_for)
        self._sessions: dict[str | None, aiohttp.ClientSession] = {}  # by SOCKS proxy

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def fetch(self, request: Request, receive: Receiver | None = None) -> Reply:
        """`receive` takes the body of a successful reply piece by piece, however long it is."""
        url = URL(request.url, encoded=True)
        for _ in range(MAX_REDIRECTS + 1):
            reply = await self._fetch_once(request, url, receive)
            if reply.status not in _REDIRECTS:
                return reply
            url = _redirected(url, reply.headers.get("Location", ""))
        raise Retry("too many redirects")

    async def _fetch_once(self, request: Request, url: URL, receive: Receiver | None) -> Reply:
        proxy = self._proxy_for(url.scheme, url.host)
        socks = proxy if proxy and proxy.lower().startswith("socks") else None
        # aiohttp's own error texts can hold the address, and so the key: none is passed on.
        try:
            async with asyncio.timeout(None) as deadline:
                attempt = _Attempt(deadline)
                async with self._session(socks).request(
                    request.method,
                    url,
                    headers=request.headers,
                    data=request.body,
                    allow_redirects=False,
                    proxy=None if socks else proxy,
                    ssl=_tls_context() if url.scheme == "https" else True,
                    trace_request_ctx=attempt,
                ) as response:
                    if receive and response.status < 300:
                        head = Reply(response.status, response.headers, b"")
                        deadline.reschedule(None)
                        await receive(head, partial(self._read_piece, response.content))
                        return head
                    body = await _read_within_limit(response.content)
            return Reply(
                response.status, response.headers, body, time.monotonic() - attempt.sent_at
            )
        except aiohttp.ClientConnectorError as error:
            raise Unreachable(f"cannot connect to {url.host}:{url.port} ({_why(error)})") from None
        except _SOCKS_ERRORS:
            raise Unreachable(
                f"cannot connect to {url.host}:{url.port} (the SOCKS proxy)"
            ) from None
        except ssl.SSLCertVerificationError:  # behind a SOCKS proxy it comes unwrapped
            raise Unreachable(f"cannot connect to {url.host}:{url.port} ({_BAD_TLS})") from None
        except aiohttp.ConnectionTimeoutError:
            raise Unreachable(f"cannot connect to {url.host}:{url.port} (timed out)") from None
        except TimeoutError:
            raise Retry(f"no reply within {self._timeout:g} s") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise Retry(f"the connection broke ({type(error).__name__})") from None

    async def _read_piece(self, content: aiohttp.StreamReader) -> bytes:
        async with asyncio.timeout(self._timeout):
            return await content.readany()

    def _session(self, socks: str | None) -> aiohttp.ClientSession:
        if socks not in self._sessions:
            trace = aiohttp.TraceConfig()
            # This is the only hook that also sees the GET that aiohttp resends on its own when a
            # kept-alive connection drops, and it runs when the connection is already there.
            trace.on_request_headers_sent.append(self._before_send)
            connect = min(CONNECT_SECONDS, self._timeout)
            self._sessions[socks] = aiohttp.ClientSession(
                connector=_socks_connector(socks) if socks else aiohttp.TCPConnector(limit=0),
                headers={"User-Agent": self._user_agent},
                timeout=aiohttp.ClientTimeout(total=None, connect=connect),
                cookie_jar=aiohttp.DummyCookieJar(),
                trace_configs=[trace],
            )
        return self._sessions[socks]

    async def _before_send(
        self, _: aiohttp.ClientSession, context: SimpleNamespace, __: object
    ) -> None:
        attempt: _Attempt = context.trace_request_ctx
        if attempt.sent_at:
            attempt.deadline.reschedule(None)
        await self._gate.admit()
        attempt.sent_at = time.monotonic()
        # Waiting for a turn is not the server's delay, so the timeout starts only here.
        attempt.deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)


def allow_connections(count: int) -> None:
    """Raise the process's limit on open files, often only 256 or 1,024, as far as is needed."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count + SPARE_FILES
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(
                    resource.RLIMIT_NOFILE, (hard if 0 <= hard < wanted else wanted, hard)
                )


async def _read_within_limit(content: aiohttp.StreamReader) -> bytes:
    chunks, size = [], 0
    while chunk := await content.readany():
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_REPLY_BYTES:
            raise Retry(f"a reply of more than {MAX_REPLY_BYTES >> 20} MB")
    return b"".join(chunks)


def _redirected(url: URL, location: str) -> URL:
    """Only the same server may be given the key again, or its https twin."""
    try:
        target = url.join(URL(location, encoded=True))
        upgraded = url.is_default_port() and target.origin() == url.origin().with_scheme("https")
        if target.origin() == url.origin() or upgraded:
            return target
    except ValueError:
        raise Retry("a redirect to nowhere") from None
    raise Denied(f"it redirects to {target.origin()}; if that is right, put it in `url`")


def proxy_for(scheme: str, host: str) -> str | None:
    if is_loopback(host) or urllib.request.proxy_bypass(host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    return proxy if proxy is None or "://" in proxy else f"http://{proxy}"


def _socks_connector(proxy: str) -> aiohttp.TCPConnector:
    """The proxy looks names up, as with curl's socks5h and socks4a; SOCKS4 itself cannot."""
    scheme, _, rest = proxy.partition("://")
    version = "socks4" if "4" in scheme else "socks5"
    try:
        return aiohttp_socks.ProxyConnector.from_url(
            f"{version}://{rest}", rdns=scheme.lower() != "socks4", limit=0
        )
    except ValueError:
        raise Denied("write the SOCKS proxy's address like socks5://host:1080") from None


@cache
def _tls_context() -> ssl.SSLContext:
    """The system's roots and certifi's: Python from python.org has none of its own on macOS."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _why(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientSSLError):
        return _BAD_TLS
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the name cannot be looked up"
    proxy = "the proxy: " if isinstance(error, aiohttp.ClientProxyConnectionError) else ""
    return proxy + (os.strerror(error.errno).lower() if error.errno else "no connection")
