"""The guards are tested without a harvest, so that nothing could reach an official address."""

import pytest

import bandkin
from bandkin.sandbox import Sandbox
from crawler.engine import client
from crawler.engine.client import proxy_for
from crawler.engine.terms import check_terms, is_real_contact, user_agent
from crawler.sources.configured import active_sources, configured_source
from tests.support.harvesting import configure, numbered_world

CONTACT = "https://bandkin-tests.org/contact"


def check(name, contact=CONTACT, **settings):
    config = bandkin.load_config({"contact": contact, "sources": {name: settings}})
    check_terms(config, configured_source(config, name))


@pytest.mark.parametrize(
    "contact",
    [
        "",
        "me",
        "you@example.com",
        "a@b",
        "you@gmail.com",
        "a@site.test",
        "http://localhost",
        "https://example.org/me",
    ],
)
def test_a_placeholder_is_no_contact(contact):
    with pytest.raises(bandkin.BandkinError, match="asks for a way to reach you"):
        check("musicbrainz", contact)


@pytest.mark.parametrize("contact", [CONTACT, "Lab+maps@uni-bandkin.de", "mailto:a@bandkin.org"])
def test_real_contacts(contact):
    assert is_real_contact(contact)


def test_a_contact_cannot_add_a_header():
    assert user_agent("a@b.org\r\nX-Evil: 1") == "bandkin/0.1.0 ( a@b.org X-Evil: 1 )"


@pytest.mark.parametrize(
    "settings",
    [
        {"rate": 5},
        {"concurrency": 50},
        {"storage_mb": 500},
        {"rate": 5, "url": "http://WS.audioscrobbler.com./2.0"},
    ],
)
def test_published_limits_hold_at_the_official_address_unless_agreed(settings):
    with pytest.raises(bandkin.BandkinError, match=r"above Last\.fm's limit"):
        check("lastfm", **settings)
    check("lastfm", limits_agreed=True, **settings)
    check("lastfm", "", **settings | {"url": "http://127.0.0.1:1/"})


def test_the_default_is_the_key_free_sources_and_last_fm_joins_with_a_key(monkeypatch):
    def active():
        config = bandkin.load_config({"contact": CONTACT})
        for source in active_sources(config):
            check_terms(config, source)
        return {source.name for source in active_sources(config)}

    assert active() == {"musicbrainz", "listenbrainz", "wikidata", "wikipedia"}
    monkeypatch.setenv("LASTFM_API_KEY", "secret")
    assert "lastfm" in active()


def test_proxies_are_used_but_never_for_loopback(monkeypatch):
    monkeypatch.setenv("https_proxy", "127.0.0.1:3128")
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "mirror.invalid")
    assert proxy_for("https", "service.invalid") == "http://127.0.0.1:3128"
    assert proxy_for("https", "mirror.invalid") is None
    with Sandbox(numbered_world(1)) as sandbox:
        configure(sandbox, "lastfm")
        assert bandkin.harvest().complete


def test_a_request_goes_through_the_proxy(monkeypatch):
    monkeypatch.setattr(client, "is_loopback", lambda host: False)
    with Sandbox(numbered_world(1)) as proxy, Sandbox(numbered_world(1)) as service:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        configure(service, "lastfm")
        assert bandkin.harvest().complete
    assert {request.headers["Host"] for request in proxy.requests} == {f"127.0.0.1:{service.port}"}
