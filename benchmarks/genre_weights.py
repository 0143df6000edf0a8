"""Fit the default genre method's weights: `python -m benchmarks.genre_weights`.

Only the AllMusic artists whose name has an even CRC-32 lend their labels. They count in the whole
collection, where one genre holds half, and in a small one with even genres; each with all the
evidence, with text alone and with tags alone.
"""

import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import optimize
from scipy.special import log_softmax

from analysis.evidence import open_evidence
from analysis.genres import fusion
from analysis.genres.given import known_labels, labels_for
from benchmarks.common import DATA
from benchmarks.evidence import build_evidence
from crawler.files.labels import Label, read_labels

REGIMES = (("tags", "text", "playlists", "listens"), ("text",), ("tags",))
PER_GENRE = 40
PRIOR_SHARE, PRIOR_LIFT, PRIOR_SIZE, PRIOR_STRENGTH = 3, 0.8, 1, 1e-3
ROUNDS = 3


def is_fitted_to(row: Label) -> bool:
    return zlib.crc32(row.artist.encode()) % 2 == 0


def first_of_each_genre(rows: list[Label], count: int) -> list[Label]:
    by_genre = defaultdict(list)
    for row in sorted(rows, key=lambda row: zlib.crc32(row.artist.encode())):
        by_genre[row.label].append(row)
    return [row for same in by_genre.values() for row in same[:count]]


def load(collection: list[Label], taught: list[Label]) -> list[tuple[fusion.Inputs, np.ndarray]]:
    with tempfile.TemporaryDirectory() as folder:
        config = build_evidence(Path(folder), [row.artist for row in collection], "research")
        with open_evidence(config) as evidence:
            labels = labels_for(evidence, None, collection)
            known = known_labels(evidence, labels, taught)
            return [(fusion.inputs_of(evidence, labels, kinds, None), known) for kinds in REGIMES]


def terms(inputs: fusion.Inputs, sources: list[str]) -> np.ndarray:
    """Artist × label × weight: what each weight multiplies, given the present beliefs."""
    fused = fusion.fuse(inputs)
    shares = {vote.source: vote.shares for vote in inputs.votes} | fused.propagated
    sizes = np.log(fusion.usual(fused.distributions[: inputs.size]))
    said = {source: (share, fusion.lift(share)) for source, share in shares.items()}
    columns = [term for source in sources for term in said.get(source, (0, 0))]
    stacked = np.stack(np.broadcast_arrays(*columns, sizes), axis=-1)
    heard = sum(shares.values()).sum(axis=1)[:, None, None]
    return stacked * (heard > 0) / (1 + heard) ** fusion.OVERLAP


def loss(weights, prior, examples):
    value = PRIOR_STRENGTH / 2 * np.square(weights - prior).sum()
    slope = PRIOR_STRENGTH * (weights - prior)
    for features, truth in examples:
        logs = log_softmax(features @ weights, axis=1)
        right = np.eye(logs.shape[1])[truth]
        value -= (logs * right).sum() / len(truth) / len(examples)
        slope += np.tensordot(np.exp(logs) - right, features, 2) / len(truth) / len(examples)
    return value, slope


def main() -> None:
    everyone = read_labels(DATA / "allmusic/genres.tsv")
    taught = list(filter(is_fitted_to, everyone))
    even = first_of_each_genre(taught, PER_GENRE)
    collections = load(everyone, taught) + load(even, even)
    inputs = collections[0][0]
    sources = [part.source for part in (*inputs.votes, *inputs.graphs)]
    weights = prior = np.array([PRIOR_SHARE, PRIOR_LIFT] * len(sources) + [PRIOR_SIZE])
    for _ in range(ROUNDS):
        fusion.WEIGHTS.update(
            zip(sources, map(fusion.Weight._make, weights[:-1].reshape(-1, 2)), strict=True)
        )
        fusion.SIZE_WEIGHT = weights[-1]
        examples = [(terms(i, sources)[known >= 0], known[known >= 0]) for i, known in collections]
        bounds = [(0, None)] * len(prior)
        weights = optimize.minimize(loss, weights, (prior, examples), jac=True, bounds=bounds).x
    for source, (share, lift) in zip(sources, weights[:-1].reshape(-1, 2), strict=True):
        print(f'"{source}": Weight({share:.1f}, {lift:.1f}),')
    print(f"SIZE_WEIGHT = {weights[-1]:.2f}")


if __name__ == "__main__":
    main()
