"""Do labels hold across codecs? `python -m benchmarks.audio_codecs [STATE]`.

A model fitted to GTZAN's train and valid clips labels altered copies of a third of the test clips.
"""

from pathlib import Path

import numpy as np
import soxr

import bandkin
from analysis.audio.decoding import windows
from analysis.audio.extraction import Extractor
from analysis.audio.labelled import read_labelled, train
from analysis.audio.models import METHODS, save_model
from benchmarks.audio import INDEX, workspace
from tests.support.audio import RATE, write

TARGET = 0.9
CD_RATE = 44_100
CUT_HZ = 8_300  # GTZAN's MP3s hold nothing above


def full_band(samples: np.ndarray) -> np.ndarray:
    """At `CD_RATE`, with copies of the top 4 kHz filling the empty band, each 4 dB softer."""
    wide = soxr.resample(samples, RATE, CD_RATE)
    spectrum = np.fft.rfft(wide)
    cut, width = (hertz * len(wide) // CD_RATE for hertz in (CUT_HZ, 4_000))
    for copy in range(3):
        spectrum[cut + copy * width :][:width] += spectrum[cut - width : cut] * 0.63 ** (copy + 1)
    return np.fft.irfft(spectrum, len(wide))


def with_hiss(samples: np.ndarray) -> np.ndarray:
    """White noise 40 dB down, which fills the holes that a codec leaves between partials."""
    return samples + np.random.default_rng(0).normal(0, samples.std() / 100, len(samples))


def copies(samples: np.ndarray, stem: Path) -> dict[str, Path]:
    samples = samples / max(np.abs(samples).max() * 1.25, 1)
    cd = {"rate": CD_RATE, "source_rate": CD_RATE}
    wide = full_band(samples)
    return {
        "MP3, 128 kbit/s, 44.1 kHz": write(f"{stem}a.mp3", samples, rate=CD_RATE, bit_rate=128_000),
        "MP3, 32 kbit/s, a second time": write(f"{stem}b.mp3", samples, bit_rate=32_000),
        "AAC, 64 kbit/s": write(f"{stem}c.m4a", samples, bit_rate=64_000),
        "Opus, 48 kbit/s": write(f"{stem}d.opus", samples, bit_rate=48_000),
        "WAV, 96 kHz, 20 dB softer": write(f"{stem}e.wav", samples / 10, rate=96_000),
        "full-band content added": write(f"{stem}f.wav", wide, **cd),
        "full-band content and hiss": write(f"{stem}g.wav", with_hiss(wide), **cd),
        "the first 10 s only": write(f"{stem}h.wav", samples[: 10 * RATE]),
    }


def main() -> None:
    tracks = read_labelled(INDEX)
    tested = [track for track in tracks if track.split == "test"][::3]
    truth = np.array([track.genre for track in tested])
    with workspace() as (folder, state):
        files = {"original": [track.file for track in tested]}
        for number, track in enumerate(tested):
            samples = windows(str(track.file), RATE)[0]
            for name, file in copies(samples, folder / str(number)).items():
                files.setdefault(name, []).append(file)
        print(f"{len(tested)} clips; same answer as the original (target {TARGET:.0%}), accuracy")
        for method, kind in METHODS.items():
            fitted = [track for track in tracks if track.split in ("train", "valid")]
            save_model(train(fitted, kind, Extractor(state))[0], folder / "model")
            options = {"model": folder / "model", "config": {"state": str(folder)}}
            said = {}
            for name, paths in files.items():
                said[name] = np.array(bandkin.audio_classify(*paths, **options)["genre"])
                same, right = (said[name] == said["original"]).mean(), (said[name] == truth).mean()
                print(f"  {method:8} {name:32} {same:6.1%} {right:6.1%}", flush=True)


if __name__ == "__main__":
    main()
