import pytest

import bandkin
from crawler.records import Listens
from tests.support.harvesting import state_bytes

KILL_AT_TRANSACTION = """
import itertools, os
from crawler.store import origins
origins.DELETE_CHUNK, calls, plain = 100, itertools.count(), origins.transaction
origins.transaction = lambda db: os.kill(os.getpid(), 9) if next(calls) == {} else plain(db)
"""


@pytest.mark.parametrize("transaction", [0, 6])
def test_a_killed_purge_is_finished_by_the_next(cli, stock, transaction):
    stock(listens=[Listens(f"listener{n}", ["Can", "Low"], [1, 2]) for n in range(900)])
    cli("purge", "test", prelude=KILL_AT_TRANSACTION.format(transaction), expect=-9)
    assert not len(bandkin.export("listens"))
    assert b"listener899" in state_bytes()
    assert bandkin.purge("test") == ["listens"]
    assert b"listener8" not in state_bytes()
