"""One source's HTTP: it turns a Request into a Reply, or into a Fault."""

import asyncio
import os
import sys
import time
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

import aiohttp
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


@dataclass(slots=True)
class _Attempt:
    deadline: asyncio.Timeout
    sent_at: float = 0


class Client:
    def __init__(self, gate: Gate, user_agent: str, timeout: float) -> None:
        self._gate = gate
        self._timeout = timeout
        self._proxy_for = cache(proxy_for)
        trace = aiohttp.TraceConfig()
        # This is the only hook that also sees the GET that aiohttp resends on its own when a
        # kept-alive connection drops, and it runs when the connection is already there.
        trace.on_request_headers_sent.append(self._before_send)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"User-Agent": user_agent},
            timeout=aiohttp.ClientTimeout(total=None, connect=min(CONNECT_SECONDS, timeout)),
            cookie_jar=aiohttp.DummyCookieJar(),
            trace_configs=[trace],
        )

    async def close(self) -> None:
        await self._session.close()

    async def fetch(self, request: Request) -> Reply:
        url = URL(request.url, encoded=True)
        for _ in range(MAX_REDIRECTS + 1):
            reply = await self._fetch_once(request, url)
            if reply.status not in _REDIRECTS:
                return reply
            url = _redirected(url, reply.headers.get("Location", ""))
        raise Retry("too many redirects")

    async def _fetch_once(self, request: Request, url: URL) -> Reply:
        # aiohttp's own error texts can hold the address, and so the key: none is passed on.
        try:
            async with asyncio.timeout(None) as deadline:
                attempt = _Attempt(deadline)
                async with self._session.request(
                    request.method,
                    url,
                    headers=request.headers,
                    data=request.body,
                    allow_redirects=False,
                    proxy=self._proxy_for(url.scheme, url.host),
                    trace_request_ctx=attempt,
                ) as response:
                    body = await _read_within_limit(response.content)
            return Reply(
                response.status, response.headers, body, time.monotonic() - attempt.sent_at
            )
        except aiohttp.ClientConnectorError as error:
            raise Unreachable(f"cannot connect to {url.host}:{url.port} ({_why(error)})") from None
        except aiohttp.ConnectionTimeoutError:
            raise Unreachable(f"cannot connect to {url.host}:{url.port} (timed out)") from None
        except TimeoutError:
            raise Retry(f"no reply within {self._timeout:g} s") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise Retry(f"the connection broke ({type(error).__name__})") from None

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


def _why(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientSSLError):
        return "its certificate or TLS is not accepted"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the name cannot be looked up"
    proxy = "the proxy: " if isinstance(error, aiohttp.ClientProxyConnectionError) else ""
    return proxy + (os.strerror(error.errno).lower() if error.errno else "no connection")
