import contextlib
import gzip
import http.client
import itertools
import time

import pytest

from bandkin.sandbox import Fault, Limit, Sandbox
from tests.support.sandbox import (
    fetch,
    lastfm,
    listenbrainz,
    mojeek,
    musicbrainz,
    search,
    serpapi,
    small_world,
    wikidata,
)

#: A fixed window so long that no test straddles its end.
AGES = 10**10


def tags(sandbox, artist="Nirvana"):
    return lastfm(sandbox, artist=artist)


@pytest.mark.parametrize(
    ("service", "ask", "status", "words", "header"),
    [
        ("lastfm", tags, 429, b'"error":29', None),
        ("musicbrainz", lambda s: musicbrainz(s, query="a"), 503, b"rate limit", None),
        ("listenbrainz", lambda s: listenbrainz(s, "/1/validate-token"), 429, b"429", "Reset-In"),
        ("wikidata", lambda s: wikidata(s, "SELECT * {}"), 429, b"Too Many", "Retry-After"),
        ("wikipedia", lambda s: search(s, "a"), 429, b"too many", "Retry-After"),
        ("mojeek", lambda s: mojeek(s, "a"), 200, b"Daily Limit", None),
        ("serpapi", lambda s: serpapi(s, "a"), 429, b"run out of searches", None),
    ],
)
def test_each_service_refuses_in_its_own_form(service, ask, status, words, header):
    with Sandbox(small_world(), limits={service: Limit(2, AGES)}) as sandbox:
        *allowed, refused = (ask(sandbox) for _ in range(3))
    assert [answer.status for answer in allowed] == [200, 200]
    assert refused.status == status
    assert words in refused.body
    assert any(name.endswith(header or "Retry-After") for name in refused.headers) == bool(header)
    assert [request.refused for request in sandbox.requests] == [False, False, True]


def test_every_window_holds_and_a_short_one_passes():
    with Sandbox(small_world(), limits={"lastfm": [Limit(2, 0.5), Limit(3, 60)]}) as sandbox:
        assert [tags(sandbox).status for _ in range(3)] == [200, 200, 429]
        time.sleep(0.5)
        assert [tags(sandbox).status for _ in range(2)] == [200, 429]


def test_wikidata_bans_a_client_that_ignores_refusals():
    with Sandbox(small_world(), limits={"wikidata": Limit(1, 60)}) as sandbox:
        answers = [wikidata(sandbox, "SELECT * {}") for _ in range(22)]
    assert [answer.status for answer in answers] == [200, *[429] * 20, 403]
    assert b"banned until" in answers[-1].body


def test_serpapis_account_page_is_free_and_tells_the_limits_apart():
    with Sandbox(small_world(), limits={"serpapi": [Limit(1, 3600), Limit(5, AGES)]}) as sandbox:
        assert [serpapi(sandbox, "a").status for _ in range(2)] == [200, 429]
        url = sandbox.url("serpapi").replace("search.json", "account.json")
        account = fetch(url, {"api_key": "key"}).json
    assert (account["total_searches_left"], account["this_hour_searches"]) == (4, 1)


def test_a_script_answers_matching_requests_in_turn(sandbox):
    faults = [Fault.status(503, "busy", {"Retry-After": "7"}), None, Fault.error(), Fault.html()]
    sandbox.script("lastfm", faults, when=lambda request: request.params["artist"] == "Nirvana")
    assert "toptags" in tags(sandbox, "!!!").json
    busy, proper, error, page, after = (tags(sandbox) for _ in range(5))
    assert (busy.status, busy.body, busy.headers["Retry-After"]) == (503, b"busy", "7")
    assert (error.status, error.json["error"]) == (200, 8)
    assert (page.status, page.body[:9]) == (200, b"<!DOCTYPE")
    assert proper.json == after.json
    assert [r.fault for r in sandbox.requests] == [None, "status", None, "error", "html", None]


def test_an_endless_script_lasts_until_healed(sandbox):
    sandbox.script("lastfm", itertools.repeat(Fault.refusal()))
    assert [tags(sandbox).status for _ in range(3)] == [429] * 3
    sandbox.heal()
    assert tags(sandbox).status == 200


@pytest.mark.parametrize(
    ("fault", "seen"),
    [
        (Fault.reset(), ConnectionResetError),
        (Fault.drop(), http.client.RemoteDisconnected),
        (Fault.truncate(), http.client.IncompleteRead),
    ],
)
def test_broken_connections(sandbox, caplog, fault, seen):
    sandbox.script("lastfm", [fault])
    with pytest.raises(seen) as caught:
        tags(sandbox)
    assert caught.type is seen
    assert tags(sandbox).status == 200
    assert [request.status for request in sandbox.requests] == [None, 200]
    assert not caplog.records


def test_a_stall_holds_up_neither_other_requests_nor_the_end(caplog):
    with Sandbox(small_world()) as sandbox:
        sandbox.script("lastfm", [Fault.stall(), Fault.stall()])
        waiting = http.client.HTTPConnection("127.0.0.1", sandbox.port)
        waiting.request("GET", "/lastfm/2.0/")
        with pytest.raises(TimeoutError):
            fetch(sandbox.url("lastfm"), timeout=0.2)
        assert tags(sandbox).status == 200
    with pytest.raises(ConnectionError):
        waiting.getresponse()
    assert not caplog.records


def test_bomb_and_redirect(sandbox):
    sandbox.script("lastfm", [Fault.bomb(8), Fault.redirect(sandbox.url("mojeek"))])
    bomb = tags(sandbox).body
    assert len(bomb) < 20_000
    assert len(gzip.decompress(bomb)) == 8 << 20
    assert tags(sandbox).headers["Location"] == sandbox.url("mojeek")


def test_random_faults_follow_the_seed_and_not_the_order():
    def faults(seed, artists):
        with Sandbox(small_world(), fault_rate=0.2, seed=seed) as sandbox:
            for artist in artists:
                with contextlib.suppress(OSError, http.client.HTTPException):
                    tags(sandbox, artist)
        return {r.params["artist"]: r.fault for r in sandbox.requests if r.fault}

    artists = [f"artist {n}" for n in range(150)]
    first = faults(1, artists)
    assert 18 <= len(first) <= 42
    assert faults(1, reversed(artists)) == first != faults(2, artists)


def test_random_faults_pass():
    with Sandbox(small_world(), fault_rate=1) as sandbox:
        for _ in range(3):
            with contextlib.suppress(OSError, http.client.HTTPException):
                tags(sandbox)
    assert [bool(request.fault) for request in sandbox.requests] == [True, True, False]


def test_unknown_names_are_refused(sandbox):
    with pytest.raises(ValueError, match="no service 'spotify'"):
        sandbox.config("spotify")
    with pytest.raises(ValueError, match="no quirk"):
        Fault.quirk("odd")
