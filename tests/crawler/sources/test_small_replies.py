"""The clients against small invented replies, which have the shapes of recorded ones.

Where the recordings are present, each reply is checked against the one that it is named after.
"""

from typing import Any, NamedTuple

import pytest

from crawler.hits.jobs import TRIAL
from crawler.records import Identified, Playlist, Similar, Tags
from crawler.sources.faults import Denied, Fault, KindDenied, Rejected, Throttled
from crawler.store.facts import Alias, Candidate
from crawler.store.frontier import Omission
from crawler.store.queries import Query, State
from tests.support.recorded import offline_source, recorded, reply, shape

ID, OTHER_ID = (f"00000000-0000-4000-8000-00000000000{n}" for n in (1, 2))
LOW = Identified("Low", ID)
ECHO = {"@attr": {"artist": "Low"}}
JSPF = "https://musicbrainz.org/doc/jspf#"


class Case(NamedTuple):
    query: Query
    body: Any
    expected: Any  # a fault, a state, some of the records, or a test of the answer
    status: int = 200


def lastfm(kind, body, expected, status=200, **args):
    return Case(Query(kind, "low", {"name": "Low", **args}), body, expected, status)


def error(code, message, **more):
    return {"error": code, "message": message, **more}


def listenbrainz(kind, body, expected, status=200):
    args = "Low" if kind == "similar" else {"salt": "salt", "user": "fan"}
    return Case(Query(kind, ID, args), body, expected, status)


def musicbrainz(kind, body, expected, status=200):
    return Case(Query(kind, "low" if kind == "names" else ID, "Low"), body, expected, status)


def wikipedia(body, expected):
    return Case(
        Query(TRIAL, "key", {"sent": '"Low"', "where": {"language": "en"}, "hits": 3}),
        body,
        expected,
    )


ARTIST = {
    "id": ID,
    "name": "Low",
    "type": "Group",
    "area": {"name": "Duluth"},
    "life-span": {"begin": "1993-04", "end": None},
    "aliases": [{"name": "LOW", "locale": None}],
}
TRACK = {
    "creator": "Low",
    "title": "Words",
    "extension": {
        f"{JSPF}track": {
            "artist_identifiers": [f"https://musicbrainz.org/artist/{ID}"],
            "additional_metadata": {"artists": [{"artist_credit_name": "Low", "artist_mbid": ID}]},
        }
    },
}
MACHINE_MADE = {
    "creator": "listenbrainz",
    "identifier": f"https://listenbrainz.org/playlist/{OTHER_ID}",
    "extension": {f"{JSPF}playlist": {"created_for": "fan"}},
    "track": [],
}
HIT = {
    "ns": 0,
    "title": "Low (band)",
    "pageid": 7,
    "snippet": '<span class="a">Low</span> is a band',
}
NO_ARTIST = error(6, "The artist you supplied could not be found", links=[])

CASES = {
    "lastfm/artist_getTopTags": lastfm(
        "tags",
        {
            "toptags": {"tag": [{"count": 100, "name": "slowcore"}, {"count": 7, "name": "sad"}]}
            | ECHO
        },
        [Tags("Low", ["slowcore", "sad"], [100, 7])],
    ),
    "lastfm/legacy_getTopTags_single_object": lastfm(
        "tags",
        {"toptags": {"tag": {"count": "100", "name": "sad"}} | ECHO},
        [Tags("Low", ["sad"], [100])],
    ),
    "lastfm/legacy_getTopTags_empty": lastfm(
        "tags", {"toptags": {"#text": "\n", "artist": "Low"}}, State.EMPTY
    ),
    "lastfm/artist_getSimilar": lastfm(
        "similar",
        {"similarartists": {"artist": [{"name": "Ida", "mbid": OTHER_ID, "match": "0.5"}]} | ECHO},
        [Similar("Low", ["Ida"], [0.5])],
    ),
    "lastfm/artist_getSimilar_empty": lastfm(
        "similar",
        {"similarartists": {"artist": [], "@attr": {"artist": "[unknown]"}}},
        State.NOT_FOUND,
    ),
    "lastfm/artist_getTopTracks": lastfm(
        "tracks",
        {"toptracks": {"track": [{"name": "Words", "playcount": "9"}]} | ECHO},
        lambda answer: [query.args["track"] for query in answer.follow_ups] == ["Words"],
    ),
    "lastfm/track_getTopTags": lastfm(
        "track tags",
        {"toptags": {"tag": [{"count": 100, "name": "90s"}]} | ECHO},
        [Tags("Low", ["90s"], [100], "Words")],
        track="Words",
    ),
    "lastfm/tag_getTopArtists": lastfm(
        "tag artists",
        {"topartists": {"artist": [{"name": "Low"}], "@attr": {"tag": "sad", "page": "1"}}},
        lambda answer: [record.key for record in answer.records] == ["Low"],
    ),
    "lastfm/artist_getTopTags_not_found": lastfm("tags", NO_ARTIST, State.NOT_FOUND),
    "lastfm/error6_missing_key": lastfm("tags", error(6, "Invalid parameters"), Rejected, 400),
    "lastfm/error10_invalid_key": lastfm("tags", error(10, "Invalid API key"), Denied, 403),
    "lastfm/error29_rate_limit": lastfm("tags", error(29, "Rate Limit Exceeded"), Throttled),
    "musicbrainz/artist_search": musicbrainz(
        "names",
        {"count": 1, "offset": 0, "artists": [ARTIST | {"tags": [{"count": 3, "name": "rock"}]}]},
        [Candidate("low", ID, "Low", "Group, Duluth, 1993", 0, 3), Tags(LOW, ["rock"], [3])],
    ),
    "musicbrainz/artist_search_empty": musicbrainz(
        "names", {"count": 0, "offset": 0, "artists": []}, State.NOT_FOUND
    ),
    "musicbrainz/artist_lookup_aliases": musicbrainz(
        "merged ids", ARTIST, [Alias(ID, "Low"), Alias(ID, "LOW")]
    ),
    "musicbrainz/error400_invalid_mbid": musicbrainz(
        "merged ids", {"error": "Invalid mbid."}, Rejected, 400
    ),
    "musicbrainz/error503_rate_limit": musicbrainz(
        "names", {"error": "Your requests are exceeding the allowable rate limit."}, Throttled, 503
    ),
    "listenbrainz/metadata_artist_with_tags": listenbrainz(
        "tags",
        [{"artist_mbid": ID, "name": "Low", "tag": {"artist": [{"count": 2, "tag": "sad"}]}}],
        [Tags(LOW, ["sad"], [2])],
    ),
    "listenbrainz/labs_similar_artists": listenbrainz(
        "similar",
        [{"artist_mbid": OTHER_ID, "name": "Ida", "score": 80, "reference_mbid": ID}],
        [Similar(LOW, [Identified("Ida", OTHER_ID)], [80])],
    ),
    "listenbrainz/playlist_jspf": listenbrainz(
        "playlist",
        {"playlist": {"creator": "fan", "title": "Slow, by fan", "track": [TRACK]}},
        lambda answer: (
            answer.records[0][1:]
            == Playlist("", (LOW,), ("Words",), "Slow, by [a fan]", (0,), 1)[1:]
        ),
    ),
    "listenbrainz/playlists_list_single": listenbrainz(
        "fan playlists",
        {"count": 25, "playlist_count": 1, "playlists": [{"playlist": MACHINE_MADE}]},
        [Omission("machine-made playlists", 1)],
    ),
    "listenbrainz/error404_user": listenbrainz(
        "fan playlists", {"code": 404, "error": "No user"}, State.NOT_FOUND, 404
    ),
    "listenbrainz/error401_token": listenbrainz(
        "playlist", {"code": 401, "error": "No token"}, KindDenied, 401
    ),
    "wikipedia/search_success": wikipedia(
        {"query": {"searchinfo": {"totalhits": 60}, "search": [HIT]}},
        lambda answer: (
            (answer.records[0].total, answer.records[0].hits[0].text) == (60, "Low is a band")
        ),
    ),
    "wikipedia/search_nearmatch_no_total": wikipedia({"query": {"search": [HIT]}}, KeyError),
    "wikipedia/search_error_title_disabled": wikipedia(
        {"error": {"code": "search-title-disabled", "info": "It is disabled."}}, Denied
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_client_reads_the_reply(name):
    query, body, expected, status = CASES[name]
    source = offline_source(name.partition("/")[0])
    if isinstance(expected, type) and issubclass(expected, Fault | KeyError):
        with pytest.raises(expected):
            source.parse([query], reply(body, status))
        return
    (answer,) = source.parse([query], reply(body, status))
    if isinstance(expected, State):
        assert (answer.state, list(answer.records)) == (expected, [])
    elif callable(expected):
        assert expected(answer), answer
    else:
        assert [record for record in expected if record not in answer.records] == []


@pytest.mark.parametrize("name", CASES)
def test_the_reply_has_only_fields_of_the_recorded_one(shared, name):
    real = recorded(shared, *name.split("/"))
    assert CASES[name].status == real.status
    assert shape(CASES[name].body) - shape(real.json()) == set()
