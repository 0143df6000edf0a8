"""Synthetic music in three styles, and real encoders to put it into files."""

from pathlib import Path

import av
import numpy as np
import soxr

RATE = 22_050
STYLES = ("drone", "plucks", "drums")
CODECS = {
    ".wav": "pcm_s16le",
    ".au": "pcm_s16be",
    ".flac": "flac",
    ".mp3": "libmp3lame",
    ".ogg": "libopus",
    ".opus": "libopus",
    ".m4a": "aac",
}


def tone(hertz, seconds, partials=4, rate=RATE):
    phase = 2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate
    return sum(np.sin(n * phase) / n for n in range(1, partials + 1)).astype(np.float32)


def song(style, seed=0, seconds=6, bpm=None):
    """Songs of one style differ in key, tempo and notes."""
    random = np.random.default_rng([STYLES.index(style), seed])
    root, beat = 220 * 2 ** (random.integers(12) / 12), 60 / (bpm or random.uniform(90, 140))
    size = round(seconds * RATE)
    if style == "drone":
        sound = sum(tone(root * 2 ** (step / 12), seconds) for step in (0, 3, 7))
    else:
        sound = np.zeros(size + RATE, np.float32)
        for start in np.arange(0, seconds, beat) * RATE:
            note = tone(root * 2 ** (random.choice([0, 2, 4, 7, 9]) / 12), 0.5, partials=8)
            if style == "drums":
                note = random.normal(size=len(note))
            sound[int(start) :][: len(note)] += note * np.exp(-np.arange(len(note)) / 2000)
    sound = sound[:size] / np.abs(sound).max() / 2 + random.normal(0, 0.002, size)
    return sound.astype(np.float32)


def write(path, samples, *, rate=RATE, source_rate=RATE, codec=None, bit_rate=None, **tags):
    """Encode mono samples, or a row for each of two channels, as the extension says."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = codec or CODECS[path.suffix.lower()]
    rate = 48_000 if codec == "libopus" else rate
    channels = np.atleast_2d(samples).astype(np.float32)
    if rate != source_rate:
        channels = soxr.resample(channels.T, source_rate, rate).T
    layout = "mono" if len(channels) == 1 else "stereo"
    cover = tags.pop("cover", False)
    with av.open(str(path), "w") as file:
        file.metadata.update(tags)
        stream = file.add_stream(codec, rate=rate, layout=layout)
        if bit_rate:
            stream.bit_rate = bit_rate
        if codec == "flac" and rate > 48_000:
            stream.format = "s32"  # which FLAC stores in 24 bits
        if cover:
            _add_cover(file)
        file.start_encoding()
        if channels.size:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(channels), "fltp", layout)
            frame.sample_rate = rate
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def _add_cover(file):
    picture = file.add_stream("png", width=8, height=8, pix_fmt="rgb24")
    file.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((8, 8, 3), np.uint8), "rgb24")))
    file.mux(picture.encode(None))


def library(folder, per_style=6, suffix=".flac"):
    """A folder for each style; each artist has two songs."""
    for style in STYLES:
        for seed in range(per_style):
            path = Path(folder, style, f"{seed}{suffix}")
            write(path, song(style, seed), artist=f"{style.title()} Band {seed // 2}", genre=style)
    return Path(folder)
