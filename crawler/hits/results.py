"""What a search finds, and a query that is tried out with its results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crawler.hits.search import Term


class Hit(NamedTuple):
    title: str
    address: str
    text: str  # a snippet, or the whole document where that was asked for


class Found(NamedTuple):
    """One page of results."""

    total: int
    exact: bool
    hits: Sequence[Hit] = ()
    pages: Sequence[int] | None = None  # the ids of the hits


class Trial(NamedTuple):
    term: Term
    other: Term
    hits: int  # how many to list


@dataclass(frozen=True)
class Tried:
    """One source's answer for one site. `count` is the sum over `queries`."""

    source: str
    site: str
    queries: list[str]
    count: int
    unit: str
    exact: bool
    hits: list[Hit]
