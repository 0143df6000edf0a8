"""Fitting an `analysis.network.Network` by penalised maximum likelihood."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import optimize
from scipy.special import expit

from analysis.network import FORMAT_VERSION, Network

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # of the scores: its value and gradient


def fit(
    names: list[str], rows: np.ndarray, loss: Loss, *, units: int, penalty: float, steps: int
) -> Network:
    """L-BFGS from a seeded start, with an L2 `penalty`. `rows` is row × feature."""
    count = len(names)

    def network_of(weights: np.ndarray) -> Network:
        cuts = np.cumsum([count, count * units, units])
        direct, hidden, bias, output = np.split(weights.astype(np.float32), cuts)
        return Network(names, direct, hidden.reshape(count, units), bias, output)

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        _, direct, hidden, bias, output = network_of(weights)
        active = np.tanh(rows @ hidden + bias)
        value, slope = loss(rows @ direct + active @ output)
        inner = (1 - active**2) * slope[:, None]
        parts = (slope @ rows, rows.T @ inner * output, inner.sum(axis=0) * output, slope @ active)
        gradient = np.concatenate([part.ravel() for part in parts])
        return value + penalty / 2 * weights @ weights, gradient + penalty * weights

    spreads = np.repeat([0, 0.3, 0, 0.1], [count, count * units, units, units])
    start = np.random.default_rng(0).normal(size=len(spreads)) * spreads
    found = optimize.minimize(
        objective, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}
    )
    return network_of(found.x.round(3))


def choice_loss(sizes: np.ndarray, accepted: np.ndarray, weights: np.ndarray) -> Loss:
    """−Σ weight · log P(an accepted row), under a softmax over each run of `sizes` rows."""
    starts = np.cumsum(sizes) - sizes
    weights, accepted = (weights / weights.sum()).astype(np.float32), accepted.astype(np.float32)

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        total = np.add.reduceat(odds, starts)
        right = np.add.reduceat(odds * accepted, starts) + 1e-20
        slope = np.repeat(weights / total, sizes) - accepted * np.repeat(weights / right, sizes)
        return -float(weights @ np.log(right / total)), odds * slope

    return loss


def logistic_loss(is_right: np.ndarray) -> Loss:
    right = is_right.astype(np.float32)

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        value = np.mean(np.logaddexp(0, scores) - right * scores, dtype=np.float64)
        return float(value), (expit(scores) - right) / len(right)

    return loss


def save(network: Network, file: Path) -> None:
    """A line for each feature: its direct weight, then its weight in each hidden unit."""

    def listed(weights: np.ndarray) -> str:
        return json.dumps([round(weight, 3) for weight in weights.tolist()])

    by_feature = zip(
        network.features, np.column_stack([network.direct, network.hidden]), strict=True
    )
    features = ",\n".join(f"    {json.dumps(name)}: {listed(row)}" for name, row in by_feature)
    file.write_text(
        f'{{\n  "version": {FORMAT_VERSION},\n  "features": {{\n{features}\n  }},\n'
        f'  "bias": {listed(network.bias)},\n  "output": {listed(network.output)}\n}}\n',
        "utf-8",
    )
