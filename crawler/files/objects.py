"""JSON objects as the rows of a table."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from crawler.files.cells import cell_text
from crawler.files.layout import Wanted

_ENVELOPE = "track_metadata"  # where ListenBrainz keeps the fields of a listen
_NAME_KEYS = ("name", "#text")
_REMEMBERED_SHAPES = 1024


class ObjectReader:
    """An object is one row, or one for each place in the lists that it holds.

    These give the same rows: `{"artist": "A", "tags": ["pop"], "weights": [3]}`,
    `{"artist": "A", "tags": {"pop": 3}}`, `{"artist": "A", "tags": [{"name": "pop", "count": 3}]}`.
    """

    def __init__(self, wanted: Wanted, roles: Sequence[str], headings: dict[str, str]) -> None:
        self.wanted, self.roles = wanted, roles
        self.headings = headings  # filled with the first key that each role is found under
        self._keys = lru_cache(_REMEMBERED_SHAPES)(self._match)

    def rows(self, item: dict[str, Any]) -> Iterator[tuple[str, ...]]:
        if isinstance(item.get(_ENVELOPE), dict):
            item = item | item[_ENVELOPE]
        fields = {role: item[key] for role, key in self._keys(tuple(item))}
        lists: dict[str, list[Any]] = {}
        for role, value in fields.items():
            if isinstance(value, dict | list):
                lists |= self._lists(role, value, tuple(fields))
        if not lists:
            yield self._row(fields)
            return
        for values in list(zip_longest(*lists.values())) or [(None,) * len(lists)]:
            yield self._row(fields | dict(zip(lists, values, strict=True)))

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
        wanted = self.wanted
        if parent:
            own = {parent: (*wanted.names.get(parent, ()), "name", "text")}
            free = {role: names for role, names in wanted.names.items() if role not in taken}
            wanted = Wanted((), own | free, {})
        found = [(role, keys[at]) for role, at in wanted.match(keys).items() if at < len(keys)]
        for role, key in found:
            self.headings.setdefault(role, key)
        return found
