"""The published tag methods and the vote. Scores are collection × label; the largest wins."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.evidence import Evidence
from analysis.genres.arrays import best_of
from analysis.linalg import Floats, matrix_of, ranks_in_rows, shares_of
from analysis.tags import CleanTags, origin_tags, tag_key
from analysis.tags.cleaning import uncorrected_tags
from analysis.tags.labels import Labels
from crawler.errors import BandkinError

TRACKS_TO_CONFIRM = 2
TIE_BREAK = 1e-5


def top_tag(evidence: Evidence, labels: Labels) -> Floats:
    """The genre of the artist's highest genre tag (Geleijnse's Last.fm variant).

    A subgenre counts as its nearest label. Between equal tags, the label with more tags wins.
    """
    tags = uncorrected_tags(evidence)
    return _highest(tags.weights[: evidence.artists.size], tags, labels)


def top_tag_of_tracks(evidence: Evidence, labels: Labels) -> Floats:
    """`top_tag` with track filtering: a tag counts if two of the artist's tracks carry it too.

    An artist none of whose tracks has tags keeps all of its own.
    """
    tags, size = uncorrected_tags(evidence), evidence.artists.size
    by_origin = list(_on_tracks(evidence, tags))
    if not by_origin:
        raise BandkinError(
            'Track filtering needs tags of tracks. Add "tracks" to `fetch` in'
            " [sources.lastfm] and run `bandkin harvest`, or import tags with a track column."
        )
    carried = sum(by_origin[1:], by_origin[0])
    unchecked = sparse.diags_array((carried.sum(axis=1) == 0).astype(np.float32))
    kept = tags.weights * (carried >= TRACKS_TO_CONFIRM) + unchecked @ tags.weights
    return _highest(kept[:size], tags, labels)


def tag_rank(evidence: Evidence, labels: Labels) -> Floats:
    """jWebMiner's Last.fm score: L(a, g) = (1 / rank of g among a's tags) / Σ_g (1 / rank).

    Only a tag that names the label counts (jWebMiner 2).
    """
    tags = uncorrected_tags(evidence)
    ranks = ranks_in_rows(tags.weights[: evidence.artists.size]).power(-1.0)
    return shares_of(_largest_per_label(ranks, labels.named_by(tags.entries)))


def majority_vote(scores: Floats, neighbours: NDArray[np.int32]) -> Floats:
    """Votes for the initial genres of an artist and its neighbours (Geleijnse & Korst 2006).

    A tie goes to the genre met first, starting at the artist. No true label is used.
    """
    initial = np.append(best_of(scores), -1)  # so a missing neighbour, -1, has no genre
    ballots = initial[np.column_stack([np.arange(len(scores)), neighbours])]
    votes, earliness = np.zeros_like(scores), np.zeros_like(scores)
    for place in reversed(range(ballots.shape[1])):
        voters = np.flatnonzero(ballots[:, place] >= 0)
        votes[voters, ballots[voters, place]] += 1
        earliness[voters, ballots[voters, place]] = ballots.shape[1] - place
    return votes * (1 + TIE_BREAK * earliness)


def _highest(weights: sparse.csr_array, tags: CleanTags, labels: Labels) -> Floats:
    belongs = labels.holding(tags.entries)
    totals = (weights @ belongs).toarray()
    return _largest_per_label(weights, belongs) * (1 + TIE_BREAK * shares_of(totals))


def _largest_per_label(weights: sparse.csr_array, belongs: sparse.csr_array) -> Floats:
    largest = np.zeros((weights.shape[0], belongs.shape[1]), np.float32)
    cells = weights.tocoo()
    labelled = belongs[cells.col].tocoo()
    np.maximum.at(largest, (cells.row[labelled.row], labelled.col), cells.data[labelled.row])
    return largest


def _on_tracks(evidence: Evidence, tags: CleanTags) -> Iterator[sparse.csr_array]:
    """For each origin, how many tracks carry a tag, in the columns of the artists' tags."""
    column_of = {tag_key(name): column for column, name in enumerate(tags.tags)}
    for counted in origin_tags(evidence, of_tracks=True).values():
        columns = np.array([column_of.get(tag_key(name), -1) for name in counted.tags], np.intp)
        cells = counted.weights.tocoo()
        shared = columns[cells.col] >= 0
        rows, moved = cells.row[shared], columns[cells.col[shared]]
        yield matrix_of(cells.data[shared], rows, moved, tags.weights.shape)
