import json

import pytest

from bandkin.sandbox import Fault
from tests.support.sandbox import (
    ALGORITHM,
    RETIRED,
    UNKNOWN,
    fetch,
    lastfm,
    listenbrainz,
    musicbrainz,
)

PLAYLIST = "https://musicbrainz.org/doc/jspf#playlist"
TRACK = "https://musicbrainz.org/doc/jspf#track"


def test_lastfm_tags_are_relative_and_namesakes_share_a_page(sandbox):
    lesser = sandbox.world.artists[1].mbid
    for asked in ({"artist": "NIRVANA"}, {"mbid": lesser}):
        body = lastfm(sandbox, **asked).json["toptags"]
        assert [(t["name"], t["count"]) for t in body["tag"]] == [("grunge", 100), ("rock", 25)]
        assert body["@attr"] == {"artist": "Nirvana"}


def test_lastfm_similar_artists_come_nearest_first(sandbox):
    rows = lastfm(sandbox, "artist.getSimilar", artist="Nirvana").json["similarartists"]["artist"]
    assert [(row["name"], row["match"]) for row in rows] == [("Sigur Rós", "0.5"), ("+44", "0.25")]


def test_lastfm_decodes_names_twice(sandbox):
    assert lastfm(sandbox, artist="+44").json["error"] == 6
    assert lastfm(sandbox, artist="%2B44").json["toptags"]["@attr"]["artist"] == "+44"
    wrong_page = lastfm(sandbox, artist="Florence + the Machine").json["toptags"]
    assert wrong_page["@attr"]["artist"] == "Florence   the Machine"
    assert wrong_page["tag"][0]["name"] != "indie"


def test_lastfm_corrects_only_when_asked(sandbox):
    assert lastfm(sandbox, artist="Nirvanna").json["error"] == 6
    corrected = lastfm(sandbox, artist="Nirvanna", autocorrect=1).json
    assert corrected["toptags"]["@attr"]["artist"] == "Nirvana"
    assert lastfm(sandbox, "artist.getCorrection", artist="Nirvana").json == {"corrections": "\n"}


def test_lastfm_pages_tracks_and_a_tags_artists(sandbox):
    body = lastfm(sandbox, "tag.getTopArtists", tag="Rock", limit=1, page=2).json["topartists"]
    assert [(a["name"], a["@attr"]["rank"]) for a in body["artist"]] == [("Nirvana", "2")]
    assert body["@attr"]["totalPages"] == "2"
    tracks = lastfm(sandbox, "artist.getTopTracks", artist="Nirvana").json["toptracks"]["track"]
    assert [track["name"] for track in tracks] == ["First", "Second"]


@pytest.mark.parametrize(
    ("params", "status", "code"),
    [
        ({"artist": "Nobody"}, 200, 6),
        ({}, 400, 6),
        ({"method": "artist.getTopFans"}, 400, 3),
        ({"api_key": "invalid"}, 403, 10),
        ({"api_key": "suspended"}, 403, 26),
        ({"method": "track.getTopTags", "artist": "Nirvana", "track": "Third"}, 200, 6),
    ],
)
def test_lastfm_errors(sandbox, params, status, code):
    answer = lastfm(sandbox, **params)
    assert (answer.status, answer.json["error"]) == (status, code)


def test_lastfm_quirks(sandbox):
    sandbox.script("lastfm", map(Fault.quirk, ["legacy", "legacy", "placeholder"]))
    assert lastfm(sandbox, artist="%2B44").json["toptags"]["tag"]["count"] == "100"
    assert lastfm(sandbox, artist="!!!").json == {"toptags": {"#text": "\n", "artist": "!!!"}}
    assert lastfm(sandbox, artist="Nirvana").json["toptags"]["@attr"]["artist"] == "[unknown]"


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ('artist:"nirvana"', ["Nirvana", "Nirvana", "Nirvana Tribute"]),
        ('artist:"Victory Rose"', []),
        ('artist:"Victory Rose" OR alias:"Victory Rose" OR artist:"\\+44"', ["Sigur Rós", "+44"]),
        ('artist:("sigur ros" OR "\\!\\!\\!")', ["Sigur Rós", "!!!"]),
        ("nirvana AND comment:uk", ["Nirvana"]),
        ("nirvana AND NOT tag:grunge AND NOT tribute", ["Nirvana"]),
        ('artist:"Unlisted"', []),
    ],
)
def test_musicbrainz_search(sandbox, query, names):
    body = musicbrainz(sandbox, query=query).json
    assert ([a["name"] for a in body["artists"]], body["count"]) == (names, len(names))


@pytest.mark.parametrize("query", ["", 'artist:"open', "(a", "a)", "a OR", "a OR " * 1024 + "a"])
def test_musicbrainz_refuses_malformed_queries(sandbox, query):
    assert musicbrainz(sandbox, query=query).status == 400


def test_musicbrainz_ignores_a_limit_out_of_range(sandbox):
    assert len(musicbrainz(sandbox, query="nirvana", limit=1).json["artists"]) == 1
    assert len(musicbrainz(sandbox, query="nirvana", limit=0).json["artists"]) == 3


def test_only_musicbrainz_search_shows_negative_votes(sandbox, nirvana):
    (hit,) = musicbrainz(sandbox, query=f"arid:{nirvana}").json["artists"]
    assert {"name": "polka", "count": -1} in hit["tags"]
    assert "genres" not in hit
    found = musicbrainz(sandbox, f"artist/{nirvana}", inc="tags genres").json
    assert [tag["name"] for tag in found["tags"]] == ["grunge", "rock"]
    assert [genre["name"] for genre in found["genres"]] == ["grunge"]


def test_musicbrainz_lookups(sandbox, nirvana):
    moved = musicbrainz(sandbox, f"artist/{RETIRED}")
    assert moved.status == 301
    assert moved.headers["Location"] == f"{sandbox.url('musicbrainz')}artist/{nirvana}?fmt=json"
    assert musicbrainz(sandbox, f"artist/{UNKNOWN}").status == 404
    assert musicbrainz(sandbox, "artist/x").status == 400
    assert musicbrainz(sandbox, "genre/all", fmt="txt").body == b"grunge\nrock"
    assert fetch(sandbox.url("musicbrainz") + "artist", headers={}).status == 403


def test_listenbrainz_metadata_leaves_out_unknown_and_merged_ids(sandbox, nirvana):
    def ask(*mbids):
        return listenbrainz(sandbox, "/1/metadata/artist/", artist_mbids=",".join(mbids), inc="tag")

    (row,) = ask(UNKNOWN, nirvana, RETIRED).json
    tags = [(tag["tag"], tag["count"], "genre_mbid" in tag) for tag in row["tag"]["artist"]]
    assert tags == [("grunge", 40, True), ("rock", 10, False)]
    assert ask(nirvana, "x").status == 400
    assert (ask(*[nirvana] * 75).status, ask(*[nirvana] * 120).status) == (200, 502)


def test_listenbrainz_popularity_keeps_the_order(sandbox, nirvana):
    url = sandbox.url("listenbrainz") + "/1/popularity/artist"
    body = json.dumps({"artist_mbids": [UNKNOWN, nirvana]})
    headers = {"User-Agent": "test", "Content-Type": "application/json"}
    rows = fetch(url, body=body, headers=headers).json
    assert [row["total_user_count"] for row in rows] == [None, 900]
    assert fetch(url, body=body).status == 415
    assert fetch(url, body="[]", headers=headers).status == 400


def test_listenbrainz_names_nine_listeners(sandbox, nirvana):
    payload = listenbrainz(sandbox, f"/1/stats/artist/{nirvana}/listeners").json["payload"]
    assert [row["listen_count"] for row in payload["listeners"]] == list(range(13, 4, -1))
    assert listenbrainz(sandbox, f"/1/stats/artist/{UNKNOWN}/listeners").status == 204
    top = listenbrainz(sandbox, "/1/stats/user/fan-5/artists").json["payload"]["artists"]
    assert [row["artist_mbid"] for row in top] == [nirvana, None]
    assert listenbrainz(sandbox, "/1/stats/user/nobody/artists").status == 404


def test_listenbrainz_playlists(sandbox, nirvana):
    page = listenbrainz(sandbox, "/1/user/a%20fan/playlists", count=100).json
    assert (page["count"], page["playlist_count"]) == (100, 3)
    mix, machine_made, copy = (row["playlist"] for row in page["playlists"])
    assert mix["track"] == []
    assert "algorithm_metadata" in machine_made["extension"][PLAYLIST]["additional_metadata"]
    assert copy["extension"][PLAYLIST]["copied_from_mbid"] == UNKNOWN

    path = "/1/playlist/" + mix["identifier"].rpartition("/")[2]
    tracks = listenbrainz(sandbox, path).json["playlist"]["track"]
    assert [track.get("creator") for track in tracks] == ["Nirvana feat. +44", None, "Sigur Rós"]
    assert tracks[0]["extension"][TRACK]["artist_identifiers"][0].endswith(nirvana)
    bad_token = {"User-Agent": "test", "Authorization": "Token invalid"}
    assert fetch(sandbox.url("listenbrainz") + path, headers=bad_token).status == 401


def test_a_batch_corrupts_listenbrainz_similar_artists(sandbox, nirvana):
    def ask(*seeds):
        fields = [("algorithm", ALGORITHM), *(("artist_mbids", seed) for seed in seeds)]
        rows = fetch(sandbox.url("listenbrainz") + "/similar-artists/json", fields).json
        return [(row["score"], row["reference_mbid"]) for row in rows if row["name"] == "+44"]

    other = sandbox.world.artist("Sigur Rós").mbid
    assert ask(nirvana) == [(2500, nirvana)]
    assert ask(nirvana, other) == [(9000, other)] * 2
