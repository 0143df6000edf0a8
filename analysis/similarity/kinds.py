"""The kinds of evidence, each as a matrix with a row for every artist."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analysis.audio import evidence as audio
from analysis.counts import Hits, has_hits, hit_pairs
from analysis.evidence import Evidence, per_evidence
from analysis.evidence.matrices import listens, similar_lists
from analysis.evidence.playlists import playlists
from analysis.linalg import first_rows, row_sizes
from analysis.tags import clean_tags
from analysis.text import RULES_VERSION, mentions
from crawler.errors import BandkinError, choose


class Kind(NamedTuple):
    is_stored: Callable[[Evidence], object]
    vectors: Callable[[Evidence], sparse.csr_array]  # boolean where there are no weights
    remedy: str


def _in_table(table: str) -> Callable[[Evidence], object]:
    return lambda evidence: evidence.origins(table)


def _tags(evidence: Evidence) -> sparse.csr_array:
    return clean_tags(evidence).weights


@per_evidence
def _text(evidence: Evidence) -> sparse.csr_array:
    return mentions(evidence).matrix()


@per_evidence
def stored_hits(evidence: Evidence) -> Hits:
    hits = hit_pairs(evidence)
    assert hits is not None  # `stored_kinds` has checked
    return hits


def _audio(evidence: Evidence) -> sparse.csr_array:
    sound = audio.artist_sound(evidence)
    vectors = np.zeros((len(evidence.artists), sound.vectors.shape[1]), np.float32)
    vectors[sound.artists] = sound.vectors
    return sparse.csr_array(vectors)


def _similar(evidence: Evidence) -> sparse.csr_array:
    """A service's list for an artist is a list that holds the artist and its neighbours."""
    lists = []
    for scores in similar_lists(evidence).values():
        with_owners = scores.astype(bool) + sparse.eye_array(scores.shape[0], dtype=bool)
        lists.append(with_owners[row_sizes(scores) > 0].T)
    return sparse.hstack(lists, format="csr")


KINDS = {
    "tags": Kind(_in_table("tags"), _tags, "`bandkin harvest` or `bandkin import tags FILE`"),
    "playlists": Kind(
        _in_table("playlists"), lambda e: playlists(e).holders, "`bandkin import playlists FILE`"
    ),
    "listens": Kind(
        _in_table("listens"), lambda e: listens(e).plays, "`bandkin import listens FILE`"
    ),
    "text": Kind(_in_table("documents"), _text, "`bandkin import documents PATH`"),
    "hits": Kind(has_hits, lambda e: stored_hits(e).counts, "`bandkin counts --pairs`"),
    "similar": Kind(_in_table("similar"), _similar, "`bandkin harvest`"),
    "audio": Kind(audio.has_sound, _audio, "`bandkin import audio FOLDER`"),
}
# The kinds whose columns are lists of artists: those with a tag, in a playlist, in a document…
LISTS = ("tags", "playlists", "listens", "text", "similar")


def made_from(evidence: Evidence) -> object:
    """A cache key for whatever is derived from these matrices."""
    return evidence.revision, evidence.config.tags, evidence.config.profiles, RULES_VERSION


def stored_kinds(evidence: Evidence, asked: Iterable[str] | None = None) -> list[str]:
    """The kinds that were asked for, which must be stored; by default all that are."""
    wanted = {name: choose("kind of evidence", name, KINDS) for name in asked or ()}
    for name, kind in wanted.items():
        if not kind.is_stored(evidence):
            raise BandkinError(f"No {name} evidence is stored. Get some with {kind.remedy}.")
    found = [
        n for n, kind in KINDS.items() if (n in wanted if wanted else kind.is_stored(evidence))
    ]
    if not found:
        raise BandkinError("No evidence is stored. Run `bandkin harvest` or `bandkin import`.")
    return found


def collection_vectors(evidence: Evidence, kind: str) -> sparse.csr_array:
    return first_rows(KINDS[kind].vectors(evidence), evidence.artists.size)
