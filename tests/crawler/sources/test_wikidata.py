import time
from datetime import UTC, datetime

import pytest

import bandkin
from bandkin.sandbox import Artist, Fault, Sandbox, World
from tests.support.harvesting import configure, counts, rows, stored_tags

WORLD = [
    Artist("Low", genres=["slowcore", "indie rock"], article="Low (band)"),
    Artist("Bare"),
    Artist("Absent", absent_from={"wikidata"}),
]


def test_genres_and_articles_come_in_one_request():
    with Sandbox(World(WORLD)) as sandbox:
        configure(sandbox, "musicbrainz", "wikidata")
        bandkin.harvest()
    state = counts("wikidata")
    assert (state.done, state.empty, state.not_found) == (1, 1, 1)
    assert len(sandbox.requests_to("wikidata")) == 1
    assert stored_tags() == {"Low": ["indie rock", "slowcore"]}
    assert rows("SELECT language, title FROM articles") == [("en", "Low (band)")]


def test_a_ban_is_obeyed_to_its_end():
    until = time.time() + 86_400
    instant = datetime.fromtimestamp(until, UTC).isoformat().replace("+00:00", "Z")
    with Sandbox(World(WORLD)) as sandbox:
        configure(sandbox, "musicbrainz", "wikidata")
        sandbox.script(
            "wikidata", [Fault.status(403, f"You have been banned until {instant}, sorry")]
        )
        paused = bandkin.harvest(wait=False).sources["wikidata"].paused_until
    assert paused == pytest.approx(until, abs=5)
