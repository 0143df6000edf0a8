"""Fitted models, and their file: a NumPy archive of plain arrays, so loading runs no code."""

import zipfile
import zlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeAlias, cast

import numpy as np

from analysis.audio.features import CLASSIC, FULL, FeatureSet, Vectors
from analysis.audio.features.arrays import Array
from analysis.audio.verdicts import UNLIKE
from crawler.atomic import replacing
from crawler.errors import BandkinError

FORMAT_VERSION = 2
MAX_MODEL_MB = 256
BUILT_IN = Path(__file__).with_name("builtin")
CONTENTS = ("music", "speech", "a tone", "noise")

# All chosen.
OUTLIER = 3.5  # standard deviations; no feature counts for more
LEAST_MUSIC = 0.6  # the probability of music, or of another content that the genre's tracks had
USUAL_CONTENT = 0.15  # its mean probability in a genre's tracks, from which a content belongs
CEILING = 0.69  # of the confidence, for a track that an unknown genre might also have


class Prediction(NamedTuple):
    probabilities: Array  # track × genre; a row sums to 1 at most, and to 0 if refused
    refusals: dict[int, str]  # by track: why it has no genre

    def place(self, tracks: Array, part: "Prediction") -> None:
        """Fill in the rows `tracks`."""
        self.probabilities[tracks] = part.probabilities
        self.refusals.update((int(tracks[row]), reason) for row, reason in part.refusals.items())


def standardised(vectors: Array, mean: Array, scale: Array) -> Array:
    result: Array = np.clip((vectors - mean) / scale, -OUTLIER, OUTLIER)
    return result


def typicality(scores: Array, projections: Array, lengths: Array) -> Array:
    """Track × 3: the best genre's score, the projection on that genre's centroid, and 1.

    `scores` and `projections` are track × genre. Both are divided by the length of the track's
    vector, since a linear model's scores grow without bound for sound that is far from all.
    """
    best = np.arange(len(scores)), scores.argmax(1)
    both = np.column_stack([scores[best] - scores.mean(1), projections[best]])
    return np.column_stack([both / (lengths[:, None] + 1e-6), np.ones(len(both))])


@dataclass(frozen=True)
class Linear:
    """P(genre | x) = softmax(z · coefficients + bias), for z = standardised(x).

    This always answers, and is all that a file of version 1 holds.
    """

    method: ClassVar[str] = "linear"
    features: ClassVar[FeatureSet] = FULL

    genres: tuple[str, ...]
    mean: Array
    scale: Array
    coefficients: Array  # feature × genre
    bias: Array

    def probabilities(self, vectors: Vectors) -> Array:
        """Track × genre, given that each track is of one of the genres."""
        return _softmax(self.standardised(vectors) @ self.coefficients + self.bias)

    def predict(self, vectors: Vectors) -> Prediction:
        return Prediction(self.probabilities(vectors), {})

    def standardised(self, vectors: Vectors) -> Array:
        return standardised(vectors.rows, self.mean, self.scale)


@dataclass(frozen=True)
class OpenSet(Linear):
    """A linear model that refuses what is not music, or is probably of none of its genres.

    The log odds of being of a known genre are typicality · gate. Below `sure_odds`, which few
    tracks of unknown genres reach, the confidence is held at `CEILING` (a Neyman–Pearson test).
    """

    weights: Array  # of the features, in lengths and projections
    centroids: Array  # feature × genre: the mean of z · weights
    gate: Array
    sure_odds: Array
    contents: Array  # genre × CONTENTS: the mean probabilities of its training tracks

    def predict(self, vectors: Vectors) -> Prediction:
        standard = self.standardised(vectors)
        scores, points = standard @ self.coefficients + self.bias, standard * self.weights
        signs = typicality(scores, points @ self.centroids, np.linalg.norm(points, axis=1))
        odds = signs @ self.gate
        refusals = dict.fromkeys(np.flatnonzero(odds < 0).tolist(), UNLIKE)
        usual = self.contents[scores.argmax(1)] >= USUAL_CONTENT
        usual[:, 0] = True
        foreign = content_model().probabilities(vectors) * ~usual
        for track in np.flatnonzero(1 - foreign.sum(1) < LEAST_MUSIC).tolist():
            refusals[track] = f"{CONTENTS[foreign[track].argmax()]}, not music"
        chances = _softmax(scores)
        ceilings = np.where(odds >= self.sure_odds, 1, CEILING)
        chances *= np.minimum(ceilings / chances.max(1), 1)[:, None]
        chances[list(refusals)] = 0
        return Prediction(chances, refusals)

    def standardised(self, vectors: Vectors) -> Array:
        return standardised(vectors.compensated(), self.mean, self.scale)


@dataclass(frozen=True)
class Nearest:
    """The classic recipe: min-max scaling, then a vote of the `k` nearest training tracks."""

    method: ClassVar[str] = "classic"
    features: ClassVar[FeatureSet] = CLASSIC

    genres: tuple[str, ...]
    lowest: Array
    span: Array
    examples: Array
    labels: Array
    k: int = 5

    def predict(self, vectors: Vectors) -> Prediction:
        return Prediction(self.probabilities(vectors), {})

    def probabilities(self, vectors: Vectors) -> Array:
        votes = np.zeros((len(vectors.rows), len(self.genres)))
        for row, vector in zip(votes, (vectors.rows - self.lowest) / self.span, strict=True):
            distances = np.square(self.examples - vector).sum(1)
            np.add.at(row, self.labels[np.argsort(distances, kind="stable")[: self.k]], 1)
        return votes / min(self.k, len(self.labels))


Model: TypeAlias = Linear | Nearest
METHODS: dict[str, type[Linear] | type[Nearest]] = {"linear": Linear, "classic": Nearest}


def save_model(model: Model, path: Path) -> None:
    arrays = {field.name: getattr(model, field.name) for field in fields(model)}
    arrays.update(version=FORMAT_VERSION, method=model.method, features=model.features.name)
    with replacing(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_model(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_MB << 20:
                raise BandkinError(f"{path}: larger than a model's limit of {MAX_MODEL_MB} MB.")
        with np.load(path, allow_pickle=False) as saved:
            return _model_of(dict(saved), path)
    except FileNotFoundError:
        raise BandkinError(f"{path}: no such file. `bandkin audio train` makes a model.") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, TypeError, LookupError, MemoryError):
        raise BandkinError(
            f"{path}: not a bandkin audio model, or a damaged one. `bandkin audio train` makes one."
        ) from None


@cache
def built_in_model() -> OpenSet:
    return cast(OpenSet, load_model(BUILT_IN / "genres.npz"))


@cache
def content_model() -> Model:
    """Tells music from the other `CONTENTS`, in sound of any length and bandwidth."""
    return load_model(BUILT_IN / "contents.npz")


def _softmax(scores: Array) -> Array:
    """`linalg.softmax` would load SciPy, which takes as long as classifying ten files."""
    shares: Array = np.exp(scores - np.logaddexp.reduce(scores, -1, keepdims=True))
    return shares


def _model_of(arrays: dict[str, Array], path: Path) -> Model:
    if (version := int(arrays.pop("version"))) > FORMAT_VERSION:
        raise BandkinError(
            f"{path} was written by a newer bandkin (model version {version}; this one reads up to"
            f" {FORMAT_VERSION}). Upgrade bandkin, or train the model again."
        )
    kind = METHODS[str(arrays.pop("method"))]
    if "gate" in arrays:
        kind = OpenSet
    genres = tuple(map(str, arrays.pop("genres")))
    if str(arrays.pop("features")) != kind.features.name:
        raise ValueError("unknown features")
    model = kind(genres, **arrays)  # type: ignore[arg-type]
    with np.errstate(all="ignore"):
        trial, _ = model.predict(Vectors.of_full_clips(np.zeros((1, kind.features.width))))
    if trial.shape != (1, len(genres)) or not np.isfinite(trial).all():
        raise ValueError("the arrays do not fit together")
    return model
