import os
import random
import urllib.request
import uuid
from itertools import product
from pathlib import Path

import orjson
import pytest

import bandkin
from bandkin.sandbox import Document
from crawler.hits.search import quoted
from tests.support.browser import CHROMIUM, chromium
from tests.support.counts import (
    LABELS,
    PROFILES,
    TERMS,
    brute_force,
    cells,
    mode,
    random_documents,
)

URL = os.environ.get("BANDKIN_TEST_OPENSEARCH")
pytestmark = pytest.mark.skipif(not URL, reason='needs OpenSearch: eval "$(.ci/servers start)"')


@pytest.fixture
def config():
    index = f"test-{uuid.uuid4().hex}"
    sites = {"sites": {"*": 1, "blogs": 1}}
    yield {
        "sources": {"opensearch": {"url": URL, "index": index, "backoff": 0.01}},
        "profiles": {**PROFILES, "sites": sites},
    }
    delete = urllib.request.Request(f"{URL}/{index}?ignore_unavailable=true", method="DELETE")
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(delete).close()


def write(name, documents):
    records = ({"title": page.title, "text": page.text} for page in documents)
    Path(name).write_bytes(b"\n".join(map(orjson.dumps, records)))
    return name


def count(config, **options):
    return bandkin.counts(sources=["opensearch"], wait=False, config=config, **options)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("others", [None, LABELS], ids=["pairs", "against"])
def test_counts_equal_brute_force(config, profile, others):
    documents = random_documents()
    bandkin.index_documents(write("pages.jsonl", documents), config=config)
    found = count(config, **mode(others), terms=TERMS, profile=profile)
    assert cells(found.scores) == brute_force(documents, TERMS, others, **PROFILES[profile])


def test_many_terms_take_few_requests_and_a_new_one_fewer(config):
    words, rng = [f"w{n}" for n in range(620)], random.Random(0)
    documents = [Document("", " ".join(rng.sample(words, 20))) for _ in range(500)]
    bandkin.import_documents(write("pages.jsonl", documents), config=config)
    assert bandkin.index_documents(config=config) == {"pages": 500}
    wish = {"pairs": True, "terms": words[1:]}
    planned = bandkin.plan_counts(**wish, sources=["opensearch"], config=config)["opensearch"]
    assert count(config, **wish).requests <= planned.requests <= 20
    found = count(config, pairs=True, terms=words, zeros=False)
    assert found.requests == 3
    local = bandkin.counts(pairs=True, terms=words, zeros=False, sources=["corpus"], literal=True)
    assert cells(found.scores) == cells(local.scores)


def test_counts_go_past_ten_thousand_and_tell_the_size(config):
    documents = [Document("", "a b" if n else "c") for n in range(10_502)]
    bandkin.index_documents(write("pages.jsonl", documents), config=config)
    found = count(config, terms=["a"], against=["b"], score="pmi")
    assert (found.scores["count"], found.scores["note"]) == ([10_501], [None])
    assert dict(found.settings)["index size"] == "10502"


def test_sets_are_sites_and_loading_one_again_replaces_it_and_its_counts(config):
    def by_site():
        raw = count(config, pairs=True, terms=["a", "b"], profile="sites").raw
        return {row.site: row.count for row in raw if row.other}

    page = Document("a", "b")
    files = write("blogs.jsonl", [page] * 3), write("books.jsonl", [page])
    assert bandkin.index_documents(*files, config=config) == {"blogs": 3, "books": 1}
    assert by_site() == {"*": 4, "blogs": 3}
    bandkin.index_documents(write("blogs.jsonl", [page]), config=config)
    assert by_site() == {"*": 2, "blogs": 1}


def test_a_missing_index_is_named_and_gives_no_zeros(config, caplog):
    found = count(config, pairs=True, terms=["a", "b"])
    assert (found.complete, found.scores["count"]) == (False, [None, None])
    assert "no such index" in caplog.text


@pytest.mark.parametrize("method", ["pm", "dm"])
def test_snippets_and_documents(config, method):
    page = Document("Seattle", "They heard grunge bands such as Mudhoney on the radio.")
    bandkin.index_documents(write("pages.jsonl", [page]), config=config)
    bandkin.add("Mudhoney", config=config)
    found = count(config, against=["grunge", "jazz"], method=method)
    assert [(row.other, row.count > 0) for row in found.scores] == [
        ("grunge", True),
        ("jazz", False),
    ]
    (tried,) = bandkin.try_query("Mudhoney", sources=["opensearch"], config=config)
    assert (tried.count, tried.hits[0].title, tried.hits[0].text) == (1, page.title, page.text)


def test_the_commands(config, cli):
    index = config["sources"]["opensearch"]["index"]
    Path("config.toml").write_text(f'[sources.opensearch]\nurl = "{URL}"\nindex = "{index}"')
    Path("note.txt").write_text("Music by Abba.")
    assert (
        "Loaded 1 document as the site 'notes'" in cli("index", "note.txt", "--as", "notes").stderr
    )
    assert "ok" in cli("check", "--source", "opensearch").stdout


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
def test_each_count_reaches_the_report_with_its_query(config):
    documents = random_documents()
    bandkin.index_documents(write("pages.jsonl", documents), config=config)
    found = count(config, terms=TERMS, against=LABELS, score="conditional").scores
    assert bandkin.export("counts", config=config).to_dict() == found.to_dict()
    report = bandkin.report(config=config).absolute()
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{report.as_uri()}#view=counts")
        page.wait_for_selector(".best")
        shown = iter(page.locator("tbody td").all())
        expected = brute_force(documents, TERMS, LABELS)
        for term, label in product(TERMS, LABELS):
            next(shown).hover()
            query, number, *_ = page.get_by_role("status").text_content().split(" · ")
            assert all(quoted(name) in query for name in (*term, *label))
            assert number == f"documents: {expected[term[0], label[0]]}"
