"""How many requests a table costs, and how it is planned, remembered and resumed."""

import json
from itertools import repeat
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Fault, Sandbox, World
from crawler.sources import count_plan
from tests.support.counts import (
    TERMS,
    brute_force,
    cells,
    random_documents,
    sandbox_config,
    world_of,
)
from tests.support.harvesting import configure

ABC = world_of("a b", "a b c", "a c", "d")


def sent(sandbox):
    """The queries since the last call."""
    queries = [r.params.get("srsearch") or r.params.get("q") for r in sandbox.requests]
    sandbox.requests.clear()
    return sorted(queries)


def test_each_pair_is_asked_once_and_never_with_a_term_that_has_no_hits():
    with Sandbox(ABC) as sandbox:
        config = sandbox_config(sandbox, "mojeek")
        found = bandkin.counts(pairs=True, terms=list("bazc"), sources="mojeek", config=config)
    assert sent(sandbox) == ['"a"', '"a" "b"', '"a" "c"', '"b"', '"b" "c"', '"c"', '"z"']
    assert cells(found.scores)["a", "z"] == cells(found.scores)["z", "a"] == 0


def test_stored_counts_serve_other_tables_but_not_other_profiles():
    with Sandbox(ABC) as sandbox:
        wish = {"sources": "mojeek", "config": sandbox_config(sandbox, "mojeek")}
        bandkin.counts(pairs=True, terms=["a", "b"], **wish)
        sent(sandbox)
        found = bandkin.counts(terms=["B", "c"], against=["a"], score="ct1", **wish)
        assert sent(sandbox) == ['"a" "c"', '"c"']
        assert cells(found.scores, "score") == {("B", "a"): 1, ("c", "a"): 1}
        bandkin.counts(pairs=True, terms=["a", "b"], profile="no-shops", **wish)
        assert len(sent(sandbox)) == 3
        assert bandkin.counts(pairs=True, terms=["a", "b"], **wish).requests == 0
        assert bandkin.counts(pairs=True, terms=["a", "b"], older_than="0s", **wish).requests


def test_hits_are_listed_only_as_deep_as_is_polite_and_only_where_it_saves():
    rare = [f"r{n}" for n in range(6)]
    texts = [f"common {'often' * (n < 700)} {rare[n % 6] * (n % 100 < 6)}" for n in range(1100)]
    with Sandbox(world_of(*texts)) as sandbox:
        config = sandbox_config(sandbox, "wikipedia")
        bandkin.counts(pairs=True, terms=["often", "r0"], config=config | {"state": "small"})
        assert sent(sandbox) == ['"often"', '"often" "r0"', '"r0"']
        terms = [(term,) for term in ("common", "often", *rare)]
        found = bandkin.counts(pairs=True, terms=terms, config=config)
    assert max(r.number("sroffset", 0) + r.number("srlimit", 0) for r in sandbox.requests) == 999
    assert found.requests == 8 + 1 + 7  # the singles, a second page, and the pairs with "common"
    assert cells(found.scores) == brute_force(sandbox.world.documents, terms)


def test_a_list_that_does_not_add_up_is_not_trusted():
    short = {"query": {"searchinfo": {"totalhits": 3}, "search": [{"pageid": 1}] * 3}}
    with Sandbox(ABC) as sandbox:
        sandbox.script("wikipedia", [Fault.status(200, json.dumps(short))])
        config = sandbox_config(sandbox, "wikipedia")
        found = bandkin.counts(pairs=True, terms=["a", "b"], config=config)
    assert sent(sandbox) == ['"a"', '"a" "b"', '"b"']
    assert found.scores["count"] == [2, 2]


def test_the_queue_is_topped_up_until_the_table_is_whole(monkeypatch):
    monkeypatch.setattr(count_plan, "QUERIES_AT_ONCE", 2)
    with Sandbox(ABC) as sandbox:
        config = sandbox_config(sandbox, "mojeek")
        found = bandkin.counts(pairs=True, terms=list("abcd"), sources="mojeek", config=config)
    assert found.requests == 4 + 6
    assert None not in found.scores["count"]


def test_faults_of_every_kind_change_no_count():
    documents = random_documents(100)
    with Sandbox(World(documents=documents), fault_rate=0.1, seed=1) as sandbox:
        config = sandbox_config(sandbox, "wikipedia", list_up_to=25, timeout=0.3)
        found = bandkin.counts(pairs=True, terms=TERMS[:4], config=config)
    assert cells(found.scores) == brute_force(documents, TERMS[:4])


def test_a_failed_single_count_holds_back_its_pairs_until_the_next_run():
    with Sandbox(ABC) as sandbox:
        sandbox.script("mojeek", repeat(Fault.status(500)), when=lambda r: r.params["q"] == '"c"')
        wish = {"sources": "mojeek", "config": sandbox_config(sandbox, "mojeek")}
        found = bandkin.counts(pairs=True, terms=list("abc"), **wish)
        assert not found.complete
        assert (cells(found.scores)["a", "b"], cells(found.scores)["a", "c"]) == (2, None)
        sandbox.heal()
        found = bandkin.counts(pairs=True, terms=list("abc"), **wish)
    assert (found.complete, found.requests, cells(found.scores)["a", "c"]) == (True, 3, 2)


def test_all_pairs_of_224_artists_at_100_a_day_are_planned_before_any_request(cli):
    with Sandbox(ABC) as sandbox:
        configure(sandbox, "wikipedia", add=[f"Artist {n}" for n in range(224)], daily_quota=100)
        plan = json.loads(cli("counts", "--pairs", "--plan", "--json").stdout)["sources"]
        assert not sandbox.requests
        assert "term counts" not in bandkin.status().sources["wikipedia"].kinds
        run = cli("counts", "--pairs", "--no-wait", "-o", "counts.tsv", expect=75)
    assert plan["wikipedia"]["requests"] == 24_976 + 224
    assert 250 < plan["wikipedia"]["days"] <= 252
    assert "at most 25,200 requests" in run.stderr.splitlines()[0]
    assert len(sandbox.requests) == 100


@pytest.fixture
def stopped(cli):
    """A table of pairs that ran into its quota."""
    with Sandbox(ABC) as sandbox:
        settings = {"fetch": [], "list_up_to": 0}
        configure(sandbox, "wikipedia", add=list("abc"), daily_quota=4, **settings)
        cli("counts", "--pairs", "--no-wait", "-o", "counts.tsv", expect=75)
        configure(sandbox, "wikipedia", add=False, **settings)
        sent(sandbox)
        yield sandbox


def test_a_plain_harvest_continues_what_counts_left(stopped):
    rows = [line.split("\t")[:4] for line in Path("counts.tsv").read_text().splitlines()]
    assert rows[0] == ["term", "other", "count", "score"]
    assert rows[1][:3] == ["a", "b", "2"]
    assert rows[2] == ["a", "c", "", ""]
    assert bandkin.status().sources["wikipedia"].queries.pending == 2
    assert bandkin.plan()["wikipedia"].requests == 2
    bandkin.add("d")  # growing the collection asks for no more pairs
    assert bandkin.harvest().complete
    assert sent(stopped) == ['"a" "c"', '"b" "c"']


def test_counts_works_on_its_own_table_alone(stopped):
    assert bandkin.plan_counts(terms=["a"], against=["d"])["wikipedia"].requests == 2
    assert bandkin.counts(terms=["a"], against=["d"]).complete
    assert sent(stopped) == ['"a" "d"', '"d"']
    assert bandkin.status().sources["wikipedia"].queries.pending == 2


def test_cancelling_keeps_the_counts_and_purging_does_not(stopped, cli):
    assert "Cancelled 1 table" in cli("counts", "--cancel").stderr
    assert bandkin.harvest().requests == {"wikipedia": 0}
    assert bandkin.plan_counts(pairs=True)["wikipedia"].requests == 2
    bandkin.counts(pairs=True)
    bandkin.purge("wikipedia")
    assert bandkin.harvest().requests == {"wikipedia": 0}
    assert bandkin.plan_counts(pairs=True)["wikipedia"].requests == 6
