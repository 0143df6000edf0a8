"""Files to features beside a librosa script with one STFT: `python -m benchmarks.audio_speed`.

Each side is a whole command on one thread, decoding included. They run in turns, and the better
round counts. Of a song, the script analyses everything and bandkin 90 s.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from analysis.audio.decoding import windows
from benchmarks.common import BANDKIN, DATA, ENVIRONMENT, measure
from tests.support.audio import RATE, write

TARGET = 7
ROUNDS = 2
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
    theirs, ours = map(min, zip(*rounds, strict=True))
    return theirs, ours


def as_on_a_cd(clips: list[Path], stem: Path, suffix: str, repeats: int = 1) -> list[Path]:
    """Each clip in stereo at 44.1 kHz."""
    files = []
    for number, clip in enumerate(clips):
        mono = np.tile(windows(str(clip), RATE)[0], repeats) / 2
        files.append(write(f"{stem}{number}{suffix}", [mono, mono[::-1]], rate=44_100))
    return files


def main() -> None:
    ENVIRONMENT.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    one = cpu_seconds(CLIPS[:1])
    print(f"One file: librosa {one[0]:.2f} CPU s, bandkin {one[1]:.2f}, {one[0] / one[1]:.1f}×")
    with tempfile.TemporaryDirectory() as folder:
        for name, files in {
            "GTZAN's clips": CLIPS[::10],
            "clips as CD-quality MP3": as_on_a_cd(CLIPS[::25], Path(folder, "a"), ".mp3"),
            "clips as CD-quality FLAC": as_on_a_cd(CLIPS[::25], Path(folder, "b"), ".flac"),
            "songs of 4 minutes as MP3": as_on_a_cd(CLIPS[::125], Path(folder, "c"), ".mp3", 8),
        }.items():
            whole = np.array(cpu_seconds(files))
            theirs, ours = (whole - one) * 1000 / (len(files) - 1)
            print(
                f"{len(files)} {name}: librosa {whole[0]:.1f} CPU s, bandkin"
                f" {whole[1]:.1f}; each further file {theirs:.0f} and {ours:.1f} ms,"
                f" {theirs / ours:.1f}× (target {TARGET}×)",
                flush=True,
            )


if __name__ == "__main__":
    main()
