import random

import pytest

import bandkin
from bandkin.sandbox import Artist, Sandbox, World
from crawler.records import Tags
from crawler.sources import musicbrainz
from crawler.sources.faults import Rejected, Throttled
from crawler.sources.messages import Reply
from crawler.store.facts import Alias, Candidate
from crawler.store.queries import Query, State
from tests.support.harvesting import configure, everything, rows
from tests.support.recorded import offline_source, recorded


def parse(response, kind="names", name="Kate Bush"):
    (answer,) = offline_source("musicbrainz").parse([Query(kind, name.lower(), name)], response)
    return answer


def of_type(answer, kind):
    return [record for record in answer.records if type(record) is kind]


def test_a_recorded_search(shared):
    answer = parse(recorded(shared, "musicbrainz", "artist_search"))
    (candidate,), (tags,) = of_type(answer, Candidate), of_type(answer, Tags)
    assert candidate.mbid == "4b585938-f271-45e2-b19a-91c634b5e396"
    assert "Person, England" in candidate.description
    assert min(tags.weights) > 0
    assert parse(recorded(shared, "musicbrainz", "artist_search_empty")).state is State.NOT_FOUND


@pytest.mark.parametrize("file", ["artist_lookup", "artist_lookup_aliases"])
def test_recorded_lookups(shared, file):
    response = recorded(shared, "musicbrainz", file)
    assert of_type(parse(response, "merged ids"), Alias)[0].name == response.json()["name"]


def test_recorded_errors_and_genres(shared):
    with pytest.raises(Throttled):
        parse(recorded(shared, "musicbrainz", "error503_rate_limit"))
    with pytest.raises(Rejected):
        parse(recorded(shared, "musicbrainz", "error400_invalid_mbid"), "merged ids")
    text = (shared / "recorded/musicbrainz/genres.txt").read_bytes()
    assert len(parse(Reply(200, {}, text), "genre names").records) == 2096


def test_names_cannot_break_a_query():
    names = ["AC/DC", "!!!", "+/-", "†††", "Sunn O)))", "(hed) p.e.", '"Weird Al" Yankovic',
             "AND", "Rock OR Roll", "back\\", "a:b~ c*", "The The", "The Band"]  # fmt: skip
    with Sandbox(World([Artist(name) for name in [*names, "Band", "The"]])) as sandbox:
        configure(sandbox, "musicbrainz", add=names)
        bandkin.harvest()
    expected = {name: sandbox.world.artist(name).mbid for name in names}
    assert dict(rows("SELECT name, mbid FROM members")) == expected
    searches = " ".join(request.params.get("query", "") for request in sandbox.requests)
    assert not any(phrase in searches for phrase in ('"The"', '"Band"', ':""'))


@pytest.mark.parametrize("seed", range(3))
def test_batches_give_the_answers_of_asking_one_by_one(seed, monkeypatch):
    chance = random.Random(seed)
    words = [
        "The",
        "Blue",
        "Night",
        "Émile",
        "Emile",
        "&",
        "and",
        "Black",
        "Wolf",
        "Wolf,",
        "Sisters",
    ]

    def name():
        return " ".join(chance.choices(words, k=chance.randint(1, 3)))

    artists = [
        Artist(
            name(), disambiguation=str(n), aliases=[name()], tags={"rock": chance.choice([1, 99])}
        )
        for n in range(400)
    ]
    asked = [name() for _ in range(60)]
    with Sandbox(World(artists)) as sandbox:
        for state, size in (("batched", 10), ("single", 1)):
            monkeypatch.setattr(musicbrainz, "NAMES_PER_SEARCH", size)
            configure(sandbox, "musicbrainz", add=asked, state=state)
            assert bandkin.harvest().complete
    assert everything("batched") == everything("single")
    assert len({status for _, _, status in everything("single")["members"]}) >= 3


def test_a_sort_name_finds_its_artist():
    world = World([Artist(name) for name in ("Bob Dylan", "Oh, Sleeper", "Sleeper Oh", "The Fall")])
    with Sandbox(world) as sandbox:
        configure(sandbox, "musicbrainz", add=["Dylan, Bob", "Oh, Sleeper", "Fall, The"])
        bandkin.harvest()
    expected = [(world.artist(name).mbid,) for name in ("Bob Dylan", "Oh, Sleeper", "The Fall")]
    assert rows("SELECT mbid FROM members ORDER BY id") == expected
