import csv
import json
import shutil
from pathlib import Path

import pytest

import bandkin
from crawler.errors import BandkinError
from tests.support.audio import STYLES, song, write

NOTHING_HEAVY = """
import atexit, sys
heavy = {"av", "librosa", "numba", "scipy", "sklearn"}
atexit.register(lambda: print("loaded:", heavy & set(sys.modules)))
"""


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_classify_needs_no_set_up_and_lists_bad_files_with_reasons(cli, music):
    Path("in").mkdir()
    shutil.copy(music / "drums/0.flac", "in")
    Path("in/empty.mp3").touch()
    Path("in/text.wav").write_text("not sound at all")
    write("in/tags.mp3", [], artist="Nobody")
    run = cli("audio", "classify", "in", "--top", 2, "-o", "out.tsv", prelude=NOTHING_HEAVY)
    assert "loaded: set()" in run.stdout
    rows = rows_of("out.tsv")
    assert list(rows[0])[:3] == ["file", "genre", "confidence"]
    skipped = [row for row in rows[1:] if not row["genre"]]
    assert [row["file"] for row in skipped] == ["in/empty.mp3", "in/tags.mp3", "in/text.wav"]
    assert all(f"Skipped {row['file']}: {row['skipped']}." in run.stderr for row in skipped)
    assert (rows[0]["genre"], rows[0]["skipped"]) == ("", "noise, not music")


def test_train_classify_features_and_evaluate(cli, music, config):
    Path("config.toml").write_text(f"state = {json.dumps(config['state'])}")
    assert "3 genres from 18 tracks" in cli("audio", "train", music, "--model", "m.npz").stderr
    files = [write(f"{style}.mp3", song(style, 77), bit_rate=96_000) for style in STYLES]
    answers = bandkin.audio_classify(*files, model="m.npz", top=2)
    assert (answers["genre"][::2], answers["rank"]) == (list(STYLES), [1, 2] * 3)
    assert 1 >= answers["confidence"][0] > answers["confidence"][1] > 0

    cli("audio", "features", files[0], "-o", "features.tsv")
    assert list(rows_of("features.tsv")[0])[:2] == ["file", "timbre.mfcc.0"]

    result = json.loads(cli("audio", "evaluate", music, "--folds", 3, "--json").stdout)
    assert result["protocol"] == "3 folds grouped by artist and recording"
    scores = {method["method"]: method for method in result["methods"]}
    assert list(scores) == ["linear", "timbre", "rhythm", "harmony", "classic"]
    assert scores["linear"]["confusion"] == [[6, 0, 0], [0, 6, 0], [0, 0, 6]]
    assert scores["classic"]["accuracy_by_k"]["5"] == scores["classic"]["accuracy"] > 0.8
    assert "Confusion: timbre" in cli("audio", "evaluate", music, "--method", "timbre").stdout


def test_import_then_propose(cli, music):
    assert "sound of 6 of 6 files" in cli("import", "audio", music / "drone").stderr
    cli("audio", "propose", "-o", "out.tsv")
    assert [row["present_genre"] for row in rows_of("out.tsv")] == ["drone"] * 6


def test_training_overwrites_only_a_model(music):
    Path("labels.tsv").write_text("precious")
    with pytest.raises(BandkinError, match="exists and is not a model"):
        bandkin.audio_train(music, model="labels.tsv")
    assert Path("labels.tsv").read_text() == "precious"


@pytest.mark.parametrize("call", ["audio_classify", "import_audio"])
def test_music_in_an_archive_is_refused_with_the_remedy(music, call):
    with pytest.raises(BandkinError, match="from an archive or a pipe"):
        getattr(bandkin, call)(shutil.make_archive("album", "zip", music / "drums"))
