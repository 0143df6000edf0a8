"""The real Action API: its envelopes, paging and errors. Its search is not Wikipedia's."""

import os
import subprocess
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Document
from crawler.sources.wikipedia import source
from tests.support.counts import brute_force, cells
from tests.support.harvesting import rows

URL = os.environ.get("BANDKIN_TEST_MEDIAWIKI")
pytestmark = pytest.mark.skipif(not URL, reason='needs MediaWiki: eval "$(.ci/servers start)"')

WORDS = ("alpha", "bravo", "charlie", "delta", "foxtrot")
NOTES = [
    Document(f"Note {n}", " ".join(word for bit, word in enumerate(WORDS) if n >> bit & 1))
    for n in range(1, 25)
]
PAGES = {
    "Pink Moths": "'''Pink Moths''' are a [[Rock music|rock]] band.<ref>Some book</ref>",
    "Moths": "#REDIRECT [[Pink Moths#History]]",
    "The Wasps": "The Wasps are a punk band.",
    "Wasps": "#REDIRECT [[The Wasps]]",
    "Chicago": "Chicago is a city.",
    "Chicago (band)": "Chicago is a rock band.",
    "Sigur Rós": "Sigur Rós is an Icelandic band.",
} | {note.title: note.text for note in NOTES}


@pytest.fixture(scope="module", autouse=True)
def _pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for title, text in PAGES.items():
        (folder / f"{title}.txt").write_text(text, "utf-8")
    scripts = Path(os.environ["BANDKIN_TEST_MEDIAWIKI_HOME"]) / "maintenance"
    for script, *arguments in (
        ("importTextFiles.php", "--overwrite", *folder.iterdir()),
        ("runJobs.php",),
        ("rebuildtextindex.php",),
        ("initSiteStats.php", "--update"),
    ):
        subprocess.run(["php", scripts / script, *arguments], check=True, capture_output=True)


def configured(**settings):
    off = {name: {"enabled": False} for name in ("musicbrainz", "listenbrainz", "wikidata")}
    wiki = {"url": URL, "rate": 100, "backoff": 0.01, "cirrus": False, **settings}
    return {"sources": {**off, "wikipedia": wiki}}


def test_articles_through_normalising_redirects_and_odd_titles():
    names = ["pink moths", "Moths", "Wasps", "Chicago", "Sigur Ro\u0301s", "Nobody", "mw:Band"]
    bandkin.add([*names, "User:Admin", "Special:Random", "../..", "~~~", "100%25"])
    status = bandkin.harvest(sources=["wikipedia"], config=configured()).sources["wikipedia"]
    assert (status.queries.done, status.queries.not_found) == (4, 8)
    assert dict(rows("SELECT title, text FROM documents")) == {
        "Pink Moths": "Pink Moths are a rock band.",
        **{title: PAGES[title] for title in ("The Wasps", "Chicago (band)", "Sigur Rós")},
    }


@pytest.mark.parametrize(("list_up_to", "requests"), [(999, 6 + 5), (0, 6 + 10)])
def test_counts_by_paging_and_by_pairs(monkeypatch, list_up_to, requests):
    monkeypatch.setattr(source, "LARGEST_PAGE", 7)
    terms = [(word,) for word in (*WORDS, "nothing")]
    found = bandkin.counts(pairs=True, terms=terms, config=configured(list_up_to=list_up_to))
    assert cells(found.scores) == brute_force(NOTES, terms)
    assert found.requests == requests


def test_the_size_of_the_wiki_and_a_snippet():
    found = bandkin.counts(terms=["alpha"], against=["bravo"], score="ngd", config=configured())
    assert int(dict(found.settings)["index size"]) >= len(NOTES)
    (tried,) = bandkin.try_query("Icelandic", config=configured())
    assert (tried.count, tried.hits[0].text) == (1, PAGES["Sigur Rós"])


def test_a_real_error_names_the_remedy_and_is_no_zero(caplog):
    found = bandkin.counts(pairs=True, terms=WORDS[:2], config=configured(cirrus=True))
    assert (found.complete, found.scores["count"]) == (False, [None, None])
    assert "cirrus = false" in caplog.text
