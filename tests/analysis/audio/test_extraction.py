import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import bandkin
from analysis.audio import extraction
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.models import built_in_model, standardised
from tests.support.audio import song, write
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
    first = extractor.vectors(files, FULL)
    decoded.clear()
    files[0].unlink()  # as on a disk that is unplugged
    write(files[1], song("drums"))
    second = extractor.vectors(files, FULL)
    assert decoded == ["1.wav"]
    assert (first.rows == second.rows).all(1).tolist() == [True, False, True]
    assert second.skipped == {"silent.wav": "silent"}
    for entry in extractor.folder(FULL).iterdir():
        entry.write_bytes(entry.read_bytes()[:-4])
    assert (extractor.vectors(files[1:], FULL).rows == second.rows[1:]).all()


def test_an_interrupted_run_resumes(music, decoded):
    files = sorted(music.glob("drums/*"))
    outcomes = Extractor(STATE, workers=1).outcomes(files, FULL)
    done = {files[next(outcomes)[0]].name for _ in range(4)}
    outcomes.close()
    decoded.clear()
    assert len(Extractor(STATE, workers=1).vectors(files, FULL).rows) == 6
    assert set(decoded) == {file.name for file in files} - done


def test_a_file_that_hangs_costs_one_file_and_is_tried_again_only_on_request(monkeypatch, decoded):
    monkeypatch.setattr(extraction, "SECONDS_PER_FILE", 5)
    os.mkfifo("hangs.mp3")
    files = [Path("hangs.mp3"), write("good.wav", song("drone"))]
    for retry in (True, False):
        vectors = Extractor(STATE, retry=retry).vectors(files, FULL)
        assert vectors.skipped == {"hangs.mp3": "decoding took longer than 5 s"}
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
    rows = Extractor(Path(config["state"])).vectors([*copies, *music.glob("*/*")], FULL).rows
    points = standardised(rows, built_in_model().mean, built_in_model().scale)
    for point in points[:5]:
        assert set(np.linalg.norm(points - point, axis=1).argsort()[:5]) == set(range(5))


def test_a_cluster_gives_the_same_results(music, config):
    pytest.importorskip("distributed")
    shutil.copytree(music / "drums", "drums")
    with local_cluster() as cluster:
        remote = bandkin.audio_features("drums", cluster=cluster.scheduler_address)
    assert list(remote) == list(bandkin.audio_features("drums", config=config))
