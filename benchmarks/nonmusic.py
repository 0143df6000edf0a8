"""Speech, tones and noise, to fit and to try the test for music. All are 16 kHz and seeded.

Speech needs Debian's espeak-ng, and its asterisk-core-sounds-{en,fr,it,ru}-g722 for real voices.
"""

import io
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr
from numpy.random import Generator
from scipy import signal

from tests.support.audio import write
from tests.support.command import ROOT

RATE = 16_000
PROMPTS = Path(os.environ.get("ASTERISK_SOUNDS", "/usr/share/asterisk/sounds"))
LANGUAGES = ("en-us", "en-gb", "de", "fr-fr", "es", "it", "pl", "sv")
VARIANTS = ("m1", "m3", "m7", "f1", "f2", "f4", "klatt", "croak")
WAVES = (np.sin, np.sin, signal.square, signal.sawtooth, lambda phase: signal.sawtooth(phase, 0.5))


def nonmusic(count: int, seed: int = 0) -> Iterator[tuple[str, np.ndarray]]:
    """`count` clips from each maker, with their kind; 5 to 30 s, and some badly recorded."""
    random = np.random.default_rng(seed)
    makers = [("speech", _synthetic), ("speech", _prompts), ("a tone", _tone), ("noise", _noise)]
    for kind, make in makers:
        for _ in range(count):
            time = np.arange(random.choice([5, 8, 12, 20, 30]) * RATE) / RATE
            yield kind, _recorded(random, make(random, time))


def _synthetic(random: Generator, time: np.ndarray) -> np.ndarray:
    words = [word for word in (ROOT / "LICENSE").read_text().split() if word.isalpha()]
    text = " ".join(word + "." * (random.random() < 0.1) for word in random.choice(words, 130))
    voice = f"{random.choice(LANGUAGES)}+{random.choice(VARIANTS)}"
    options = ["-v", voice, "-s", random.integers(110, 220), "-p", random.integers(20, 80)]
    wave = subprocess.check_output(["espeak-ng", "--stdout", *map(str, options), text.lower()])
    samples, rate = soundfile.read(io.BytesIO(wave))
    return np.resize(soxr.resample(samples, rate, RATE), len(time))


def _prompts(random: Generator, time: np.ndarray) -> np.ndarray:
    """One of four real speakers, played up to a sixth slower or faster."""
    speaker = random.choice(sorted(PROMPTS.glob("??_??_*")))
    files = [file for file in sorted(speaker.glob("*.g722")) if file.stat().st_size > 20_000]
    samples = np.empty(0)
    while len(samples) < 1.3 * len(time):
        with av.open(str(random.choice(files)), format="g722") as file:
            samples = np.hstack([samples, *(frame.to_ndarray()[0] for frame in file.decode())])
    return soxr.resample(samples, RATE * random.uniform(0.8, 1.15), RATE)[: len(time)]


def _tone(random: Generator, time: np.ndarray) -> np.ndarray:
    """Steady, swept, wavering or dialled; of one to four oscillators; perhaps as beeps."""
    rate = _between(random, 0.2, 6)
    cycle = (time * rate).astype(int)
    octaves = [
        0 * time,
        0 * time,
        random.uniform(-4, 4) * (time / time[-1] - 0.5),
        random.uniform(0, 0.5) * np.sin(2 * np.pi * rate * time),
        random.choice([0, 0.14, 0.29], cycle[-1] + 1)[cycle],
    ][random.integers(5)]
    wave = WAVES[random.integers(len(WAVES))]
    pitches = _between(random, 40, 4_000) * 2 ** random.random(random.choice([1, 1, 1, 2, 3, 4]))
    sound = sum(wave(2 * np.pi * np.cumsum(hertz * 2**octaves) / RATE) for hertz in pitches)
    return sound * _envelope(random, time, rate)


def _noise(random: Generator, time: np.ndarray) -> np.ndarray:
    """Hiss or crackle of any colour and band; perhaps in waves or bursts."""
    noise = random.normal(size=len(time))
    if random.random() < 0.25:
        noise *= random.random(len(time)) < _between(random, 3e-4, 0.05)
    hertz = np.maximum(np.fft.rfftfreq(len(time), 1 / RATE), 15)
    gain = hertz ** random.uniform(-1.2, 0.5)
    if random.random() < 0.4:
        gain /= 1 + (np.log2(hertz / _between(random, 100, 5_000)) / random.uniform(0.2, 2)) ** 4
    sound = np.fft.irfft(np.fft.rfft(noise) * gain)
    return sound * _envelope(random, time, _between(random, 0.1, 4))


def _envelope(random: Generator, time: np.ndarray, rate: float) -> np.ndarray | float:
    waves = 1 + random.uniform(0.3, 1) * np.sin(2 * np.pi * rate * time)
    return [1.0, 1.0, waves, time * rate % 1 < random.uniform(0.05, 0.7)][random.integers(4)]


def _recorded(random: Generator, sound: np.ndarray) -> np.ndarray:
    """Each by chance: a room's echo, a microphone's colour, hiss, a narrow band, a poor MP3."""
    if random.random() < 0.4:
        decay = np.exp(-np.arange(RATE // 2) / random.uniform(1, 2_000))
        echo = random.normal(size=len(decay)) * decay
        echo[0] = random.uniform(10, 60)
        sound = signal.fftconvolve(sound, echo)[: len(sound)]
    if random.random() < 0.5:
        sound = signal.lfilter([1], [1, random.uniform(-0.9, 0.5)], sound)
    if random.random() < 0.5:
        sound = sound + random.normal(0, sound.std() * _between(random, 1e-3, 0.2), len(sound))
    if random.random() < 0.3:
        sound = soxr.resample(soxr.resample(sound, RATE, 8_000), 8_000, RATE)
    sound = (sound / np.abs(sound).max() / 2).astype(np.float32)
    if random.random() < 0.4:  # as GTZAN is, or its codec would pass for a sign of music
        with tempfile.TemporaryDirectory() as folder:
            coded = write(Path(folder, "a.mp3"), sound, source_rate=RATE, bit_rate=32_000)
            return soxr.resample(*soundfile.read(coded, dtype="float32"), RATE)
    return sound


def _between(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))
