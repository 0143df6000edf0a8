"""Finding a publisher's newest dump, downloading it and taking it in."""

import asyncio
import io
import math
import threading
from contextlib import nullcontext
from pathlib import Path

from crawler.config import Config
from crawler.dumps.archives import BadDump, open_dump, stamp_time
from crawler.dumps.publishers import PUBLISHERS, Publisher, Release
from crawler.engine.download import Download, piped_to
from crawler.engine.runner import Patience
from crawler.engine.session import MAX_ATTEMPTS, Session, open_sessions
from crawler.errors import BandkinError
from crawler.jobs.dump_import import check_room, read_dump
from crawler.progress import log, progress
from crawler.sources.base import AnySource
from crawler.sources.faults import Fault
from crawler.sources.messages import Reply, Request
from crawler.store.locks import dump_folder_lock

_NO_QUOTA = dict.fromkeys(("hourly_quota", "daily_quota", "monthly_quota"))


def dump_server(config: Config, source: AnySource) -> AnySource:
    """The source as it is at its `dump_url`: another server, with pauses of its own and no key."""
    official = source.service.is_official(source.settings.url)
    url = source.settings.dump_url or PUBLISHERS[source.name].url * official
    if not url:
        raise BandkinError(
            f"{config.file}: sources.{source.name} has a `url` of your own, so set its `dump_url`"
            f" too. The publisher's is {PUBLISHERS[source.name].url}."
        )
    # A mirror's pace may be far above what the publisher allows.
    rate = min(source.settings.rate, 1) if source.service.is_official(url) else source.settings.rate
    server = source.with_settings(url=url, rate=rate, concurrency=1, allowance="", **_NO_QUOTA)
    server.name = f"{source.name} dump"
    return server


async def download_newest(
    config: Config, source: AnySource, patience: Patience, newer_than: float
) -> tuple[Path | None, int, str]:
    """The archive, if there is a newer one and it arrived; the requests sent; why it stopped."""
    publisher, folder = PUBLISHERS[source.name], config.dump_folder
    async with open_sessions(config, [dump_server(config, source)]) as ((session,), _):
        try:
            release = await _newest(session, publisher, patience)
            if (stamp_time(release.stamp) or 0) <= newer_than:
                log.info("%s: there is no newer one.", publisher.title)
                return None, session.gate.sent, ""
            archive = publisher.archive(folder, release.stamp)
            with dump_folder_lock(folder):
                if not archive.exists():
                    await _download(session, publisher, release, archive, patience)
        except Fault as fault:
            return None, session.gate.sent, str(fault).replace("the url", "dump_url")
        return archive, session.gate.sent, ""


async def take_in(config: Config, publisher: Publisher, archive: Path) -> None:
    """Read a download. The archives before it go only once that has worked."""
    stop = threading.Event()
    made_at = stamp_time(archive.name)
    reading = asyncio.ensure_future(
        asyncio.to_thread(read_dump, config, archive, downloaded_at=made_at, stop=stop)
    )
    try:
        await asyncio.shield(reading)
    except BadDump:
        archive.unlink(missing_ok=True)
        raise
    except asyncio.CancelledError:
        stop.set()
        await asyncio.gather(reading, return_exceptions=True)
        raise
    for other in publisher.archives(archive.parent):
        if other < archive:
            other.unlink(missing_ok=True)


async def _newest(session: Session, publisher: Publisher, patience: Patience) -> Release:
    async def get(path: str) -> str:
        request = Request(_address(session, path))
        text, _ = await session.retrying(
            lambda: session.exchange(lambda: request, _text),
            attempts=_attempts(patience, answered=False),
            longest_pause=patience.block,
        )
        return text

    if release := await publisher.newest(get):
        return release
    raise Fault("no whole dump is listed at its dump_url")


def _text(reply: Reply) -> str:
    if reply.status == 404:
        return ""
    reply.check_status()
    return reply.body.decode(errors="replace")


async def _download(
    session: Session, publisher: Publisher, release: Release, archive: Path, patience: Patience
) -> None:
    # With the checksum in its name, a file that was published anew is never resumed.
    part = archive.with_name(f"{archive.name}.{release.sha256[:12]}.part")
    for other in set(archive.parent.glob(f"{publisher.dump}-*.part")) - {part}:
        other.unlink()
    with progress(f"Downloading {publisher.title}") as task:

        def on_size(received: int, total: int) -> None:
            task.total = size = total if publisher.whole else min(total, publisher.typical_bytes)
            check_room(part.parent, max(size - received, 0) + size * publisher.stored_share)

        download = Download(session, _address(session, release.path), part, task, on_size)
        async with nullcontext() if publisher.whole else piped_to(_skim) as consumer:
            attempts = _attempts(patience, answered=True)
            await download.run(consumer, attempts=attempts, longest_pause=patience.block)
    if download.is_whole and download.digest.hexdigest() != release.sha256:
        part.unlink()
        raise BadDump(
            f"{publisher.title} does not have its published checksum, so the download was deleted."
            " Nothing else was changed; run the command again."
        )
    part.replace(archive)


def _skim(file: io.BufferedReader) -> None:
    """Read to the end of the wanted member. Any damage is reported when the file is taken in."""
    with open_dump(file, "") as content:
        content.stream.seek(content.stream.tell() + (content.size or 0))


def _address(session: Session, path: str) -> str:
    return f"{session.source.settings.url.rstrip('/')}/{path}"


def _attempts(patience: Patience, *, answered: bool) -> float:
    """As for a source: an outage is waited out only if the server has answered in this run."""
    if patience.outage == math.inf:
        return math.inf if answered else MAX_ATTEMPTS
    return min(math.log2(patience.outage) // 1 + 1, MAX_ATTEMPTS)
