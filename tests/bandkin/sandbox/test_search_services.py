import random

import pytest

from bandkin.sandbox import Document, Fault, Sandbox, World
from tests.support.sandbox import mojeek, search, serpapi, wikipedia


def hits(sandbox, query):
    return search(sandbox, query).json["query"]["searchinfo"]["totalhits"]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ('"Nirvana"', 2),
        ('"Sigur Rós"', 1),
        ('"Rós Sigur"', 0),
        ('"AC DC" grunge', 1),
        ('grunge -"Nirvana"', 2),
        ("grunge NOT nirvana !iceland", 1),
        ('"Nirvana" OR "Sigur Rós"', 3),
        ('"nirvana*"', 3),
        ('"nirvana grunge"~1', 1),
        ('"sigur ros', 1),
        ('"\\"Nirvana\\" played"', 1),
        ('"!!!"', 0),
        ('""', 0),
        ("site:wikipedia.org", 0),
    ],
)
def test_wikipedia_counts(sandbox, query, count):
    assert hits(sandbox, query) == count


def test_wikipedias_or_stops_filtering_beside_a_required_term(sandbox):
    assert hits(sandbox, '("Sigur Rós" OR "AC/DC") "grunge"') == hits(sandbox, '"grunge"') == 3


def test_counts_equal_brute_force():
    chance = random.Random(1)
    spellings = {"é": "e", "E": "e", "ab": "ab", "a": "a", "B": "b", "7": "7"}
    texts = [chance.choices(list(spellings), k=8) for _ in range(60)]
    plain = [f" {' '.join(spellings[word] for word in text)} " for text in texts]
    pages = [
        Document(f"Page{n}", "".join(word + chance.choice(" -_,") for word in text))
        for n, text in enumerate(texts)
    ]
    with Sandbox(World(documents=pages)) as sandbox:
        for _ in range(100):
            a, b, c = (" ".join(chance.choices([*spellings.values()], k=k)) for k in (2, 1, 2))
            expected = sum(f" {a} " in t and f" {b} " in t and f" {c} " not in t for t in plain)
            assert hits(sandbox, f'"{a}" "{b}" -"{c}"') == expected


def test_wikipedia_pages_through_hits_and_stops_at_ten_thousand():
    with Sandbox(World(documents=[Document(f"P{n}", "x") for n in range(10_100)])) as sandbox:
        seen, more = [], {"continue": ""}
        while more:
            body = search(sandbox, "x", srlimit=500, srprop="", **more).json
            seen += [hit["pageid"] for hit in body["query"]["search"]]
            more = body.get("continue")
        assert len(seen) == len(set(seen)) == 10_000
        assert body["query"]["searchinfo"]["totalhits"] == 10_100
        assert "offset-too-large" in search(sandbox, "x", sroffset=10_000).json["error"]["code"]


def test_wikipedias_snippets_are_html(sandbox):
    (hit,) = search(sandbox, '"played grunge"').json["query"]["search"]
    marked = '<span class="searchmatch">played</span> <span class="searchmatch">grunge</span>'
    assert marked in hit["snippet"]
    assert "&lt;b&gt;" in hit["snippet"]


def test_wikipedias_errors_come_under_200(sandbox):
    answer = search(sandbox, "x" * 301)
    assert answer.status == 200
    assert answer.headers["mediawiki-api-error"] == answer.json["error"]["code"]
    listed = search(sandbox, "", errorformat="plaintext").json["errors"]
    assert listed[0]["code"] == "missingparam"


def test_wikipedias_quirks(sandbox):
    sandbox.script("wikipedia", map(Fault.quirk, ["timed-out", "approximate", "maxlag"]))
    partial, approximate, lagged = (search(sandbox, "nirvana") for _ in range(3))
    assert partial.json["query"]["searchinfo"] == {"totalhits": 1}
    assert "timed out" in partial.json["warnings"]["search"]["warnings"]
    assert approximate.json["query"]["searchinfo"]["approximate_totalhits"] is True
    assert (lagged.json["error"]["code"], lagged.headers["Retry-After"]) == ("maxlag", "5")


def test_wikipedia_follows_titles_to_pages(sandbox):
    params = {"prop": "revisions|pageprops", "rvprop": "content", "rvslots": "main", "redirects": 1}
    query = wikipedia(sandbox, titles="nv|Nirvana|Absent|a<b", **params).json["query"]
    assert query["normalized"] == [{"from": "nv", "to": "Nv"}]
    assert query["redirects"] == [{"from": "Nv", "to": "Nirvana (band)"}]
    band, shared, absent, invalid = query["pages"]
    assert band["revisions"][0]["slots"]["main"]["content"].startswith("Nirvana played")
    assert shared["pageprops"] == {"disambiguation": ""}
    assert absent["missing"] is invalid["invalid"] is True
    old_form = wikipedia(sandbox, titles="Absent", formatversion=1).json["query"]["pages"]
    assert old_form == {"-1": {"ns": 0, "title": "Absent", "missing": ""}}


def test_wikipedia_gives_one_whole_extract_at_a_time(sandbox):
    def ask(**params):
        titles = "Iceland|Nirvana (band)"
        body = wikipedia(sandbox, titles=titles, prop="extracts", explaintext=1, **params).json
        return body, [page.get("extract") for page in body["query"]["pages"]]

    body, extracts = ask()
    assert [bool(extract) for extract in extracts] == [False, True]
    assert "extracts" in body["warnings"]
    assert [bool(extract) for extract in ask(**body["continue"])[1]] == [True, False]
    assert ask(exintro=1)[1] == [sandbox.world.documents[2].text, "Nirvana played grunge."]


def test_mojeek_searches_every_site_and_has_no_or(sandbox):
    def count(query, **params):
        return mojeek(sandbox, query, **params).json["response"]["head"]["results"]

    assert count('"Nirvana"') == 3
    assert count('"Nirvana"', qm="mp3 refer") == 1
    assert count('"Nirvana"', site="shop.example") == count("Nirvana site:shop.example") == 1
    assert count("Nirvana OR grunge") == 0
    assert mojeek(sandbox, "x", api_key="invalid").json["response"]["status"].startswith("ERROR")


def test_serpapi_sends_a_true_zero_as_an_error(sandbox):
    found = serpapi(sandbox, '("Sigur Rós" OR "played") "grunge" site:wikipedia.org').json
    assert found["search_information"]["total_results"] == len(found["organic_results"]) == 2
    empty = serpapi(sandbox, "absent").json
    assert empty["search_metadata"]["status"] == "Success"
    assert "hasn't returned any results" in empty["error"]


def test_serpapis_quirks(sandbox):
    sandbox.script("serpapi", map(Fault.quirk, ["no-total", "fixed-spelling"]))
    uncounted, respelled = (serpapi(sandbox, "grunge").json["search_information"] for _ in "12")
    assert "total_results" not in uncounted
    assert "fixed spelling" in respelled["organic_results_state"]
