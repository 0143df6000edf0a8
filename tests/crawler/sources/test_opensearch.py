"""Replies that a healthy server does not give. The rest is in tests/real_servers."""

import orjson
import pytest

import bandkin
from crawler.hits.search import Scope
from crawler.sources.configured import configured_source
from crawler.sources.faults import Denied, Throttled
from crawler.sources.messages import Reply
from crawler.store.queries import State

WHOLE = {
    "timed_out": False,
    "terminated_early": True,
    "_shards": {"failed": 0},
    "hits": {"total": {"value": 7, "relation": "eq"}, "hits": []},
}


def source(**settings):
    table = {"url": "http://127.0.0.1:9", **settings}
    return configured_source(bandkin.load_config({"sources": {"opensearch": table}}), "opensearch")


def parse(*responses):
    reply = Reply(200, {}, orjson.dumps({"responses": responses}))
    return source().parse([source().probe()] * len(responses), reply)


def error(status, kind, **more):
    return {"status": status, "error": {"type": kind, "reason": "why", **more}}


def test_each_search_of_a_batch_has_its_own_fate():
    answers = parse(
        WHOLE,
        WHOLE | {"timed_out": True},
        WHOLE | {"_shards": {"failed": 1}},
        error(503, "search_phase_execution_exception"),
        error(503, "search_phase_execution_exception", caused_by={"type": "too_many_buckets"}),
        error(400, "parsing_exception"),
    )
    expected = [State.DONE, *[State.PENDING] * 3, *[State.FAILED] * 2]
    assert [answer.state for answer in answers] == expected


@pytest.mark.parametrize(
    ("response", "fault"),
    [(error(429, "rejected_execution"), Throttled), (error(403, "security_exception"), Denied)],
)
def test_what_concerns_the_whole_source(response, fault):
    with pytest.raises(fault):
        parse(response)


def test_a_total_that_is_a_floor_is_not_exact():
    (answer,) = parse(WHOLE | {"hits": {"total": {"value": 10_000, "relation": "gte"}, "hits": []}})
    assert not answer.records[0].exact


@pytest.mark.parametrize(
    ("settings", "header"),
    [({}, None), ({"api_key": "k"}, "ApiKey k"), ({"api_key": "k", "user": "u"}, "Basic dTpr")],
)
def test_authorisation(settings, header):
    assert source(**settings).request([source().probe()]).headers.get("Authorization") == header


def test_counts_of_one_index_do_not_serve_another():
    assert source().scope(Scope()).id != source(index="other").scope(Scope()).id
