"""The default measure: every kind of evidence in one score.

1. Each kind gives views, a short vector for each artist, and links between pairs.
2. What a kind knows little about is imputed from the other kinds, and the views are joined.
3. A candidate's score is the product of two artists' vectors plus their links.
4. A fitted network ranks the best candidates again, by each view and link and by how their
   neighbourhoods agree.
"""

from collections.abc import Mapping

import numpy as np

from analysis.features import KINDS
from analysis.features.views import Description
from analysis.knn.ranking import Neighbours
from analysis.linalg import row_blocks
from analysis.network import Network, fitted_network
from analysis.similarity.fusion.candidates import best_candidates
from analysis.similarity.fusion.embedding import joint_embedding
from analysis.similarity.fusion.pairs import CANDIDATES, Pairs
from analysis.similarity.items import Items
from crawler.progress import progress

PAIRS_AT_ONCE = 1 << 16
DIGITS = 4  # of the log odds; beyond them lies the noise of adding up


def fused(items: Items, top: int) -> Neighbours:
    if items.size < 2:
        return Neighbours.empty(items.size, top)
    pairs = candidate_pairs(describe(items), max(top, CANDIDATES))
    return ranked(pairs, fitted_network("analysis.similarity", "ranking"), top)


def describe(items: Items) -> dict[str, Description]:
    descriptions = {}
    with progress("Weighing the evidence", len(items.kinds)) as task:
        for kind in items.kinds:
            task.note = kind
            descriptions[kind] = KINDS[kind].describe(items)
            task.done += 1
    return descriptions


def candidate_pairs(descriptions: Mapping[str, Description], top: int = CANDIDATES) -> Pairs:
    embedding = joint_embedding(list(descriptions.values()))
    return Pairs(descriptions, embedding, best_candidates(embedding.vectors, embedding.links, top))


def ranked(pairs: Pairs, network: Network, top: int) -> Neighbours:
    """A score is the logistic of the network's output, so it lies between 0 and 1."""
    others = pairs.candidates.others
    found = Neighbours.empty(len(others), top)
    with progress("Ranking", len(others)) as task:
        for rows in row_blocks(len(others), others.shape[1], PAIRS_AT_ONCE):
            odds = np.exp(network.score(pairs.features(rows)).round(DIGITS).clip(-30, 30))
            found.fill(rows, others[rows], odds / (1 + odds) * (others[rows] >= 0))
            task.done += len(rows)
    return found
