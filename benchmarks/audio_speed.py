"""Files to features beside a librosa script with one STFT: `python -m benchmarks.audio_speed`.

Each side is a whole command on one thread, decoding included. They run in turns.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

from analysis.audio.decoding import windows
from benchmarks.common import BANDKIN, DATA, ENVIRONMENT, measure
from tests.support.audio import RATE, write

TARGET = 7
ROUNDS = 3
CLIPS = sorted((DATA / "gtzan").glob("*/*.mp3"))
SCRIPT = """
import sys, numpy
from benchmarks.librosa_script import describe
numpy.save("features.npy", [describe(path) for path in sys.argv[1:]])
"""


def cpu_seconds(files: list[Path]) -> tuple[float, float]:
    """Of the script, and of bandkin with an empty cache."""
    script = [sys.executable, "-c", SCRIPT, *files]
    command = [*BANDKIN, "audio", "classify", *files, "--workers", 1, "-o", "out.tsv"]
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append([measure(side, cwd=Path(folder)).cpu for side in (script, command)])
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    return theirs, ours


def as_on_a_cd(clips: list[Path], folder: Path, suffix: str) -> list[Path]:
    """Each clip in stereo at 44.1 kHz."""
    return [
        write(folder / f"{number}{suffix}", np.array([mono, mono[::-1]]) / 2, rate=44_100)
        for number, mono in enumerate(windows(str(clip), RATE)[0] for clip in clips)
    ]


def main() -> None:
    ENVIRONMENT.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    one = cpu_seconds(CLIPS[:1])
    print(f"One file: librosa {one[0]:.2f} CPU s, bandkin {one[1]:.2f}, {one[0] / one[1]:.1f}×")
    with tempfile.TemporaryDirectory() as folder:
        for name, files in {
            "GTZAN's MP3s": CLIPS[::10],
            "stereo MP3 at 44.1 kHz": as_on_a_cd(CLIPS[::25], Path(folder), ".mp3"),
            "stereo FLAC at 44.1 kHz": as_on_a_cd(CLIPS[::25], Path(folder), ".flac"),
        }.items():
            whole = np.array(cpu_seconds(files))
            theirs, ours = (whole - one) * 1000 / (len(files) - 1)
            print(
                f"{len(files)} clips of 30 s, {name}: librosa {whole[0]:.1f} CPU s, bandkin"
                f" {whole[1]:.1f}; each further clip {theirs:.0f} and {ours:.1f} ms,"
                f" {theirs / ours:.1f}× (target {TARGET}×)",
                flush=True,
            )


if __name__ == "__main__":
    main()
