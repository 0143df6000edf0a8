"""Each field that the sandbox sends is one that the real service was recorded sending."""

import json

import pytest

from bandkin.sandbox import Sandbox, sample_world
from tests.support.recorded import shape
from tests.support.sandbox import ALGORITHM, lastfm, listenbrainz, musicbrainz, search, wikipedia


def mbid(sandbox):
    return sandbox.world.artist("AC/DC").mbid


def by_name(method, **params):
    return lambda sandbox: lastfm(sandbox, method, **({"artist": "AC/DC"} | params))


QUESTIONS = {
    "lastfm/artist_getTopTags": by_name("artist.getTopTags"),
    "lastfm/artist_getSimilar": by_name("artist.getSimilar"),
    "lastfm/artist_getInfo": by_name("artist.getInfo"),
    "lastfm/artist_getTopTracks": by_name("artist.getTopTracks"),
    "lastfm/artist_getCorrection": by_name("artist.getCorrection", artist="Bjork"),
    "lastfm/artist_getTopTags_not_found": by_name("artist.getTopTags", artist="Nobody"),
    "lastfm/track_getTopTags": by_name("track.getTopTags", track="Sample song 1"),
    "lastfm/tag_getTopArtists": by_name("tag.getTopArtists", tag="jazz"),
    "musicbrainz/artist_search": lambda s: musicbrainz(s, query="nirvana OR beatles"),
    "musicbrainz/artist_lookup_aliases": lambda s: musicbrainz(
        s, f"artist/{mbid(s)}", inc="aliases"
    ),
    "musicbrainz/error400_invalid_mbid": lambda s: musicbrainz(s, "artist/x"),
    "listenbrainz/metadata_artist_with_tags": lambda s: listenbrainz(
        s, "/1/metadata/artist/", artist_mbids=mbid(s), inc="tag"
    ),
    "listenbrainz/labs_similar_artists": lambda s: listenbrainz(
        s, "/similar-artists/json", artist_mbids=mbid(s), algorithm=ALGORITHM
    ),
    "listenbrainz/playlist_jspf": lambda s: listenbrainz(
        s, "/1/playlist/" + next(p.mbid for fan in s.world.fans for p in fan.playlists)
    ),
    "listenbrainz/error404_user": lambda s: listenbrainz(s, "/1/user/a/playlists"),
    "wikipedia/search_success": lambda s: search(s, "rock", formatversion=1),
    "wikipedia/page_missing_with_warnings": lambda s: wikipedia(s, titles="a_b", formatversion=1),
}


@pytest.fixture(scope="module")
def sample():
    with Sandbox(sample_world()) as sandbox:
        yield sandbox


@pytest.mark.parametrize("name", QUESTIONS)
def test_shape(shared, sample, name):
    recorded = json.loads((shared / "recorded" / f"{name}.json").read_text("utf-8"))["body"]
    sent = shape(QUESTIONS[name](sample).json)
    assert sent
    assert sent - shape(recorded) == set()
