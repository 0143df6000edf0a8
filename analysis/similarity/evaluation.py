"""Measures side by side: against judgments or genres, and at continuing playlists."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from analysis.evaluation.outside import MatrixLike, is_estimator
from analysis.evaluation.paired import paired_test
from analysis.evidence import Evidence
from analysis.evidence.playlists import Playlists, playlists
from analysis.features import popularity, stored_kinds
from analysis.features.labelled import estimator_features
from analysis.similarity import metrics
from analysis.similarity.discovery.recommender import DEPTH, summed_neighbours
from analysis.similarity.items import Items
from analysis.similarity.measures import measure_of
from analysis.similarity.outside import outside_neighbours
from analysis.similarity.search import kinds_for, neighbours
from analysis.table import Table
from crawler.errors import BandkinError
from crawler.identity.artists import Artists
from crawler.progress import log
from crawler.wording import counted

USUAL_MEASURES = ("fused", "cosine", "pachet", "baccigalupo")
TESTED_FIGURES = ("precision", "same_genre", "continuation")  # the first that there is
HELD_OUT_ONE_IN = 5
MOST_HELD_OUT = 5_000
MOST_SEEDS = 5


class Truth(NamedTuple):
    cells: sparse.csr_array  # boolean: artist × similar artist, or artist × genre
    of_genres: bool


def truth_of(artists: Artists, rows: Sequence[tuple[str, str]], *, of_genres: bool) -> Truth:
    """Rows of an artist and a genre or another artist; only those of the collection are kept."""
    names = {row[0] for row in rows} | (set() if of_genres else {row[1] for row in rows})
    number = {name: found[0] for name in names if len(found := artists.matches(name)) == 1}
    if of_genres:
        genres = sorted({genre.casefold() for _, genre in rows})
        place = {genre: column for column, genre in enumerate(genres)}
        cells = [(number[a], place[genre.casefold()]) for a, genre in rows if a in number]
    else:
        known = ((number[a], number[b]) for a, b in rows if a in number and b in number)
        cells = [(a, b) for a, b in known if a != b]
    if not cells:
        raise BandkinError(
            "The truth says nothing about the artists of the collection."
            " Add its artists with `bandkin add FILE`."
        )
    if missing := sorted(names - number.keys()):
        log.warning(
            "Left out %s of the truth, such as %r: not in the collection, or there more than once.",
            counted(len(missing), "artist"),
            missing[0],
        )
    return Truth(
        _marked(cells, (artists.size, len(genres) if of_genres else artists.size)), of_genres
    )


class Continuation(NamedTuple):
    """Playlists to learn from, and the first and the other artists of those held out."""

    training: Playlists
    seeds: sparse.csr_array
    rest: sparse.csr_array


def held_out(lists: Playlists, size: int) -> Continuation | None:
    """A fifth of the lists, chosen by their content, so that copies stay on one side."""
    spans = list(pairwise(lists.starts.tolist()))
    digests = np.array([zlib.crc32(lists.artists[start:end].data) for start, end in spans])
    hidden = digests % HELD_OUT_ONE_IN == 0
    seeds, rest, tested = [], [], 0
    for number in np.flatnonzero(hidden)[np.argsort(digests[hidden], kind="stable")]:
        entries = lists.artists[slice(*spans[number])]
        members = list(dict.fromkeys(entries[entries < size].tolist()))
        if given := min(len(members) // 2, MOST_SEEDS):
            seeds += [(tested, artist) for artist in members[:given]]
            rest += [(tested, artist) for artist in members[given:]]
            tested += 1
            if tested == MOST_HELD_OUT:
                break
    if not tested:
        return None
    training = lists.entries(np.repeat(~hidden, np.diff(lists.starts)))
    return Continuation(training, _marked(seeds, (tested, size)), _marked(rest, (tested, size)))


def compare(
    evidence: Evidence,
    truth: Truth | None,
    measures: Mapping[str, Any],
    kinds: Iterable[str] | None,
    top: int,
    *,
    continuation: bool,
    features: MatrixLike | None = None,
) -> Table:
    """A row for each measure or outside method, the later ones tested against the first."""
    size = evidence.artists.size
    split = held_out(playlists(evidence), size) if continuation else None
    if continuation and not split:
        log.warning("Too few playlists hold two artists of the collection to hold any out.")
    rows: list[dict[str, Any]] = []
    first: dict[str, metrics.Cases] = {}
    for name, measure in measures.items():
        if is_measure(measure):
            used = kinds_for(evidence, measure, kinds)
            ranked = neighbours(evidence, kinds=used, measure=measure, top=top).others
        else:
            used = stored_kinds(evidence, kinds)
            matrix = partial(estimator_features, evidence, used, features)
            ranked = outside_neighbours(evidence.artists, measure, top, matrix)
        reads_evidence = is_measure(measure) or (is_estimator(measure) and features is None)
        cases = {}
        if truth:
            score = metrics.genre_agreement if truth.of_genres else metrics.judged_cases
            cases = score(truth.cells, ranked, top)
        if split and is_measure(measure):  # an outside method may have seen the held-out lists
            learned = Items(evidence, size, split.training, kinds=used)
            graph = measure_of(measure).rank(learned, max(top, DEPTH)).graph()
            continued = summed_neighbours(split.seeds, graph, top)
            cases["continuation"] = metrics.recall_cases(split.rest, continued.others, top)
        row: dict[str, Any] = {
            "measure": name,
            "evidence": "+".join(used) if reads_evidence else None,
        }
        row |= {figure: values.mean() for figure, values in cases.items()}
        row |= metrics.spread(ranked, popularity(evidence, used))
        if tested := next((f for f in TESTED_FIGURES if f in cases and f in first), None):
            row |= paired_test(cases[tested], first[tested])._asdict()
        first = first if rows else cases
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    return Table("similar_evaluation", {n: [_plain(row.get(n)) for row in rows] for n in names})


def is_measure(method: object) -> bool:
    """A measure's name or a formula, as against outside answers or an estimator."""
    return isinstance(method, str) or (not is_estimator(method) and callable(method))


def _plain(value: object) -> object:
    return None if value != value else value.item() if isinstance(value, np.generic) else value


def usual_measures(evidence: Evidence, kinds: Iterable[str] | None) -> list[str]:
    """Those of the best-known measures that can read the evidence."""
    usable = []
    for measure in USUAL_MEASURES:
        try:
            kinds_for(evidence, measure, kinds)
            usable.append(measure)
        except BandkinError:
            if not usable:
                raise
    return usable


def _marked(cells: list[tuple[int, int]], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(cells), np.bool_), tuple(np.array(cells).T)), shape=shape)
