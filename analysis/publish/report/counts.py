"""The stored hit counts, as the tables that `page/counts.js` draws."""

from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.counts import CountTables, stored_tables
from analysis.evidence import Evidence
from analysis.formats.shapes import numbers_of
from analysis.publish.report.parts import ranks_of
from crawler.config.profiles import EVERYWHERE
from crawler.hits.jobs import CORPUS, CountJob, Method
from crawler.hits.search import Search, Term, term_key
from crawler.sources.registry import SERVICES

MOST_TABLES = 8
MOST_ROWS = 300
MOST_COLUMNS = 60
MOST_QUERIES = 500
SIGNIFICANT_DIGITS = 6
QUERY_COLUMNS = ("term", "other", "query", "count", "source", "state", "date")
OWN_DOCUMENTS = (CORPUS, "opensearch")  # their sites are the user's sets, named after paths


def count_content(
    evidence: Evidence, ranks: NDArray[np.intp], *, private: bool
) -> list[dict[str, Any]]:
    """The latest tables. Counts that may not be passed on appear only as scores."""
    latest = islice(stored_tables(evidence), MOST_TABLES)
    return [_table(replace(tables, top=None, zeros=None), ranks, private) for tables in latest]


def _table(tables: CountTables, ranks: NDArray[np.intp], private: bool) -> dict[str, Any]:
    names_sets = not private and any(
        layer.source in OWN_DOCUMENTS and layer.site != EVERYWHERE for layer in tables.layers
    )
    if names_sets:
        tables = _with_numbered_sets(tables)
    job, grid = tables.jobs[0], _Grid(tables, ranks)
    terms, others = [job.terms[n] for n in grid.rows], [job.columns[n] for n in grid.columns]
    services = (SERVICES[each.source] for each in tables.jobs if each.source != CORPUS)
    with_counts = private or all(service.shareable for service in services)
    undefined_at_zero = "size" in tables.scoring.score.needs
    content: dict[str, Any] = {
        "title": tables.title,
        "terms": [term[0] for term in terms],
        "others": [term[0] for term in others],
        "scores": grid.matrix("score", never_meeting=np.nan if undefined_at_zero else 0),
        "best": grid.best(with_counts=with_counts),
        "cellQueries": [[_query(job, term, other) for other in others] for term in terms],
        "unfinished": grid.unfinished.tolist(),
        "distance": tables.scoring.score.is_distance,
        "isNarrower": len(others) < len(job.columns),
        "unit": " and ".join(dict.fromkeys(layer.unit for layer in tables.layers)),
        "settings": {name: value for name, value in tables.settings if value},
        "note": "",
    }
    if (len(terms), len(others)) != (len(job.terms), len(job.columns)):
        content["note"] = (
            f"The {'most prominent' if grid.by_prominence else 'first'} {len(terms):,} ×"
            f" {len(others):,} of {len(job.terms):,} × {len(job.columns):,}."
            " `bandkin export counts` writes them all."
        )
    if with_counts:
        content["counts"] = grid.matrix("count", never_meeting=0)
        if len(tables.queries) and not names_sets:
            content["queries"] = {
                "total": len(tables.queries),
                "headings": QUERY_COLUMNS,
                "rows": [*map(list, tables.queries.select(*QUERY_COLUMNS).head(MOST_QUERIES))],
            }
    return content


def _with_numbered_sets(tables: CountTables) -> CountTables:
    own = (layer.site for layer in tables.layers if layer.source in OWN_DOCUMENTS)
    sets = [site for site in dict.fromkeys(own) if site != EVERYWHERE]
    name_of = {site: f"set {number}" for number, site in enumerate(sets, 1)}
    layers = [layer._replace(site=name_of.get(layer.site, layer.site)) for layer in tables.layers]
    return replace(tables, layers=layers)


class _Grid:
    """The rows and columns that are shown, and each row's best among all its columns."""

    def __init__(self, tables: CountTables, ranks: NDArray[np.intp]) -> None:
        job = self._job = tables.jobs[0]
        self._has_zeros = tables.has_zeros
        self._row, self._column = (tables.scores.coded(name).codes for name in ("term", "other"))
        self._scores, self._counts = (numbers_of(tables.scores, n) for n in ("score", "count"))
        # Of the collection the most prominent are shown, and of other terms the first.
        self.by_prominence = tables.ids is not None
        order = np.arange(len(job.terms))
        if self.by_prominence:
            order = np.argsort(ranks[order] % len(ranks), kind="stable")
        column_order = order if job.others is None else np.arange(len(job.others))
        self.rows, self.columns = np.sort(order[:MOST_ROWS]), np.sort(column_order[:MOST_COLUMNS])
        self._shown_row = ranks_of(self.rows, len(job.terms))[self._row]
        self._shown_column = ranks_of(self.columns, len(job.columns))[self._column]

    @cached_property
    def unfinished(self) -> NDArray[np.bool_]:
        """By shown row. No search can find a name such as "!!!", so no row waits for it."""
        terms, others = (
            np.array([bool(term_key(term)) for term in side])
            for side in (self._job.terms, self._job.columns)
        )
        awaited = np.isnan(self._counts) | (np.isnan(self._scores) & (self._counts > 0))
        awaited &= terms[self._row] & others[self._column]
        return np.isin(self.rows, self._row[awaited])

    def matrix(self, name: str, *, never_meeting: float) -> list[list[float]]:
        shape = len(self.rows), len(self.columns)
        cells = np.full(shape, np.nan if self._has_zeros else never_meeting, float)
        if self._job.others is None:
            cells[np.equal.outer(self.rows, self.columns)] = np.nan
        kept = (self._shown_row >= 0) & (self._shown_column >= 0)
        values = _shortened(self._scores[kept]) if name == "score" else self._counts[kept]
        cells[self._shown_row[kept], self._shown_column[kept]] = values
        return list(cells.tolist())

    def best(self, *, with_counts: bool) -> list[dict[str, Any] | None]:
        """None for a row that is not finished, or whose term meets no other."""
        best: list[dict[str, Any] | None] = [None] * len(self.rows)
        met = np.flatnonzero((self._counts > 0) & (self._shown_row >= 0))
        rows, firsts = np.unique(self._shown_row[met], return_index=True)
        cells = met[firsts]  # each term's cells come best first
        for row, cell, score in zip(rows, cells, _shortened(self._scores[cells]), strict=True):
            if not self.unfinished[row]:
                other = self._job.columns[self._column[cell]]
                best[row] = {
                    "other": other[0],
                    "score": score,
                    "count": self._counts[cell] if with_counts else None,
                    "query": _query(self._job, self._job.terms[self._row[cell]], other),
                }
        return best


def _query(job: CountJob, term: Term, other: Term) -> str:
    """Empty for PM and DM, whose counts are no query's."""
    return Search.of(job.sites[0].scope, term, other).text() if job.method is Method.HITS else ""


def _shortened(scores: NDArray[Any]) -> list[float]:
    return [float(f"{score:.{SIGNIFICANT_DIGITS}g}") for score in scores.tolist()]
