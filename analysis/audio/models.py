"""Fitted models, and their file: a NumPy archive of plain arrays, so loading runs no code."""

import zipfile
import zlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import ClassVar, TypeAlias

import numpy as np

from analysis.audio.features import CLASSIC, FULL, FeatureSet
from analysis.audio.features.arrays import Array
from crawler.atomic import replacing
from crawler.errors import BandkinError

FORMAT_VERSION = 1
MAX_MODEL_MB = 256
BUILT_IN = Path(__file__).with_name("builtin")
OUTLIER = 3.5  # standard deviations; no feature counts for more


def standardised(vectors: Array, mean: Array, scale: Array) -> Array:
    result: Array = np.clip((vectors - mean) / scale, -OUTLIER, OUTLIER)
    return result


@dataclass(frozen=True)
class Linear:
    """P(genre | x) = softmax(standardised(x) · coefficients + bias)."""

    method: ClassVar[str] = "linear"
    features: ClassVar[FeatureSet] = FULL

    genres: tuple[str, ...]
    mean: Array
    scale: Array
    coefficients: Array  # feature × genre
    bias: Array

    def probabilities(self, vectors: Array) -> Array:
        scores = standardised(vectors, self.mean, self.scale) @ self.coefficients
        scores += self.bias  # `linalg.softmax` would load SciPy, which takes as long as the rest
        shares: Array = np.exp(scores - np.logaddexp.reduce(scores, -1, keepdims=True))
        return shares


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

    def probabilities(self, vectors: Array) -> Array:
        votes = np.zeros((len(vectors), len(self.genres)))
        for row, vector in zip(votes, (vectors - self.lowest) / self.span, strict=True):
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
def built_in_model() -> Model:
    return load_model(BUILT_IN / "genres.npz")


def _model_of(arrays: dict[str, Array], path: Path) -> Model:
    if (version := int(arrays.pop("version"))) > FORMAT_VERSION:
        raise BandkinError(
            f"{path} was written by a newer bandkin (model version {version}; this one reads up to"
            f" {FORMAT_VERSION}). Upgrade bandkin, or train the model again."
        )
    kind = METHODS[str(arrays.pop("method"))]
    genres = tuple(map(str, arrays.pop("genres")))
    if str(arrays.pop("features")) != kind.features.name:
        raise ValueError("unknown features")
    model = kind(genres, **arrays)  # type: ignore[arg-type]
    trial = model.probabilities(np.zeros((1, kind.features.width)))
    if trial.shape != (1, len(genres)) or not np.isfinite(trial).all():
        raise ValueError("the arrays do not fit together")
    return model
