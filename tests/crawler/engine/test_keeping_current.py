import asyncio
from itertools import repeat
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Fault, Sandbox
from crawler.records import Tags
from tests.support.harvesting import (
    configure,
    counts,
    numbered_world,
    rows,
    state_bytes,
    stored_tags,
)


def test_a_refresh_replaces_old_answers_only_on_success():
    with Sandbox(numbered_world(3)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"])
        bandkin.harvest()
        for artist in sandbox.world.artists:
            artist.tags = {"jazz": 1}
        sandbox.reload()
        assert bandkin.harvest(older_than="1 day").requests == {"lastfm": 0}
        sandbox.script(
            "lastfm", repeat(Fault.status(500)), when=lambda r: "0001" in r.params["artist"]
        )
        assert not bandkin.harvest(older_than="0s").complete
        assert stored_tags() == {
            "Artist 0000": ["jazz"],
            "Artist 0001": ["rock", "tag 1"],
            "Artist 0002": ["jazz"],
        }
        sandbox.heal()
        assert bandkin.harvest().requests == {"lastfm": 1}
    assert stored_tags()["Artist 0001"] == ["jazz"]


def test_cache_headers_hold_off_a_refresh():
    body = {"toptags": {"tag": [{"name": "rock", "count": 1}]}}
    with Sandbox(numbered_world(2)) as sandbox:
        configure(sandbox, "lastfm", fetch=["tags"])
        sandbox.script(
            "lastfm", [Fault.status(200, body, {"Cache-Control": "public, max-age=600"})]
        )
        bandkin.harvest()
        assert bandkin.harvest(older_than="0s").requests == {"lastfm": 1}


def test_an_age_without_a_unit_is_refused():
    with pytest.raises(bandkin.UsageError, match="like 12h, 30d"):
        bandkin.harvest(older_than="30", config={"sources": {"lastfm": {"enabled": False}}})


def test_the_storage_cap_stops_a_source_until_it_is_purged(stock):
    with Sandbox(numbered_world(200)) as sandbox:
        configure(sandbox, "lastfm", storage_mb=0.003, daily_quota=1000)
        stock(tags=[Tags("Artist 0000", ["mine"])])
        (problem,) = bandkin.harvest().problems["lastfm"]
        assert "storage cap" in problem
        assert 3000 <= bandkin.status().sources["lastfm"].stored_bytes < 3300
        assert bandkin.harvest().requests == {"lastfm": 0}
        bandkin.similar(measure="cosine", evidence=["tags"])

        assert bandkin.purge("lastfm") == ["source"]
    assert stored_tags() == {"Artist 0000": ["mine"]}
    assert b"tag 3" not in state_bytes()
    assert not Path("state/cache/derived").exists()
    assert counts().pending == 400
    assert bandkin.status().sources["lastfm"].quotas[0].left == 1000 - len(sandbox.requests)


def test_purging_an_import_or_an_unknown_name(stock, cli):
    stock(name="mine", tags=[Tags("A", ["rock"])])
    assert "Did you mean 'mine'?" in cli("purge", "mien", expect=1).stderr
    cli("purge", "mine")
    assert rows("SELECT * FROM tags") == rows("SELECT * FROM credits") == []


def test_both_harvests_work_inside_a_running_event_loop():
    async def notebook():
        first = bandkin.harvest()
        bandkin.add("Artist 0001")
        return first, await bandkin.harvest_async()

    with Sandbox(numbered_world(2)) as sandbox:
        configure(sandbox, "lastfm", add=["Artist 0000"])
        assert [harvested.requests for harvested in asyncio.run(notebook())] == [{"lastfm": 2}] * 2


def test_a_removed_artist_is_not_asked_about_and_coming_back_costs_nothing(cli):
    with Sandbox(numbered_world(3)) as sandbox:
        configure(sandbox, "lastfm", daily_quota=2)
        bandkin.harvest(wait=False)
        assert "Did you mean" in cli("remove", "Artist 0000", "Artist 2", expect=1).stderr
        assert bandkin.remove("artist 0000", "Artist 0002") == ["Artist 0000", "Artist 0002"]
        configure(sandbox, "lastfm", add=["Artist 0000"])
        assert bandkin.harvest().requests == {"lastfm": 2}
    assert bandkin.export("artists")["artist"] == ["Artist 0000", "Artist 0001"]


def test_a_changed_setting_is_mentioned_once(cli):
    with Sandbox(numbered_world(2)) as sandbox:
        configure(sandbox, "lastfm")
        bandkin.harvest()
        configure(sandbox, "lastfm", top_tracks=3)
        assert "top_tracks changed" in cli("harvest").stderr
        assert "changed" not in cli("harvest").stderr


def test_answers_from_loopback_are_not_mixed_with_the_services_own(monkeypatch):
    with Sandbox(numbered_world(2)) as trial, Sandbox(numbered_world(2)) as real:
        configure(trial, "lastfm")
        bandkin.harvest()
        configure(real, "lastfm")
        monkeypatch.setattr("crawler.engine.planner.is_official", lambda _: True)
        with pytest.raises(bandkin.BandkinError, match="bandkin purge lastfm"):
            bandkin.harvest()
        bandkin.purge("lastfm")
        assert bandkin.harvest().requests["lastfm"] == 4
