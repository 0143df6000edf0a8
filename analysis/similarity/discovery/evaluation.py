"""Recommenders side by side, at finding listens that are hidden from them."""

import time
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.features import KINDS
from analysis.linalg import column_sizes, row_blocks, row_sizes, with_values
from analysis.similarity import metrics
from analysis.similarity.discovery.models import ListModel
from analysis.similarity.discovery.recommender import recommender
from analysis.table import Table
from crawler.errors import BandkinError

HIDDEN_SHARE = 0.2  # chosen
FEWEST_ARTISTS = 10  # of a listener who is tested
MOST_TESTED = 5_000
HITS = 100
# The best settings that were found for ALS on HetRec's Last.fm listens.
ALS = {"factors": 64, "regularization": 60, "alpha": 10}

Ranked = NDArray[np.int32]


def compare_recommenders(
    evidence: Evidence, kinds: Sequence[str], novelty: float, top: int, seed: int
) -> Table:
    """A row each for the default recommender, plain ALS and popularity."""
    shown, hidden = hide_listens(KINDS["listens"].cached_matrix(evidence).T.tocsr(), seed)
    tested = np.flatnonzero(row_sizes(hidden))
    if not len(tested):
        raise BandkinError(
            f"No listener has played {FEWEST_ARTISTS} artists, so none can be tested."
        )
    listeners, tastes, top = column_sizes(shown), shown[tested], min(top, shown.shape[1])
    by_popularity = np.argsort(-listeners, kind="stable").astype(np.int32)

    def blend() -> Ranked:
        model = recommender(evidence, kinds, plays=shown.T.tocsr())
        everyone = np.ones(shown.shape[1], np.bool_)
        return model.offers(ListModel.damped(tastes), everyone, novelty, top).others

    methods: dict[str, Callable[[], Ranked]] = {
        "bandkin": blend,
        "als": lambda: _als(shown, tested, top),
        "popularity": lambda: _most_popular(tastes, by_popularity, top),
    }
    rows = []
    for name, method in methods.items():
        started = time.process_time()
        ranked = method()
        seconds, offers = time.process_time() - started, ranked[ranked >= 0]
        found = metrics.hits_among(hidden[tested], ranked).sum(axis=1)
        recalls = found / row_sizes(hidden)[tested]
        rows.append(
            {
                "method": name,
                "recall": float(recalls.mean()),
                "error": float(recalls.std() / len(tested) ** 0.5),
                **{k: float(v) for k, v in metrics.judged(hidden[tested], ranked, top).items()},
                "hits": int(np.isin(offers, by_popularity[:HITS]).sum()) / max(len(offers), 1),
                "artists": len(np.unique(offers)),
                "listeners": len(tested),
                "seconds": round(seconds, 2),
            }
        )
    return Table("recommend_evaluation", {name: [row[name] for row in rows] for name in rows[0]})


def hide_listens(plays: sparse.csr_array, seed: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Listener × artist, split in two: shown, and a random fifth of the tested listeners' cells."""
    random, sizes = np.random.default_rng(seed), row_sizes(plays)
    is_hidden = random.random(plays.nnz) < HIDDEN_SHARE
    is_tested = np.zeros(len(sizes), np.bool_)
    is_tested[random.permutation(np.flatnonzero(sizes >= FEWEST_ARTISTS))[:MOST_TESTED]] = True
    is_hidden &= np.repeat(is_tested, sizes)
    shown, hidden = (
        with_values(plays, plays.data * part).copy() for part in (~is_hidden, is_hidden)
    )
    shown.eliminate_zeros()
    hidden.eliminate_zeros()
    return shown, hidden


def _als(shown: sparse.csr_array, tested: NDArray[np.intp], top: int) -> Ranked:
    """Implicit ALS (Hu, Koren and Volinsky 2008) on who played whom."""
    from implicit.cpu.als import AlternatingLeastSquares

    played = sparse.csr_matrix(with_values(shown, np.ones(shown.nnz, np.float32)))
    model = AlternatingLeastSquares(**ALS, random_state=0)
    model.fit(played, show_progress=False)
    return np.asarray(model.recommend(tested, played[tested], N=top)[0], np.int32)


def _most_popular(tastes: sparse.csr_array, by_popularity: Ranked, top: int) -> Ranked:
    enough = by_popularity[: top + row_sizes(tastes).max()]
    blocks = []
    for rows in row_blocks(tastes.shape[0], len(enough)):
        is_played = tastes[rows][:, enough].toarray() > 0
        blocks.append(enough[np.argsort(is_played, axis=1, kind="stable")[:, :top]])
    return np.concatenate(blocks)
