"""The tables of one count: scores, processed and raw counts, queries and settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np

from analysis.counts.combining import Combined, Scoring
from analysis.counts.layers import Layer
from analysis.counts.scores import Floats, Indices
from analysis.table import Coded, Column, Table
from crawler.config.profiles import EVERYWHERE
from crawler.hits.jobs import CountJob, Method
from crawler.hits.search import term_key

MOST_CELLS_WITH_ZEROS = 1_000_000
NOTES = ("estimate", "impossible", "unknown")  # a later one overrules an earlier
QUERY_COLUMNS = ("term", "other", "count", "query", "source", "site", "state", "exact", "unit")
_SCOPE_SETTINGS = ("require", "exclude", "patterns", "language", "country", "region", "file_type")


@dataclass(frozen=True, repr=False)
class CountTables:
    """What `counts` found. Unless it is `complete`, the same call will go on asking.

    Each table is made when it is first read.
    """

    jobs: Sequence[CountJob]  # the same table of terms from each source
    layers: Sequence[Layer]
    scoring: Scoring
    ids: Sequence[str] | None = None  # of the terms, if they are the collection
    zeros: bool | None = None
    top: int | None = None
    complete: bool = True
    requests: int = 0  # sent for this call

    def __repr__(self) -> str:
        return repr(self.scores)

    @property
    def title(self) -> str:
        job = self.jobs[0]
        what = "Pairs" if job.others is None else f"Against {len(job.others):,} labels"
        return f"{what}: {', '.join(job.source for job in self.jobs)}, profile {job.profile}"

    @property
    def has_zeros(self) -> bool:
        """Whether the pairs that never meet have rows."""
        if self.zeros is not None:
            return self.zeros
        rows, columns = self.layers[0].pairs.shape
        return self.top is None and rows * columns <= MOST_CELLS_WITH_ZEROS

    @cached_property
    def scores(self) -> Table:
        """Each term's others, best first. `count` is the plain sum over sources and sites."""
        combined = self._combined
        notes = self._notes(
            combined.count, np.any(combined.estimated, 0), np.any(combined.impossible, 0)
        )
        values = {"count": _whole(combined.count), "score": combined.scores, "note": notes}
        return self._table("counts", combined.row, combined.column, values).take(self._order)

    @cached_property
    def processed(self) -> Table:
        """The counts that were scored, after weighting, equalising and clamping."""
        cells = self._combined.cells
        table = self._table("processed_counts", cells.row, cells.column, {"count": cells.joint})
        return table.take(self._order)

    @cached_property
    def raw(self) -> Table:
        """By source and site. A row without a term or an other is a single count."""
        combined, order = self._combined, self._order
        rows, columns = map(np.arange, self.layers[0].pairs.shape)
        if self.jobs[0].method is not Method.HITS:
            rows, columns = rows[:0], columns[:0]
        elif self.jobs[0].others is None:
            columns = columns[:0]
        row = np.concatenate([rows, np.full(len(columns), -1), combined.row[order]])
        column = np.concatenate([np.full(len(rows), -1), columns, combined.column[order]])
        singles = np.zeros(len(rows) + len(columns), np.bool_)
        count = np.concatenate(
            [
                counts
                for layer, pairs in zip(self.layers, combined.raw, strict=True)
                for counts in (layer.of_terms[rows], layer.of_others[columns], pairs[order])
            ]
        )
        estimated, impossible = (
            np.concatenate([part for flags in by_layer for part in (singles, flags[order])])
            for by_layer in (combined.estimated, combined.impossible)
        )
        layer = np.repeat(np.arange(len(self.layers)), len(row))
        values: dict[str, Column] = {"count": _whole(count)}
        for name in ("source", "site", "unit"):
            values[name] = Coded(layer, [getattr(each, name) for each in self.layers])
        values["note"] = self._notes(count, estimated, impossible)
        times = len(self.layers)
        return self._table("raw_counts", np.tile(row, times), np.tile(column, times), values)

    @cached_property
    def queries(self) -> Table:
        """Every query behind these counts. One that counted a block of pairs has no `count`."""
        rows = list(self._query_rows())
        names = (*QUERY_COLUMNS, "date", "offset", "note")
        return Table("queries", {name: [row[n] for row in rows] for n, name in enumerate(names)})

    @cached_property
    def settings(self) -> Table:
        job, scoring = self.jobs[0], self.scoring
        scope = job.sites[0].scope
        values: dict[str, object] = {
            "terms": len(job.terms),
            "others": "the terms" if job.others is None else len(job.others),
            "method": job.method.value,
            "profile": job.profile,
            **{name: getattr(scope, name) for name in _SCOPE_SETTINGS},
            "score": scoring.name,
            "exponent": f"{scoring.power:g}" if scoring.score.exponent else "",
            "normalise": scoring.normalise,
            "equalise sources": scoring.equalise_sources,
            "equalise sites": scoring.equalise_sites,
        }
        for layer, factor in zip(self.layers, self._combined.factors, strict=True):
            place = layer.source if layer.site == EVERYWHERE else f"{layer.source}, {layer.site}"
            weight = layer.weight * scoring.weights.get(layer.source, 1)
            values[place] = f"{layer.unit}; weight {weight:g}; counts multiplied by {factor:.6g}"
        if "size" in scoring.score.needs:
            guessed = any(np.isnan(layer.size) for layer in self.layers)
            how = " (the sum of the single counts, as the source tells no size)" * guessed
            values["index size"] = f"{self._combined.cells.size:.0f}{how}"
        texts = ("; ".join(v) if isinstance(v, list | tuple) else str(v) for v in values.values())
        return Table("settings", {"setting": list(values), "value": list(texts)})

    def noted(self) -> dict[str, int]:
        """How many rows of `scores` bear each note."""
        codes = self.scores.coded("note").codes
        return dict(zip(NOTES, np.bincount(codes + 1, minlength=4)[1:].tolist(), strict=True))

    @cached_property
    def _combined(self) -> Combined:
        return combine(self.jobs[0], self.layers, self.scoring, zeros=self.has_zeros)

    @cached_property
    def _order(self) -> Indices:
        combined = self._combined
        sign = 1 if self.scoring.score.is_distance else -1
        order = np.lexsort((combined.column, sign * combined.scores, combined.row))
        if self.top is None:
            return order
        row = combined.row[order]
        return order[np.arange(len(row)) - np.searchsorted(row, row) < self.top]

    def _table(self, kind: str, row: Indices, column: Indices, values: dict[str, Any]) -> Table:
        job = self.jobs[0]
        columns = {
            "term": Coded(row, [term[0] for term in job.terms]),
            "other": Coded(column, [term[0] for term in job.columns]),
            **values,
        }
        if self.ids is not None:
            columns["term_id"] = Coded(row, self.ids)
            if job.others is None:
                columns["other_id"] = Coded(column, self.ids)
        return Table(kind, columns)

    @staticmethod
    def _notes(count: Floats, estimated: Any, impossible: Any) -> Coded:
        return Coded(np.select([np.isnan(count), impossible, estimated], [2, 1, 0], -1), NOTES)

    def _query_rows(self) -> Iterator[tuple[object, ...]]:
        job = self.jobs[0]
        terms, others = (
            {term_key(term): term[0] for term in side} | {"": None}
            for side in (job.terms, job.columns)
        )
        asked = [(layer, entry) for layer in self.layers for entry in layer.entries]
        for layer, entry in asked:
            ask, counts, when = entry.ask, entry.counts, entry.answered_at
            # The store keeps a pair in one order, whichever table asked for it.
            for rows, columns in ((ask.terms, ask.others), (ask.others, ask.terms)):
                if terms.keys() & rows and others.keys() & columns:
                    break
            else:
                continue
            term = terms[rows[0]] if len(rows) == 1 else f"{len(rows)} terms"
            other = others[columns[0]] if len(columns) == 1 else f"{len(columns)} terms"
            yield (
                term,
                other,
                counts[0] if counts is not None and len(counts) == 1 else None,
                ask.sent,
                layer.source,
                layer.site,
                entry.state.value,
                None if counts is None else bool(entry.exact),
                layer.unit,
                when and datetime.fromtimestamp(when, UTC).isoformat(timespec="seconds"),
                ask.offset,
                entry.note,
            )


def combine(job: CountJob, layers: Sequence[Layer], scoring: Scoring, *, zeros: bool) -> Combined:
    keys = None
    if job.others is None:
        number: dict[str, int] = {}
        searches = (term_key(term) or f"\t{term[0]}" for term in job.terms)
        keys = np.array([number.setdefault(key, len(number)) for key in searches])
    return Combined(layers, scoring, keys=keys, zeros=zeros)


def _whole(counts: Floats) -> Column:
    unknown = np.isnan(counts)
    whole = np.nan_to_num(counts).astype(np.int64)
    return np.where(unknown, np.array(None), whole) if unknown.any() else whole
