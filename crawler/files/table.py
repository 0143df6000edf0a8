"""The one table reader: CSV, TSV, workbooks, JSON Lines, JSON arrays and Collections."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter

from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.files.cells import RULED_LINES, WORKBOOK_SUFFIXES
from crawler.files.finding import as_input
from crawler.files.headings import ARTIST, COUNTS, HEADINGS, plain
from crawler.files.inputs import Input, PathLike
from crawler.files.jsonfiles import JSON_SUFFIXES, is_json, json_objects
from crawler.files.layout import SAMPLED_LINES, ColumnSpec, find_layout, no_header
from crawler.files.numbers import NumberReader
from crawler.files.objects import ObjectReader

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab"}) | WORKBOOK_SUFFIXES | JSON_SUFFIXES
_TOTALS = frozenset({"Total", "TOTAL", "total", "Totals", "Grand Total", "Sum", "SUM"})
_NUMBERS = re.compile(r"\s*\d[\d\s.,]*")
_WRAPPERS = ("data", "results", "rows", "records", "scrobbles", "listens", "tracks", "songs")
_REMEMBERED_NUMBERS = 1 << 16

Row = tuple[str, ...]


class TableReader:
    """Iterate once over the rows: trimmed strings, the `required` roles and then the `optional`.

        table = TableReader("tags.csv", ("artist", "tag"), ("weight",))
        weight_of = table.numbers("weight")
        for artist, tag, weight in table: ...

    A role is found under its usual headings (`headings.HEADINGS`), those in `names`, or its own
    name. An absent value is "". A row without a required value is skipped and counted.
    """

    def __init__(
        self,
        file: PathLike | Input,
        required: Sequence[str],
        optional: Sequence[str] = (),
        *,
        names: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.source = as_input(file)
        self.roles = (*required, *optional)
        self.headings: dict[str, str] = {}  # of the roles that the file has
        self.nested: set[str] = set()  # the roles that JSON gives as a list
        self.width = 0  # of a table that is not JSON
        self.line = 0  # of the row in hand
        self._json_keys: list[list[str]] = []  # of the first object, to show in an error
        self._spec = _column_spec(self.source, required, self.roles, names or {})
        rows = self._json_rows() if is_json(self.source) else self._cell_rows()
        self._sample = list(islice(rows, SAMPLED_LINES))
        self._rows = chain(self._sample, rows)
        if self._spec.missing(self.headings):
            raise no_header(self.source, self._spec, self._json_keys)
        for role, chosen in self.source.options.columns.items():
            if role not in self.headings:
                raise self.source.error(f"no column is named {chosen!r}.")

    def __iter__(self) -> Iterator[Row]:
        return self.rows(self._spec.required)

    def rows(self, filled: Sequence[str]) -> Iterator[Row]:
        """The rows that have a value for each of the first roles, `filled`."""
        needed = len(filled)
        header = tuple(self.headings.get(role, "") for role in self.roles)
        for line, row in self._rows:
            self.line = line
            if "" in row[:needed]:
                self.skip(f"rows with no {filled[row.index('')]}")
            elif row == header or row[0].startswith(RULED_LINES):
                self.skip("repeated headers and ruled lines")
            else:
                yield row

    def skip(self, what: str) -> None:
        """Count the row in hand as left out."""
        self.source.tally.skip(what, f"line {self.line}" if self.line else "")

    def note_columns(self) -> None:
        """Tell the user which columns were read."""
        named = [
            role if plain(heading) in ("", role) else f"{role} from {heading!r}"
            for role, heading in self.headings.items()
        ]
        self.source.tally.note(f"Columns: {', '.join(named)}.")

    def error(self, problem: str) -> BandkinError:
        """An error about the row in hand."""
        return self.source.error(problem, self.line)

    def numbers(self, role: str) -> Callable[[str], float | None]:
        """A function that reads the numbers of a column; it gives None for a missing one."""
        column = self.roles.index(role)
        whole = plain(self.headings.get(role, "")) in COUNTS or role in ("rank", "position")
        read = NumberReader((row[column] for _, row in self._sample), whole=whole)

        @lru_cache(_REMEMBERED_NUMBERS)
        def number(text: str) -> float | None:
            try:
                return read(text)
            except ValueError as error:
                raise self.error(f"the {role} value {text[:40]!r} {error}.") from None

        return number

    def _cell_rows(self) -> Iterator[tuple[int, Row]]:
        header, columns, rows = find_layout(self.source, self._spec)
        self.headings = {role: header[column].strip() for role, column in columns.items()}
        self.width = width = len(header)
        # An absent role reads the empty cell that is added to each row; so does the spare index,
        # which makes itemgetter return a tuple even for one role.
        pick = itemgetter(*(columns.get(role, -1) for role in self.roles), -1)
        total = None
        for line, cells in rows:
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise self.source.error(
                        f"it has {len(cells)} cells, but the header has {width}."
                        " Put quotation marks around a value that holds the separator.",
                        line,
                    )
                cells += [""] * (width - len(cells))
            cells.append("")
            row = tuple(map(str.strip, pick(cells)[:-1]))
            if not (row[0] or "".join(cells).strip()):
                continue
            if total:  # it was not the last row, so it was the band Total
                yield total
                total = None
            if is_total(cells):
                total = line, row
            else:
                yield line, row
        if total:
            self.source.tally.skip("totals", f"line {total[0]}")

    def _json_rows(self) -> Iterator[tuple[int, Row]]:
        objects = ObjectReader(self._spec, self.roles, self.headings, self.nested)
        for line, item in json_objects(self.source, *_WRAPPERS):
            self._json_keys = self._json_keys or [list(item)]
            for row in objects.rows(item):
                yield line, row


def is_total(cells: Sequence[str]) -> bool:
    return cells[0] in _TOTALS and bool(_NUMBERS.fullmatch("".join(cells[1:])))


def _column_spec(
    source: Input, required: Sequence[str], roles: Sequence[str], names: Mapping[str, Sequence[str]]
) -> ColumnSpec:
    chosen = source.options.columns
    for role in chosen:
        if role not in roles:
            raise UsageError(
                f"No {role!r} column is read here.{did_you_mean(role, roles)}"
                f" Choose from: {', '.join(roles)}."
            )
    numbers = {role: int(at) - 1 for role, at in chosen.items() if str(at).isdecimal()}
    if min(numbers.values(), default=0) < 0:
        raise UsageError("Columns are numbered from 1.")
    usual = {role: names.get(role) or HEADINGS.get(role) or (role,) for role in roles}
    if source.among_other_data and "artist" in usual:
        usual["artist"] = ARTIST
    headings = {role: (str(at),) for role, at in chosen.items() if role not in numbers}
    others = {role: usual[role] for role in roles if role not in chosen}
    plain_names = {role: [*map(plain, found)] for role, found in (headings | others).items()}
    return ColumnSpec(required, plain_names, numbers)
