"""The raw counts of one source and site, from the store or from the stored documents."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analysis.counts.scores import Floats, Indices
from analysis.evidence import Evidence
from crawler.config.profiles import EVERYWHERE
from crawler.errors import choose
from crawler.hits.jobs import CORPUS, CountJob, Method, Site
from crawler.hits.search import Term, term_key
from crawler.store.count_index import Cell, CountIndex
from crawler.store.counts import Entry


class Layer(NamedTuple):
    """Unknown counts are NaN, and stored as such in `pairs`."""

    source: str
    site: str
    weight: float
    unit: str
    pairs: sparse.csr_array
    of_terms: Floats
    of_others: Floats
    size: float = np.nan
    estimated: sparse.csr_array | None = None
    singles_bound_pairs: bool = True
    entries: Sequence[Entry] = ()  # the queries that were sent


def harvested_layers(db: sqlite3.Connection, job: CountJob) -> Iterator[Layer]:
    for site in job.sites:
        yield _Grid(CountIndex(db, job.source, site.scope), job).layer(site)


def corpus_layers(
    evidence: Evidence, job: CountJob, *, literal: bool = False, cluster: str | None = None
) -> Iterator[Layer]:
    """Each set of documents is a site."""
    from analysis.text import count_documents

    scope = job.sites[0].scope
    sets = count_documents(
        evidence,
        job.terms,
        job.others,
        required=scope.require,
        excluded=scope.exclude,
        patterns=scope.patterns,
        literal=literal,
        cluster=cluster,
    )
    for site in job.sites:
        name = site.scope.site
        chosen = sets.values() if name == EVERYWHERE else [choose("set of documents", name, sets)]
        size, of_terms, of_others, pairs = (sum(f[1:], f[0]) for f in zip(*chosen, strict=True))
        unknown = _unknown_lines(np.isnan(of_terms), np.isnan(of_others))
        pairs = pairs.astype(np.float64) + unknown if unknown.nnz else pairs.astype(np.float64)
        layer = Layer(CORPUS, name, site.weight, job.unit, pairs, of_terms, of_others, size)
        yield layer._replace(singles_bound_pairs=scope.singles_bound_pairs)


def mention_layer(evidence: Evidence, job: CountJob, *, complete: bool) -> Layer:
    """PM or DM over every stored document; unknown while some are still to be fetched."""
    from analysis.text import document_counts, pattern_counts

    no_terms, no_others = (
        np.array([not (complete and term_key(term)) for term in terms])
        for terms in (job.terms, job.columns)
    )
    pairs = _unknown_lines(no_terms, no_others)
    if complete:
        pairs += (pattern_counts if job.method is Method.PM else document_counts)(
            evidence, job.columns
        )
    of_terms, of_others = (np.full(length, np.nan) for length in pairs.shape)
    return Layer(CORPUS, EVERYWHERE, 1, "occurrences", pairs, of_terms, of_others)


def _unknown_lines(rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    """NaN along whole rows and columns."""

    def outer(down: np.ndarray, across: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array(down[:, None]) @ sparse.csr_array(across[None, :])

    lines = outer(rows, np.ones_like(columns)) + outer(np.ones_like(rows), columns)
    return sparse.csr_array((np.full(lines.nnz, np.nan), lines.indices, lines.indptr), lines.shape)


class _Axis:
    """The distinct searches among some terms. Those that cannot be searched share the last."""

    def __init__(self, terms: Sequence[Term]) -> None:
        keys = [term_key(term) for term in terms]
        self.place = {key: n for n, key in enumerate(dict.fromkeys(filter(None, keys)))}
        self.of_term = np.array([self.place.get(key, len(self.place)) for key in keys])
        self.length = len(self.place) + 1

    def find(self, keys: Sequence[str]) -> tuple[Indices, Indices]:
        """Which of `keys` are here, and where."""
        found = [(n, self.place[key]) for n, key in enumerate(keys) if key in self.place]
        which, places = np.array(found, np.intp).reshape(-1, 2).T
        return which, places


class _Grid:
    """Every cell starts unknown, and is filled in from whatever tells its count."""

    def __init__(self, index: CountIndex, job: CountJob) -> None:
        self._index, self._job = index, job
        self._rows, self._columns = _Axis(job.terms), _Axis(job.columns)
        self._counts = np.full((self._rows.length, self._columns.length), np.nan)
        self._estimated = np.zeros(self._counts.shape, np.bool_)
        self._row_singles = [index.single(key, as_other=False) for key in self._rows.place]
        self._column_singles = [index.single(key, as_other=True) for key in self._columns.place]

    def layer(self, site: Site) -> Layer:
        index, job = self._index, self._job
        if index.scope.singles_bound_pairs:
            self._fill_zeros()
        self._fill_answers()
        if index.symmetric:
            self._fill_intersections()
        rows, columns = self._rows.of_term, self._columns.of_term
        size = index.count(("", ""))
        return Layer(
            job.source,
            site.scope.site,
            site.weight,
            job.unit,
            sparse.csr_array(self._counts)[rows][:, columns],
            self._totals(self._row_singles)[rows],
            self._totals(self._column_singles)[columns],
            np.nan if size is None else size,
            sparse.csr_array(self._estimated)[rows][:, columns],
            index.scope.singles_bound_pairs,
            index.entries,
        )

    def _totals(self, singles: list[Cell]) -> Floats:
        return np.array([*map(self._index.count, singles), None], np.float64)

    def _fill_zeros(self) -> None:
        for singles, counts, estimated in (
            (self._row_singles, self._counts, self._estimated),
            (self._column_singles, self._counts.T, self._estimated.T),
        ):
            for line in np.flatnonzero(self._totals(singles) == 0):
                counts[line, :-1] = 0
                estimated[line, :-1] = not self._index.is_exact(singles[line])

    def _fill_answers(self) -> None:
        index = self._index
        for entry in index.blocks:
            if (counts := entry.counts) is not None:
                block = np.asarray(counts).reshape(len(entry.ask.terms), -1)
                self._fill_block(entry.ask.terms, entry.ask.others, block)
                if index.symmetric:
                    self._fill_block(entry.ask.others, entry.ask.terms, block.T)
        rows, columns = self._rows.place, self._columns.place
        for cell in index.cells:
            if (count := index.count(cell)) is None:
                continue
            # Without patterns, a term with itself is the term alone.
            a, b = cell[0], cell[1] or cell[0] if index.symmetric else cell[1]
            for term, other in [(a, b), (b, a)] if index.symmetric else [(a, b)]:
                if term in rows and other in columns:
                    self._counts[rows[term], columns[other]] = count
                    self._estimated[rows[term], columns[other]] = not index.is_exact(cell)

    def _fill_block(self, terms: Sequence[str], others: Sequence[str], block: np.ndarray) -> None:
        (down, rows), (across, columns) = self._rows.find(terms), self._columns.find(others)
        self._counts[np.ix_(rows, columns)] = block[np.ix_(down, across)]
        self._estimated[np.ix_(rows, columns)] = False

    def _fill_intersections(self) -> None:
        singles = dict.fromkeys(self._row_singles + self._column_singles)
        lists = {cell[0]: pages for cell in singles if (pages := self._index.pages(cell))}
        if not lists:
            return
        ids = np.concatenate([np.fromiter(pages, np.int64) for pages in lists.values()])
        starts = np.cumsum([0, *map(len, lists.values())])
        _, page = np.unique(ids, return_inverse=True)
        holds = sparse.csr_array((np.ones(len(ids), np.int32), page, starts))
        keys = list(lists)
        down, across = self._rows.find(keys)[0], self._columns.find(keys)[0]
        shared = (holds[down] @ holds[across].T).toarray()
        self._fill_block([keys[n] for n in down], [keys[n] for n in across], shared)
