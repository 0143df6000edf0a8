"""The services as they are on a bad day: shedding load, timing out, moving, or out for long."""

import asyncio
import time
from itertools import repeat

import pytest

import bandkin
from bandkin.sandbox import Artist, Document, Fault, Limit, Sandbox, World
from crawler.sources import wikidata
from tests.support.harvesting import configure, counts, numbered_world, rows, stored_tags
from tests.support.recorded import offline_source

YEAR = 365 * 86_400
GLOBAL_ZONE = Fault.status(503, {"error": "busy"}, {"X-RateLimit-Zone": "global"})
MOTHS = World(
    [Artist("Moths", genres=["dub"], article="Moths (UK band)")],
    documents=[Document(t, "Moths are a rock band.") for t in ("Moths", "Moths (UK band)")],
)


def test_a_harvest_under_shedding_never_pauses_and_wastes_no_request():
    limits = {"musicbrainz": Limit(500, 1)}
    with Sandbox(numbered_world(2_000), limits=limits, shed_rate=0.5) as sandbox:
        configure(sandbox, "musicbrainz", rate=400, backoff=3_000)  # any pause would end the run
        sandbox.script("musicbrainz", [GLOBAL_ZONE] * 12)
        harvested = bandkin.harvest(wait=False)
    assert harvested.identities == {"resolved": 2_000}
    statuses = [request.status for request in sandbox.requests]
    assert statuses.count(200) == 200 + 1 < statuses.count(503) * 1.3
    assert not any(request.refused for request in sandbox.requests)


@pytest.mark.parametrize("fault", [Fault.refusal(), Fault.shed(seconds=900)])
def test_a_broken_limit_or_a_long_retry_after_still_pauses(fault):
    with Sandbox(numbered_world(30)) as sandbox:
        configure(sandbox, "musicbrainz", backoff=100)
        sandbox.script("musicbrainz", [fault])
        assert bandkin.harvest(wait=False).sources["musicbrainz"].paused_until > time.time() + 99
    assert len(sandbox.requests) == 1


def test_shedding_of_everything_is_an_outage_and_fails_nothing():
    with Sandbox(numbered_world(30), shed_rate=1) as sandbox:
        configure(sandbox, "musicbrainz", fetch=["identities"])
        assert "shedding load" in bandkin.harvest().problems["musicbrainz"][0]
        sandbox.shed_rate = 0.8
        assert all(check.ok for check in bandkin.check())
    assert counts("musicbrainz").pending == 30


def test_a_miss_is_asked_once_more():
    with Sandbox(numbered_world(3)) as sandbox:
        configure(sandbox, "musicbrainz", fetch=["identities"])
        bandkin.add("Nobody")
        sandbox.script("musicbrainz", [Fault.quirk("partial-search")])
        assert bandkin.harvest().identities == {"resolved": 3, "not found": 1}
    assert len(sandbox.requests) == 2


def test_growing_by_tag_goes_beyond_the_depth_of_a_search():
    artists = [Artist(f"Act {n}", tags={"rock": 1}, popularity=9_999 - n) for n in range(2_300)]
    with Sandbox(World(artists)) as sandbox:
        configure(sandbox, "musicbrainz", add=False)
        ranks = [int(name.split()[1]) for name in bandkin.grow(1_000, tags=["rock"]).added]
        assert len(ranks) == 1_000
        assert set(range(900)) <= set(ranks)
        assert bandkin.grow(3_000, tags=["rock"]).size == 2_300
    assert {request.status for request in sandbox.requests} == {200}


def test_a_refused_page_is_not_taken_for_the_end_of_a_tag():
    with Sandbox(numbered_world(150)) as sandbox:
        configure(sandbox, "musicbrainz", add=False)
        sandbox.script("musicbrainz", [None, Fault.status(400, {"error": "too deep"})])
        with pytest.raises(bandkin.BandkinError, match=r"HTTP 400.*stops at 100"):
            bandkin.grow(150, tags=["rock"])


@pytest.mark.parametrize("junk", ["", "OK", "null", "Try again\nlater", "<p>\nrock\n", b"\xff\0"])
def test_junk_is_no_list_of_genres(junk):
    with Sandbox(World([Artist("Low")], genres=["slowcore"])) as sandbox:
        configure(sandbox, "musicbrainz")
        sandbox.script("musicbrainz", [Fault.status(200, junk)], when=lambda r: "genre" in r.path)
        assert bandkin.harvest().complete
    assert rows("SELECT name FROM genre_names") == [("rock",), ("slowcore",)]


def test_empty_similar_lists_are_explained(cli):
    with Sandbox(World([Artist("New"), Artist("Old", similar={"New": 1})])) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz")
        told = cli("harvest").stderr
    assert "1 of 2 came back empty (similar): its similar lists look frozen since 2023" in told
    assert "frozen" in bandkin.status().sources["listenbrainz"].notes[0]


@pytest.mark.parametrize(
    "fault",
    [Fault.html(502), Fault.html(410), Fault.error(), Fault.redirect("http://127.0.0.1:9/")],
)
@pytest.mark.parametrize("after_the_move", [False, True])
def test_wikidata_is_asked_at_whichever_endpoint_works(fault, after_the_move, monkeypatch):
    monkeypatch.setattr(wikidata, "OLD_ENDPOINT_DEGRADES", 0 if after_the_move else float("inf"))
    with Sandbox(MOTHS) as old, Sandbox(MOTHS) as new:
        configure(old, "musicbrainz", "wikidata", wikidata={"successor_url": new.url("wikidata")})
        preferred = new if after_the_move else old
        preferred.script("wikidata", repeat(fault))
        assert bandkin.harvest().complete
        assert len(preferred.requests_to("wikidata")) == 1
        assert all(check.ok for check in bandkin.check())
    assert stored_tags() == {"Moths": ["dub"]}


def test_only_the_official_endpoint_has_a_successor_by_default(monkeypatch):
    source = offline_source("wikidata")
    assert source.addresses() == [source.settings.url]
    monkeypatch.setattr(type(source.service), "is_official", lambda *_: True)
    assert set(source.addresses()) == {source.settings.url, wikidata.SUCCESSOR_URL}


@pytest.mark.parametrize("out", ["musicbrainz", "listenbrainz", "wikidata"])
def test_a_source_that_is_out_for_long_holds_no_article_back(out):
    async def harvest_until_an_article_is_in():
        harvest = asyncio.create_task(bandkin.harvest_async())
        async with asyncio.timeout(60):
            while not rows("SELECT title FROM documents"):
                await asyncio.sleep(0.05)
        assert not harvest.done()
        harvest.cancel()
        await asyncio.wait([harvest])

    with Sandbox(MOTHS) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", "wikidata", "wikipedia")
        sandbox.script(out, [Fault.status(429, "", {"Retry-After": "1000"})])
        asyncio.run(harvest_until_an_article_is_in())
    assert len(sandbox.requests_to(out)) <= 2


def test_what_was_stored_while_the_clock_was_a_year_ahead(cli):
    ahead = f"import time; now = time.time; time.time = lambda: now() + {YEAR}"
    with Sandbox(numbered_world(2)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"], concurrency=1)
        sandbox.script("lastfm", [None, Fault.status(429, "", {"Retry-After": "900"})])
        cli("harvest", "--no-wait", prelude=ahead, expect=75)
        paused = bandkin.harvest(wait=False).sources["lastfm"].paused_until
        assert paused == pytest.approx(time.time() + 900, abs=60)
        later = "import time; now = time.time; time.time = lambda: now() + 1000"
        cli("harvest", "--no-wait", "--older-than", "30d", prelude=later)
    assert len(sandbox.requests) == 4
