"""The one query model, which every backend renders in its own way."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

import orjson

from crawler.config.profiles import EVERYWHERE, OTHER_SLOT, TERM_SLOT, Profile, has_words
from crawler.errors import UsageError
from crawler.names import name_key, plain_punctuation

# The synonyms of one term; results use the first. ANYTHING, the empty term, matches every page.
Term: TypeAlias = tuple[str, ...]
ANYTHING: Term = ()

MOST_PARTS = 256
_SLOT = re.compile(f"{re.escape(TERM_SLOT)}|{re.escape(OTHER_SLOT)}")
_OUTER_SLOT = re.compile(rf"^\W*?(?:{_SLOT.pattern})|(?:{_SLOT.pattern})\W*$")
# What some engine reads as syntax even between quotes. All of them take it for a space in a page.
_SYNTAX = re.compile(r'["«»＂〝〞「」״\\*?~:|\x00-\x1f]')


class Scope(NamedTuple):
    """Everything but the terms that a count depends on. Counts of one scope are reused."""

    require: Sequence[str] = ()
    exclude: Sequence[str] = ()
    patterns: Sequence[str] = ()
    site: str = EVERYWHERE
    language: str = ""
    country: str = ""
    region: str = ""
    file_type: str = ""
    corpus: str = ""  # which of a server's indexes

    @classmethod
    def of(cls, profile: Profile, site: str) -> "Scope":
        return cls(site=site, **profile.model_dump(exclude={"sites"}))

    @property
    def id(self) -> str:
        return digest([sorted(map(name_key, phrases)) for phrases in self[:3]], self[3:])

    @property
    def singles_bound_pairs(self) -> bool:
        """False where emptying a slot joins the words around it into another phrase."""
        return not any(_SLOT.search(_OUTER_SLOT.sub("", pattern)) for pattern in self.patterns)

    def refuse_all_but(self, supported: Iterable[str], title: str) -> None:
        for operator in ("language", "country", "region", "file_type"):
            if getattr(self, operator) and operator not in supported:
                raise UsageError(
                    f"{title} cannot filter by `{operator}`. Use a profile without it, or another"
                    " source."
                )


class Search(NamedTuple):
    """Pages that hold a phrase of every group and none of the excluded phrases."""

    groups: tuple[Term, ...]
    excluded: Sequence[str] = ()

    @classmethod
    def of(cls, scope: Scope, term: Term = ANYTHING, other: Term = ANYTHING) -> "Search":
        patterns = "".join(scope.patterns)
        groups = (
            # A page that holds a filled pattern holds its terms too.
            ANYTHING if TERM_SLOT in patterns else term,
            ANYTHING if OTHER_SLOT in patterns else other,
            *(_filled(pattern, term, other) for pattern in scope.patterns),
            *((phrase,) for phrase in scope.require),
        )
        return cls(tuple(filter(None, groups)), scope.exclude)

    def disjoint_parts(self) -> Iterator["Search"]:
        """Searches without OR whose hits are those of this one, each once.

        (a or b) and g is "a g" plus "b -a g".
        """
        parts = prod(map(len, self.groups))
        if parts > MOST_PARTS:
            raise UsageError(
                f"The synonyms of {self.groups[0][0]!r} make {parts:,} queries of one count; the"
                f" limit is {MOST_PARTS} on a source without OR. Use fewer, or another source."
            )
        for choice in product(*(range(len(group)) for group in self.groups)):
            chosen = list(zip(self.groups, choice, strict=True))
            earlier = (phrase for group, n in chosen for phrase in group[:n])
            yield Search(tuple((group[n],) for group, n in chosen), (*earlier, *self.excluded))

    def text(self) -> str:
        """In the syntax of web search: `("a" OR "b") "g" -"x"`."""
        groups = (f"({any_of(g)})" if len(g) > 1 else quoted(g[0]) for g in self.groups)
        return " ".join((*groups, *(f"-{quoted(phrase)}" for phrase in self.excluded)))


def quoted(phrase: str) -> str:
    return '"' + " ".join(_SYNTAX.sub(" ", plain_punctuation(phrase)).split()) + '"'


def any_of(phrases: Iterable[str]) -> str:
    return " OR ".join(map(quoted, phrases))


def searchable(term: Iterable[str]) -> Term:
    """The distinct synonyms that a search can find, in a fixed order; maybe none."""
    spellings = {name_key(name): name for name in term if has_words(name)}
    return tuple(spellings[key] for key in sorted(spellings))


def term_key(term: Term) -> str:
    """Equal for terms that are the same search; empty for one that cannot be searched."""
    return "\t".join(map(name_key, searchable(term)))


def digest(*values: object) -> str:
    return hashlib.blake2b(orjson.dumps(values), digest_size=6).hexdigest()


def _filled(pattern: str, term: Term, other: Term) -> Term:
    """Any synonym fills a slot; a missing term leaves it empty."""
    fillings = product(term or ("",), other or ("",))
    return searchable(" ".join(pattern.format(term=a, other=b).split()) for a, b in fillings)
