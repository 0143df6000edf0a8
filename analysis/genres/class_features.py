"""The features by which the default method scores a class for an artist."""

from collections.abc import Iterator

import numpy as np

from analysis.genres.inputs import GRAPHS, VOTES, Inputs, pooled
from analysis.linalg import Floats, Numbers, row_blocks, shares_of
from analysis.network import Features

# Chosen.
PSEUDO_ARTISTS = 1.0  # in every family, so that a small collection says little about sizes
LIFT_FLOOR = 0.1  # no source can veto a family
BLOCK_CELLS = 1 << 15  # the features of a block stay in the processor's cache


def feature_blocks(
    inputs: Inputs, own: Floats, propagated: dict[str, Floats]
) -> Iterator[tuple[Numbers, Features]]:
    """Blocks of the collection's rows, with their features as arrays of row × class.

    With s a source's shares summed by family, and u their smoothed mean over the collection,
    lift(a, f) = log( s(a, f) / u(f) + LIFT_FLOOR + 1 − Σ_f s(a, f) ), which is near 0 without
    evidence. The constant factors bring the features to about one scale.
    """
    classes = inputs.classes
    sources = inputs.shares | pooled(list(propagated.items()), GRAPHS)

    def usual(shares: Floats) -> Floats:
        totals = shares.sum(axis=0, keepdims=True, dtype=np.float64) @ classes.to_families
        return shares_of(totals + PSEUDO_ARTISTS)[:, classes.family]

    def of_family(shares: Floats) -> Floats:
        return np.asarray((shares @ classes.to_families)[:, classes.family])

    means = {source: usual(shares) for source, shares in sources.items()}
    constant = {
        "family size": np.log(usual(own)) / 3 + 1,
        "is narrow": classes.is_narrow,
        "classes in family": np.log(np.bincount(classes.family))[classes.family] / 2,
    }
    for rows in row_blocks(inputs.size, len(classes), BLOCK_CELLS):
        nothing = np.zeros((len(rows), len(classes)), np.float32)
        block = {s: sources[s][rows] if s in sources else nothing for s in (*VOTES, *GRAPHS)}
        totals = {source: shares.sum(axis=1, keepdims=True) for source, shares in block.items()}
        features = constant | {
            "strength": np.sum([*totals.values()], axis=0) / 5,
            "own": of_family(own[rows]),
        }
        for source, shares in block.items():
            family = features[f"{source}: family"] = of_family(shares)
            lift = family / means.get(source, 1) + (LIFT_FLOOR + 1 - np.minimum(totals[source], 1))
            features[f"{source}: lift"] = np.log(lift) / 2

        # Inside a family. All of these are 0 for a class that is alone in it.
        parts = {s: block[s] for s in ("tags", "own article", "whole article", "shared tags")}
        parts["other documents"] = block["nearby words"] + block["document topics"]
        parts["neighbours"] = shares_of(sum((block[source] for source in GRAPHS[1:]), nothing), 0.2)
        for source, shares in parts.items():
            family = of_family(shares)
            features[f"{source}: rest of family"] = family - shares
            part = (np.sqrt(shares) - np.sqrt(family)) / np.sqrt(family + 0.05)
            features[f"{source}: part of family"] = part
        direct = shares_of(2 * block["tags"] + block["own article"], 0.1)
        features["narrower classes"] = narrower = direct @ classes.to_ancestors
        features["narrower classes, root"] = np.sqrt(narrower)
        features["broader classes"] = direct @ classes.to_ancestors.T
        features["narrower in other families"] = np.sqrt(direct @ classes.to_other_roots)
        both = direct * (of_family(direct) @ classes.to_other_roots.T)
        features["with its other families"] = 2 * np.sqrt(both)
        features["log part of family"] = np.log((direct + 0.02) / (of_family(direct) + 0.02)) / 2
        yield rows, features
