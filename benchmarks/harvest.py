"""`bandkin harvest` beside other crawlers: speed, a kill, memory, pace and load shedding.

Usage: python -m benchmarks.harvest [speed] [kill] [memory] [pace] [shedding]
"""

import sys
import tempfile
from contextlib import chdir
from itertools import repeat
from pathlib import Path
from urllib.parse import urlencode

import bandkin
from bandkin.sandbox import Artist, Fault, Limit, Sandbox, World
from benchmarks.common import BANDKIN, ROOT, measure
from benchmarks.peers.crawlers import CONCURRENCY, PEERS
from crawler.engine.client import allow_connections
from tests.support.command import start_bandkin
from tests.support.harvesting import busiest_window, configure, counts, wait_until

QUERIES = 10_000
TAGS_PER_REPLY = 25  # about 2 KB
UNLIMITED = 1_000_000


def world(size):
    return World(
        [
            Artist(
                f"Artist {n}",
                tags={f"some tag {(n + 7 * t) % 500}": 99 - t for t in range(TAGS_PER_REPLY)},
            )
            for n in range(size)
        ]
    )


def speed():
    with Sandbox(world(QUERIES)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"], rate=UNLIMITED, concurrency=CONCURRENCY)
        common = {"method": "artist.getTopTags", "api_key": "key", "format": "json"}
        urls = (
            f"{sandbox.url('lastfm')}?{urlencode(common | {'artist': a.name})}"
            for a in sandbox.world.artists
        )
        Path("urls").write_text("\n".join(urls))
        script = ROOT / "benchmarks/peers/crawlers.py"
        commands = {name: [sys.executable, script, name, "urls"] for name in PEERS}
        rates = {}
        for name, command in (commands | {"bandkin": [*BANDKIN, "harvest"]}).items():
            sandbox.requests.clear()
            cost = measure(command, cwd=Path.cwd())
            assert len(sandbox.requests) >= QUERIES, name
            rates[name] = QUERIES / cost.cpu
            print(
                f"{name:15} {rates[name]:6,.0f} requests per CPU-second,"
                f" {cost.wall:5.1f} s, {cost.peak_mb:4.0f} MB"
            )
    assert counts().done == QUERIES
    print(f"bandkin is {rates.pop('bandkin') / max(rates.values()):.1f}× the best peer (target 4×)")


def kill():
    with Sandbox(world(QUERIES)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"], rate=UNLIMITED, concurrency=CONCURRENCY)
        with start_bandkin("harvest", cwd=Path.cwd()) as process:
            wait_until(lambda: len(sandbox.requests) >= QUERIES // 2)
            process.kill()
        measure([*BANDKIN, "harvest"], cwd=Path.cwd())
    lost, repeated = QUERIES - counts().done, len(sandbox.requests) - QUERIES
    print(f"after kill -9: lost {lost}, repeated {repeated} (target 0, and at most {CONCURRENCY})")


def memory():
    in_flight, pending, held_seconds = 2_000, 1_000_000, 4
    allow_connections(in_flight)  # for the sandbox's ends of them
    with Sandbox(world(QUERIES)) as sandbox:
        names = [f"Artist {n}" for n in range(pending // 2 + QUERIES)]
        configure(
            sandbox,
            "lastfm",
            add=names,
            rate=UNLIMITED,
            concurrency=in_flight,
            daily_quota=2 * QUERIES,
        )
        sandbox.script("lastfm", [None])
        sandbox.script("lastfm", repeat(Fault.stall(held_seconds)))
        cost = measure([*BANDKIN, "harvest", "--no-wait"], cwd=Path.cwd(), statuses=(75,))
    status = measure([*BANDKIN, "status"], cwd=Path.cwd())
    print(
        f"{busiest_window(sandbox.requests[1:], held_seconds):,} in flight,"
        f" {counts().pending:,} pending:"
        f" {cost.peak_mb:.0f} MB (target under 150); status takes {status.wall:.2f} s"
    )


def pace():
    for rate in (1, 5, 50):
        with Sandbox(world(12 * rate + 1)) as sandbox:
            configure(
                sandbox, "lastfm", state=f"at {rate}", fetch=["tags"], rate=rate, concurrency=8
            )
            measure([*BANDKIN, "harvest"], cwd=Path.cwd())
        assert bandkin.status().sources["lastfm"].queries.pending == 0
        first, *later = sandbox.requests
        used = len(later) / (later[-1].time - first.time) / rate
        print(
            f"rate {rate:2}: {used:.1%} used (target 97%),"
            f" at most {busiest_window(sandbox.requests, 1)} in any second"
        )


def shedding():
    rate, seconds = 45, {}  # 50 times MusicBrainz's default pace, and its limit
    for share in (0, 0.5):
        limits = {"musicbrainz": Limit(50, 1)}
        with Sandbox(world(QUERIES), limits=limits, shed_rate=share) as sandbox:
            configure(sandbox, "musicbrainz", state=f"{share} shed", rate=rate, backoff=1 / 50)
            seconds[share] = measure([*BANDKIN, "harvest", "--no-wait"], cwd=Path.cwd()).wall
        assert bandkin.status().identities == {"resolved": QUERIES}
        print(
            f"{share:.0%} shed: {len(sandbox.requests):,} requests, {seconds[share]:.1f} s,"
            f" {sum(request.refused for request in sandbox.requests)} over the limit"
        )
    print(f"{seconds[0.5] / seconds[0]:.2f}× the unshed time (target at most 2.5×)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, kill, memory, pace, shedding)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            parts[name]()
