"""The shared cases of other programs' files, each through the call that its notes give."""

import shutil

import pytest

import bandkin

ONE, TWO = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"

ARTISTS = {
    "apev2-tags/music": "Ape Tag Band|Mka Band|Wavpack Band",
    "beet-ls/ls.txt": "Can|Low",
    "cp1251-tag/music": "Кино",
    "cue/a.cue": "Low",
    "discogs-number/collection.csv": "Daughter",
    "exportify-tags-joined/liked.csv": "Dirty Three|Low",
    "feat-without-dot/a.txt": "Alice & Bob|Charlie|Hal|Ida|Jo|Kim|Little Feat",
    "ft-after-digit/a.txt": "10 Ft. Ganja Plant|blink-182|Cardi B|deadmau5|Kaskade|Maroon 5"
    "|Robert Smith",
    "header-from-data-cell/rym.csv": "Low|Nina Simone|The Band",
    "id3v23-artists-ids/music": f"Alpha {ONE}|Beta {TWO}",
    "itunes-m3u-title-first/list.m3u": "Can|Low|Neu!",
    "lastfm-collab-id/s.csv": f"Alpha {ONE}",
    "lastfm-json-listens/recenttracks.json": "Can|Low",
    "lastfm-no-header/s.csv": "Can|Low|Tyler, The Creator",
    "listenbrainz-ids/export.zip": f"Can {TWO}|Low {ONE}",
    "multi-genre-tags/music": "Amebix|Discharge",
    "pls/list.pls": "Low",
    "rekordbox-xml/rekordbox.xml": "Can|Low",
    "rym-export/rym.csv": "Low|Nina Simone|The Cure",
    "scrobbler-log/.scrobbler.log": "Can|Low",
    "spotify-yourlibrary/YourLibrary.json": "Can|Low",
    "youtube-topic/a.txt": "Low",
}
PLAYS = {
    "lastfm-json-listens/recenttracks.json": {"Low": 2, "Can": 1},
    "lastfm-no-header/s.csv": {"Low": 2, "Can": 1, "Tyler, The Creator": 1},
    "listenbrainz-zip-months/export.zip": {"Low": 4, "Can": 2},
    "scrobbler-log/.scrobbler.log": {"Low": 2},
    "spotify-skips/Streaming_History_Audio_2024.json": {"Low": 1},
}
PLAYLISTS = {
    "itunes-m3u-title-first/list.m3u": ["Low", "Can", "Neu!"],
    "pls/list.pls": ["Low"],
    "rekordbox-xml/rekordbox.xml": ["Low", "Can"],
    "spotify-folder-playlists/MyData": ["Low", "Can"],
}


@pytest.mark.parametrize("case", ARTISTS)
def test_artists(shared, case):
    bandkin.add(shared / "cases" / case)
    rows = bandkin.export("artists").select("artist", "mbid")
    assert "|".join(" ".join(filter(None, row)) for row in rows) == ARTISTS[case]


@pytest.mark.parametrize("case", PLAYS)
def test_listens(shared, case):
    (imported,) = bandkin.import_listens(shared / "cases" / case)
    assert imported.read["listener"] == 1
    assert dict(bandkin.export("listens", everyone=True).select("artist", "plays")) == PLAYS[case]


@pytest.mark.parametrize("case", PLAYLISTS)
def test_playlists(shared, case):
    (imported,) = bandkin.import_playlists(shared / "cases" / case)
    assert imported.read["playlist"] == 1
    assert bandkin.export("playlists", everyone=True)["artist"] == PLAYLISTS[case]


def test_an_archive_and_the_folder_unpacked_from_it_are_one_history(shared):
    archive = shared / "cases/listenbrainz-zip-months/export.zip"
    shutil.unpack_archive(archive, "export")
    bandkin.import_listens(archive, "export")
    assert bandkin.export("listens", everyone=True)["plays"] == [4, 2]
