"""The stored hit counts, as the tables that `page/counts.js` draws."""

from typing import Any

import numpy as np

from analysis.counts import CountTables, stored_tables
from analysis.evidence import Evidence
from analysis.formats.shapes import entities, numbers_of
from crawler.sources.registry import SERVICES

MOST_TABLES = 8
MOST_ROWS = 300
MOST_COLUMNS = 60
MOST_QUERIES = 500
QUERY_COLUMNS = ("term", "other", "query", "count", "source", "state", "date")


def count_content(evidence: Evidence, *, private: bool) -> list[dict[str, Any]]:
    """The latest tables. Counts that may not be passed on appear only as scores."""
    return [
        _table(tables, raw=private or all(SERVICES[job.source].shareable for job in tables.jobs))
        for tables in stored_tables(evidence)[:MOST_TABLES]
    ]


def _table(tables: CountTables, *, raw: bool) -> dict[str, Any]:
    scores = tables.scores
    terms = entities(scores, "term")
    others = entities(scores, "other")
    order = np.argsort(np.array(others.names, str), kind="stable")
    column_of_other = np.argsort(order)
    row, column = terms.of_row, column_of_other[others.of_row]
    shape = (min(len(terms.keys), MOST_ROWS), min(len(order), MOST_COLUMNS))
    shown_others = [others.keys[other] for other in order[: shape[1]]]
    is_distance = tables.scoring.score.is_distance
    kept = np.flatnonzero((row < shape[0]) & (column < shape[1]))

    def matrix(name: str, *, never_meeting: float) -> list[list[float]]:
        cells = np.full(shape, np.nan if tables.has_zeros else never_meeting, float)
        if tables.jobs[0].others is None:
            cells[np.equal.outer(terms.keys[: shape[0]], shown_others)] = np.nan
        cells[row[kept], column[kept]] = numbers_of(scores, name)[kept]
        return list(cells.tolist())

    # Each term's rows come best first, and its best may lie in a column that is not shown.
    firsts = np.unique(row, return_index=True)[1][: shape[0]]
    content: dict[str, Any] = {
        "title": tables.title,
        "terms": terms.names[: shape[0]],
        "others": [others.names[other] for other in order[: shape[1]]],
        "scores": matrix("score", never_meeting=np.nan if is_distance else 0),
        "best": numbers_of(scores, "score")[firsts].tolist(),
        "distance": is_distance,
        "settings": {name: value for name, value in tables.settings if value},
        "note": "",
    }
    if shape != (len(terms.keys), len(order)):
        content["note"] = (
            f"The first {shape[0]:,} × {shape[1]:,} of {len(terms.keys):,} × {len(order):,}."
            " `bandkin export counts` writes them all."
        )
    if raw:
        content["counts"] = matrix("count", never_meeting=0)
        content["queries"] = {
            "total": len(tables.queries),
            "headings": QUERY_COLUMNS,
            "rows": [*map(list, tables.queries.select(*QUERY_COLUMNS).head(MOST_QUERIES))],
        }
    return content
