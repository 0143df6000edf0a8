import time
from datetime import UTC, datetime
from urllib.parse import parse_qs

import pytest
import rdflib
from rdflib.plugins.sparql import prepareQuery

import bandkin
from bandkin.sandbox import Artist, Fault, Sandbox, World
from crawler.sources.messages import Reply
from crawler.store.queries import Query
from tests.support.harvesting import configure, counts, rows, stored_tags
from tests.support.recorded import offline_source
from tests.support.sandbox import wikidata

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


GRAPH = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <http://schema.org/> .
wd:Q1 wdt:P434 "{low}" ; wdt:P136 wd:Q10, wd:Q11 .
wd:Q2 wdt:P434 "{bare}" .
wd:Q3 wdt:P434 "not asked for" ; wdt:P136 wd:Q10 .
wd:Q10 rdfs:label "slowcore"@en, "Sadcore"@mul, "Langsamkern"@de .
wd:Q11 rdfs:label "indie rock"@mul .
[] schema:about wd:Q1 ; schema:isPartOf <https://en.wikipedia.org/> ; schema:name "Low (band)"@en .
[] schema:about wd:Q1 ; schema:isPartOf <https://de.wikipedia.org/> ; schema:name "Low (Band)"@de .
"""


def test_a_real_sparql_engine_answers_the_query_as_the_sandbox_does():
    source = offline_source("wikidata")
    queries = [Query("artists", artist.mbid, artist.name) for artist in WORLD]
    (sparql,) = parse_qs(source.request(queries).body.decode())["query"]
    graph = rdflib.Graph().parse(data=GRAPH.format(low=WORLD[0].mbid, bare=WORLD[1].mbid))
    real = graph.query(prepareQuery(sparql)).serialize(format="json")
    with Sandbox(World(WORLD)) as sandbox:
        simulated = wikidata(sandbox, sparql).body
    answers = source.parse(queries, Reply(200, {}, real))
    assert answers == source.parse(queries, Reply(200, {}, simulated))
    assert [answer.state for answer in answers] == ["done", "empty", "not found"]
