"""A small neural network that scores rows of named features, with its weights in a JSON file."""

from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from analysis.linalg import Floats

FORMAT_VERSION = 1

Features = Mapping[str, NDArray[Any]]  # arrays that broadcast to one shape


class Network(NamedTuple):
    """score(x) = x · direct + tanh(x · hidden + bias) · output."""

    features: list[str]
    direct: Floats  # feature
    hidden: Floats  # feature × unit
    bias: Floats  # unit
    output: Floats  # unit

    def score(self, features: Features) -> Floats:
        rows = stacked([features[name] for name in self.features])
        flat = rows.reshape(-1, len(self.features))
        scores = flat @ self.direct + np.tanh(flat @ self.hidden + self.bias) @ self.output
        return np.asarray(scores.reshape(rows.shape[:-1]), np.float32)


def stacked(columns: list[NDArray[Any]]) -> Floats:
    """… × feature."""
    return np.moveaxis(np.array(np.broadcast_arrays(*columns), np.float32), 0, -1)


@cache
def fitted_network(package: str, name: str) -> Network:
    """From the folder `weights` of a package. A script in benchmarks/ writes it."""
    saved = orjson.loads(resources.files(package).joinpath(f"weights/{name}.json").read_bytes())
    assert saved["version"] == FORMAT_VERSION
    by_feature = np.array(list(saved["features"].values()), np.float32)
    bias, output = np.array([saved["bias"], saved["output"]], np.float32)
    return Network(list(saved["features"]), by_feature[:, 0], by_feature[:, 1:], bias, output)
