"""The stored hit counts, as the tables that `page/counts.js` draws."""

from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.counts import CountTables, stored_tables
from analysis.evidence import Evidence
from analysis.formats.shapes import numbers_of
from crawler.config.profiles import EVERYWHERE
from crawler.hits.jobs import CORPUS, Method
from crawler.hits.search import Search, term_key
from crawler.sources.registry import SERVICES

MOST_TABLES = 8
MOST_ROWS = 300
MOST_COLUMNS = 60
MOST_QUERIES = 500
SIGNIFICANT_DIGITS = 6
QUERY_COLUMNS = ("term", "other", "query", "count", "source", "state", "date")
OWN_DOCUMENTS = (CORPUS, "opensearch")  # their sites are the user's sets, named after paths


def count_content(evidence: Evidence, *, private: bool) -> list[dict[str, Any]]:
    """The latest tables. Counts that may not be passed on appear only as scores."""
    latest = islice(stored_tables(evidence), MOST_TABLES)
    return [_table(replace(tables, top=None, zeros=None), private) for tables in latest]


def _table(tables: CountTables, private: bool) -> dict[str, Any]:
    names_sets = not private and any(
        layer.source in OWN_DOCUMENTS and layer.site != EVERYWHERE for layer in tables.layers
    )
    if names_sets:
        tables = _with_numbered_sets(tables)
    job, grid = tables.jobs[0], _Grid(tables)
    (rows, columns), whole = grid.shape, (len(job.terms), len(job.columns))
    is_distance = tables.scoring.score.is_distance
    undefined_at_zero = "size" in tables.scoring.score.needs
    content: dict[str, Any] = {
        "title": tables.title,
        "terms": [term[0] for term in job.terms[:rows]],
        "others": [term[0] for term in job.columns[:columns]],
        "scores": grid.matrix("score", never_meeting=np.nan if undefined_at_zero else 0),
        "best": grid.best(),
        "unfinished": grid.unfinished[:rows].tolist(),
        "distance": is_distance,
        "isNarrower": columns < whole[1],
        "unit": " and ".join(dict.fromkeys(layer.unit for layer in tables.layers)),
        "settings": {name: value for name, value in tables.settings if value},
        "note": "",
    }
    if grid.shape != whole:
        content["note"] = (
            f"The first {rows:,} × {columns:,} of {whole[0]:,} × {whole[1]:,}."
            " `bandkin export counts` writes them all."
        )
    if job.method is Method.HITS:
        scope = job.sites[0].scope
        content["cellQueries"] = [
            [Search.of(scope, term, other).text() for other in job.columns[:columns]]
            for term in job.terms[:rows]
        ]
    if private or all(j.source == CORPUS or SERVICES[j.source].shareable for j in tables.jobs):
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
    """The first rows and columns of a table, and each row's best among all its columns."""

    def __init__(self, tables: CountTables) -> None:
        job = tables.jobs[0]
        self._tables, self._job = tables, job
        self._row, self._column = (tables.scores.coded(name).codes for name in ("term", "other"))
        self.shape = (min(len(job.terms), MOST_ROWS), min(len(job.columns), MOST_COLUMNS))
        self._scores, self._counts = (numbers_of(tables.scores, n) for n in ("score", "count"))
        # No search can find a name such as "!!!", so no row waits for it.
        terms, others = (
            np.array([bool(term_key(term)) for term in side]) for side in (job.terms, job.columns)
        )
        awaited = np.isnan(self._counts) | (np.isnan(self._scores) & (self._counts > 0))
        awaited &= terms[self._row] & others[self._column]
        self.unfinished = np.bincount(self._row[awaited], minlength=len(job.terms)) > 0

    def matrix(self, name: str, *, never_meeting: float) -> list[list[float]]:
        cells = np.full(self.shape, np.nan if self._tables.has_zeros else never_meeting, float)
        if self._job.others is None:
            np.fill_diagonal(cells, np.nan)
        kept = (self._row < self.shape[0]) & (self._column < self.shape[1])
        values = _shortened(self._scores[kept]) if name == "score" else self._counts[kept]
        cells[self._row[kept], self._column[kept]] = values
        return list(cells.tolist())

    def best(self) -> list[dict[str, Any] | None]:
        """None for a row that is not finished, or whose term meets no other."""
        best: list[dict[str, Any] | None] = [None] * self.shape[0]
        met = np.flatnonzero((self._counts > 0) & (self._row < self.shape[0]))
        # Each term's cells come best first.
        firsts = met[np.unique(self._row[met], return_index=True)[1]]
        for cell, score in zip(firsts, _shortened(self._scores[firsts]), strict=True):
            if not self.unfinished[self._row[cell]]:
                other = self._job.columns[self._column[cell]][0]
                best[self._row[cell]] = {"other": other, "score": score}
        return best


def _shortened(scores: NDArray[Any]) -> list[float]:
    return [float(f"{score:.{SIGNIFICANT_DIGITS}g}") for score in scores.tolist()]
