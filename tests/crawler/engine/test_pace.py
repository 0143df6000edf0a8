"""The pace, by the server's clock."""

import time
from itertools import cycle, pairwise

import bandkin
from bandkin.sandbox import Fault, Sandbox
from tests.support.harvesting import busiest_window, configure, counts, numbered_world

# The server shares this busy machine, and stamps a request late when it is kept waiting.
ALMOST_A_SECOND = 0.85


def harvest_at(sandbox, rate, **settings):
    configure(sandbox, "lastfm", fetch=["tags"], rate=rate, **settings)
    assert bandkin.harvest().complete


def test_many_workers_keep_to_the_rate_and_say_who_they_are():
    with Sandbox(numbered_world(12)) as sandbox:
        harvest_at(sandbox, 5, concurrency=8)
    assert len(sandbox.requests) == 12
    assert busiest_window(sandbox.requests, ALMOST_A_SECOND) <= 5
    agents = {request.headers["User-Agent"] for request in sandbox.requests}
    assert agents == {"bandkin/0.1.0 ( sandbox@bandkin.test )"}


def test_requests_do_not_bunch_after_a_stall():
    with Sandbox(numbered_world(16)) as sandbox:
        sandbox.script("lastfm", [None, *[Fault.stall(1.5 - 0.2 * n) for n in range(4)]])
        harvest_at(sandbox, 5, concurrency=4)
    assert busiest_window(sandbox.requests, ALMOST_A_SECOND) <= 5


def test_hidden_resends_and_redirects_are_paced_and_counted():
    with Sandbox(numbered_world(6)) as sandbox:
        again = f"{sandbox.url('lastfm')}?method=artist.getTopTags&artist=Artist+0002"
        again += "&api_key=k&format=json"
        sandbox.script(
            "lastfm", [Fault.redirect(again)], when=lambda r: "0002" in r.params["artist"]
        )
        sandbox.script("lastfm", cycle([None, Fault.drop()]))
        harvest_at(sandbox, 5, concurrency=1, daily_quota=100)
    assert len(sandbox.requests) >= 11
    assert busiest_window(sandbox.requests, ALMOST_A_SECOND) <= 5
    (quota,) = bandkin.status().sources["lastfm"].quotas
    assert quota.left == 100 - len(sandbox.requests)


def test_the_pace_holds_across_a_restart():
    with Sandbox(numbered_world(2)) as sandbox:
        for name in ("Artist 0000", "Artist 0001"):
            harvest_at(sandbox, 1, add=[name])
    assert busiest_window(sandbox.requests, ALMOST_A_SECOND) == 1


def test_sources_with_one_allowance_share_a_pace():
    with Sandbox(numbered_world(8)) as sandbox:
        configure(sandbox, "lastfm", "musicbrainz", rate=8, allowance="one mirror")
        assert bandkin.harvest().complete
    assert sandbox.requests_to("musicbrainz")
    assert busiest_window(sandbox.requests, ALMOST_A_SECOND) <= 8


def test_a_refusal_pauses_the_source_and_slows_it_down():
    with Sandbox(numbered_world(6)) as sandbox:
        sandbox.script("lastfm", [None, Fault.status(429, headers={"Retry-After": "1"})])
        harvest_at(sandbox, 10, concurrency=1)
    gaps = [later.time - earlier.time for earlier, later in pairwise(sandbox.requests)]
    assert gaps[1] >= 1
    assert sum(gaps[2:]) / len(gaps[2:]) > 0.15
    assert counts().done == 6


def test_a_long_block_outlives_a_restart_and_holds_up_no_one_else(cli):
    with Sandbox(numbered_world(5)) as sandbox:
        configure(sandbox, "lastfm", "musicbrainz", concurrency=1)
        sandbox.script("lastfm", [Fault.status(429, headers={"Retry-After": "3600"})])
        for _ in range(2):
            told = cli("harvest", "--no-wait", expect=75).stderr
            assert (
                "Last.fm stopped: the service asked for a pause (HTTP 429); it can go on at" in told
            )
        assert len(sandbox.requests_to("lastfm")) == 1
    status = bandkin.status()
    assert 3500 < status.sources["lastfm"].paused_until - time.time() <= 3600
    assert status.identities == {"resolved": 5}
