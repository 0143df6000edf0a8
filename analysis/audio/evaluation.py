"""Scoring models on tracks, and by default artists, that they were not fitted to."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from analysis.audio.extraction import Extractor
from analysis.audio.features import CLASSIC, FULL, GROUPS, FeatureSet
from analysis.audio.features.arrays import Array
from analysis.audio.labelled import Labelled, artist_keys, examples_of, skipped_files
from analysis.audio.models import Model, Nearest
from analysis.audio.training import Examples, Settings, fit_classic, fit_linear
from analysis.evaluation import metrics
from analysis.evaluation.scorecard import Scorecard, Scores
from analysis.table import Table
from crawler.errors import BandkinError, UsageError, choose
from crawler.progress import log, progress
from crawler.wording import counted

FITTED_SPLITS = frozenset({"train", "training", "valid", "validation", "val", "dev"})
TESTED_SPLITS = frozenset({"test", "testing"})
MOST_NEIGHBOURS = 15

Fold: TypeAlias = tuple[Array, Array]  # the rows to fit to, and those to score


@dataclass(frozen=True)
class Protocol:
    folds: int = 5
    random: bool = False  # ignore artists and repeated recordings
    split: bool = False  # use the table's own
    seed: int = 0

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise UsageError(f"--folds must be at least 2, not {self.folds}.")
        if self.random and self.split:
            raise UsageError("Give --split or --random-folds, not both.")


@dataclass(frozen=True)
class ModelScores(Scores):
    """The model is made to answer for every track. Intervals take tracks as independent."""

    training_accuracy: float
    accuracy_by_k: dict[int, float]  # of the classic recipe

    def summary_row(self) -> dict[str, Any]:
        row = super().summary_row() | {"on training": self.training_accuracy}
        del row["coverage"], row["of answered"]
        return row


@dataclass(frozen=True)
class AudioEvaluation(Scorecard[ModelScores]):
    unit: ClassVar[str] = "tracks"

    tracks: int  # that were scored
    skipped: dict[str, str]  # file: reason
    protocol: str

    def headline(self) -> str:
        return (
            f"Scored {counted(self.tracks, 'track')} on {self.protocol}."
            f" Left out as unusable: {len(self.skipped):,}. {super().headline()}"
        )

    def sections(self) -> dict[str, Table]:
        """The comparison of methods, then the details of the first."""
        return {"Methods": self.summary(), **self.details(self.methods[0])}


class _Candidate(NamedTuple):
    features: FeatureSet
    fit: Callable[[Examples], Model]


def _linear(examples: Examples, settings: Settings | None = None) -> Model:
    return fit_linear(examples, settings).model


CANDIDATES = {
    "linear": _Candidate(FULL, _linear),
    **{
        group: _Candidate(FULL, partial(_linear, settings=Settings.of([group]))) for group in GROUPS
    },
    "classic": _Candidate(CLASSIC, fit_classic),
}


def evaluate(
    tracks: list[Labelled], extractor: Extractor, protocol: Protocol, methods: Sequence[str] = ()
) -> AudioEvaluation:
    """All `methods` (by default every candidate) see the same tracks in the same folds."""
    candidates = {name: choose("method", name, CANDIDATES) for name in methods or CANDIDATES}
    if protocol.split:
        tracks = _in_split(tracks)
    first, *others = dict.fromkeys(candidate.features for candidate in candidates.values())
    extracted = extractor.extract([track.file for track in tracks], first)
    examples, usable = examples_of(tracks, extracted), [tracks[n] for n in extracted.usable]
    rows = {first: extracted.vectors}
    for features in others:
        more = extractor.extract([track.file for track in usable], features)
        if more.skipped:
            raise BandkinError("Some files could be read only once. Run the command again.")
        rows[features] = more.vectors
    folds, description = _folds(usable, examples, protocol)
    scores = []
    with progress("Evaluating", len(candidates)) as task:
        for name, (features, fit) in candidates.items():
            scores.append(_scored(name, fit, examples._replace(vectors=rows[features]), folds))
            task.done += 1
    truth = examples.labels[np.concatenate([tested for _, tested in folds])]
    facts = {
        "tracks": len(truth),
        "skipped": skipped_files(tracks, extracted),
        "protocol": description,
    }
    return AudioEvaluation.of(examples.genres, truth, scores, **facts)


def _in_split(tracks: list[Labelled]) -> list[Labelled]:
    kept = [track for track in tracks if track.split in FITTED_SPLITS | TESTED_SPLITS]
    if len({track.split in TESTED_SPLITS for track in kept}) < 2:
        raise BandkinError("--split needs a table whose `split` column has `train` and `test`.")
    if len(kept) < len(tracks):
        log.info("Left out, as neither train, valid nor test: %s.", f"{len(tracks) - len(kept):,}")
    return kept


def _folds(
    tracks: list[Labelled], examples: Examples, protocol: Protocol
) -> tuple[list[Fold], str]:
    if protocol.split:
        tested = np.array([track.split in TESTED_SPLITS for track in tracks])
        if tested.all() or not tested.any():
            raise BandkinError("One side of the split has no usable track.")
        known = np.isin(examples.groups[tested], examples.groups[~tested]).sum()
        how = "the given split"
        if known:
            how += f", in which {known:,} test tracks share an artist or recording with training"
        return [(np.flatnonzero(~tested), np.flatnonzero(tested))], how
    if protocol.random:
        how = "random folds, which overstate accuracy on new artists"
    elif any(artist_keys(track.artist) for track in tracks):
        how = "folds grouped by artist and recording"
    else:
        how = "folds grouped by recording; no artists are known, so new ones will score lower"
    folds = list(cross_validation(examples, protocol))
    return folds, f"{len(folds)} {how}"


def cross_validation(examples: Examples, protocol: Protocol) -> Iterator[Fold]:
    """Folds with like shares of each genre; fewer than asked for if there is too little data."""
    groups = np.arange(len(examples.labels)) if protocol.random else examples.groups
    count = min(protocol.folds, len(np.unique(groups)), np.bincount(examples.labels).max())
    if count < 2:
        raise BandkinError(
            "All tracks share an artist or a recording, so none can be held out."
            " Add other artists, or use --random-folds."
        )
    kind = StratifiedKFold if protocol.random else StratifiedGroupKFold
    splitter = kind(int(count), shuffle=True, random_state=protocol.seed)
    with warnings.catch_warnings(action="ignore"):  # that a small genre is not in every fold
        folds = list(splitter.split(examples.labels, examples.labels, groups))
    return (fold for fold in folds if len(fold[0]) and len(fold[1]))


def _scored(
    name: str, fit: Callable[[Examples], Model], examples: Examples, folds: list[Fold]
) -> ModelScores:
    chances, on_training, by_k = [], [], []
    for fitted, tested in folds:
        training, vectors = examples.take(fitted), examples.vectors.take(tested)
        model = fit(training)
        chances.append(model.probabilities(vectors))
        on_training.append(model.probabilities(training.vectors).argmax(1) == training.labels)
        if isinstance(model, Nearest):
            others = (replace(model, k=k) for k in range(1, MOST_NEIGHBOURS + 1))
            by_k.append([other.probabilities(vectors).argmax(1) for other in others])
    truth = examples.labels[np.concatenate([tested for _, tested in folds])]
    probabilities = np.concatenate(chances)
    predicted = probabilities.argmax(1)
    hits_by_k = (np.hstack(by_k) == truth).mean(1).tolist() if by_k else []
    return ModelScores.of(
        name,
        examples.genres,
        metrics.confusion_matrix(truth, predicted, len(examples.genres))[:, :-1],
        probabilities.max(1),
        predicted == truth,
        training_accuracy=float(np.concatenate(on_training).mean()),
        accuracy_by_k=dict(enumerate(hits_by_k, 1)),
    )
