"""Downloading one large file in a session, so that any interruption loses nothing."""

import asyncio
import hashlib
import io
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from crawler.engine.session import Session
from crawler.errors import BandkinError
from crawler.progress import Task
from crawler.sources.faults import Retry
from crawler.sources.messages import Reply, Request

PIECE_BYTES = 1 << 20
RANGE_NOT_SATISFIABLE = 416

# It is given the file's bytes in order, and says whether it wants more.
Consumer = Callable[[bytes], Awaitable[bool]]


class Download:
    """Appends to `file`, which holds whatever earlier runs received."""

    def __init__(
        self,
        session: Session,
        url: str,
        file: Path,
        task: Task,
        on_size: Callable[[int, int], None],
    ) -> None:
        """`on_size` is told how many bytes are there and how many in all, before any is written."""
        self.received = 0
        self.total: int | None = None
        self.digest = hashlib.sha256()
        self._session, self._url, self._file, self._on_size = session, url, file, on_size
        self._task = task
        self._consumer: Consumer | None = None
        self._wants_more = True

    @property
    def is_whole(self) -> bool:
        return self.received == self.total

    async def run(
        self, consumer: Consumer | None, *, attempts: float, longest_pause: float
    ) -> None:
        """Go on to the end, or until `consumer` has enough. Only fruitless attempts count."""
        self._consumer = consumer
        self._file.touch()
        with self._file.open("rb") as earlier:
            while piece := earlier.read(PIECE_BYTES):
                await self._take(piece)
        while self._wants_more and not self.is_whole:
            await self._session.retrying(
                self._attempt, attempts=attempts, longest_pause=longest_pause
            )

    async def _attempt(self) -> None:
        before = self.received
        request = Request(
            self._url, headers={"Range": f"bytes={before}-", "Accept-Encoding": "identity"}
        )
        try:
            await self._session.exchange(lambda: request, self._check, self._receive)
        except Retry:
            if self.received == before:
                raise
        if self.received == before and not self.is_whole:
            raise Retry("a reply without any of the file")

    def _check(self, reply: Reply) -> None:
        if reply.status == RANGE_NOT_SATISFIABLE and self.received:
            self.total = self.received  # its checksum will show if that is so
        else:
            reply.check_status()

    async def _receive(self, head: Reply, read: Callable[[], Awaitable[bytes]]) -> None:
        if "html" in head.headers.get("Content-Type", ""):
            raise Retry("a web page in place of the file")
        # A server that knows no ranges starts again from the first byte.
        ranged = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", head.headers.get("Content-Range", ""))
        position = int(ranged[1]) if ranged else 0
        size = ranged[2] if ranged else head.headers.get("Content-Length")
        if position > self.received:
            raise Retry("a reply with another range than was asked for")
        if size:
            self.total = int(size)
            self._on_size(self.received, self.total)
        while self._wants_more and (piece := await read()):
            new, position = piece[max(self.received - position, 0) :], position + len(piece)
            self._append(new)
            await self._take(new)
        if self._wants_more and not ranged:
            self.total = self.received

    def _append(self, piece: bytes) -> None:
        try:
            with self._file.open("ab") as file:
                file.write(piece)
        except OSError as error:  # the client would take it for a broken connection
            raise BandkinError(
                f"{self._file}: {error.strerror}. Mend that and run the command again; the download"
                " goes on from where it is."
            ) from None

    async def _take(self, piece: bytes) -> None:
        self.received += len(piece)
        self.digest.update(piece)
        self._task.done = self.received
        if self._consumer and self._wants_more:
            self._wants_more = await self._consumer(piece)
        await asyncio.sleep(0)  # so that it can be cancelled


@asynccontextmanager
async def piped_to(read: Callable[[io.BufferedReader], None]) -> AsyncIterator[Consumer]:
    """A consumer that has enough when `read`, which gets the bytes as a file, returns or raises."""
    ends = os.pipe()
    source, sink = os.fdopen(ends[0], "rb"), os.fdopen(ends[1], "wb")

    def read_and_close() -> None:
        with source, suppress(BandkinError):
            read(source)

    def write(piece: bytes) -> bool:
        try:
            sink.write(piece)
            sink.flush()
        except OSError:  # the other end is closed
            return False
        return True

    reading = asyncio.ensure_future(asyncio.to_thread(read_and_close))
    try:
        yield lambda piece: asyncio.to_thread(write, piece)
    finally:
        with suppress(OSError):
            sink.close()
        await reading
