"""What every source must do. A new source inherits these tests with its registry line."""

import orjson
import pytest
from multidict import CIMultiDict

import bandkin
from bandkin.sandbox import Sandbox, sample_names, sample_world
from bandkin.sandbox.services import SERVICES as SANDBOXED
from crawler.config.sources import SETTINGS
from crawler.engine.session import SHAPE_ERRORS
from crawler.sources.base import StoreView
from crawler.sources.configured import configured_source
from crawler.sources.faults import Denied, Fault, Retry, Throttled
from crawler.sources.messages import Reply
from crawler.sources.registry import SOURCES
from crawler.store.database import snapshot
from crawler.store.queries import State, count_new
from tests.support.harvesting import configure

URL = "http://127.0.0.1:9/base"
KEY = "the-secret-key"
HTML = b"<!DOCTYPE html><html><body>Sign in to the network</body></html>"


@pytest.fixture(params=SOURCES)
def source(request):
    config = bandkin.load_config({"sources": {request.param: {"url": URL, "api_key": KEY}}})
    return configured_source(config, request.param)


def parse(source, status, body, **headers):
    return source.parse([source.probe()], Reply(status, CIMultiDict(headers), body))


def test_a_request_goes_to_the_configured_address_already_encoded(source):
    request = source.request([source.probe()])
    assert request.url.startswith(URL)
    assert request.url.isascii()
    assert " " not in request.url
    assert all(address.startswith(URL) for address in source.addresses())


def test_the_key_is_no_part_of_a_query(source):
    assert KEY not in repr(source.probe()) + repr(source.settings)


def test_the_defaults_keep_to_the_published_limits_and_give_credit(source):
    service, defaults = source.service, SETTINGS[source.name]()
    assert defaults.rate <= service.max_rate
    assert defaults.concurrency <= service.max_concurrency
    assert service.licence
    assert service.credit
    assert not service.domains or service.is_official(defaults.url)
    assert not service.is_official(URL)


def test_sources_follow_only_earlier_ones(source):
    assert set(source.follows) <= set(list(SOURCES)[: list(SOURCES).index(source.name)])


@pytest.mark.parametrize(
    "body", [HTML, b"", b"{}", b"null", b"7", b'{"news": [1]}', b'[{"a": 1}]', b'{"cut']
)
def test_a_reply_of_an_unknown_shape_is_never_an_answer(source, body):
    try:
        answers = parse(source, 200, body)
    except (Fault, *SHAPE_ERRORS):
        answers = []
    assert all(answer.state in (State.FAILED, State.PENDING) for answer in answers)


@pytest.mark.parametrize(
    ("status", "fault"), [(429, Throttled), (403, Denied), (500, Retry), (504, Retry)]
)
def test_statuses_are_understood_without_a_body(source, status, fault):
    with pytest.raises(fault):
        parse(source, status, HTML)


@pytest.mark.parametrize(
    "name", [name for name in SOURCES if name in SANDBOXED and not SETTINGS[name].opt_in]
)
def test_a_harvest_leaves_nothing_wanted_and_a_second_sends_nothing(name):
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "musicbrainz", name, add=sample_names()[:12])
        assert all(check.ok for check in bandkin.check())
        status = bandkin.harvest().sources[name]
        assert not any(bandkin.harvest().requests.values())
    assert status.queries.done
    assert status.queries.failed == status.queries.pending == 0
    config = bandkin.load_config()
    source = configured_source(config, name)
    with snapshot(config.state) as db:
        wanted = list(source.wanted(StoreView(db, upstream_done=True)))
        assert not count_new(db, name, wanted)
    assert {query.kind for query in wanted} <= source.kinds().keys()
    assert orjson.dumps([query.args for query in wanted])


def test_check_names_what_is_wrong(cli):
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "lastfm", "musicbrainz", add=False, api_key="invalid-key")
        lines = cli("check", expect=1).stdout.splitlines()
    assert lines[0].split()[:2] == ["musicbrainz", "ok"]
    assert lines[1].split()[:4] == ["lastfm", "FAILED", "error", "10:"]
    assert len(sandbox.requests) == 2
