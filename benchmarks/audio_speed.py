"""Feature extraction beside the usual librosa script: `python -m benchmarks.audio_speed`.

Each side runs in a process of its own, in turns, on one thread.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.common import BANDKIN, DATA, ENVIRONMENT, Cost, measure

TARGET = 15
ROUNDS = 3
CLIPS = sorted((DATA / "gtzan").glob("*/*.mp3"))

LIBROSA = """
import sys, time
import librosa
from librosa import feature as f

def decode(path):
    return librosa.load(path)[0]

def describe(y):
    series = [
        f.mfcc(y=y), f.chroma_stft(y=y), f.spectral_centroid(y=y), f.spectral_bandwidth(y=y),
        f.spectral_rolloff(y=y), f.spectral_contrast(y=y), f.spectral_flatness(y=y),
        f.zero_crossing_rate(y), f.rms(y=y),
    ]
    return [(values.mean(1), values.std(1)) for values in series], f.tempo(y=y)
"""
OURS = """
import sys, time
from analysis.audio.decoding import windows
from analysis.audio.features import FULL

def decode(path):
    return next(windows(path, FULL.rate))

describe = FULL.vector
"""
ONE_FILE = "describe(decode(sys.argv[1]))"
TIMED = f"""
{ONE_FILE}
started = time.process_time()
clips = [decode(path) for path in sys.argv[1:]]
decoded = time.process_time()
for clip in clips:
    describe(clip)
print((decoded - started) / len(clips), (time.process_time() - decoded) / len(clips))
"""


def per_clip(script: str) -> list[float]:
    """CPU seconds of decoding and of features."""
    printed = measure([sys.executable, "-c", script + TIMED, *CLIPS[::50]]).output
    return [float(seconds) for seconds in printed.split()]


def classify(*paths: Path, folder: str) -> Cost:
    return measure([*BANDKIN, "audio", "classify", *paths, "-o", "out.tsv"], cwd=Path(folder))


def report(name: str, cost: Cost) -> None:
    print(f"{name}: {cost.cpu:.2f} CPU s, {cost.wall:.2f} s, {cost.peak_mb:.0f} MB", flush=True)


def main() -> None:
    ENVIRONMENT.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    rounds = [[*per_clip(LIBROSA), *per_clip(OURS)] for _ in range(ROUNDS)]
    their_decoding, theirs, our_decoding, ours = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Features of a 30 s clip: librosa {theirs * 1e3:.0f} ms, bandkin {ours * 1e3:.1f} ms,"
        f" {theirs / ours:.1f}× (target {TARGET}×)\n"
        f"Decoding: librosa {their_decoding * 1e3:.1f} ms, bandkin {our_decoding * 1e3:.1f} ms"
        " (with resampling)"
    )
    script = measure([sys.executable, "-c", LIBROSA + ONE_FILE, CLIPS[0]])
    with tempfile.TemporaryDirectory() as folder:
        command = classify(CLIPS[0], folder=folder)
    report("One file, a fresh librosa script", script)
    report("One file, a fresh `bandkin audio classify`", command)
    print(f"  {command.cpu / script.cpu:.2f} of the script's CPU time (target 0.5)")
    with tempfile.TemporaryDirectory() as folder:
        report(f"{len(CLIPS):,} files on {os.cpu_count()} cores", classify(*CLIPS, folder=folder))
        report("The same again", classify(*CLIPS, folder=folder))
    print(f"The librosa script, extrapolated: {(theirs + their_decoding) * len(CLIPS):.0f} CPU s")


if __name__ == "__main__":
    main()
