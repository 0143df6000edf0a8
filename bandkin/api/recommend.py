"""Recommendations, paths from one artist to another, and how good the recommendations are."""

import os
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from analysis.evidence import Evidence, open_evidence
from analysis.features import stored_kinds
from analysis.knn.formulas import Formula
from analysis.similarity.discovery.offers import for_liked, for_listeners
from analysis.similarity.discovery.recommender import DEFAULT_NOVELTY, check_novelty, recommender
from analysis.similarity.discovery.tastes import (
    find_artist,
    liked_artists,
    listeners_tastes,
    named,
    with_liked,
)
from analysis.similarity.filters import Filters, Years, artists_among
from analysis.similarity.measures import DEFAULT_MEASURE
from analysis.similarity.search import DEFAULT_TOP, check_top, kinds_for
from analysis.table import Table
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike
from crawler.errors import UsageError
from crawler.files.collector import lists_in_folders
from crawler.files.inputs import PathLike
from crawler.progress import log


def recommend(
    *liked: PathLike | Iterable[PathLike],
    among: str = "all",
    listener: Names = None,
    all_listeners: bool = False,
    novelty: float = DEFAULT_NOVELTY,
    genre: Names = None,
    country: Names = None,
    active: Years | None = None,
    max_listeners: int | None = None,
    evidence: Names = None,
    measure: str | Formula = DEFAULT_MEASURE,
    top: int = DEFAULT_TOP,
    tracks: bool = False,
    music: PathLike | Iterable[PathLike] | None = None,
    config: ConfigLike = None,
) -> Table:
    """Artists for someone who likes `liked`: names, files, folders, tables, or the collection.

    The columns are artist, score, rank, artist_id, because and why. For several stored listeners,
    or `all_listeners`, `listener` comes first and there is no `why`.

    `among` is "all" that the evidence knows, the "collection", or the "outsiders". `novelty`, from
    0 to 1, says how far popular artists are held back. The filters, `evidence` and `measure` are
    those of `similar`. With `tracks`, or folders of `music`, the columns title and location follow,
    and the table can be saved as a playlist.

    >>> bandkin.recommend("Portishead", "Björk", novelty=0.5, country="GB")
    >>> bandkin.recommend("Music/", top=20, tracks=True).save("to-try.m3u")
    """
    listeners, filters = names_from(listener), Filters.of(genre, country, active, max_listeners)
    if all_listeners and listeners:
        raise UsageError("Give --listener or --all-listeners, not both.")
    check_novelty(novelty)
    check_top(top)
    with open_evidence(config) as stored:
        kinds, artists = kinds_for(stored, measure, evidence), stored.artists
        eligible = artists_among(stored, among)
        if liked or not (listeners or all_listeners):
            seeds = liked_artists(stored, liked) if liked else np.arange(artists.size)
        else:
            seeds = np.zeros(0, np.intp)
        if liked and not (len(seeds) or listeners or all_listeners):
            raise UsageError("No liked artist is named. To use the whole collection, give nothing.")
        pool = np.union1d(np.flatnonzero(eligible), seeds) if among == "collection" else None
        eligible[seeds] = False
        allowed = filters.passing(stored, eligible)
        model = recommender(stored, kinds, measure, pool=pool)
        if silent := [artists.names[artist] for artist in seeds[~model.knows[seeds]]]:
            log.warning("No data on %s in %s.", named(silent), ", ".join(kinds))
        if listeners or all_listeners:
            names, tastes = listeners_tastes(stored, listeners or None)
            table = for_listeners(model, names, with_liked(tastes, seeds), allowed, novelty, top)
        else:
            table = for_liked(model, seeds, allowed, novelty, top).table()
        if not eligible.any():
            log.warning("All are liked already. Name some artists, or get more evidence.")
        elif not len(table):
            log.warning(
                "The evidence links nobody%s to what is liked.", " who passes" * bool(filters)
            )
        if tracks or music:
            table = _with_tracks(stored, table, music)
        return replace(table, inputs=lists_in_folders(liked))


def path(
    start: str,
    end: str,
    *,
    among: str = "all",
    genre: Names = None,
    country: Names = None,
    active: Years | None = None,
    max_listeners: int | None = None,
    evidence: Names = None,
    measure: str | Formula = DEFAULT_MEASURE,
    tracks: bool = False,
    music: PathLike | Iterable[PathLike] | None = None,
    config: ConfigLike = None,
) -> Table:
    """The smoothest chain of similar artists from `start` to `end`.

    The columns are step, artist, score, why and artist_id; `score` and `why` are those of the step
    to that artist. `among` and the filters choose who may stand between the two. The other
    options are those of `recommend`.

    >>> bandkin.path("Nina Simone", "Slayer")["artist"]
    """
    from analysis.similarity.paths import smoothest_path

    filters = Filters.of(genre, country, active, max_listeners)
    with open_evidence(config) as stored:
        kinds, eligible = kinds_for(stored, measure, evidence), artists_among(stored, among)
        ends = find_artist(stored, start), find_artist(stored, end)
        eligible[list(ends)] = False
        allowed = filters.passing(stored, eligible)
        table = smoothest_path(stored, ends, allowed, kinds=kinds, measure=measure)
        return _with_tracks(stored, table, music) if tracks or music else table


def evaluate_recommend(
    *,
    evidence: Names = None,
    novelty: float = DEFAULT_NOVELTY,
    top: int = DEFAULT_TOP,
    seed: int = 0,
    config: ConfigLike = None,
) -> Table:
    """Hide a fifth of each stored listener's artists, and see who finds them in `top` offers.

    There is a row each for bandkin, plain ALS and popularity. `seed` picks what is hidden.

    >>> bandkin.evaluate_recommend(evidence=["listens", "tags"])["recall"]
    """
    from analysis.similarity.discovery.evaluation import compare_recommenders

    check_novelty(novelty)
    check_top(top)
    if seed < 0:
        raise UsageError(f"--seed cannot be negative, as {seed} is.")
    with open_evidence(config) as stored:
        stored_kinds(stored, ["listens"])
        kinds = kinds_for(stored, DEFAULT_MEASURE, evidence)
        return compare_recommenders(stored, kinds, novelty, top, seed)


def _with_tracks(
    stored: Evidence, table: Table, music: PathLike | Iterable[PathLike] | None
) -> Table:
    from analysis.similarity.tracks import with_tracks

    folders = [music] if isinstance(music, str | os.PathLike) else list(music or ())
    return with_tracks(stored, table, folders)
