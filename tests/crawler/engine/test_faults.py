"""No fault becomes a result, and none costs more than it must."""

import logging
import socket
import threading
from itertools import repeat

import pytest

import bandkin
from bandkin.sandbox import Fault, Sandbox
from bandkin.sandbox.server import API_KEY
from tests.support.harvesting import (
    asked_artists,
    configure,
    counts,
    numbered_world,
    state_bytes,
    stored_tags,
    wait_until,
)

RATE_LIMITED = Fault.status(200, {"error": 29, "message": "Rate Limit Exceeded"})


def about(*names):
    return lambda request: request.params.get("artist") in names


@pytest.mark.parametrize(
    "faults",
    [
        [Fault.status(503), RATE_LIMITED, Fault.html()],
        [Fault.reset(), Fault.truncate(), Fault.error(), Fault.html(502)],
        [Fault.stall()],
        [Fault.bomb(40)],
        [
            Fault.status(200, b""),
            Fault.status(200, b'{"toptags": {"tag": [{"na'),
            Fault.status(403),
        ],
        [Fault.status(200, {"toptags": {"tags": [{"name": "moved", "count": 1}]}})],
    ],
    ids=["refusals", "breaks", "stall", "bomb", "scraps", "unknown shape"],
)
def test_passing_faults_end_in_the_real_tags(faults):
    with Sandbox(numbered_world(1)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"], timeout=2)
        sandbox.script("lastfm", faults)
        assert bandkin.harvest().complete
    assert stored_tags() == {"Artist 0000": ["rock", "tag 0"]}


def test_a_control_character_in_a_reply_does_not_fail_it():
    body = b'{"toptags": {"tag": [{"name": "post\x08rock", "count": "57"}]}}'
    with Sandbox(numbered_world(1)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"])
        sandbox.script("lastfm", [Fault.status(200, body)])
        bandkin.harvest()
    assert stored_tags() == {"Artist 0000": ["post rock"]}


def test_only_failures_and_new_artists_are_fetched_again(cli):
    with Sandbox(numbered_world(50)) as sandbox:
        names = [artist.name for artist in sandbox.world.artists]
        failing = names[33:40]
        configure(sandbox, "lastfm", add=[*names[:40], "Nobody"], fetch=["tags"])
        sandbox.script("lastfm", repeat(Fault.status(500)), when=about(*failing))
        cli("harvest", expect=75)
        state = counts()
        assert (state.done, state.not_found, state.failed, state.total) == (33, 1, 7, 41)
        assert "7 failed (tags, such as 'artist 0033'): HTTP 500" in cli("status").stdout
        assert max(map(asked_artists(sandbox).count, failing)) == 6

        sandbox.heal()
        before = len(sandbox.requests)
        bandkin.add(names[::-1])
        cli("harvest")
        assert sorted(asked_artists(sandbox, before)) == failing + names[40:]


def test_a_permanent_failure_is_retried_only_on_request():
    with Sandbox(numbered_world(2)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"])
        sandbox.script("lastfm", [Fault.status(400, {"error": 7, "message": "Invalid resource"})])
        assert bandkin.harvest().complete
        assert bandkin.harvest().requests == {"lastfm": 0}
        assert counts().failed == 1
        bandkin.harvest(retry_failed=True)
    assert counts().done == 2


@pytest.mark.parametrize(
    "fault",
    [
        Fault.status(400, {"error": 3, "message": "Invalid Method"}),
        Fault.status(403, {"error": 26, "message": "Suspended API key"}),
        Fault.html(403),
    ],
)
def test_a_dead_key_stops_its_source_after_a_few_calls(fault, caplog):
    with Sandbox(numbered_world(300)) as sandbox:
        configure(sandbox, "lastfm", "musicbrainz", concurrency=50)
        sandbox.script("lastfm", repeat(fault))
        harvested = bandkin.harvest()
    assert not harvested.complete
    assert len(sandbox.requests_to("lastfm")) <= 8
    assert caplog.text.count("Last.fm stopped") == 1
    assert counts().pending == 600
    assert harvested.identities == {"resolved": 300}


def test_an_unreachable_service_is_one_message_and_leaves_all_pending(cli):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/"
    with Sandbox(numbered_world(30)) as sandbox:
        configure(sandbox, "lastfm", url=url)
    told = cli("harvest", expect=75).stderr
    assert told.count("cannot connect to 127.0.0.1") == 1
    assert counts().pending == 60


@pytest.mark.parametrize("size", [3, 200])
def test_an_outage_fails_nothing(size):
    with Sandbox(numbered_world(size)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"], backoff=0.3)
        sandbox.script("lastfm", [None, None])
        sandbox.script("lastfm", repeat(Fault.html(502)))
        harvested = bandkin.harvest(wait=False)
    assert "not answering: HTTP 502" in harvested.problems["lastfm"][0]
    assert (counts().done, counts().pending) == (2, size - 2)
    assert len(sandbox.requests) < 20


def test_a_waiting_harvest_outlasts_an_outage():
    with Sandbox(numbered_world(40)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"])
        sandbox.script("lastfm", [None] * 5)
        sandbox.script("lastfm", repeat(Fault.html(503)))

        def heal_later():
            wait_until(lambda: asked_artists(sandbox).count("The Beatles") >= 8)
            sandbox.heal()

        threading.Thread(target=heal_later).start()
        assert bandkin.harvest().complete
    assert counts().done == 40


def test_a_method_that_always_fails_is_given_up_and_the_rest_goes_on():
    with Sandbox(numbered_world(300)) as sandbox:
        configure(sandbox, "lastfm", backoff=0.0001)
        changed = Fault.status(200, {"neighbours": []})
        sandbox.script("lastfm", repeat(changed), when=lambda r: "Similar" in r.params["method"])
        harvested = bandkin.harvest()
    kinds = harvested.sources["lastfm"].kinds
    assert kinds["tags"].done == 300
    assert kinds["similar"].empty == 0
    assert kinds["similar"].pending > 150
    assert "unknown shape" in harvested.problems["lastfm"][0]


@pytest.mark.parametrize("fault", [Fault.status(400, {"error": "bad"}), Fault.status(500)])
def test_one_poisonous_name_does_not_fail_its_batch(fault):
    with Sandbox(numbered_world(20)) as sandbox:
        configure(sandbox, "musicbrainz")
        sandbox.script(
            "musicbrainz", repeat(fault), when=lambda r: "0013" in r.params.get("query", "")
        )
        names = bandkin.harvest().sources["musicbrainz"].kinds["names"]
    assert (names.done, names.failed) == (19, 1)


def test_a_redirect_never_takes_the_key_to_another_server():
    with Sandbox(numbered_world(3)) as sandbox, Sandbox(numbered_world(3)) as other:
        configure(sandbox, "lastfm")
        sandbox.script("lastfm", repeat(Fault.redirect(f"{other.url('lastfm')}?api_key={API_KEY}")))
        (problem,) = bandkin.harvest().problems["lastfm"]
    assert not other.requests
    assert f"redirects to http://127.0.0.1:{other.port};" in problem
    assert counts().pending == 6


def test_the_key_is_in_no_log_message_or_file(cli, caplog):
    echo = Fault.status(400, {"error": 7, "message": f"Bad call with api_key={API_KEY}"})
    with Sandbox(numbered_world(4)) as sandbox:
        configure(sandbox, "lastfm")
        sandbox.script("lastfm", [echo, Fault.reset(), Fault.truncate(), Fault.html(500), echo] * 2)
        told = cli("--verbose", "harvest").stderr + cli("status", "--json").stdout
        sandbox.script("lastfm", [echo, Fault.reset()])
        with caplog.at_level(logging.DEBUG):
            told += repr(bandkin.harvest(retry_failed=True)) + repr(bandkin.load_config())
    assert "api_key=[key]" in told
    assert API_KEY not in told + caplog.text
    assert API_KEY.encode() not in state_bytes()
