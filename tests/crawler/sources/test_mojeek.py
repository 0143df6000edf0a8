import json

import pytest

import bandkin
from bandkin.sandbox import Fault, Limit, Sandbox
from tests.support.counts import sandbox_config, world_of
from tests.support.harvesting import state_bytes

WORLD = world_of("a b", "b a")


def count(sandbox, **settings):
    config = sandbox_config(sandbox, "mojeek", **settings)
    return bandkin.counts(pairs=True, terms=["a", "b"], sources="mojeek", wait=False, config=config)


def test_nothing_is_sent_without_storage_rights():
    with Sandbox(WORLD) as sandbox, pytest.raises(bandkin.BandkinError, match="storage_rights"):
        count(sandbox, storage_rights=False)
    assert not sandbox.requests


def test_the_daily_limit_parks_the_work(caplog):
    with Sandbox(WORLD, limits={"mojeek": Limit(2, 86_400, quota=True)}) as sandbox:
        found = count(sandbox)
    assert (found.complete, found.scores["count"]) == (False, [None, None])
    assert "daily limit" in caplog.text
    assert len(sandbox.requests) == 3


def test_a_bad_key_stops_the_source_and_is_kept_nowhere(caplog):
    with Sandbox(WORLD) as sandbox:
        assert not count(sandbox, api_key="invalid-secret").complete
    assert "MOJEEK_API_KEY" in caplog.text
    assert b"invalid-secret" not in state_bytes() + caplog.text.encode()


@pytest.mark.parametrize(("exact", "note"), [(1, None), (True, None), (0, "estimate")])
def test_exactness_is_kept(exact, note):
    body = {"response": {"status": "OK", "head": {"results": 2, "exact": exact}}}
    with Sandbox(WORLD) as sandbox:
        sandbox.script("mojeek", [None, None, Fault.status(200, json.dumps(body))])
        assert count(sandbox).scores["note"] == [note, note]
