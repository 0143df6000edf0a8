"""Genre from sound on GTZAN, beside the classic recipe: `python -m benchmarks.audio [STATE]`.

No figure comes from the built-in model. A STATE folder keeps the features for another run.
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bandkin
from benchmarks.common import DATA

INDEX = DATA / "gtzan" / "index.tsv"
PROTOCOLS = {
    "random 10-fold": (88.0, {"random_folds": True, "folds": 10}),
    "artist-grouped 5-fold": (78.0, {}),
    "fault-filtered test": (77.6, {"split": True}),
}
OTHER_SEEDS = (1, 2, 3, 4)


@contextmanager
def workspace() -> Iterator[tuple[Path, Path]]:
    """A scratch folder, and the state folder that holds the features."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder), Path(sys.argv[1] if sys.argv[1:] else folder).absolute()


def main() -> None:
    with workspace() as (_, state):
        config = {"state": str(state)}
        for name, (target, options) in PROTOCOLS.items():
            methods = ["linear", "classic"] if options else None
            result = bandkin.audio_evaluate(INDEX, method=methods, config=config, **options)
            print(f"{name}, target {target}: {result.headline()}")
            for scores in result.methods:
                low, high = scores.accuracy_interval
                print(
                    f"  {scores.method:8} {scores.accuracy:.1%} ({low:.1%} to {high:.1%}),"
                    f" on training {scores.training_accuracy:.1%},"
                    f" calibration error {scores.calibration_error:.3f}",
                    flush=True,
                )
        others = [
            bandkin.audio_evaluate(INDEX, method="linear", seed=seed, config=config)["linear"]
            for seed in OTHER_SEEDS
        ]
        print("artist-grouped, other draws of the folds:", *(f"{s.accuracy:.1%}" for s in others))


if __name__ == "__main__":
    main()
