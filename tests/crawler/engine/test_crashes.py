"""Real processes, really killed. The same command must end with the data of an unbroken run."""

import random
import signal
import time
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

import bandkin
from bandkin.sandbox import Fault, Limit, Sandbox, sample_names, sample_world
from crawler.records import Playlist
from tests.support.command import start_bandkin
from tests.support.harvesting import configure, counts, everything, numbered_world, wait_until

CONCURRENCY = 4
# A script's background jobs ignore Ctrl-C, and so would the commands that they start.
FOREGROUND = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
BACKGROUND = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
MUSIC_SOURCES = ("musicbrainz", "listenbrainz", "wikidata", "lastfm")


def unbroken(sandbox, *sources, **settings):
    config = configure(sandbox, *sources, file="clean.toml", state="clean", **settings)
    assert bandkin.harvest(config=config).complete
    sandbox.requests.clear()
    return everything("clean")


@pytest.mark.parametrize(
    ("job", "signals", "statuses"),
    [
        (FOREGROUND, [signal.SIGKILL], {-signal.SIGKILL}),
        (FOREGROUND, [signal.SIGINT], {130}),
        (FOREGROUND, [signal.SIGINT, signal.SIGINT], {130, -signal.SIGINT}),
        (FOREGROUND, [signal.SIGTERM], {130}),
        (BACKGROUND, [signal.SIGTERM], {130}),
    ],
    ids=["kill", "ctrl-c", "double ctrl-c", "term", "term in the background"],
)
def test_only_the_requests_in_flight_are_repeated(job, signals, statuses, cli, tmp_path):
    with Sandbox(numbered_world(500)) as sandbox:
        expected = unbroken(sandbox, "lastfm")
        configure(sandbox, "lastfm", concurrency=CONCURRENCY, rate=500)
        with start_bandkin("harvest", cwd=tmp_path, prelude=job) as process:
            wait_until(lambda: len(sandbox.requests) >= 400)
            for number in signals:
                process.send_signal(number)
                time.sleep(0.001)
            _, told = process.communicate(timeout=30)
        assert process.returncode in statuses
        assert len(signals) > 1 or "Traceback" not in told
        assert counts().pending
        cli("harvest")
    assert everything() == expected
    assert len(sandbox.requests) <= 1000 + CONCURRENCY


def test_a_full_disk_is_one_message_and_loses_nothing(cli):
    full = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        " resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000,) * 2)"
    )
    with Sandbox(numbered_world(300)) as sandbox:
        expected = unbroken(sandbox, "lastfm")
        configure(sandbox, "lastfm", concurrency=CONCURRENCY)
        told = cli("harvest", prelude=full, expect=1).stderr
        assert told.count("Free some disk space") == 1
        assert 0 < counts().done < 600
        cli("harvest")
    assert everything() == expected
    assert len(sandbox.requests) <= 600 + CONCURRENCY


def test_ctrl_c_ends_a_sleeping_harvest_at_once(tmp_path):
    with Sandbox(numbered_world(3)) as sandbox:
        configure(sandbox, "lastfm")
        sandbox.script("lastfm", [Fault.status(429, headers={"Retry-After": "3600"})])
        with start_bandkin("harvest", cwd=tmp_path, prelude=FOREGROUND) as process:
            assert "sleeping until" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130


def test_a_second_harvest_is_refused_but_all_else_works_during_one(cli, stock, tmp_path):
    with Sandbox(numbered_world(6)) as sandbox:
        names = [artist.name for artist in sandbox.world.artists]
        configure(sandbox, "lastfm", add=names[:5], fetch=["tags"], concurrency=1, backoff=0.01)
        held = lambda request: request.params["artist"] == names[4]  # noqa: E731
        sandbox.script(
            "lastfm", iter(lambda: Fault.status(503, headers={"Retry-After": "5"}), 0), when=held
        )
        with start_bandkin("harvest", cwd=tmp_path) as process:
            wait_until(lambda: len(sandbox.requests) >= 5)
            assert "already running" in cli("harvest", expect=1).stderr
            assert (counts().done, counts().pending) == (4, 1)
            stock(names[5:], playlists=[Playlist("p", names[:2])])
            assert bandkin.similar(names[0], measure="pachet")["neighbour"] == [names[1]]
            sandbox.heal()
            assert process.wait(timeout=60) == 0
    assert counts().done == 6


def test_chaos_ends_like_a_clean_run_and_breaks_no_limit(tmp_path):
    """Random kills and one faulty reply in five, over several days of a daily quota."""
    chance, quota, rate = random.Random(7), 90, 200
    noon_is_far = (datetime.now(UTC) + timedelta(hours=12)).strftime("%H:%M:%S")
    # The server stamps requests late on a busy machine, so it judges a slightly shorter second.
    limits = {source: Limit(rate, 0.8) for source in ("lastfm", "musicbrainz", "wikidata")}
    with Sandbox(sample_world(), limits=limits, seed=7) as sandbox:
        settings = {"add": sample_names()[::2], "rate": rate, "concurrency": CONCURRENCY}
        expected = unbroken(sandbox, *MUSIC_SOURCES, **settings)
        sandbox.fault_rate = 0.2
        configure(sandbox, *MUSIC_SOURCES, daily_quota=quota, quota_resets=noon_is_far, **settings)
        day, kills, spent = 0, 0, Counter()
        for _ in range(60):
            later = f"import time; now = time.time; time.time = lambda: now() + {day * 86_400}"
            before = len(sandbox.requests)
            with start_bandkin("harvest", "--no-wait", cwd=tmp_path, prelude=later) as process:
                last = before + chance.randint(5, 160)
                wait_until(lambda: len(sandbox.requests) >= last or process.poll() is not None)  # noqa: B023
                process.kill()
                _, told = process.communicate()
            time.sleep(0.05)  # for the requests that were still on their way
            spent.update((day, request.service) for request in sandbox.requests[before:])
            assert process.returncode in (0, 75, -signal.SIGKILL), told
            if process.returncode == 0:
                break
            kills += process.returncode < 0
            day += process.returncode == 75
    assert process.returncode == 0
    assert kills >= 3
    assert day >= 3
    assert max(spent.values()) <= quota
    assert not any(request.refused for request in sandbox.requests)
    assert everything() == expected
