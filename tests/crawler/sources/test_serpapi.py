import json
import math

import pytest

import bandkin
from analysis.counts.scores import SCORES
from bandkin.sandbox import Document, Fault, Sandbox, World
from tests.support.counts import cells, sandbox_config, world_of


def reply(total):
    information = {} if total is None else {"total_results": total}
    body = {"search_metadata": {"status": "Success"}, "search_information": information}
    return Fault.status(200, json.dumps(body))


def count(sandbox, terms=("a", "b"), profiles=None, **options):
    config = sandbox_config(sandbox, "serpapi", profiles=profiles or {})
    return bandkin.counts(pairs=True, terms=terms, sources=["serpapi"], config=config, **options)


def test_an_impossible_pair_is_flagged_and_zero_is_not_unknown():
    totals = {'"A"': 100, '"B"': 50, '"A" "B"': 80, '"D"': None, '"A" "D"': None, '"B" "D"': None}
    with Sandbox(World()) as sandbox:
        for text, total in totals.items():
            sandbox.script("serpapi", [reply(total)], when=lambda r, q=text: r.params["q"] == q)
        by_score = {score: count(sandbox, list("ABCD"), score=score) for score in SCORES}
    assert len(sandbox.requests) == 7
    for score, found in by_score.items():
        known = [value for value in found.scores["score"] if value is not None]
        assert known
        assert all(map(math.isfinite, known))
        assert score in ("count", "tempered-pcm", "pmi") or 0 <= min(known) <= max(known) <= 1
    found = by_score["overlap"]
    rows = {row.other: row[2:] for row in found.scores if row.term == "A"}
    assert rows == {
        "B": (80, 1, "impossible"),
        "C": (0, 0, "estimate"),
        "D": (None, None, "unknown"),
    }
    queries = {row.query: row for row in found.queries}
    assert [queries[f'"{term}"'].count for term in "ABCD"] == [100, 50, 0, None]
    assert queries['"D"'].note == "the reply has no count"
    pair = queries['"A" "B"']
    assert (pair.source, pair.unit, pair.exact) == ("serpapi", "web pages", False)
    assert pair.date


def test_every_operator_reaches_the_request():
    profile = {"language": "de", "country": "at", "region": "ca", "file_type": "pdf"}
    profile |= {"sites": ["https://a.org/"], "exclude": ["mp3"]}
    with Sandbox(World()) as sandbox:
        count(sandbox, [("a", "x"), "b"], {"p": profile}, profile="p")
    sent = min((request.params for request in sandbox.requests), key=lambda p: -len(p["q"]))
    assert sent["q"] == '("a" OR "x") -"mp3" site:a.org filetype:pdf'
    assert [sent[name] for name in ("lr", "cr", "gl")] == ["lang_de", "countryAT", "ca"]


def test_sites_mix_with_the_whole_web():
    pages = [Document(site, "a b", url=f"https://{site}/") for site in ("allmusic.com", "x.org")]
    with Sandbox(World(documents=pages)) as sandbox:
        raw = count(sandbox, profile="web-and-sites").raw
    by_site = {row.site: row.count for row in raw if row.other}
    assert by_site == {"*": 2, "allmusic.com": 1, "wikipedia.org": 0, "amazon.com": 0}


@pytest.mark.parametrize("quirk", ["no-total", "fixed-spelling"])
def test_a_doubtful_reply_is_no_count(quirk):
    with Sandbox(world_of("a b")) as sandbox:
        sandbox.script("serpapi", [None, None, Fault.quirk(quirk)])
        assert count(sandbox).scores["count"] == [None, None]
        assert count(sandbox, retry_failed=True).scores["count"] == [1, 1]


def test_a_query_that_google_would_cut_short_is_not_sent():
    long = " ".join(["word"] * 33)
    with Sandbox(world_of(f"a {long}")) as sandbox:
        assert cells(count(sandbox, ["a", long]).scores)["a", long] is None
    assert len(sandbox.requests) == 1


@pytest.mark.parametrize(("quota", "message"), [(True, "no searches left"), (False, "hourly")])
def test_the_two_kinds_of_429(quota, message, caplog):
    with Sandbox(World()) as sandbox:
        sandbox.script("serpapi", [Fault.refusal(quota=quota)] * 9)
        assert not count(sandbox, wait=False).complete
    assert message in caplog.text
