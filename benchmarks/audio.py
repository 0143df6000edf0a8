"""Genre from sound on GTZAN, beside librosa with an SVM: `python -m benchmarks.audio [STATE]`.

No figure comes from the built-in model. A STATE folder keeps the features for another run.
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import bandkin
from analysis.audio.evaluation import Fold, Protocol, cross_validation
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL, Vectors
from analysis.audio.labelled import Labelled, examples_of, read_labelled
from analysis.audio.training import Examples
from benchmarks.common import DATA

INDEX = DATA / "gtzan" / "index.tsv"
PROTOCOLS = {
    "random 10-fold": (0.894, {"random_folds": True, "folds": 10}),
    "artist-grouped 5-fold": (0.796, {}),
    "fault-filtered test": (0.779, {"split": True}),
}
SVM_GRID = {"svc__C": [1, 3, 10, 30], "svc__gamma": [0.001, 0.003, 0.01]}


@contextmanager
def workspace() -> Iterator[tuple[Path, Path]]:
    """A scratch folder, and the state folder that holds the features."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder), Path(sys.argv[1] if sys.argv[1:] else folder).absolute()


def gtzan(state: Path) -> tuple[list[Labelled], Examples]:
    tracks = read_labelled(INDEX)
    return tracks, examples_of(tracks, Extractor(state).extract([t.file for t in tracks], FULL))


def librosa_features(tracks: list[Labelled], state: Path) -> np.ndarray:
    from benchmarks.librosa_script import describe

    if not (saved := state / "librosa.npy").exists():
        np.save(saved, [describe(str(track.file)) for track in tracks])
    return np.load(saved)


def svm_accuracy(examples: Examples, folds: list[Fold]) -> float:
    """An RBF SVM on standardised features, with C and γ chosen inside each fold."""
    right = []
    for fitted, tested in folds:
        search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), SVM_GRID, cv=GroupKFold(3))
        training = examples.take(fitted)
        search.fit(training.vectors.rows, training.labels, groups=training.groups)
        right.extend(search.predict(examples.vectors.rows[tested]) == examples.labels[tested])
    return float(np.mean(right))


def main() -> None:
    with workspace() as (_, state):
        tracks, examples = gtzan(state)
        peer = examples._replace(vectors=Vectors.of_full_clips(librosa_features(tracks, state)))
        split = np.array([track.split for track in tracks])
        given = np.flatnonzero(np.isin(split, ["train", "valid"])), np.flatnonzero(split == "test")
        theirs = [
            svm_accuracy(
                peer._replace(groups=np.arange(len(tracks))),
                list(cross_validation(examples, Protocol(10, random=True))),
            ),
            svm_accuracy(peer, list(cross_validation(examples, Protocol()))),
            svm_accuracy(peer, [given]),
        ]
        for (name, (target, options)), svm in zip(PROTOCOLS.items(), theirs, strict=True):
            print(f"{name}, target {target:.1%}; librosa with an SVM {svm:.1%}", flush=True)
            config = {"state": str(state)}
            scores = bandkin.audio_evaluate(INDEX, method="linear", config=config, **options)
            print(scores.summary(), flush=True)


if __name__ == "__main__":
    main()
