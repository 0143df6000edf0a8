import itertools
import os
import socket

import pytest

from analysis import pool
from analysis.pool import Lost, spread
from crawler.errors import BandkinError, UsageError
from tests.support.pool import behave, local_cluster


@pytest.fixture(scope="module")
def address():
    pytest.importorskip("distributed")
    with local_cluster() as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["cores", "cluster"])
def where(request):
    if request.param == "cores":
        return {"workers": 2}
    return {"cluster": request.getfixturevalue("address")}


def assert_ended(pids):
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_every_item_is_answered_once_by_children_that_are_reused_and_then_end(where):
    items = [(len, f"looks like a Dask task {n}") for n in range(20)]
    results = list(spread(behave, items, **where))
    assert sorted(item for item, _ in results) == sorted(items)
    assert all(item == echoed for item, (echoed, _) in results)
    pids = {pid for _, (_, pid) in results}
    assert len(pids) <= 2
    assert_ended(pids)


def test_a_crash_or_a_hang_costs_one_item(where):
    results = dict(spread(behave, [1, "crash", 2, "hang", 3, 4], timeout=3, **where))
    assert results.pop("crash") == Lost("crashed its process (status -9)")
    assert results.pop("hang") == Lost("took longer than 3 s")
    assert sorted(echoed for echoed, _ in results.values()) == [1, 2, 3, 4]


def test_a_bug_is_raised_not_hidden(where):
    with pytest.raises(KeyError, match="a bug"):
        list(spread(behave, [1, "raise"], **where))


def test_items_are_read_lazily_and_stopping_early_ends_a_busy_child():
    results = spread(behave, itertools.chain(["hang"], itertools.count()), workers=2)
    pids = {pid for _, (_, pid) in itertools.islice(results, 5)}
    results.close()
    assert_ended(pids)


def test_the_work_of_a_lost_dask_worker_is_done_by_another(address, tmp_path):
    fatal = tmp_path / "worker was killed"
    items = [*range(5), fatal, *range(5, 10)]
    results = dict(spread(behave, items, cluster=address))
    assert fatal.exists()
    assert [results[item][0] for item in items] == items


def test_an_address_where_nothing_listens_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(pool, "CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(BandkinError, match=f"No Dask scheduler answers at {address}"):
            list(spread(behave, [1], cluster=address))


def test_no_workers_is_refused():
    with pytest.raises(UsageError, match="at least 1"):
        list(spread(behave, [1], workers=0))


def test_a_scheduler_that_goes_away_is_an_error_not_a_wait(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(pool, "CONNECT_SECONDS", 3)
    with local_cluster(workers=1) as cluster:
        results = spread(behave, itertools.count(), cluster=cluster.scheduler_address)
        next(results)
    with pytest.raises(BandkinError, match="Run the command again"):
        list(results)
