"""Every backend's rendering agrees with brute force. OpenSearch does so in tests/real_servers."""

import pytest

import bandkin
from bandkin.sandbox import Sandbox, World
from crawler import records
from tests.support.counts import (
    LABELS,
    PROFILES,
    TERMS,
    brute_force,
    cells,
    mode,
    random_documents,
    sandbox_config,
)

DOCUMENTS = random_documents()
pytestmark = [
    pytest.mark.parametrize("profile", PROFILES),
    pytest.mark.parametrize("others", [None, LABELS], ids=["pairs", "against"]),
]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(World(documents=DOCUMENTS)) as served:
        yield served


@pytest.mark.parametrize(
    ("source", "settings"),
    [("wikipedia", {}), ("wikipedia", {"list_up_to": 70}), ("mojeek", {}), ("serpapi", {})],
    ids=["listed", "partly listed", "mojeek", "serpapi"],
)
def test_a_service(sandbox, source, settings, profile, others):
    config = sandbox_config(sandbox, source, rate=1e5, **settings)
    wish = {"terms": TERMS, "sources": [source], "profile": profile, "config": config}
    planned = bandkin.plan_counts(**mode(others), **wish)[source].requests
    found = bandkin.counts(**mode(others), **wish)
    expected = brute_force(DOCUMENTS, TERMS, others, **PROFILES[profile])
    assert any(expected.values())
    if source == "serpapi" and others and "{other}" in str(PROFILES[profile]):
        expected["Bo Dill", "jazz"] = None  # nine phrases are more words than Google reads
    assert cells(found.scores) == expected
    assert found.complete
    assert source == "serpapi" or set(found.scores["note"]) == {None}
    assert found.requests <= planned
    assert bandkin.plan_counts(**mode(others), **wish)[source].requests == 0


def test_the_corpus(stock, profile, others):
    stock(documents=[records.Document(page.title, page.title, page.text) for page in DOCUMENTS])
    found = bandkin.counts(
        **mode(others),
        terms=TERMS,
        sources=["corpus"],
        profile=profile,
        literal=True,
        config={"profiles": PROFILES},
    )
    assert cells(found.scores) == brute_force(DOCUMENTS, TERMS, others, **PROFILES[profile])
