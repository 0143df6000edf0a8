"""Similar artists and songs, recommendations, and how good they are."""

import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from analysis.evidence import Evidence, open_evidence
from analysis.features import popularity, stored_kinds
from analysis.knn.formulas import Formula
from analysis.knn.ranking import Neighbours
from analysis.similarity import evaluation, recommending
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.reasons import reasons
from analysis.similarity.search import DEFAULT_TOP, check_top, kinds_for, neighbours
from analysis.similarity.songs import songs_of
from analysis.similarity.tables import similar_table
from analysis.table import Table
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike
from crawler.errors import UsageError
from crawler.identity.artists import Artists
from crawler.progress import log
from crawler.wording import counted

NAMED_IN_A_MESSAGE = 5


def similar(
    artist: str | None = None,
    *,
    evidence: Names = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
    songs: bool = False,
    config: ConfigLike = None,
) -> Table:
    """The `top` artists most like one artist, or like each artist of the collection.

    The columns are artist, neighbour, score, rank, artist_id and neighbour_id, then `count` where
    the measure counts, and `why` for one artist. An artist with no neighbours has no row.

    `evidence` names the kinds to use; the default is all that is stored. With `songs`, the songs
    of the playlists are compared, and the columns song and neighbour_song follow.

    `measure` is a name, or a function `(both, first, second, total)` of arrays: how many lists hold
    both artists, the first and the second, and how many lists there are. Scores above 0 are ranked.

    >>> bandkin.similar("Portishead", top=5)["neighbour"]
    >>> bandkin.similar(measure=lambda both, a, b, total: 2 * both / (a + b)).save("dice.tsv")
    """
    with open_evidence(config) as stored:
        kinds = kinds_for(stored, measure, evidence, songs=songs)
        artists = stored.artists
        only = None if artist is None else artists.find(artist)
        found = neighbours(stored, kinds=kinds, measure=measure, top=top, songs=songs)
        if not evidence and not songs and kinds != stored_kinds(stored):
            log.info("Compared on %s. --evidence chooses.", " and ".join(kinds))
        if songs:
            return similar_table(artists, found, only, songs=songs_of(stored))
        if only is None:
            _report_lonely(artists, found, np.arange(artists.size), kinds)
            return similar_table(artists, found)
        _report_lonely(artists, found, np.array([only]), kinds)
        others = found.others[only][found.others[only] >= 0]
        why = reasons(stored, [only] * len(others), others, kinds=kinds)
        return similar_table(artists, found, only, why=[str(reason) for reason in why])


def recommend(
    *liked: str | Iterable[str],
    listener: str | None = None,
    novelty: float = recommending.DEFAULT_NOVELTY,
    evidence: Names = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
    config: ConfigLike = None,
) -> Table:
    """Artists of the collection for someone who likes `liked`, or for a stored `listener`.

    The columns are artist, score, rank, artist_id and because. `novelty`, from 0 to 1, says how
    far popular artists are held back. `evidence` and `measure` are those of `similar`.

    >>> bandkin.recommend("Portishead", "Björk", novelty=0.5)
    """
    names = [name for given in liked for name in names_from(given)]
    if not names and listener is None:
        raise UsageError("Name the artists that are liked, or a listener with --listener.")
    if not 0 <= novelty <= 1:
        raise UsageError(f"--novelty must be between 0 and 1, not {novelty}.")
    check_top(top)
    with open_evidence(config) as stored:
        kinds, artists = kinds_for(stored, measure, evidence), stored.artists
        taste = (
            np.zeros(artists.size) if listener is None else recommending.taste_of(stored, listener)
        )
        named = np.array([artists.find(name) for name in names], np.intp)
        taste[named] = taste.max(initial=1)
        if not taste.any():
            log.warning("%r has played no artist of the collection.", listener)
        found = neighbours(stored, kinds=kinds, measure=measure, top=max(top, recommending.DEPTH))
        _report_lonely(artists, found, np.unique(named), kinds)
        boosts = recommending.novelty_boosts(popularity(stored, kinds), novelty)
        table = recommending.recommendations(artists, taste, found.graph(), boosts, top)
    if taste.all():
        log.warning("All of the collection is liked already. `bandkin grow` brings in others.")
    return table


def evaluate_similar(
    truth: str | os.PathLike[str] | None = None,
    *,
    measure: str | Formula | Iterable[str | Formula] | None = None,
    evidence: Names = None,
    top: int = DEFAULT_TOP,
    continuation: bool = False,
    config: ConfigLike = None,
) -> Table:
    """A row of figures for each measure, from its first `top` neighbours.

    `truth` is a table of artist and similar, which gives precision and ndcg, or of artist and
    genre, which gives first_same_genre and same_genre. With `continuation`, or with no truth,
    a fifth of the playlists is held out and continued. Coverage and popularity bias always follow.

    >>> bandkin.evaluate_similar("related.tsv", measure=["fused", "jaccard"])
    """
    check_top(top)
    given = [measure] if isinstance(measure, str) or callable(measure) else list(measure or ())
    kinds = names_from(evidence)
    with open_evidence(config) as stored:
        known = None if truth is None else _read_truth(stored, truth)
        if continuation:
            stored_kinds(stored, ["playlists"])
        measures = {
            each if isinstance(each, str) else getattr(each, "__name__", repr(each)): each
            for each in given or evaluation.usual_measures(stored, kinds)
        }
        continuing = continuation or (known is None and "playlists" in stored_kinds(stored))
        return evaluation.compare(stored, known, measures, kinds, top, continuation=continuing)


def _read_truth(stored: Evidence, path: str | os.PathLike[str]) -> evaluation.Truth:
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


def _report_lonely(
    artists: Artists, found: Neighbours, asked: NDArray[np.intp], kinds: list[str]
) -> None:
    lonely = asked[found.others[asked, 0] < 0]
    if len(lonely):
        names = ", ".join(artists.names[artist] for artist in lonely[:NAMED_IN_A_MESSAGE])
        if len(lonely) > NAMED_IN_A_MESSAGE:
            names = f"{counted(len(lonely), 'artist')} ({names}…)"
        log.warning(
            "No neighbours for %s: no data, or none shared with others, in %s.",
            names,
            ", ".join(kinds),
        )
