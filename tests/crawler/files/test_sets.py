"""A file counts once, and as it is now, however and whenever it was imported."""

import gzip
import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import bandkin
from crawler.errors import BandkinError
from crawler.files import cells, inputs
from tests.support.files import music_file, write


def mix(name, *artists):
    return write(name, "".join(f"{artist} - Song.mp3\n" for artist in artists))


def stored(**options):
    """The artists of each playlist."""
    rows = bandkin.export("playlists", everyone=True, **options).select("playlist_id", "artist")
    return sorted("".join(r[1] for r in run) for _, run in itertools.groupby(rows, lambda r: r[0]))


def sets(*columns):
    return [tuple(row) for row in bandkin.imports().select("name", *columns)]


def column(table, name):
    with closing(sqlite3.connect("state/bandkin.db")) as db:
        return sorted(value for (value,) in db.execute(f"SELECT {name} FROM {table}"))


WAYS = {
    "files": (["mixes/a.m3u", "mixes/b.m3u", "mixes/old/c.m3u"], None),
    "folder": (["mixes"], None),
    "subfolder": (["mixes/old"], None),
    "zip": (["mixes.zip"], None),
    "copy": (["copy"], None),
    "named ab": (["mixes/a.m3u", "mixes/b.m3u"], "x"),
    "named bc": (["mixes/b.m3u", "mixes/old"], "y"),
}


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(WAYS, 2)))
def test_each_playlist_counts_once_whatever_the_way_and_order(first, second):
    mix("mixes/a.m3u", *"AB"), mix("mixes/b.m3u", *"BC"), mix("mixes/old/c.m3u", *"CD")
    shutil.make_archive("mixes", "zip", "mixes")
    shutil.copytree("mixes", "copy")
    for paths, name in (WAYS[first], WAYS[second]):
        bandkin.import_playlists(*paths, name=name)
    assert len(set(stored())) == len(stored())
    bandkin.import_playlists("mixes")
    assert stored() == ["AB", "BC", "CD"]
    assert not bandkin.import_playlists("mixes")[0].changed


@pytest.mark.parametrize("given", ["texts", "texts/*"])
def test_a_renamed_document_is_about_its_new_name(given):
    write("texts/Low.txt", "A band."), write("texts/Hum.txt", "Another band.")
    bandkin.import_documents(*Path().glob(given))
    os.rename("texts/Low.txt", "texts/Can.txt")  # noqa: PTH104
    bandkin.import_documents(*Path().glob(given))
    assert column("documents", "key") == ["texts/Can.txt", "texts/Hum.txt"]


@pytest.mark.parametrize("first", ["mixes", "mixes/*"])
@pytest.mark.parametrize("then", ["mixes", "mixes/*"])
def test_renamed_swapped_and_edited_playlists(first, then):
    a, b, c = mix("mixes/a.m3u", *"AB"), mix("mixes/b.m3u", *"BC"), mix("mixes/c.m3u", *"CD")
    bandkin.import_playlists(*sorted(Path().glob(first)))
    mix(a, *"BC"), mix(b, *"AB"), c.rename("mixes/jazz.m3u")
    bandkin.import_playlists(*sorted(Path().glob(then)))
    assert (stored(), column("playlists", "title")) == (["AB", "BC", "CD"], ["a", "b", "jazz"])
    mix(a, *"EF")
    bandkin.import_playlists(a)
    assert stored() == ["AB", "CD", "EF"]


def test_a_mended_tag_reaches_the_playlist_even_if_the_file_keeps_its_date():
    song = music_file("music/1.flac", artist="Lwo")
    bandkin.import_playlists(write("a.m3u", "music/1.flac\n"))
    before = song.stat()
    os.utime(music_file(song, artist="Low"), ns=(before.st_atime_ns, before.st_mtime_ns))
    bandkin.import_playlists("a.m3u")
    assert stored() == ["Low"]


def test_equal_m3u_files_that_point_to_other_music_are_no_copies():
    for artist in "AB":
        music_file(f"{artist}/1.flac", artist=artist)
        bandkin.import_playlists(write(f"{artist}/album.m3u", "1.flac\n"))
    assert stored() == ["A", "B"]


def test_a_set_whose_files_are_gone_loses_nothing():
    mix("mixes/a.m3u", *"AB"), mix("mixes/b.m3u", *"BC"), mix("mixes/c.m3u", *"CD")
    bandkin.import_playlists("mixes")
    Path("mixes/b.m3u").unlink()
    with pytest.raises(BandkinError, match="part of the set 'mixes', some of whose files are gone"):
        bandkin.import_playlists(mix("mixes/a.m3u", *"EF"))
    bandkin.import_playlists(Path("mixes/c.m3u").rename("kept.m3u"))
    assert stored() == ["AB", "BC", "CD"]


def test_a_file_with_options_of_its_own_stays_beside_its_folder():
    write("data/tags.csv", "artist,tag\nA,pop\n"), write("data/more.csv", "artist,genre\nB,dub\n")
    for _ in range(2):
        bandkin.import_tags("data")
        bandkin.import_tags("data/more.csv", columns={"tag": "genre"})
        assert sorted(bandkin.export("tags", everyone=True)["tag"]) == ["dub", "pop"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_private_file_stays_private_in_a_folder(order):
    mix("mixes/a.m3u", *"AB"), mix("mixes/mine.m3u", *"BC")
    for path, private in [("mixes", None), ("mixes/mine.m3u", True)][::order] * 2:
        bandkin.import_playlists(path, private=private)
    assert sets("records", "private") == [("mine", 1, True), ("mixes", 1, False)]


def test_terms_last_until_others_are_given(cli):
    cli("import", "playlists", mix("a.m3u", "A"), "--private", "--credit", "Radio X")
    bandkin.import_playlists(mix("a.m3u", "B"))
    bandkin.import_playlists(Path("a.m3u").rename("b.m3u"))
    assert sets("credit", "private") == [("b", "Radio X", True)]
    bandkin.import_playlists("b.m3u", private=False)
    assert sets("credit", "private") == [("b", "Radio X", False)]


def test_a_bomb_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(inputs, "EXPANSION_GRACE", 8 * inputs.MB)
    parsed = []
    monkeypatch.setattr(cells, "unguarded", lambda cell, _: parsed.append(cell) or cell)
    row = b"'" + b"a" * 1020 + b",b\n"
    bomb = write("a.csv.gz", gzip.compress(b"artist,tag\n" + row * 10_000))
    with pytest.raises(BandkinError, match="expands to more than 200 times"):
        bandkin.import_tags(bomb)
    assert len(parsed) < 10_000
