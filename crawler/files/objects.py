"""JSON objects as the rows of a table."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product, zip_longest
from typing import Any

from crawler.files.cells import cell_text
from crawler.files.layout import ColumnSpec

_LABELS = ("tag", "genre")  # each of these holds for each artist of the object
_NAME_KEYS = ("name", "#text")
_REMEMBERED_SHAPES = 1024


class ObjectReader:
    """An object is one row, or one for each place in the lists that it holds.

    These give the same rows: `{"artist": "A", "tags": ["pop"], "weights": [3]}`,
    `{"artist": "A", "tags": {"pop": 3}}`, `{"artist": "A", "tags": [{"name": "pop", "count": 3}]}`.
    """

    def __init__(
        self, spec: ColumnSpec, roles: Sequence[str], headings: dict[str, str], nested: set[str]
    ) -> None:
        self.spec, self.roles = spec, roles
        self.headings = headings  # filled with the first key that each role is found under
        self.nested = nested  # filled with the roles whose values are lists
        self._keys = lru_cache(_REMEMBERED_SHAPES)(self._match)

    def rows(self, item: dict[str, Any]) -> Iterator[tuple[str, ...]]:
        fields = {role: item[key] for role, key in self._keys(tuple(item))}
        lists: dict[str, list[Any]] = {}
        for role, value in fields.items():
            if isinstance(value, dict | list):
                lists |= self._lists(role, value, tuple(fields))
        if not lists:
            yield self._row(fields)
            return
        self.nested.update(lists)
        if "mbid" in lists and "artist" not in lists and "similar" not in lists:
            # The ids of a joint credit stay together, so that it gets none of them.
            fields["mbid"] = " ".join(map(cell_text, lists.pop("mbid")))
        if "similar" in lists and "mbid" in lists and "artist" not in lists:
            lists["similar_mbid"] = lists.pop("mbid")
        groups = [lists]
        if "artist" in lists and not lists.keys().isdisjoint(_LABELS):
            groups.append({role: lists.pop(role) for role in ("artist", "mbid") if role in lists})
        for parts in product(*map(_transposed, groups)):
            yield self._row(fields | parts[0] | parts[-1])

    def _row(self, fields: dict[str, Any]) -> tuple[str, ...]:
        return tuple([cell_text(fields.get(role)).strip() for role in self.roles])

    def _lists(
        self, role: str, value: dict[str, Any] | list[Any], taken: tuple[str, ...]
    ) -> dict[str, list[Any]]:
        """A nested value as parallel lists: of its own role, and of those its objects add."""
        if isinstance(value, list):
            children = value
        elif not value.keys().isdisjoint(_NAME_KEYS):
            children = [value]
        elif role == "artist" and not all(
            isinstance(v, dict | int | float) for v in value.values()
        ):
            children = []  # an object with no name, and no map of names to numbers
        else:
            children = [
                {"name": name} | (child if isinstance(child, dict) else {"weight": child})
                for name, child in value.items()
            ]
        lists: dict[str, list[Any]] = {role: [None] * len(children)}
        for index, child in enumerate(children):
            if not isinstance(child, dict):
                lists[role][index] = child
                continue
            for found, key in self._keys(tuple(child), role, taken):
                if found not in lists:
                    lists[found] = [None] * len(children)
                lists[found][index] = child[key]
        return lists

    def _match(
        self, keys: tuple[str, ...], parent: str = "", taken: tuple[str, ...] = ()
    ) -> list[tuple[str, str]]:
        spec = self.spec
        if parent:
            own = {parent: (*spec.names.get(parent, ()), "name", "text")}
            free = {role: names for role, names in spec.names.items() if role not in taken}
            spec = ColumnSpec((), own | free, {})
        found = [(role, keys[at]) for role, at in spec.match(keys).items() if at < len(keys)]
        for role, key in found:
            self.headings.setdefault(role, key)
        return found


def _transposed(lists: dict[str, list[Any]]) -> list[dict[str, Any]]:
    places = list(zip_longest(*lists.values())) or [(None,) * len(lists)]
    return [dict(zip(lists, values, strict=True)) for values in places]
