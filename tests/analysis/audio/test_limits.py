import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soxr

import bandkin
from analysis.audio import models
from analysis.audio.features import FULL, Vectors
from analysis.audio.features.quality import bandwidth_of
from analysis.audio.models import load_model, save_model
from analysis.audio.training import Examples, Settings, fit_linear
from tests.support.audio import RATE, song, tone, write


def test_tones_and_noise_get_a_reason_and_no_genre():
    time = np.arange(8 * RATE) / RATE
    white = np.random.default_rng(0).normal(0, 0.1, len(time))
    files = [
        write("sine.wav", tone(440, 8, partials=1) / 2),
        write("saw.mp3", tone(110, 8, partials=40) / 4, bit_rate=32_000),
        write("sweep.flac", np.sin(2 * np.pi * 200 * time**2) / 2),
        write("white.opus", white),
        write("brown.wav", np.convolve(white, 0.99 ** np.arange(500)) / 10, rate=8_000),
    ]
    table = bandkin.audio_classify(*files)
    assert table["genre"] == [None] * 5
    assert table["skipped"] == ["a tone, not music"] * 3 + ["noise, not music"] * 2


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng to speak")
def test_speech_gets_no_genre():
    text = "Chapter one. The ferry leaves at nine, and whoever misses it must wait for the morning."
    subprocess.run(["espeak-ng", "-w", "book.wav", text * 2], check=True)
    assert bandkin.audio_classify("book.wav")["skipped"] == ["speech, not music"]


def test_a_model_knows_only_the_kinds_of_sound_that_it_was_trained_on(music, config):
    rows = [f"{file},{file.parent.name}" for file in music.glob("*/*") if "drone" not in file.parts]
    Path("labels.csv").write_text("\n".join(["file,genre", *rows]))
    bandkin.audio_train("labels.csv", model="m.npz", config=config)
    files = [write(f"{style}.wav", song(style, 9)) for style in ("drums", "drone")]
    table = bandkin.audio_classify(*files, model="m.npz")
    assert table["genre"] == ["drums", None]  # to the built-in model, both are no music


def test_tracks_of_an_unknown_genre_are_seldom_answered(monkeypatch):
    monkeypatch.setattr(models, "LEAST_MUSIC", 0)
    random = np.random.default_rng(0)
    centres, labels = random.normal(0, 0.15, (6, FULL.width)), np.arange(600) % 6
    rows = np.float32(centres[labels] + random.normal(size=(600, FULL.width)))
    everything = Examples(Vectors.of_full_clips(rows), labels, np.arange(600), tuple("abcde"))
    training = everything.take(np.flatnonzero(labels[:300] < 5))
    save_model(fit_linear(training, Settings.of()).model, Path("model"))
    said = load_model(Path("model")).predict(everything.vectors.take(np.arange(300, 600)))
    known, confidence = labels[300:] < 5, said.probabilities.max(1)
    assert np.mean(confidence[known] >= 0.7) > 0.75
    assert np.mean(confidence[~known] >= 0.7) <= 0.1  # 4% by design, of only 50 tracks
    assert np.mean(confidence[~known] > 0) < 0.3
    assert set(said.refusals) == set(np.flatnonzero(confidence == 0))


@pytest.mark.parametrize("rate", [6_000, 8_000, 11_025])
def test_the_bandwidth_is_found_after_upsampling(rate):
    narrow = soxr.resample(soxr.resample(song("drums"), RATE, rate), rate, 16_000)
    assert bandwidth_of(narrow, 16_000) == pytest.approx(rate / 2, rel=0.06)


@pytest.mark.parametrize("style", ["drone", "plucks", "drums"])
def test_few_partials_are_no_narrow_band(style):
    songs = (soxr.resample(song(style, seed), RATE, 16_000) for seed in range(6))
    assert {bandwidth_of(samples, 16_000) for samples in songs} == {8_000}
