"""Options that take one name or several."""

from collections.abc import Iterable
from typing import TypeAlias

Names: TypeAlias = str | Iterable[str] | None


def names_from(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names or ()))
