import json

import orjson
import pytest

import bandkin
from bandkin.sandbox import Artist, Document, Fault, Sandbox, World
from crawler.hits.search import Scope
from crawler.sources.configured import configured_source
from crawler.sources.faults import Denied, Rejected, Retry, Throttled
from crawler.sources.messages import Reply
from crawler.sources.wikipedia.wikitext import is_about_a_musician, prose
from crawler.store.queries import Query, State
from tests.support.counts import cells, sandbox_config, world_of
from tests.support.harvesting import configure, rows

FLOOR_OF_ZERO = {"totalhits": 0, "approximate_totalhits": True}
BAND = "{} are an English rock band from Leeds."
ARTICLE = """{{Short description|English band}}
{{Infobox musical artist
| genre = {{hlist|[[Post-punk]]<ref name=a>{{cite web|title=[[Polka]]}}</ref>|[[Dub music|dub]]}}
}}
'''The Moths''' are a [[Rock music|rock]] band<ref name="b" /> from [[Leeds]].<!-- polka -->
[[File:Moths.jpg|thumb|On stage with [[Abba]]]]
== History ==
They made ''[[Moths: Live]]'' with {{nowrap|Bo Dill}}&nbsp;&amp; [https://a.example friends].
{| class="wikitable"
| Polka || 1999
|}
== References ==
Polka Weekly
[[Category:Polka groups]]"""


def wikipedia(**settings):
    """For rendering and parsing only."""
    return configured_source(bandkin.load_config({"sources": {"wikipedia": settings}}), "wikipedia")


def parse(body, query=None):
    return wikipedia().parse([query or wikipedia().probe()], Reply(200, {}, orjson.dumps(body)))


def articles():
    return dict(rows("SELECT name, title FROM documents JOIN credits c ON c.id = about"))


def test_linked_articles_come_fifty_to_a_request():
    names = [f"Act {number}" for number in range(60)]
    world = World(
        [Artist(name, article=f"{name} (old title)") for name in names],
        documents=[Document(f"{n} (act)", "Text.", redirects=[f"{n} (old title)"]) for n in names],
    )
    with Sandbox(world) as sandbox:
        configure(sandbox, "musicbrainz", "wikidata", "wikipedia")
        assert bandkin.harvest().requests["wikipedia"] == 2
    assert articles() == {name: f"{name} (act)" for name in names}


def test_by_name_only_the_artists_own_article_is_stored():
    documents = [
        Document("Pink Moths", BAND.format("Pink Moths"), redirects=["Side Project"]),
        Document("Chicago", "Chicago is a city in Illinois, known for its jazz band."),
        Document("Chicago (band)", BAND.format("Chicago")),
        Document("Hole", "Hole is a band, or an opening.", disambiguation=True),
        Document("Low", "Low is the eleventh album by the singer Bo Dill."),
        Document("Twin (band)", BAND.format("Twin")),
        Document("Twin (singer)", "Twin is a Swedish singer."),
        Document("The Wasps", BAND.format("The Wasps"), redirects=["Wasps"]),
        Document("Al Doe", "Al Doe, known as MC Al, is a rapper.", redirects=["MC Al"]),
        Document("Dads", BAND.format("Dads")),
    ]
    names = ["pink moths", "Side Project", "Chicago", "Hole", "Low", "Twin", "Wasps", "MC Al"]
    with Sandbox(World(documents=documents)) as sandbox:
        configure(sandbox, "wikipedia", add=[*names, "Dads#1", "Low|Dads", "Nobody"])
        assert bandkin.harvest().complete
    assert articles() == {
        "pink moths": "Pink Moths",
        "Chicago": "Chicago (band)",
        "Wasps": "The Wasps",
        "MC Al": "Al Doe",
    }


def test_a_link_from_wikidata_replaces_the_guess():
    documents = [Document(title, BAND.format("Moths")) for title in ("Moths", "Moths (UK band)")]
    with Sandbox(World([Artist("Moths", article="Moths (UK band)")], documents=documents)) as box:
        configure(box, "musicbrainz", "wikidata", "wikipedia")
        bandkin.harvest(sources=["wikipedia"])
        assert articles() == {"Moths": "Moths"}
        bandkin.harvest()
    assert rows("SELECT title FROM documents") == [("Moths (UK band)",)]


def test_namesakes_get_no_article_by_name():
    artists = [Artist("Moths", disambiguation=place) for place in ("UK", "US")]
    with Sandbox(World(artists, documents=[Document("Moths", BAND.format("Moths"))])) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", "wikidata", "wikipedia")
        assert bandkin.harvest().requests["wikipedia"] == 0


@pytest.mark.parametrize(
    ("page", "redirect", "state"),
    [
        ({}, {}, State.PENDING),
        ({"revisions": [{"slots": {"main": {"content": "Text"}}}]}, {}, State.DONE),
        (
            {"revisions": [{"slots": {"main": {"content": "Text"}}}]},
            {"tofragment": "Side projects"},
            State.NOT_FOUND,
        ),
    ],
)
def test_a_text_left_out_is_asked_again_and_a_section_is_no_article(page, redirect, state):
    result = {
        "redirects": [{"from": "A", "to": "B", **redirect}],
        "pages": [{"pageid": 1, "ns": 0, "title": "B", **page}],
    }
    query = Query("articles", "", {"titles": ["A"], "language": "en", "name": "A", "mbid": ""})
    assert parse({"query": result}, query)[0].state is state


def test_wikitext_becomes_prose_with_the_infobox_genres():
    assert prose(ARTICLE).splitlines() == [
        "The Moths are a rock band from Leeds.",
        "History",
        "They made Moths: Live with Bo Dill & friends.",
        "Genres: Post-punk, dub.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bo (born 1 May 1950) is a U.S. singer-songwriter.", True),
        ("Die Motten sind eine deutsche Rockband aus Kiel.", True),
        ("Bo was the husband of a singer.", False),
        ("Moth is a 1999 big band album.", False),
        ("The Moths are a group of islands.", False),
        ("A moth is an insect. It is no singer.", False),
    ],
)
def test_who_is_a_musician(text, expected):
    assert is_about_a_musician(text, text) is expected


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ({"error": {"code": "maxlag", "info": ""}}, Throttled),
        ({"errors": [{"code": "cirrussearch-too-busy-error", "text": ""}]}, Retry),
        ({"error": {"code": "cirrussearch-query-too-long-with-exemptions"}}, Rejected),
        ({"error": {"code": "readapidenied", "info": ""}}, Denied),
        ({"query": {"searchinfo": FLOOR_OF_ZERO, "search": []}}, Retry),
        ({"warnings": {"search": {"warnings": "timed out"}}, "query": {}}, Retry),
        ({"warnings": [{"module": "query+search", "text": "timed out"}], "query": {}}, Retry),
    ],
)
def test_errors_under_http_200(body, fault):
    with pytest.raises(fault):
        parse(body)


def test_recorded_replies(shared):
    def recorded(name):
        return json.loads((shared / f"recorded/wikipedia/{name}.json").read_text("utf-8"))["body"]

    (found,) = parse(recorded("search_success"))[0].records
    assert (found.total, found.exact, found.pages[0]) == (6045, True, 23862)
    assert found.hits[0].text.startswith("Python is a high-level")
    with pytest.raises(KeyError):
        parse(recorded("search_nearmatch_no_total"))
    with pytest.raises(Denied):
        parse(recorded("search_error_title_disabled"))


def test_an_approximate_total_is_an_estimate_and_its_list_is_not_used():
    with Sandbox(world_of("a b", "a b")) as sandbox:
        sandbox.script("wikipedia", [Fault.quirk("approximate")] * 3)
        config = sandbox_config(sandbox, "wikipedia")
        found = bandkin.counts(pairs=True, terms=["a", "b"], config=config)
    assert (found.requests, found.scores["note"]) == (3, ["estimate"] * 2)


def test_a_query_over_the_length_limit_is_unknown_and_not_sent():
    with Sandbox(world_of("a")) as sandbox:
        config = sandbox_config(sandbox, "wikipedia")
        found = bandkin.counts(terms=["a"], against=["b" * 299], config=config)
    assert list(cells(found.scores).values()) == [None]
    assert len(sandbox.requests) == 1


def test_any_edition_can_be_asked_and_keeps_its_own_counts():
    source = wikipedia()
    german = source.scope(Scope(language="de"))
    assert source.request(source.trials(german, ("a",), (), 1)).url.startswith("https://de.wiki")
    assert german == wikipedia(url="https://de.wikipedia.org/w/api.php").scope(Scope())
    assert german.id != source.scope(Scope()).id
    with pytest.raises(bandkin.UsageError, match="`language` 'de'"):
        wikipedia(url="http://127.0.0.1:9/api.php").scope(Scope(language="de"))


def test_the_robot_policy():
    source = wikipedia()
    assert source.settings.concurrency == 1
    assert [source.pause_after(Reply(200, {}, b"", seconds)) for seconds in (0.9, 1.1)] == [0, 5]
