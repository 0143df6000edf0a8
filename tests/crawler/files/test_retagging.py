"""Genres are written, and taken back, in every format; tinytag and FFmpeg read the result."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import mutagen
import pytest
from mutagen import id3
from mutagen.apev2 import APEv2
from mutagen.flac import Picture
from tinytag import TinyTag

from crawler.errors import BandkinError
from crawler.files import retagging
from crawler.files.finding import walk
from crawler.files.music import read_song
from crawler.files.retagging import EDITED, obstacle, undo_genres, write_genres
from tests.support.command import ROOT
from tests.support.files import CODECS, music_file, write

STATE, MUSIC = Path("state"), Path("music")
NEW = ["Jazz", "Hard Bop", "Forró"]
COVER = b"\xff\xd8" + bytes(range(256)) * 20
ID3V1 = b"TAG" + b"Old title".ljust(30, b"\0") + b"Low".ljust(94, b"\0") + bytes([17])


def with_id3(path, version, genre):
    frames = [
        id3.TPE1(encoding=1, text=["Low", "Hum"]),
        id3.TYER(encoding=0, text="1994"),
        id3.APIC(encoding=0, mime="image/jpeg", data=COVER),
        id3.PRIV(owner="player", data=b"\0cues"),
        *([id3.TCON(encoding=0, text=genre)] if genre else []),
    ]
    if path.suffix in (".wav", ".aiff"):
        file = mutagen.File(path)
        file.add_tags()
        tags = file.tags
    else:
        tags = id3.ID3()
    for frame in frames:
        tags.add(frame)
    tags.save(path, v2_version=version, v23_sep=None)


def without_id3(path):
    id3.delete(path)
    return path.read_bytes()


def make(kind, genre):
    """A file by Low. `kind` is an extension, or one with the tags that it has before it."""
    blocks, _, extension = kind.rpartition(".")
    tags = {"artist": "Low", "title": "Words"} | ({"genre": genre} if genre else {})
    path = music_file(MUSIC / f"{blocks or 'a'}.{extension}", **({} if blocks else tags))
    if blocks.startswith(("v3", "v4")) or kind in (".aac", ".mp2", ".aiff"):
        with_id3(path, 4 if blocks == "v4" else 3, genre)
    if blocks == "v2":
        texts = {b"TP1": "Low", b"TCO": genre}
        frames = b"".join(
            k + (len(v) + 1).to_bytes(3) + b"\0" + v.encode() for k, v in texts.items() if v
        )
        frames += bytes(20)
        write(path, b"ID3\2\0\0" + len(frames).to_bytes(4) + frames + without_id3(path))
    if "ape" in blocks:
        if blocks.startswith("ape"):
            without_id3(path)
        ape = APEv2()
        ape.update(
            {"Artist": "Low", "Cover Art (Front)": COVER} | ({"Genre": genre} if genre else {})
        )
        ape.save(path)
    if "v1" in blocks:
        write(path, path.read_bytes() + ID3V1)
    if kind == ".flac":
        file, picture = mutagen.File(path), Picture()
        picture.data = COVER
        file.add_picture(picture)
        file.save()
    return path.resolve()


KINDS = [
    *CODECS,
    *("v2.mp3", "v3.mp3", "v4.mp3", "v3 v1.mp3", "ape v1.mp3", "v3 ape v1.mp3"),
    *("v3.wav", "v4.aiff"),
]


def demuxed(path):
    """The packets of sound, and the tags but the genre, as FFmpeg reads them."""
    with av.open(str(path)) as file:
        tags = file.metadata | file.streams.audio[0].metadata
        others = {key: value for key, value in tags.items() if key.lower() != "genre"}
        return [bytes(packet) for packet in file.demux() if packet.size], others


def genres_by_another_reader(path):
    data = path.read_bytes()
    if TinyTag.is_supported(path) and not (b"APETAGEX" in data and data[:3] != b"ID3"):
        tags = TinyTag.get(path, duration=False)
        texts = [tags.genre or "", *tags.other.get("genre", ())]
    elif b"APETAGEX" in data:  # an item is its size, flags, a key, a NUL and the value
        at = data.lower().rfind(b"genre\0")
        size = int.from_bytes(data[at - 8 : at - 4], "little") if at > 0 else 0
        texts = data[at + 6 : at + 6 + size].decode().split("\0")
    else:
        with av.open(str(path)) as file:
            texts = [value for key, value in file.metadata.items() if key.lower() == "genre"]
    return list(dict.fromkeys(part for text in texts for part in text.split("; ") if part))


def run(genres):
    return {file.name: problem for file, problem in write_genres(STATE, MUSIC, genres) if problem}


def undo(folder=MUSIC):
    files = [file.resolve() for file in walk(folder)]
    return {file.name: problem for file, problem in undo_genres(STATE, folder, files)}


@pytest.mark.parametrize("old", ["Pop", ""])
@pytest.mark.parametrize("kind", KINDS)
def test_only_the_genre_changes_and_undo_brings_it_back(kind, old):
    path = make(kind, old)
    path.chmod(0o640)
    data, before, song = path.read_bytes(), demuxed(path), read_song(path)
    genres = genres_by_another_reader(path)
    assert song.artist == "Low"

    assert run({path: NEW}) == {}
    assert read_song(path) == song._replace(genres=NEW)
    # Of several values FFmpeg gives the first, and tinytag adds that of an ID3v1 tag.
    first_only = kind in (".aac", ".tta") and data[:3] == b"ID3"
    assert sorted(genres_by_another_reader(path)[:3]) == sorted(NEW[:1] if first_only else NEW)
    written = path.read_bytes()
    assert (demuxed(path), path.stat().st_mode & 0o777) == (before, 0o640)
    assert (COVER in written, written.endswith(ID3V1)) == (COVER in data, data.endswith(ID3V1))
    for start in (b"ID3\2", b"ID3\3", b"ID3\4"):
        assert start not in data or start in written

    assert undo() == {path.name: ""}
    assert (read_song(path), demuxed(path)) == (song, before)
    assert genres_by_another_reader(path) == genres
    assert undo() == {}


def test_a_file_with_only_id3v1_keeps_that_version():
    path = music_file("music/a.mp3").resolve()
    data = write(path, without_id3(path) + ID3V1).read_bytes()
    assert "ID3v1" in run({path: ["Forró"]})["a.mp3"]
    assert run({path: NEW}) == {}
    assert (TinyTag.get(path).genre, path.read_bytes()[:-1]) == ("Jazz", data[:-1])
    undo()
    assert path.read_bytes() == data


KILLED_AT = """
import av, os, signal, sys
from pathlib import Path
from crawler.files import retagging
from crawler.files.finding import walk
action, place, turn = sys.argv[1:]
owner, name = (Path, "replace") if place == "rename" else (retagging, "write_genre_field")
real = getattr(owner, name)
files = [file.resolve() for file in walk(Path("music"))]
for turn in range(int(turn)):  # each child gets one file further
    if not os.fork():
        calls = iter(range(2))
        def dying(*args):
            real(*args)
            if next(calls) or place == "rename":
                os.kill(os.getpid(), signal.SIGKILL)
        setattr(owner, name, dying)
        if action == "write":
            left = dict.fromkeys(files[turn:], ["Jazz", "Hard Bop", "Forró"])
            list(retagging.write_genres(Path("state"), Path("music"), left))
        else:
            list(retagging.undo_genres(Path("state"), Path("music"), files))
        os._exit(1)
    assert os.wait()[1] == signal.SIGKILL
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills forked processes")
@pytest.mark.parametrize("place", ["rename", "copy"])
def test_a_kill_in_any_file_leaves_all_whole_and_one_undo_restores_them(place):
    files = sorted(make(kind, "Pop") for kind in KINDS)
    sounds = list(map(demuxed, files))

    def kill(action, times):
        command = [sys.executable, "-c", KILLED_AT, action, place, str(times)]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
        assert list(map(demuxed, files)) == sounds
        return [read_song(file).genres for file in files]

    assert kill("write", len(files) - 1) == [NEW] * (len(files) - 1) + [["Pop"]]
    assert run({files[-1]: NEW}) == {}
    assert kill("undo", len(files) - 1) == [["Pop"]] * (len(files) - 1) + [NEW]
    assert set(undo().values()) == {""}
    assert [read_song(file).genres for file in files] == [["Pop"]] * len(files)
    assert sorted(MUSIC.resolve().iterdir()) == files


def test_a_full_disk_stops_with_every_file_whole(monkeypatch):
    first, second = make(".flac", "Pop"), make(".mp3", "Pop")
    data, copy = second.read_bytes(), shutil.copyfile

    def filling(source, target):
        copy(source, target)
        if source == second:
            os.truncate(target, 99)
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(retagging.shutil, "copyfile", filling)
    with pytest.raises(BandkinError, match=r"no room.*Every file is whole"):
        run({first: NEW, second: NEW})
    assert (second.read_bytes(), len(list(MUSIC.iterdir()))) == (data, 2)
    assert undo() == {"a.flac": ""}


def test_no_file_is_touched_if_its_old_genre_cannot_be_recorded():
    path = make(".flac", "Pop")
    write("state/retag.db", "not a database" * 99)
    with pytest.raises(BandkinError, match="before its old genre is recorded"):
        run({path: NEW})
    assert read_song(path).genres == ["Pop"]


def test_undo_goes_back_run_by_run_follows_moves_and_spares_edited_files():
    files = [make(kind, "Pop") for kind in (".flac", ".m4a", ".mp3")]
    run(dict.fromkeys(files, NEW))
    run({files[2]: ["Dub", "Long " * 999 + "Style"]})
    edited = mutagen.File(files[0])
    edited["title"] = "Mine"
    edited.save()
    assert undo() == {"a.mp3": ""}
    assert read_song(files[2]).genres == NEW
    files[1].rename("music/moved.m4a")
    assert undo() == {"a.flac": EDITED, "moved.m4a": "", "a.mp3": ""}
    assert [read_song(file).genres for file in walk(MUSIC)] == [NEW, ["Pop"], ["Pop"]]


def test_damaged_files_are_reported_and_hold_back_no_other():
    good = make(".flac", "Pop")
    bad = [
        write(f"music/bad{suffix}", b"junk" * 99).resolve() for suffix in (".flac", ".mka", ".au")
    ]
    bad += [write("music/bad.mp3", b"junk" * 99).resolve(), write("music/empty.mp3", b"").resolve()]
    assert set(run(dict.fromkeys([*bad, good], NEW))) == {file.name for file in bad}
    assert (read_song(good).genres, bad[0].read_bytes()) == (NEW, b"junk" * 99)


def test_what_must_not_be_written():
    free, locked, linked = (make(kind, "Pop") for kind in (".flac", ".mp3", ".wav"))
    locked.chmod(0o444)
    os.link(linked, "seeded.wav")
    (MUSIC / "out.flac").symlink_to(music_file("elsewhere/a.flac").resolve())
    found = [obstacle(file, MUSIC) for file in (free, locked, linked, MUSIC / "out.flac")]
    assert [why.split(",")[0] for why in found] == [
        *("", "it is read-only", "it has hard links", "it is a link to a file outside the folder")
    ]
