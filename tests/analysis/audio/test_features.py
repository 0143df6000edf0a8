import os
import subprocess
import sys

import librosa
import numpy as np
import pytest
import soxr
from scipy import linalg

from analysis.audio.features import CLASSIC, FULL, GROUPS, spectra
from analysis.audio.features.arrays import log_covariance
from analysis.audio.features.classic import compile_librosa
from analysis.audio.features.harmony import CHORDS
from tests.support.audio import RATE, song, tone
from tests.support.command import ROOT


def resampled(samples, rate=RATE):
    return soxr.resample(samples, rate, FULL.rate)


def test_the_spectral_pass_agrees_with_librosa():
    compile_librosa()
    samples = resampled(song("plucks"))
    power = librosa.feature.melspectrogram(
        y=samples,
        sr=spectra.RATE,
        n_fft=spectra.SHORT_SIZE,
        hop_length=spectra.SHORT_HOP,
        center=False,
        n_mels=spectra.MEL_BANDS,
        fmin=spectra.BOTTOM_HZ,
        fmax=spectra.TOP_HZ,
        htk=True,
        norm=1,
    )
    level = np.log(power / power.mean() + spectra.MEL_FLOOR)
    ours = spectra.spectra_of(samples)
    assert {series.dtype for series in ours} == {np.dtype("float32")}
    np.testing.assert_allclose(ours.level, level, atol=1e-3)
    np.testing.assert_allclose(ours.mfcc, librosa.feature.mfcc(S=level), atol=1e-3)


def test_of_processes_that_start_together_one_compiles_librosa(tmp_path):
    script = "from analysis.audio.features import CLASSIC; CLASSIC.layout"
    cold = os.environ | {
        "NUMBA_CACHE_DIR": str(tmp_path / "numba"),
        "NUMBA_DEBUG_CACHE": "1",
        "TMPDIR": str(tmp_path),
    }
    logs = [tmp_path / f"{number}.log" for number in range(3)]
    processes = []
    for log in logs:
        with log.open("w") as output:
            command = [sys.executable, "-c", script]
            processes.append(subprocess.Popen(command, cwd=ROOT, env=cold, stdout=output))
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sum("data saved" in log.read_text() for log in logs) == 1


def test_compiled_code_loads_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "like_librosa.py").write_text(
        "import numba\n@numba.jit(cache=True)\ndef twice(x): return 2 * x"
    )
    script = (
        "from analysis.audio.features.compiling import compile_once\n"
        "compile_once(lambda: print(__import__('like_librosa').twice(21)))"
    )
    # Permissions do not bind root, so numba is told to try only a folder that is not set.
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=nowhere)
    assert printed.split() == [b"42"]


def test_the_classic_features_are_librosa_s_from_the_waveform():
    compile_librosa()
    y, feature = song("plucks"), librosa.feature
    blocks = CLASSIC.blocks(y)
    assert len(CLASSIC.vector(y)) == CLASSIC.width == 37
    for name, expected in {
        "timbre.mfcc": feature.mfcc(y=y, n_mfcc=13).mean(1),
        "timbre.flatness": feature.spectral_flatness(y=y).mean(),
        "harmony.chroma": feature.chroma_stft(y=y).mean(1),
        "rhythm.tempo": feature.tempo(y=y),
    }.items():
        np.testing.assert_allclose(blocks[name], expected, rtol=1e-4)


@pytest.mark.parametrize("rate", [8_000, 22_050, 24_000, 44_056, 44_100, 48_000, 96_000])
def test_resampling_keeps_the_band_and_lets_no_alias_into_it(rate):
    kept = [hertz for hertz in (50, 3_000, 7_300) if hertz < 0.45 * rate]
    sound = sum(tone(hertz, 1.01, 1, rate) for hertz in [*kept, 8_700] if hertz < rate / 2)
    expected = sum(tone(hertz, 1.01, 1, FULL.rate) for hertz in kept)
    found = FULL.resample(sound, rate, FULL.rate)
    np.testing.assert_allclose(found[200:-200], expected[200:-200], atol=0.003)


def test_log_covariance_is_the_matrix_logarithm():
    series = np.random.default_rng(0).normal(size=(4, 500)) * [[1], [2], [1], [3]]
    expected = linalg.logm(np.cov(series, bias=True))[np.triu_indices(4)]
    np.testing.assert_allclose(log_covariance(series), expected, atol=0.01)


def test_columns_are_named_by_group():
    names = FULL.column_names()
    assert len(set(names)) == FULL.width
    assert {name.split(".")[0] for name in names} == set(GROUPS)


@pytest.mark.parametrize("bpm", [84, 120, 137])
def test_tempo(bpm):
    blocks = FULL.blocks(resampled(song("drums", seconds=12, bpm=bpm)))
    assert blocks["rhythm.beat"][-1] == pytest.approx(bpm, rel=0.02)


@pytest.mark.parametrize("chord", ["major", "minor", "diminished"])
@pytest.mark.parametrize("root", [330, 402])  # the second is half a semitone out of tune
def test_chords_are_known_in_any_key_and_tuning(chord, root):
    sound = sum(tone(root * 2 ** (step / 12), 5, partials=2) for step in CHORDS[chord])
    fit = FULL.blocks(resampled(sound))["harmony.chords"][0]
    assert list(CHORDS)[fit.argmax()] == chord


def test_gain_and_sound_above_the_band_do_not_count():
    plain = soxr.resample(song("plucks"), RATE, 44_100)
    bright = plain / 50 + tone(9_000, 6, partials=2, rate=44_100) * np.hanning(len(plain)) / 500
    vectors = [FULL.vector(resampled(np.float32(sound), 44_100)) for sound in (plain, bright)]
    np.testing.assert_allclose(*vectors, atol=0.02)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "samples",
    [np.ones(80_000), np.eye(1, 80_000, 40_000)[0], tone(1_000, 5, 1, 16_000) * 2.0**32],
    ids=["offset", "click", "huge tone"],
)
def test_degenerate_sound_has_a_full_and_finite_vector(samples):
    vector = FULL.vector(samples.astype(np.float32))
    assert vector.shape == (FULL.width,)
    assert np.isfinite(vector).all()
