"""Does sound know its limits? `python -m benchmarks.audio_limits [STATE]`.

Genres are judged on artists that the model has not seen. Needs sox and espeak-ng.
"""

import subprocess
from pathlib import Path

import numpy as np
import soxr

import bandkin
from analysis.audio.decoding import windows
from analysis.audio.evaluation import Protocol, cross_validation
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL, Vectors
from analysis.audio.labelled import Labelled
from analysis.audio.training import Examples, Settings, fit_linear
from analysis.evaluation.metrics import calibration_error
from benchmarks.audio import gtzan, workspace
from tests.support.audio import write

SURE = 0.7
# Made by sox, so by other code than the sounds that the test for music was fitted to.
SYNTHESES = (
    *(f"sine {hertz}" for hertz in (60, 440, 1_000, 6_500, "20-8000", "100:3000")),
    *("square 220", "sawtooth 110", "square 50 lowpass 500", "sine 500 tremolo 4 100"),
    *("sine 350 sine 440 remix -", "sine 262 sine 330 sine 392 remix -"),
    *("whitenoise", "pinknoise", "brownnoise", "brownnoise tremolo 0.15 80"),
    *("whitenoise lowpass 2500 reverb", "pinknoise phaser flanger"),
)
VOICES = ("en", "en+whisper", "en-gb-scotland+f5", "ru+m2", "pt+f3")
SENTENCE = "The ferry leaves at nine, and whoever misses it must wait for the morning boat. "
DEGRADED = {"whole": (30, 16_000), "10 s": (10, 16_000), "5 s": (5.1, 16_000), "8 kHz": (30, 8_000)}
DEGRADED["10 s at 8 kHz"] = 10, 8_000


def nonmusic(folder: Path) -> None:
    folder.mkdir()
    for number, synthesis in enumerate(SYNTHESES):
        for seconds, rate in (("7", "8000"), ("30", "44100")):
            file = folder / f"{number}-{seconds}.wav"
            effects = ["synth", seconds, *synthesis.split(), "gain", "-9"]
            subprocess.run(["sox", "-V1", "-n", "-r", rate, "-b", "16", file, *effects], check=True)
    for repeats, voice in enumerate(VOICES, 2):
        options = ["-v", voice, "-w", folder / f"{voice}.wav"]
        subprocess.run(["espeak-ng", *options, SENTENCE * repeats], check=True)
    for file in list(folder.iterdir()):
        write(f"{file}.mp3", windows(str(file), 22_050)[0], bit_rate=32_000)
    genres = bandkin.audio_classify(folder, config={"state": str(folder.parent)})["genre"]
    print(f"Speech, tones and noise that get a genre: {sum(map(bool, genres))} of {len(genres)}")


def unknown_genres(examples: Examples) -> None:
    """Each genre in turn is left out of every fold's training."""
    known, truths, unknown = [], [], {genre: [] for genre in examples.genres}
    for fitted, tested in cross_validation(examples, Protocol()):
        for left_out, genre in enumerate(examples.genres):
            training = examples.take(fitted[examples.labels[fitted] != left_out])
            others = tuple(np.delete(examples.genres, left_out))
            labels = training.labels - (training.labels > left_out)
            model = fit_linear(training._replace(labels=labels, genres=others), Settings.of()).model
            said = model.predict(examples.vectors.take(tested)).probabilities
            said, truth = np.insert(said, left_out, 0, axis=1), examples.labels[tested]
            unknown[genre].extend(said[truth == left_out])
            known.extend(said[truth != left_out])
            truths.extend(truth[truth != left_out])
    sure = {genre: np.mean(np.max(said, 1) >= SURE) for genre, said in unknown.items()}
    print(f"A left-out genre gets another at {SURE} or more: {np.mean([*sure.values()]):.1%}")
    print("  " + ", ".join(f"{genre} {share:.0%}" for genre, share in sure.items()))
    strangers = np.concatenate(list(unknown.values()))
    report("left-out genres", strangers, np.full(len(strangers), -1))
    report("known genres", np.array(known), np.array(truths))
    report("both", np.vstack([known, strangers]), np.append(truths, [-1] * len(strangers)))


def degraded(tracks: list[Labelled], examples: Examples, folder: Path) -> None:
    rows = np.arange(1, len(tracks), 3)  # none that the compensation was fitted to
    copies: dict[str, Vectors] = {}
    for name, (seconds, rate) in DEGRADED.items():
        files = []
        for row in rows:
            clip = soxr.resample(windows(str(tracks[row].file), 16_000)[0], 16_000, rate) / 2
            clip = clip[-int(seconds * rate) :]
            files.append(write(folder / name / f"{row}.wav", clip, rate=rate, source_rate=rate))
        copies[name], usable, _ = Extractor(folder).extract(files, FULL)
        assert len(usable) == len(rows)
    said = {name: np.zeros((len(rows), len(examples.genres))) for name in copies}
    for fitted, tested in cross_validation(examples, Protocol()):
        model, chosen = (
            fit_linear(examples.take(fitted), Settings.of()).model,
            np.isin(rows, tested),
        )
        for name, vectors in copies.items():
            said[name][chosen] = model.predict(vectors.take(chosen)).probabilities
    for name, probabilities in said.items():
        report(name, probabilities, examples.labels[rows])


def report(name: str, probabilities: np.ndarray, truth: np.ndarray) -> None:
    answered = probabilities.any(1)
    confidence, right = probabilities.max(1)[answered], (probabilities.argmax(1) == truth)[answered]
    print(
        f"  {name:16} answered {answered.mean():.1%}; of those, right {right.mean():.1%} at a mean"
        f" confidence of {confidence.mean():.1%}, ECE {calibration_error(confidence, right):.3f}",
        flush=True,
    )


def main() -> None:
    with workspace() as (folder, state):
        tracks, examples = gtzan(state)
        nonmusic(folder / "nonmusic")
        unknown_genres(examples)
        print("Short and narrow-band copies")
        degraded(tracks, examples, folder)


if __name__ == "__main__":
    main()
