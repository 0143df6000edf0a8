"""A liked artist under a longer or a shorter credit is no discovery."""

import re
from collections.abc import Callable, Sequence

from analysis.linalg import Numbers

_JOINT = re.compile(r" (?:&|and|with|\+) |, ")
_ENSEMBLE = re.compile(r" (?:trio|quartet|quintet|sextet|band|group|orchestra|experience)$")


def same_acts(names: Sequence[str], liked: Numbers) -> Callable[[int], bool]:
    """A test for "The Miles Davis Quintet" or "Miles Davis & Gil Evans", given "Miles Davis"."""
    leaders = {part for artist in liked.tolist() for part in _parts(names[artist])[:1]}
    # One word, as in "Iron & Wine", is too easily another's whole name.
    leaders = {name for name in leaders if " " in name}
    return lambda artist: not leaders.isdisjoint(_parts(names[artist]))


def _parts(name: str) -> list[str]:
    parts = _JOINT.split(name.casefold())
    return [_ENSEMBLE.sub("", part.removeprefix("the ")) for part in parts]
