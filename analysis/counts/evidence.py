"""Stored hit counts as evidence about the collection."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analysis.counts import scores
from analysis.counts.combining import Scoring
from analysis.counts.layers import Layer, harvested_layers
from analysis.counts.scores import Cells, Floats, Indices
from analysis.counts.tables import combine
from analysis.evidence import Evidence, per_evidence
from crawler.hits.jobs import CountJob, Method
from crawler.hits.search import Term
from crawler.names import name_key
from crawler.store.counts import all_jobs
from crawler.store.members import read_members, user_aliases
from crawler.store.origins import live_origins


class Hits(NamedTuple):
    """Counts with sites and sources combined. A single count is NaN if it was never made."""

    counts: sparse.csr_array
    of_rows: Floats
    of_columns: Floats


def collection_terms(evidence: Evidence) -> list[Term]:
    """Each artist's name, then the synonyms that the user gave."""
    given = user_aliases(evidence.db)
    synonyms = {m.name: given[m.id] for m in read_members(evidence.db) if m.id in given}
    artists = evidence.artists
    return [(name, *synonyms.get(name, ())) for name in artists.names[: artists.size]]


def has_hits(evidence: Evidence, *, against: bool = False) -> bool:
    """Whether pairs of the collection's artists were counted, or artists against labels."""
    return bool(_candidates(evidence, against, None, None))


def hit_pairs(
    evidence: Evidence, source: str | None = None, profile: str | None = None
) -> Hits | None:
    """Collection × collection, from the latest table of pairs."""
    found = _candidates(evidence, False, source, profile)
    if not found:
        return None
    artists = _artist_places(evidence, found[0][0].terms)
    return _hits(evidence, found[0], artists, artists)


def hits_against(
    evidence: Evidence,
    labels: Sequence[Term],
    source: str | None = None,
    profile: str | None = None,
) -> Hits | None:
    """Collection × label, from the latest of the tables that hold most of the labels."""
    tables = _candidates(evidence, True, source, profile)
    placed = [(jobs, _label_places(labels, jobs[0].columns)) for jobs in tables]
    jobs, columns = max(placed, key=lambda p: np.sum(p[1] >= 0), default=([], np.array([-1])))
    if np.all(columns < 0):
        return None
    return _hits(evidence, jobs, _artist_places(evidence, jobs[0].terms), columns)


def pcm(counts: sparse.csr_array, exponent: float = 1) -> sparse.csr_array:
    """C / (1 + its column's sum)^exponent: raw counts at 0, and PCM at 1."""
    cells = sparse.coo_array(counts)
    unused = np.empty(0)
    scored = scores.pcm(Cells(cells.row, cells.col, cells.data, unused, unused, 0), exponent)
    return sparse.csr_array((scored, cells.coords), cells.shape)


@per_evidence
def harvested_tables(evidence: Evidence) -> list[list[CountJob]]:
    """The jobs that asked their sources for the same table."""
    alike = defaultdict(list)
    hidden = {origin.name for origin in live_origins(evidence.db) if origin.id in evidence.hidden}
    for job in all_jobs(evidence.db):
        if job.method is Method.HITS and job.source not in hidden:
            alike[job.key, tuple(job.terms)].append(job)
    return list(alike.values())


def _candidates(
    evidence: Evidence, against: bool, source: str | None, profile: str | None
) -> list[list[CountJob]]:
    found = []
    for jobs in harvested_tables(evidence):
        first, chosen = jobs[0], [job for job in jobs if source in (None, job.source)]
        fits = (first.others is not None) == against and profile in (None, first.profile)
        if fits and chosen and any(evidence.artists.matches(term[0]) for term in first.terms):
            found.append(chosen)
    # A few artists that were tried in a list of terms do not displace the collection's table.
    return sorted(found, key=lambda jobs: not jobs[0].of_collection)


def _layers(evidence: Evidence, jobs: Sequence[CountJob]) -> list[Layer]:
    return [layer for job in jobs for layer in harvested_layers(evidence.db, job)]


def _artist_places(evidence: Evidence, terms: Sequence[Term]) -> Indices:
    """The term of each artist, or -1."""
    places = np.full(evidence.artists.size, -1)
    for place, term in enumerate(terms):
        places[evidence.artists.matches(term[0])] = place
    return places


def _label_places(labels: Sequence[Term], others: Sequence[Term]) -> Indices:
    place = {name_key(name): n for n, other in enumerate(others) for name in other}
    found = ([place[key] for key in map(name_key, label) if key in place] for label in labels)
    return np.array([places[0] if places else -1 for places in found], np.intp)


def _hits(evidence: Evidence, jobs: Sequence[CountJob], rows: Indices, columns: Indices) -> Hits:
    """A source that has not answered yet adds nothing, so it does not hide those that have."""
    layers = _layers(evidence, jobs)
    never_counted = [
        np.isnan([getattr(layer, side) for layer in layers]).all(axis=0)
        for side in ("of_terms", "of_others")
    ]
    for layer in layers:
        np.nan_to_num(layer.pairs.data, copy=False)
        layer.pairs.eliminate_zeros()
    combined = combine(jobs[0], layers, Scoring(name="count"), zeros=False)
    cells = combined.cells
    # One more row and column, both empty, stand for the terms that the table lacks.
    shape = np.add(layers[0].pairs.shape, 1)
    counts = sparse.csr_array((cells.joint, (cells.row, cells.column)), shape=shape)
    singles = []
    for side, unknown in zip(("of_terms", "of_others"), never_counted, strict=True):
        total = np.dot(combined.factors, np.nan_to_num([getattr(layer, side) for layer in layers]))
        singles.append(np.append(np.where(unknown, np.nan, total), np.nan))
    return Hits(counts[rows][:, columns], singles[0][rows], singles[1][columns])
