"""Similar artists and songs, recommendations, and how good they are."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from analysis.evaluation.outside import MatrixLike, Outside, named_methods
from analysis.evidence import Evidence, open_evidence
from analysis.features import stored_kinds
from analysis.knn.formulas import Formula
from analysis.similarity import evaluation
from analysis.similarity.discovery.tastes import find_artist, named
from analysis.similarity.filters import Filters, Years, artists_among
from analysis.similarity.measures import DEFAULT_MEASURE, MEASURES
from analysis.similarity.nearby import neighbours_among
from analysis.similarity.reasons import reasons
from analysis.similarity.search import DEFAULT_TOP, check_top, kinds_for, neighbours
from analysis.similarity.songs import songs_of
from analysis.similarity.tables import similar_table
from analysis.table import Table
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike
from crawler.errors import UsageError
from crawler.progress import log


def similar(
    artist: str | None = None,
    *,
    among: str = "collection",
    genre: Names = None,
    country: Names = None,
    active: Years | None = None,
    max_listeners: int | None = None,
    evidence: Names = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
    songs: bool = False,
    config: ConfigLike = None,
) -> Table:
    """The `top` artists most like one artist, or like each artist of the collection.

    The columns are artist, neighbour, score, rank, artist_id and neighbour_id, then `count` where
    the measure counts, and `why` for one artist. An artist with no neighbours has no row.

    Neighbours are `among` the "collection", "all" that the evidence knows, or the "outsiders". The
    filters keep those of a `genre` or style, from a `country` ("GB"), `active` in some years
    ("1990-1999"), or with at most `max_listeners`.

    `evidence` names the kinds to use; the default is all that is stored. With `songs`, the songs
    of the playlists are compared, and the columns song and neighbour_song follow.

    `measure` is a name, or a function `(both, first, second, total)` of arrays: how many lists hold
    both artists, the first and the second, and how many lists there are. Scores above 0 are ranked.

    >>> bandkin.similar("Portishead", top=5)["neighbour"]
    >>> bandkin.similar(measure=lambda both, a, b, total: 2 * both / (a + b)).save("dice.tsv")
    """
    filters = Filters.of(genre, country, active, max_listeners)
    is_plain = among == "collection" and not filters
    if songs and not is_plain:
        raise UsageError("--songs compares the collection's songs, and takes no --among or filter.")
    check_top(top)
    with open_evidence(config) as stored:
        kinds, artists = kinds_for(stored, measure, evidence, songs=songs), stored.artists
        if not evidence and not songs and kinds != stored_kinds(stored):
            log.info("Compared on %s. --evidence chooses.", " and ".join(kinds))
        if songs:
            only = None if artist is None else artists.find(artist)
            found = neighbours(stored, kinds=kinds, measure=measure, top=top, songs=True)
            return similar_table(artists, found, only, songs=songs_of(stored))
        only = None if artist is None else find_artist(stored, artist)
        asked = np.arange(artists.size) if only is None else np.array([only])
        if is_plain and asked[-1] < artists.size:
            found = neighbours(stored, kinds=kinds, measure=measure, top=top).of(asked)
        else:
            allowed = filters.passing(stored, artists_among(stored, among))
            found = neighbours_among(stored, asked, allowed, kinds=kinds, measure=measure, top=top)
        if isolated := [artists.names[n] for n in asked[found.others[:, 0] < 0]]:
            others = "those who pass" if filters else "others"
            message = "No neighbours for %s: no data, or none shared with %s, in %s."
            log.warning(message, named(isolated), others, ", ".join(kinds))
        if only is None:
            return similar_table(artists, found, asked=None if is_plain else asked)
        closest = found.others[found.others >= 0]
        why = reasons(stored, [only] * len(closest), closest, kinds=kinds)
        return similar_table(artists, found, only, why=list(map(str, why)), asked=asked)


def evaluate_similar(
    truth: str | os.PathLike[str] | Iterable[Any] | None = None,
    *,
    measure: str | Formula | Outside | None = None,
    features: MatrixLike | None = None,
    evidence: Names = None,
    top: int = DEFAULT_TOP,
    continuation: bool = False,
    config: ConfigLike = None,
) -> Table:
    """A row of figures for each measure, from its first `top` neighbours.

    `truth` is a table of artist and similar, which gives precision and ndcg, or of artist and
    genre, which gives first_same_genre and same_genre. With `continuation`, or with no truth,
    a fifth of the playlists is held out and continued. Coverage and popularity bias always follow.

    A measure may be your own: a file or table of artist, similar and score; a matrix of scores or
    of vectors; or a scikit-learn estimator, which reads `features` or else the evidence. A mapping
    names them. Each row after the first has its paired `difference` from it, with `p`.

    >>> bandkin.evaluate_similar("related.tsv", measure=["fused", "jaccard", "mine.tsv"])
    """
    check_top(top)
    given = named_methods(measure, MEASURES)
    own = {name: each for name, each in given.items() if evaluation.is_measure(each)}
    if len(own) < len(given):
        if truth is None:
            raise UsageError("An outside method is scored against a truth. Give --truth.")
        given = (own or {DEFAULT_MEASURE: DEFAULT_MEASURE}) | given
    kinds = names_from(evidence)
    with open_evidence(config) as stored:
        known = None if truth is None else _read_truth(stored, truth)
        if continuation:
            stored_kinds(stored, ["playlists"])
        measures = given or {name: name for name in evaluation.usual_measures(stored, kinds)}
        continuing = continuation or (known is None and "playlists" in stored_kinds(stored))
        return evaluation.compare(
            stored, known, measures, kinds, top, continuation=continuing, features=features
        )


def _read_truth(stored: Evidence, path: Any) -> evaluation.Truth:
    # The file readers take as long to load as one artist's answer does.
    from crawler.files.labels import read_judgments, read_labels
    from crawler.files.layout import NoHeader

    try:
        return evaluation.truth_of(
            stored.artists, read_judgments(path, stored.artists.matches), of_genres=False
        )
    except NoHeader as no_judgments:
        try:
            labels = read_labels(path)
        except NoHeader:
            raise NoHeader(f"{no_judgments} A table of artist and genre also serves.") from None
    rows = [(id_ if stored.artists.matches(id_) else name, genre) for name, genre, id_ in labels]
    return evaluation.truth_of(stored.artists, rows, of_genres=True)
