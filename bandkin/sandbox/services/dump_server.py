"""MetaBrainz's file server: folders of dumps, of which the newest is not finished."""

import hashlib
import re
from functools import cached_property

from bandkin.sandbox import dumps
from bandkin.sandbox.messages import HTML, Reply, Request, html_reply, text_reply
from bandkin.sandbox.services.base import Service, retry_after

UNFINISHED = "20991231-000002"


class DumpServer(Service):
    name = "dumps"
    endpoint = "/"

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        return html_reply("Too Many Requests", 429).with_headers(retry_after(seconds))

    def passing_error(self) -> Reply:
        return html_reply("Service Unavailable", 503)

    def answer(self, request: Request) -> Reply:
        path = request.path[1:]
        files = self._musicbrainz if path.startswith("musicbrainz/") else self._listenbrainz
        if path in files:
            return _part(files[path], request.headers.get("Range", ""))
        inside = {name[len(path) :].split("/")[0] for name in files if name.startswith(path)}
        if not (path.endswith("/") and inside):
            return html_reply("Not Found", 404)
        links = "\n".join(f'<a href="{name}/">{name}/</a>' for name in sorted(inside))
        return text_reply(f"<html><body><pre>{links}</pre></body></html>", content_type=HTML)

    @cached_property
    def _musicbrainz(self) -> dict[str, bytes]:
        stamp, archive = self.catalog.world.dump_stamp, dumps.artist_dump(self.catalog.world)
        sums = f"{'0' * 64} *area.tar.xz\n{hashlib.sha256(archive).hexdigest()} *artist.tar.xz\n"
        return {
            "musicbrainz/LATEST": f"{stamp}\n".encode(),
            f"musicbrainz/{stamp}/SHA256SUMS": sums.encode(),
            f"musicbrainz/{stamp}/artist.tar.xz": archive,
            f"musicbrainz/{UNFINISHED}/artist.tar.xz": archive[: len(archive) // 2],
        }

    @cached_property
    def _listenbrainz(self) -> dict[str, bytes]:
        def path(number: int, stamp: str) -> str:
            folder = f"listenbrainz/fullexport/listenbrainz-dump-{number}-{stamp}-full"
            return f"{folder}/listenbrainz-statistics-dump-{stamp}.tar.zst"

        whole, archive = (
            path(999, self.catalog.world.dump_stamp),
            dumps.statistics_dump(self.catalog.world),
        )
        return {
            whole: archive,
            f"{whole}.sha256": f"{hashlib.sha256(archive).hexdigest()}\n".encode(),
            f"listenbrainz/fullexport/listenbrainz-dump-1000-{UNFINISHED}-db/README": b"",
            path(1001, UNFINISHED): archive[:100],
        }


def _part(content: bytes, wanted: str) -> Reply:
    headers, size = {"Content-Type": "application/octet-stream"}, len(content)
    ends = re.fullmatch(r"bytes=(\d+)-(\d*)", wanted)
    if not ends:
        return Reply(200, content, headers)
    first, last = int(ends[1]), min(int(ends[2] or size), size - 1)
    if first > last:
        return Reply(416, headers={"Content-Range": f"bytes */{size}"})
    return Reply(
        206, content[first : last + 1], headers | {"Content-Range": f"bytes {first}-{last}/{size}"}
    )
