"""Judgments of who is like whom, stores for their artists, and the peer to beat."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from analysis.evidence import Evidence
from analysis.features import KINDS, stored_kinds
from analysis.knn import formulas
from analysis.knn.kernel import top_products
from analysis.linalg import unit_rows, with_idf
from analysis.similarity.evaluation import truth_of
from analysis.similarity.metrics import hits_among
from analysis.text.bags import cached_bags
from benchmarks.common import DATA
from benchmarks.evidence import _fold, _rows, build_evidence
from crawler.files.labels import read_judgments
from crawler.identity.artists import Artists

HARVESTED = (
    "musicbrainz_tags/artist_tags",
    "dbpedia_genres/artist_tags",
    "lastfm_similar/similar",
)


@cache
def judgments(name: str) -> list[tuple[str, str]]:
    """`olga`, or `spotify`: its related artists, both ways, that a harvest knows and olga lacks."""
    if name == "olga":
        return list(read_judgments(DATA / "olga/similar.tsv"))
    known = {artist for file in HARVESTED for artist in _rows(file)}
    known -= {_fold(artist) for artist, _ in judgments("olga")}
    pairs = {
        (row["artist"], row["similar"])
        for artist, rows in _rows("spotify_related/similar").items()
        for row in rows
        if artist in known and _fold(row["similar"]) in known
    }
    return sorted(pairs | {(b, a) for a, b in pairs})


def judged_store(folder: Path, truth: str, kind: str) -> dict[str, object]:
    place = folder / f"{truth}-{kind}"
    if not place.exists():
        build_evidence(place, sorted({a for pair in judgments(truth) for a in pair}), kind)
    return {"state": str(place / "state")}


def truth_cells(artists: Artists, truth: str) -> sparse.csr_array:
    return truth_of(artists, judgments(truth), of_genres=False).cells


def tf_idf_neighbours(evidence: Evidence, truth: sparse.csr_array, top: int) -> np.ndarray:
    """TF-IDF cosine on the same evidence, in whichever of four forms best matches the truth.

    The kinds stand side by side, as they are or each of length 1, with or without the words of
    the artist's own article.
    """
    matrices = [KINDS[kind].cached_rows(evidence) for kind in stored_kinds(evidence)]
    matrices.append(cached_bags(evidence).article)
    weighted = [with_idf(matrix.astype(np.float32).log1p()) for matrix in matrices]
    tried = (
        top_products(sparse.hstack(used, format="csr"), formulas.cosine, top, symmetric=True).others
        for parts in (weighted, list(map(unit_rows, weighted)))
        for used in (parts, parts[:-1])
    )
    return max(tried, key=lambda ranked: hits_among(truth, ranked).sum())
