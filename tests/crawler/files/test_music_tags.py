"""Artists, ids and genres from the tags of every kind of music file."""

from pathlib import Path

import mutagen
import pytest
from mutagen import id3
from mutagen.apev2 import APEv2

from crawler.files.music import read_song
from crawler.records import Identified
from tests.support.files import MBIDS, music_file, names_in, playlists_in, write

ONE, TWO, _ = MBIDS
BOTH = [Identified("Alpha", ONE), Identified("Beta", TWO)]


def with_id3(name, version, artist, *, encoding=1, **others):
    path = music_file(name)
    tags = id3.ID3()
    tags.add(id3.TPE1(encoding=encoding, text=artist))
    for key, text in others.items():
        if key.isupper() and len(key) == 4:
            tags.add(getattr(id3, key)(encoding=encoding, text=text))
        else:
            tags.add(id3.TXXX(encoding=encoding, desc=key.replace("_", " "), text=text))
    tags.save(path, v2_version=version)
    return path


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize(
    ("artist", "others", "expected"),
    [
        (["Alpha", "Beta"], {}, ["Alpha", "Beta"]),
        (["Alpha; Beta"], {}, ["Alpha", "Beta"]),
        (["AC/DC"], {}, ["AC/DC"]),
        (["AC/DC", "Beta"], {}, ["AC/DC", "Beta"]),
        (["Phantom/Ghost"], {"TPE2": "Phantom/Ghost"}, ["Phantom/Ghost"]),
        (["Phantom/Ghost"], {"MusicBrainz_Artist_Id": ONE}, [Identified("Phantom/Ghost", ONE)]),
        (["Alpha & Beta"], {"ARTISTS": ["Alpha", "Beta"]}, ["Alpha", "Beta"]),
        (["Alpha & Beta"], {"MusicBrainz_Artist_Id": [ONE, TWO]}, ["Alpha & Beta"]),
        (["Alpha feat. Beta"], {"MusicBrainz_Artist_Id": [ONE, TWO]}, BOTH),
        (["Alpha", "Beta"], {"MusicBrainz_Artist_Id": [ONE, TWO]}, BOTH),
        (
            ["Alpha & Beta"],
            {"ARTISTS": ["Alpha", "Beta"], "MusicBrainz_Artist_Id": [ONE, TWO]},
            BOTH,
        ),
        (
            ["Alpha & Beta"],
            {"ARTISTS": ["Alpha", "Beta"], "MusicBrainz_Artist_Id": ONE},
            ["Alpha", "Beta"],
        ),
    ],
)
def test_several_artists_in_id3(version, artist, others, expected):
    assert read_song(with_id3("a.mp3", version, artist, **others)).artists == expected


@pytest.mark.parametrize(
    "suffix", [".flac", ".ogg", ".opus", ".m4a", ".wma", ".wv", ".mka", ".wav"]
)
def test_every_container(suffix):
    song = read_song(music_file(f"a{suffix}", artist="Björk; Low", genre="Pop;Folk", album="X"))
    assert (song.artists, song.genres, song.album) == (["Björk", "Low"], ["Pop", "Folk"], "X")


def test_repeated_vorbis_comments():
    file = mutagen.File(music_file("a.flac"))
    file.update(artist="Alpha & Beta", artists=["Alpha", "Beta"], genre=["Metal", "Punk"])
    file["musicbrainz_artistid"] = [ONE, TWO]
    file.save()
    song = read_song(Path("a.flac"))
    assert (song.artists, song.genres) == (BOTH, ["Metal", "Punk"])


def test_two_blocks_of_tags_give_one_artist():
    file = mutagen.File(music_file("music/a.wav", artist="Bjork"))
    file.add_tags()
    file.tags.add(id3.TPE1(encoding=3, text="Björk"))
    file.save()
    ape = APEv2()
    ape["Artist"] = "Low"
    ape.save(music_file("music/b.mp3"))
    ape["Artist"] = "Cna"
    ape.save(with_id3("music/c.mp3", 4, "Can"))
    assert names_in("music") == ["Björk", "Low", "Can"]


@pytest.mark.parametrize(
    ("name", "encoding", "named"),
    [
        ("Кино", "cp1251", True),
        ("Čechomor", "cp1250", True),
        ("Аквариум", "cp1251", False),
        ("Sigur Rós", "utf-8", False),
        *((name, "latin-1", False) for name in ["Björk", "Mötley Crüe", "Édith Piaf", "MØ", "Ñu"]),
        *((name, "latin-1", False) for name in ["José José", "Anúna", "Yael Naïm"]),
        ("Би-2", "cp1251", False),
    ],
)
def test_old_id3_text_in_a_code_page(name, encoding, named):
    with_id3("music/a.mp3", 3, name.encode(encoding).decode("latin-1"), encoding=0)
    assert names_in("music", encoding=encoding if named else None) == [name]


def test_a_playlist_finds_its_files_however_it_spells_their_paths():
    song = music_file("my music/é.flac", artist="Low").absolute()
    lines = ["my%20music/%C3%A9.flac", "my music\\é.flac", song.as_uri(), f"file://localhost{song}"]
    assert playlists_in(write("a.m3u8", "\n".join(lines)))[0].artists == ["Low"] * 4
