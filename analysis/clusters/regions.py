"""Regions, the broad clusters: one for each broad genre that the collection has.

Where the evidence names no genres, or one genre is most of the collection, fine clusters are
merged by Ward's rule instead. The constants here are chosen.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.clusters import grouping
from analysis.clusters.descriptions import Descriptions
from analysis.clusters.vectors import smoothed, walk_step
from analysis.evidence import Evidence
from analysis.genres import Recipe, classify
from analysis.linalg import Floats, Numbers, row_sizes, shares_of

SMOOTHING, HALF_SMOOTHED_AT = 0.65, 200  # in a small collection the nearest artists are not near
SIZE_LIMITS = 0.07, 0.3  # of a genre's share of the collection, as a divisor
LIKELY = 0.3  # the probability from which an artist counts as being of a genre
WELL_ATTESTED = 10  # tags, playlists, listeners or documents
WELL_DESCRIBED = 15  # words, with the genres that they imply
HALF_DESCRIBED = 4
SMALLEST = 0.05  # of the mean size, for a cluster beside others of its genre
DOMINANT = 2 / 3  # of the artists, from which a genre is divided into regions
FEWEST_TO_DIVIDE = 4  # fine clusters
GENRE_BONUS = 2.0  # added to the cosine with a cluster of the artist's likeliest genre


class BroadGenres(NamedTuple):
    probabilities: Floats  # artist × genre; a row of zeros where nothing is known
    names: Sequence[str]
    confidence: Floats  # the default method's, in each artist's likeliest genre

    def of(self, artists: Numbers) -> "BroadGenres":
        return self._replace(
            probabilities=self.probabilities[artists], confidence=self.confidence[artists]
        )

    def best(self) -> Numbers:
        """Each artist's likeliest genre; `len(names)` for none."""
        padded = np.pad(self.probabilities, ((0, 0), (0, 1)), constant_values=1e-9)
        return np.asarray(padded.argmax(axis=1))

    def counts(self, group: Numbers) -> NDArray[Any]:
        """Group × genre: how many members have it. The last column counts those with none."""
        shape = (group.max() + 1, len(self.names) + 1)
        cells = np.ravel_multi_index((group, self.best()), shape)
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def is_guess(self, amounts: NDArray[Any], words: NDArray[Any]) -> NDArray[np.bool_]:
        """Whose genre is too uncertain to place them, given their amounts of evidence and words.

        Many words and no clear genre is an eclectic artist, who is placed. So is a scene that no
        genre word reaches at all, if it is well attested or the whole collection is like that.
        """
        unreached = ~self.probabilities.any(axis=1) & (amounts > 0)
        is_usual = 2 * np.count_nonzero(unreached) > np.count_nonzero(amounts)
        certainty = np.sqrt(self.confidence * self.probabilities.max(axis=1, initial=0))
        kept = (certainty >= LIKELY) | (words >= WELL_DESCRIBED)
        return np.asarray(~(kept | unreached & ((amounts >= WELL_ATTESTED) | is_usual)))


def no_genres(size: int) -> BroadGenres:
    return BroadGenres(np.zeros((size, 0), np.float32), [], np.zeros(size, np.float32))


def broad_genres(
    evidence: Evidence, kinds: Sequence[str], graph: sparse.csr_array, descriptions: Descriptions
) -> BroadGenres:
    """P + S P + S² P, where S is a damped step on the graph of nearest neighbours.

    P adds the default method's distribution and the shares of the broad genres in the artist's
    description. Each is divided by a genre's share of the collection, so that a large
    genre does not take everyone who is partly of it.
    """
    if not {"tags", "text", "audio"}.intersection(kinds):
        return no_genres(evidence.artists.size)
    found = classify(evidence, recipe=Recipe(kinds=kinds))
    described = shares_of(
        (descriptions.weights.power(2) @ found.labels.named_by(descriptions.words)).toarray()
    )
    words = row_sizes(descriptions.weights)[:, None]
    own = _discounted(found.scores) + _discounted(described) * words / (words + HALF_DESCRIBED)
    step = walk_step(graph) * (SMOOTHING * graph.shape[0] / (graph.shape[0] + HALF_SMOOTHED_AT))
    shares = shares_of(smoothed(own, step))
    for artist in found.corrected.answers:
        shares[artist] = found.scores[artist]
    # Rounded, so that the order in which the evidence was added up cannot show.
    return BroadGenres(shares.round(2), found.labels.names, found.scores.max(axis=1).round(2))


def _discounted(shares: Floats) -> Floats:
    return shares_of(shares / shares.mean(axis=0).clip(*SIZE_LIMITS))


def within_genres(vectors: Floats, fine: Numbers, genres: BroadGenres, *, may_add: bool) -> Numbers:
    """Move each artist to a cluster of its own genre. A genre that has none may get a new one."""
    best, none = genres.best(), len(genres.names)
    genre_of = genres.counts(fine).argmax(axis=1)
    if may_add:
        missing = ~np.isin(best, [*genre_of, none])
        fine = grouping.renumbered(np.where(missing, len(genre_of) + best, fine))
        genre_of = genres.counts(fine).argmax(axis=1)
    likelihood = np.pad(genres.probabilities, ((0, 0), (0, 1)))
    likelihood[np.arange(len(best)), best] = 1
    sizes = np.bincount(fine)
    largest_of_genre = (sizes * (genre_of[:, None] == genre_of)).max(axis=1)
    dissolved = (sizes < SMALLEST * sizes.mean()) & (sizes < largest_of_genre)
    return grouping.refined(
        vectors,
        fine,
        lambda rows: np.where(dissolved, -np.inf, GENRE_BONUS * likelihood[rows][:, genre_of]),
    )


def region_of_clusters(vectors: Floats, fine: Numbers, genres: BroadGenres) -> Numbers:
    region = genres.counts(fine).argmax(axis=1)
    none, sizes = len(genres.names), np.bincount(region[fine])
    divided = [none]
    if sizes.max() > DOMINANT * len(fine) and np.sum(region == sizes.argmax()) >= FEWEST_TO_DIVIDE:
        divided.append(int(sizes.argmax()))
    for genre in set(divided).intersection(region):
        clusters = np.flatnonzero(region == genre)
        members = np.isin(fine, clusters)
        merged = grouping.broad_groups(vectors[members], grouping.renumbered(fine[members]))
        region[clusters] = max(region.max(), none) + 1 + merged
    return grouping.renumbered(region)
