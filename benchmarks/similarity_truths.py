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
    """The sum of the TF-IDF cosines of each kind and of the words of the artist's own article.

    Playlists and listens are each left out where that better matches the truth.
    """
    matrices = {kind: KINDS[kind].cached_rows(evidence) for kind in stored_kinds(evidence)}
    matrices["article"] = cached_bags(evidence).article
    units = {
        name: unit_rows(with_idf(m.astype(np.float32).log1p())) for name, m in matrices.items()
    }
    choices = dict.fromkeys(
        tuple(name for name in units if name not in left_out)
        for left_out in ((), ("playlists",), ("listens",), ("playlists", "listens"))
    )
    joined = (sparse.hstack([units[name] for name in used], format="csr") for used in choices)
    tried = (top_products(rows, formulas.product, top, symmetric=True).others for rows in joined)
    return max(tried, key=lambda ranked: hits_among(truth, ranked).sum())
