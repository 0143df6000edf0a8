import os
import shutil
from pathlib import Path

import mutagen
import numpy as np
import pytest

import bandkin
from analysis.audio import decoding, extraction
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.models import built_in_model
from tests.support.audio import RATE, song, write
from tests.support.pool import local_cluster

STATE = Path("state")


@pytest.fixture
def decoded(monkeypatch):
    """The names of the files that are handed to workers."""
    names, spread = [], extraction.spread

    def watched(function, jobs, **options):
        names.extend(Path(job.path).name for job in jobs)
        return spread(function, jobs, **options)

    monkeypatch.setattr(extraction, "spread", watched)
    return names


def test_only_new_changed_or_damaged_entries_are_decoded(decoded):
    files = [write(f"{n}.wav", song("plucks", n)) for n in range(3)]
    files.append(write("silent.wav", np.zeros(9)))
    extractor = Extractor(STATE, workers=1)
    first = extractor.extract(files, FULL).vectors
    decoded.clear()
    files[0].unlink()  # as on a disk that is unplugged
    write(files[1], song("drums"))
    second, _, skipped = extractor.extract(files, FULL)
    assert decoded == ["1.wav"]
    assert (first.rows == second.rows).all(1).tolist() == [True, False, True]
    assert skipped == {3: "silent"}
    for entry in extractor.cache(FULL).folder.iterdir():
        entry.write_bytes(entry.read_bytes()[:-4] + b"flip")
    assert (extractor.extract(files[1:], FULL).vectors.rows == second.rows[1:]).all()


@pytest.fixture
def in_this_process(monkeypatch):
    """Does the workers' work here, and counts the windows that are decoded."""
    windows, mono = [], decoding._mono
    monkeypatch.setattr(
        extraction, "spread", lambda call, items, **_: ((i, call(i)) for i in items)
    )
    monkeypatch.setattr(decoding, "_mono", lambda *args: windows.append(1) or mono(*args))
    return windows


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".opus", ".m4a", ".wav"])
def test_a_retagged_and_moved_file_is_not_decoded_again(in_this_process, suffix):
    file = write(f"a{suffix}", song("plucks", seconds=41), rate=16_000, artist="A")
    first = Extractor(STATE).extract([file], FULL).vectors
    assert in_this_process
    in_this_process.clear()
    tags = mutagen.File(file, easy=True)
    if suffix == ".wav":
        tags.add_tags()
        tags.tags.add(mutagen.id3.TCON(text=["Jazz" * 30_000]))
    else:
        tags["genre"] = ["Jazz" * 30_000, "Bebop"]
    tags.save(**{"v1": 2} if suffix == ".mp3" else {})
    second = Extractor(STATE).extract([file.rename(f"b{suffix}")], FULL).vectors
    assert not in_this_process
    assert (first.rows == second.rows).all()


@pytest.mark.parametrize(("before", "after"), [(0, 0), (2, 36)], ids=["edited", "mostly silent"])
def test_files_that_are_nearly_the_same_keep_their_own_features(in_this_process, before, after):
    sound = song("plucks", seconds=7)
    edited = np.concatenate([sound[: 3 * RATE], song("drums")[: RATE // 2], sound[7 * RATE // 2 :]])
    files = [
        write(f"{n}.wav", np.pad(samples, (before * RATE, after * RATE * 4)))
        for n, samples in enumerate([sound, edited])
    ]
    rows = Extractor(STATE).extract(files, FULL).vectors.rows
    assert (rows[0] != rows[1]).any()


def test_an_interrupted_run_resumes(music, decoded):
    files = sorted(music.glob("drums/*"))
    outcomes = Extractor(STATE, workers=1).outcomes(files, FULL)
    done = {files[next(outcomes)[0]].name for _ in range(4)}
    outcomes.close()
    decoded.clear()
    assert len(Extractor(STATE, workers=1).extract(files, FULL).usable) == 6
    assert set(decoded) == {file.name for file in files} - done


def test_a_file_that_hangs_costs_one_file_and_is_tried_again_only_on_request(monkeypatch, decoded):
    monkeypatch.setattr(extraction, "SECONDS_PER_FILE", 5)
    os.mkfifo("hangs.mp3")
    files = [Path("hangs.mp3"), write("good.wav", song("drone"))]
    for retry in (True, False):
        extracted = Extractor(STATE, retry=retry).extract(files, FULL)
        assert extracted.skipped == {0: "decoding took longer than 5 s"}
    assert decoded == ["hangs.mp3", "good.wav"]


def test_an_unreadable_file_is_tried_again(decoded):
    Path("odd.mp3").write_text("for a decoder to come")
    for _ in range(2):
        assert bandkin.audio_classify("odd.mp3")["genre"] == [None]
    assert decoded == ["odd.mp3"] * 2


def test_copies_in_other_formats_are_each_others_nearest(music, config):
    piece = song("plucks", 99)
    copies = [
        write("aac.m4a", piece),
        write("alac.m4a", piece, codec="alac"),
        write("a.opus", piece),
        write("a.MP3", piece, rate=44_100, cover=True),
        write("a.flac", piece / 4, rate=96_000),
    ]
    extracted = Extractor(Path(config["state"])).extract([*copies, *music.glob("*/*")], FULL)
    points = built_in_model().standardised(extracted.vectors)
    for point in points[:5]:
        assert set(np.linalg.norm(points - point, axis=1).argsort()[:5]) == set(range(5))


def test_a_cluster_gives_the_same_results(music, config):
    pytest.importorskip("distributed")
    shutil.copytree(music / "drums", "drums")
    with local_cluster() as cluster:
        remote = bandkin.audio_features("drums", cluster=cluster.scheduler_address)
    assert list(remote) == list(bandkin.audio_features("drums", config=config))
