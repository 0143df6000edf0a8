"""Fit the network that ranks the default measure's candidates, write its weights, and score it.

python -m benchmarks.similarity_weights [--fit-only] [FOLDER]     FOLDER keeps the stores

The artists fall into four groups by their names. The shipped network learns from the links
within two of them: AllMusic editors' (`olga`) and Spotify's, which come from listening. It does so
with many kinds of evidence and sizes of collection. For the score, five more are fitted, one for
each other pair of groups, and every pair of artists is ranked by one that has seen neither.
The constants here are chosen.
"""

import argparse
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, log_softmax

from analysis.evidence import Evidence, open_evidence
from analysis.features import KINDS, stored_kinds
from analysis.features.similar import HALF_WEIGHT_RANK, described_by_lists
from analysis.features.views import Description
from analysis.knn import formulas
from analysis.knn.kernel import top_products
from analysis.linalg import ranks_in_rows, row_sizes, with_values
from analysis.network import Network, stacked
from analysis.similarity import metrics
from analysis.similarity.fusion import candidate_pairs, describe
from analysis.similarity.items import Items
from benchmarks.fitting import Loss, fit, save
from benchmarks.similarity_truths import judged_store, tf_idf_neighbours, truth_cells
from tests.support.command import ROOT

WEIGHTS = ROOT / "analysis/similarity/weights/ranking.json"
GROUPS, SHIPPED = 4, (0, 2)  # the same half as for genres
TOP = 10
UNITS, PENALTY, STEPS = 12, 2.5e-3, 60
POINTWISE = 0.3  # the weight of the loss that makes scores comparable between artists
# Truth, evidence and weight.
STORES = (
    ("olga", "harvest", 3),
    ("olga", "research", 2),
    ("olga", "both", 3),
    ("spotify", "harvest", 1.5),
)
VARIANT_WEIGHT, VARIANT_ARTISTS = 0.2, 900
SMALL_COLLECTIONS = (*[30] * 12, *[60] * 8, 150, 150, 400)
SMALL_WEIGHT, LONG_LISTS_WEIGHT = 0.1, 1


class Lesson(NamedTuple):
    """Artist × candidate."""

    name: str
    features: dict[str, np.ndarray]
    others: np.ndarray
    truth: sparse.csr_array
    groups: np.ndarray
    weight: float
    popularity: np.ndarray


def lessons(folder: Path) -> Iterator[Lesson]:
    random = np.random.default_rng(0)
    for truth_name, kind, weight in STORES:
        with open_evidence(judged_store(folder, truth_name, kind)) as evidence:
            artists, kinds = evidence.artists, stored_kinds(evidence)
            truth = truth_cells(artists, truth_name)
            groups = np.array([zlib.crc32(n.encode()) % GROUPS for n in artists.names])
            whole = describe(Items(evidence, artists.size, kinds=kinds))
            made = lesson(f"{truth_name}, {kind}", whole, truth, groups[: artists.size], weight)
            yield made
            if kind != "both" or truth_name != "olga":
                continue
            for variant in variants(whole):
                yield lesson("", variant, truth, made.groups, VARIANT_WEIGHT, VARIANT_ARTISTS)
            harvested = {name: whole[name] for name in ("tags", "text")}
            harvested["similar"] = long_lists(evidence)
            yield lesson("", harvested, truth, made.groups, LONG_LISTS_WEIGHT, 2 * VARIANT_ARTISTS)
            for size in SMALL_COLLECTIONS:
                chosen = scenes(truth, size, random)
                used = ("tags", "text", "similar") if random.random() < 0.7 else kinds
                few = describe(Items(evidence, len(chosen), chosen=chosen, kinds=used))
                yield lesson("", few, truth[chosen][:, chosen], groups[chosen], SMALL_WEIGHT)


def variants(whole: dict[str, Description]) -> Iterator[dict[str, Description]]:
    """Each kind alone; and two under other names, for kinds that have no judgments, as sound."""
    yield from ({kind: found} for kind, found in whole.items())
    for kind in ("tags", "playlists"):
        view, links = whole[kind].views[0], whole[kind].links
        renamed = {f"?{name}": pairs for name, pairs in links.items()}
        yield {kind: Description([view._replace(name="?")], renamed)}


def long_lists(evidence: Evidence) -> Description:
    """Lists of 100 from co-listening, as ListenBrainz makes them; the stored ones hold five."""
    played = KINDS["listens"].cached_matrix(evidence).astype(bool)
    played = played.multiply(row_sizes(played)[:, None] >= 3).tocsr()
    played.eliminate_zeros()
    ranks = ranks_in_rows(top_products(played, formulas.cosine, 100, symmetric=True).graph())
    weights = (HALF_WEIGHT_RANK - 1) / (ranks.data + HALF_WEIGHT_RANK - 2)
    return described_by_lists(with_values(ranks, weights), evidence.artists.size)


def scenes(truth: sparse.csr_array, size: int, random: np.random.Generator) -> np.ndarray:
    """A collection as someone might have it: some artists, and a few relatives of each."""
    chosen: set[int] = set()
    while len(chosen) < size:
        artist = int(random.integers(truth.shape[0]))
        chosen |= {artist, *random.permutation(truth[[artist]].indices)[:3].tolist()}
    return np.array(sorted(chosen))


def lesson(
    name: str,
    descriptions: dict[str, Description],
    truth: sparse.csr_array,
    groups: np.ndarray,
    weight: float,
    most: int | None = None,
) -> Lesson:
    pairs = candidate_pairs(descriptions)
    rows = np.arange(len(groups))[:most]
    features = {k: v.astype(np.float16) for k, v in pairs.features(rows).items() if "?" not in k}
    others, popularity = pairs.candidates.others[rows], pairs.of_artists["popularity"]
    return Lesson(name, features, others, truth[rows], groups, weight, popularity)


def rows_of(lesson: Lesson, names: list[str], cells: np.ndarray) -> np.ndarray:
    columns = (np.broadcast_to(lesson.features.get(name, 0), cells.shape) for name in names)
    return stacked([column[cells] for column in columns])


def within(lesson: Lesson, groups: tuple[int, ...]) -> np.ndarray:
    """The pairs with both artists in these groups."""
    inside = np.isin(lesson.groups, groups)
    return inside[: len(lesson.others), None] & inside[lesson.others] & (lesson.others >= 0)


def fitted(all_lessons: list[Lesson], groups: tuple[int, ...]) -> Network:
    names = list(dict.fromkeys(name for each in all_lessons for name in each.features))
    parts = []
    for each in all_lessons:
        seen = within(each, groups)
        right, sizes = metrics.hits_among(each.truth, each.others)[seen], seen.sum(axis=1)
        weights = np.full(len(right), each.weight / max(right.sum(), 50))
        parts.append((rows_of(each, names, seen), right, weights, sizes[sizes > 0]))
    rows, *targets = (np.concatenate(part) for part in zip(*parts, strict=True))
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.02
    # The network has no constant term, so a feature that is always 1 gives it one.
    mean[names.index("one")], spread[names.index("one")] = 0, 0.2
    rows = (rows - mean) / (3 * spread)
    found = fit(names, rows, ranking_loss(*targets), units=UNITS, penalty=PENALTY, steps=STEPS)
    direct, hidden = found.direct / (3 * spread), found.hidden / (3 * spread[:, None])
    direct[names.index("one")] -= mean @ direct
    return Network(names, direct, hidden, found.bias - mean @ hidden, found.output)


def ranking_loss(right: np.ndarray, weights: np.ndarray, sizes: np.ndarray) -> Loss:
    """−log softmax of each right candidate among its artist's (ListNet), plus a logistic loss."""
    starts = np.cumsum(sizes) - sizes
    weights = weights / (weights @ right)
    wanted = np.add.reduceat(weights * right, starts)

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(scores.clip(max=30), dtype=np.float64) + 1e-30
        totals = np.add.reduceat(odds, starts)
        value = wanted @ np.log(totals) - (weights * right) @ scores
        slope = odds * np.repeat(wanted / totals, sizes) - weights * right
        each = POINTWISE * weights
        value += each @ (np.logaddexp(0, scores) - right * scores)
        return float(value), (slope + each * (expit(scores) - right)).astype(np.float32)

    return loss


def cross_fitted(lesson: Lesson, networks: dict[tuple[int, ...], Network]) -> np.ndarray:
    """The best candidates, each pair scored by a network that has seen neither artist.

    Networks differ in the level that they give an artist, so each one's scores are first made
    log-probabilities among that artist's candidates.
    """
    scores = np.full(lesson.others.shape, -np.inf, np.float32)
    features = defaultdict(lambda: np.zeros((1, 1)), lesson.features)
    for groups, network in networks.items():
        cells = within(lesson, tuple({*range(GROUPS)} - {*groups}))
        own = np.where(lesson.others >= 0, network.score(features), -30)
        scores[cells] = log_softmax(own, axis=1)[cells]
    return np.take_along_axis(lesson.others, np.argsort(-scores, axis=1)[:, :TOP], axis=1)


def figures(lesson: Lesson, ranked: np.ndarray) -> str:
    """Also the precision that comes from the less known half of the artists, as neighbours."""
    hits = metrics.hits_among(lesson.truth, ranked)[row_sizes(lesson.truth) > 0]
    popularity = lesson.popularity[ranked]
    obscure = hits & (popularity < 0.5)[row_sizes(lesson.truth) > 0]
    return (
        f"precision {hits.mean():.4f}, from the less known half {obscure.mean():.4f};"
        f" popularity {popularity[ranked >= 0].mean():.2f}"
    )


def main(folder: Path, *, fit_only: bool) -> None:
    all_lessons = list(lessons(folder))
    networks = {SHIPPED: fitted(all_lessons, SHIPPED)}
    save(networks[SHIPPED], WEIGHTS)
    if fit_only:
        return
    for groups in combinations(range(GROUPS), 2):
        if groups not in networks:
            networks[groups] = fitted(all_lessons, groups)
    named = (each for each in all_lessons if each.name)
    for (truth, kind, _), each in zip(STORES, named, strict=True):
        with open_evidence(judged_store(folder, truth, kind)) as evidence:
            peer = tf_idf_neighbours(evidence, each.truth, TOP)
        linked = each.popularity[each.truth.indices].mean()
        print(f"{each.name:18} true links      popularity {linked:.2f}")
        print(f"{each.name:18} TF-IDF cosine   {figures(each, peer)}")
        print(f"{each.name:18} candidates only {figures(each, each.others[:, :TOP])}")
        print(f"{each.name:18} ranked, unseen  {figures(each, cross_fitted(each, networks))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit-only", action="store_true")
    parser.add_argument("folder", nargs="?", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.folder or Path(scratch), fit_only=options.fit_only)
