"""`harvest --dumps`, and the user's choice of it."""

import os
import pty
import shutil
from itertools import repeat
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Artist, Fault, Sandbox, World, dumps
from tests.support.command import start_bandkin
from tests.support.dumps import NAMES, hard_world, identities_and_tags, saved
from tests.support.harvesting import configure, numbered_world, rows

SOURCES = ("musicbrainz", "listenbrainz", "wikidata", "wikipedia")
NO_FANS = {"listenbrainz": {"fan_budget": 0}}


def is_archive(request):
    return request.path.endswith((".xz", ".zst"))


def downloads(sandbox):
    return list(filter(is_archive, sandbox.requests))


def kept():
    return sorted(path.name for path in Path("state/dumps").iterdir() if path.suffix != ".lock")


@pytest.fixture
def sandbox():
    with Sandbox(hard_world()) as sandbox:
        configure(sandbox, *SOURCES, add=NAMES, **NO_FANS)
        yield sandbox


@pytest.fixture
def by_requests(sandbox):
    config = configure(sandbox, *SOURCES, add=NAMES, file="asked.toml", state="asked", **NO_FANS)
    assert bandkin.harvest(config=config).complete
    assert not sandbox.requests_to("dumps")
    sandbox.requests.clear()
    return identities_and_tags(config)


def test_both_routes_give_the_same_and_only_what_the_dumps_lack_is_asked(sandbox, by_requests):
    harvested = bandkin.harvest(dumps=True)
    assert harvested.complete
    assert identities_and_tags() == by_requests
    assert rows("SELECT title FROM documents") == [("Low",)]
    searched = " ".join(r.params.get("query", "") for r in sandbox.requests_to("musicbrainz"))
    assert [name for name in NAMES if name in searched] == ["Newcomer", "Nobody"]
    assert harvested.requests["listenbrainz"] == 0
    assert all("sandbox@" in request.headers["User-Agent"] for request in downloads(sandbox))
    assert not any(bandkin.harvest(dumps=True).requests.values())


KILL = """
import importlib, os, signal
owner = importlib.import_module("{module}")
*path, name = "{name}".split(".")
for step in path:
    owner = getattr(owner, step)
real, calls = getattr(owner, name), []
def dying(*args, **kwargs):
    result = real(*args, **kwargs)
    calls.append(1)
    if len(calls) == {call}:
        os.kill(os.getpid(), signal.SIGKILL)
    return result
setattr(owner, name, dying)
"""
PHASES = {
    "downloading": ("crawler.engine.download", "Download._append", 1),
    "building the catalogue": ("crawler.dumps.catalogue", "_fill", 1),
    "downloading the statistics": ("crawler.engine.download", "Download._append", 3),
    "storing listens": ("crawler.store.imports", "execute_values", 3),
    "answering": ("crawler.store.answers", "AnswerWriter.write", 1),
    "describing others": ("crawler.store.writer", "RecordWriter.flush", 2),
    "asking for the rest": ("crawler.store.answers", "AnswerWriter.write", 3),
}


@pytest.mark.parametrize("phase", PHASES)
def test_a_kill_in_any_phase_loses_nothing(sandbox, by_requests, cli, phase):
    module, name, call = PHASES[phase]
    sandbox.script("dumps", [Fault.truncate()], when=is_archive)
    cli("harvest", "--dumps", prelude=KILL.format(module=module, name=name, call=call), expect=-9)
    assert bandkin.harvest(dumps=True).complete
    assert identities_and_tags() == by_requests
    assert [request.headers["Range"] for request in downloads(sandbox)].count("bytes=0-") == 2
    assert len(kept()) == 3


def test_cut_connections_and_other_faults_only_cost_time(sandbox, by_requests):
    whole = Fault.status(200, dumps.artist_dump(sandbox.world))  # a server that knows no ranges
    faults = [*[Fault.truncate()] * 7, Fault.html(), Fault.reset(), Fault.refusal(0), whole]
    sandbox.script("dumps", [*faults, Fault.truncate(), Fault.error()], when=is_archive)
    assert bandkin.harvest(dumps=True).complete
    assert identities_and_tags() == by_requests


def test_the_download_of_the_statistics_stops_after_the_wanted_member(sandbox, monkeypatch):
    archive = dumps.statistics_dump(sandbox.world, other_bytes=20 << 20)
    monkeypatch.setattr(dumps, "statistics_dump", lambda _: archive)
    assert bandkin.harvest(dumps=True).complete
    (download,) = Path("state/dumps").glob("*.zst")
    assert download.stat().st_size < 3 << 20
    assert rows("SELECT max(listeners) FROM popularity") == [(90,)]


def test_a_pause_is_kept_and_the_days_of_requests_are_not_begun(sandbox, cli):
    sandbox.script("dumps", [Fault.refusal(2_750)], when=is_archive)
    for _ in range(2):
        told = cli("harvest", "--dumps", "--no-wait", expect=75).stderr
        assert "MusicBrainz's artist dump stopped: the service asked for a pause" in told
    assert len(downloads(sandbox)) == 2  # the refused one, and the statistics
    assert {request.service for request in sandbox.requests} == {"dumps"}


def test_a_full_disk_is_noticed_before_the_download(sandbox, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(bandkin.BandkinError, match="Free some space"):
        bandkin.harvest(dumps=True)
    assert [path.stat().st_size for path in Path("state/dumps").glob("*.part")] == [0]


def test_older_than_refreshes_and_keeps_the_old_dump_until_the_new_is_whole(sandbox):
    bandkin.harvest(dumps=True)
    before = identities_and_tags(), kept()
    bandkin.harvest(older_than="0s")
    sandbox.world.dump_stamp, sandbox.world.artist("Low").tags = "20261231-001002", {"drone": 1}
    sandbox.reload()
    bandkin.harvest(dumps=True, older_than="99y")
    assert len(downloads(sandbox)) == 2

    changed = Fault.status(200, dumps.artist_dump(World([Artist("Low")])))
    sandbox.script("dumps", [changed], when=is_archive)
    with pytest.raises(bandkin.BandkinError, match="published checksum"):
        bandkin.harvest(older_than="0s")
    assert (identities_and_tags(), kept()) == before

    assert bandkin.harvest(older_than="0s").complete
    assert "drone" in bandkin.export("tags")["tag"]
    assert kept() == [name.replace("1230", "1231") for name in before[1]]


def test_a_dump_of_ones_own_is_not_replaced_unasked(sandbox, caplog):
    bandkin.import_dump(saved("mine", dumps.artist_dump(sandbox.world)))
    bandkin.harvest(older_than="0s")
    assert not sandbox.requests_to("dumps")
    assert "--dumps fetches the newest" in caplog.text


def test_projects_share_the_downloads(sandbox):
    bandkin.harvest(dumps=True)
    sandbox.requests.clear()
    other = sandbox.config(*SOURCES) | {"state": "other", "dumps": "state/dumps"}
    bandkin.harvest(dumps=True, config=other)
    assert len(bandkin.status(config=other).dumps) == 2
    assert not sandbox.requests


def test_an_unfinished_latest_folder_is_passed_over(sandbox):
    sandbox.script("dumps", [Fault.status(200, "20991231-000002")])
    assert bandkin.harvest(dumps=True).complete
    sandbox.script("dumps", repeat(Fault.html(404)))
    problems = bandkin.harvest(older_than="0s").problems
    assert problems["musicbrainz dump"] == ["no whole dump is listed at its dump_url"]


def test_with_a_url_of_ones_own_nothing_goes_to_the_publisher(sandbox):
    config = sandbox.config("musicbrainz")
    del config["sources"]["musicbrainz"]["dump_url"]
    with pytest.raises(bandkin.BandkinError, match="set its `dump_url`"):
        bandkin.harvest(dumps=True, config=config)


def test_turning_to_the_dumps_drops_the_requests_that_they_spare():
    with Sandbox(numbered_world(60)) as sandbox:
        configure(sandbox, *SOURCES, listenbrainz={"fan_budget": 0, "daily_quota": 5})
        assert not bandkin.harvest(wait=False).complete
        assert bandkin.harvest(dumps=True, wait=False).complete


def test_growing_by_tag_reads_the_catalogue():
    with Sandbox(numbered_world(700)) as sandbox:
        configure(sandbox, "musicbrainz", add=False)
        bandkin.harvest(dumps=True)
        assert bandkin.grow(650, tags=["Rock"]).size == 650
        configure(sandbox, "wikidata", add=False)
        assert bandkin.grow(999, tags=["tag 3"]).size > 650
    assert not sandbox.requests_to("musicbrainz")


def test_plan_shows_both_routes_and_the_dumps_keep_to_their_plan(cli):
    with Sandbox(numbered_world(300)) as sandbox:
        configure(sandbox, *SOURCES)
        shown = cli("plan").stdout
        planned = bandkin.plan(dumps=True)
        assert not sandbox.requests
        sent = bandkin.harvest(dumps=True).requests
        assert "--dumps" not in cli("plan").stdout
    assert "a download of 2.7 GB and 4.9 GB of disk" in shown
    assert all(sent[name] <= plan.requests for name, plan in planned.items())


@pytest.mark.parametrize(("typed", "downloaded"), [(b"y\n", 2), (b"\n", 0)])
def test_run_at_a_terminal_offers_the_dumps_when_the_lists_are_thin(sandbox, typed, downloaded):
    no_analysis = (
        "import bandkin.api.run as run, os; run.write_dataset = lambda *a, **k: os._exit(0)"
    )
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    with start_bandkin("run", cwd=Path.cwd(), stdin=terminal, prelude=no_analysis) as process:
        _, told = process.communicate()
    os.close(keyboard), os.close(terminal)
    assert "no similar list for 7 of 7 artists" in told
    assert len(downloads(sandbox)) == downloaded


def test_the_dumps_are_offered_beforehand_when_they_are_quicker():
    def decline(reason):
        raise KeyboardInterrupt(reason)

    with Sandbox(numbered_world(1)) as sandbox:
        configure(sandbox, *SOURCES, add=[f"Act {n}" for n in range(3_000)], rate=1)
        with pytest.raises(KeyboardInterrupt, match=r"services takes about 5\d min.*2\.7 GB"):
            bandkin.run(dumps=decline)
    assert not sandbox.requests
