"""The one table reader: CSV, TSV, workbooks, JSON Lines, JSON arrays and Collections."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest
from operator import itemgetter
from typing import Any

from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.files.cells import WORKBOOK_SUFFIXES, cell_text
from crawler.files.headings import COUNTS, HEADINGS, plain
from crawler.files.inputs import Input, PathLike, as_input
from crawler.files.jsonfiles import JSON_SUFFIXES, is_json, json_objects
from crawler.files.layout import SAMPLED_LINES, Wanted, find_layout, no_header
from crawler.files.numbers import NumberReader

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab"}) | WORKBOOK_SUFFIXES | JSON_SUFFIXES
_RULES = ("---", "===")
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
        self.line = 0  # of the row in hand
        self._wanted = _wanted(self.source, required, self.roles, names or {})
        rows = self._json_rows() if is_json(self.source) else self._cell_rows()
        self._sample = list(islice(rows, SAMPLED_LINES))
        self._rows = chain(self._sample, rows)
        for role, chosen in self.source.options.columns.items():
            if role not in self.headings:
                raise self.source.error(f"no column is named {chosen!r}.")

    def __iter__(self) -> Iterator[Row]:
        required = self._wanted.required
        needed = len(required)
        header = tuple(self.headings.get(role, "") for role in self.roles)
        for self.line, row in self._rows:
            if "" in row[:needed]:
                self.source.tally.skip(f"rows with no {required[row.index('')]}", self._place())
            elif row == header or row[0].startswith(_RULES):
                self.source.tally.skip("repeated headers and ruled lines", self._place())
            else:
                yield row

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

    def _place(self) -> str:
        return f"{self.source} line {self.line}" if self.line else ""

    def _cell_rows(self) -> Iterator[tuple[int, Row]]:
        header, columns, rows = find_layout(self.source, self._wanted)
        self.headings = {role: header[column].strip() for role, column in columns.items()}
        width = len(header)
        # An absent role reads the empty cell that is added to each row; so does the spare index,
        # which makes itemgetter return a tuple even for one role.
        pick = itemgetter(*(columns.get(role, -1) for role in self.roles), -1)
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
            if row[0] or "".join(cells).strip():
                yield line, row

    def _json_rows(self) -> Iterator[tuple[int, Row]]:
        seen: list[list[str]] = []
        for line, item in json_objects(self.source):
            fields = self._fields(item)
            if not self._wanted.missing(fields):
                seen.clear()
            elif self._wanted.missing(self.headings) and len(seen) < SAMPLED_LINES:
                seen.append(list(item))
            for row in _unrolled(fields, self.roles):
                yield line, row
        if self._wanted.missing(self.headings):
            raise no_header(self.source, self._wanted, seen)

    def _fields(self, item: dict[str, Any]) -> dict[str, Any]:
        """The value of each role. A list of objects under a role becomes parallel lists."""
        keys = list(item)
        fields = {}
        for role, column in self._wanted.match(keys).items():
            if column < len(keys):
                fields[role] = item[keys[column]]
                self.headings.setdefault(role, keys[column])
        for role, value in list(fields.items()):
            if isinstance(value, dict) and "name" in value:
                value = [value]
            elif isinstance(value, dict):
                value = [
                    {"name": name} | (child if isinstance(child, dict) else {"weight": child})
                    for name, child in value.items()
                ]
            if isinstance(value, list) and all(isinstance(child, dict) for child in value):
                fields |= self._children(role, value, fields)
        return fields

    def _children(
        self, parent: str, children: list[dict[str, Any]], taken: dict[str, Any]
    ) -> dict[str, list[Any]]:
        free = {role: names for role, names in self._wanted.names.items() if role not in taken}
        wanted = Wanted((), {parent: ("name", *self._wanted.names[parent]), **free}, {})
        lists: dict[str, list[Any]] = {parent: [None] * len(children)}
        for index, child in enumerate(children):
            keys = list(child)
            for role, column in wanted.match(keys).items():
                lists.setdefault(role, [None] * len(children))[index] = child[keys[column]]
                self.headings.setdefault(role, keys[column])
        return lists


def _unrolled(fields: dict[str, Any], roles: Sequence[str]) -> Iterator[Row]:
    """One row, or one for each place in the object's parallel lists."""
    lists = {role: value for role, value in fields.items() if isinstance(value, list)}
    for values in list(zip_longest(*lists.values())) or [(None,) * len(lists)]:
        row = fields | dict(zip(lists, values, strict=True))
        yield tuple(cell_text(row.get(role)).strip() for role in roles)


def _wanted(
    source: Input, required: Sequence[str], roles: Sequence[str], names: Mapping[str, Sequence[str]]
) -> Wanted:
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
    headings = {role: (str(at),) for role, at in chosen.items() if role not in numbers}
    others = {role: usual[role] for role in roles if role not in chosen}
    plain_names = {role: [*map(plain, found)] for role, found in (headings | others).items()}
    return Wanted(required, plain_names, numbers)
