"""The one shape of every result: named columns that can be shown and saved."""

import os
from dataclasses import dataclass

from analysis.formats import save
from analysis.formats.frame import Coded, Column, Frame, type_of, values_of
from analysis.formats.readable import html_preview, preview

__all__ = ["Coded", "Column", "Table", "type_of", "values_of"]


@dataclass(frozen=True, repr=False)
class Table(Frame):
    """A result. Iterate over its rows, take `table["score"]`, or `save` it."""

    artists: "Table | None" = None

    def __repr__(self) -> str:
        return preview(self)

    def _repr_html_(self) -> str:
        return html_preview(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table in the format that the extension names."""
        save(self, path)
