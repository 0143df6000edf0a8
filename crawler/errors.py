"""The errors that a user can mend. The command line prints them without a traceback."""

import difflib
from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


class BandkinError(Exception):
    """Something is wrong with the input or the set-up; the message says where and what to do."""


class UsageError(BandkinError):
    """The arguments of a call make no sense, whatever the data."""


class MissingContact(BandkinError):
    """A service's own address is to be used, and the user has not said how to reach them."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with a leading space; empty if nothing is near."""
    spellings = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean {spellings[near[0]]!r}?" if near else ""


def choose(what: str, name: str, choices: Mapping[str, T]) -> T:
    """Look `name` up in a registry, or say what the choices are."""
    if name not in choices:
        raise UsageError(
            f"Unknown {what} {name!r}.{did_you_mean(name, choices)}"
            f" Choose from: {', '.join(choices)}."
        )
    return choices[name]
