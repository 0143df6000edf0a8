"""The one shape of every result: named columns that can be shown and saved."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from analysis.formats import companions, save
from analysis.formats.frame import Coded, Column, Frame, type_of, values_of
from analysis.formats.readable import html_preview, preview
from crawler.outputs import refuse_replacing_inputs

__all__ = ["Coded", "Column", "Matrix", "Table", "type_of", "values_of"]


@dataclass(frozen=True, repr=False)
class Table(Frame):
    """A result. Iterate over its rows, take `table["score"]`, or `save` it."""

    artists: "Table | None" = None
    inputs: Sequence[object] = field(default=(), compare=False)  # files that `save` must spare

    def __repr__(self) -> str:
        return preview(self)

    def _repr_html_(self) -> str:
        return html_preview(self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's protocol, by which `polars.DataFrame(table)` and DuckDB read it."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table`."""
        from analysis.formats.arrow import batches

        return batches(self).read_all()

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        return import_module("polars").DataFrame(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table in the format that the extension names."""
        refuse_replacing_inputs([path, *companions(Path(path))], self.inputs)
        save(self, path)


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values[i, j]` is for the artist `rows[i]` and `columns[j]`; `row_ids` tell namesakes apart.

    bandkin's own are SciPy CSR arrays. One that is given to it may also be a NumPy array.
    """

    values: Any
    rows: Sequence[str] = field(repr=False)
    columns: Sequence[str] = field(default=(), repr=False)
    row_ids: Sequence[str] = field(default=(), repr=False)
