"""A small world, and a plain client that shares nothing with bandkin's own."""

import http.client
import json
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from bandkin.sandbox import Artist, Document, Fan, Playlist, Track, World

RETIRED = "00000000-0000-4000-8000-000000000001"
UNKNOWN = "00000000-0000-4000-8000-000000000002"
ALGORITHM = "session_based_days_7500"


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def fetch(url, params=(), *, body=None, headers=None, timeout=10):
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=timeout)
    target = f"{address.path}?{urlencode(params)}"
    headers = {"User-Agent": "test"} if headers is None else headers
    try:
        connection.request("POST" if body else "GET", target, body, headers)
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


def lastfm(sandbox, method="artist.getTopTags", **params):
    defaults = {"method": method, "api_key": "key", "format": "json"}
    return fetch(sandbox.url("lastfm"), defaults | params)


def musicbrainz(sandbox, path="artist", **params):
    return fetch(sandbox.url("musicbrainz") + path, {"fmt": "json"} | params)


def listenbrainz(sandbox, path, **params):
    return fetch(sandbox.url("listenbrainz") + path, params)


def wikidata(sandbox, query):
    headers = {
        "User-Agent": "test",
        "Accept": "application/sparql-results+json",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    return fetch(sandbox.url("wikidata"), body=urlencode({"query": query}), headers=headers)


def wikipedia(sandbox, **params):
    defaults = {"action": "query", "format": "json", "formatversion": 2}
    return fetch(sandbox.url("wikipedia"), defaults | params)


def search(sandbox, query, **params):
    return wikipedia(sandbox, list="search", srsearch=query, **params)


def mojeek(sandbox, query, **params):
    return fetch(sandbox.url("mojeek"), {"api_key": "key", "fmt": "json", "q": query} | params)


def serpapi(sandbox, query):
    return fetch(sandbox.url("serpapi"), {"api_key": "key", "engine": "google", "q": query})


def small_world():
    artists = [
        Artist(
            "Nirvana",
            disambiguation="US",
            popularity=900,
            tags={"rock": 10, "grunge": 40, "polka": -1},
            similar={"+44": 0.25, "Sigur Rós": 0.5},
            top_tracks={"First": {"grunge": 4}, "Second": {}},
            genres=["grunge"],
            article="Nirvana (band)",
        ),
        Artist("Nirvana", disambiguation="UK", popularity=5, tags={"psychedelic": 2}),
        Artist("Nirvana Tribute", popularity=0),
        Artist("Sigur Rós", aliases=["Victory Rose"], tags={"rock": 30}, similar={"+44": 0.9}),
        Artist("+44", tags={"punk": 1}),
        Artist("Florence + the Machine", tags={"indie": 1}),
        Artist("!!!"),
        Artist("Unlisted", absent_from={"musicbrainz"}),
    ]
    playlists = [
        Playlist([Track("Nirvana", "First", featuring=["+44"]), None, "Sigur Rós"], "Mix"),
        Playlist(["+44"], machine_made=True),
        Playlist(["+44"], copied_from=UNKNOWN),
    ]
    fans = [Fan(f"fan-{n}", top_artists={"Nirvana": n, "Unlisted": 1}) for n in range(2, 14)]
    documents = [
        Document(
            "Nirvana (band)", "Nirvana played grunge.\n\n== More ==\nA <b>.", redirects=["Nv"]
        ),
        Document("Nirvana", "Nirvana may refer to several things.", disambiguation=True),
        Document("Iceland", "SIGUR ROS is no grunge band; nor is AC/DC."),
        Document("Seattle", "A home of grunge, and of nirvanas."),
        Document("Shop", "Nirvana mp3 store", url="https://www.shop.example/nirvana"),
    ]
    return World(
        artists,
        fans=[*fans, Fan("a fan", playlists=playlists)],
        documents=documents,
        merged={RETIRED: "Nirvana"},
        corrections={"Nirvanna": "Nirvana"},
    )
