"""The part of Lucene's query language that MusicBrainz's artist search is asked in."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from bandkin.sandbox.fulltext import words
from bandkin.sandbox.world import Artist

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\[\S+ TO \S+\]|\w+:|(?:\\.|[^\s"()\\])+|\S', re.DOTALL)
JOINS: dict[str, Callable[[set[int], set[int]], None]] = {
    "AND": set.intersection_update,
    "OR": set.update,
    "NOT": set.difference_update,
}
MOST_CLAUSES = 1024
DEEPEST_NESTING = 50
DEFAULT_FIELDS = ("artist", "alias")
SYNONYMS = {"artistaccent": "artist", "sortname": "artist", "primary_alias": "alias"}


class QuerySyntaxError(Exception):
    pass


def _terms(text: str) -> list[str]:
    """A name made only of punctuation, such as !!!, is one term."""
    return words(text) or text.split()


class Field:
    """Finds the artists who have a phrase in one of their values."""

    def __init__(self, values_by_artist: Iterable[Iterable[str]]) -> None:
        self._postings: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for rank, values in enumerate(values_by_artist):
            for value in values:
                terms = _terms(value)
                posting = rank, f" {' '.join(terms)} "
                for term in terms:
                    self._postings[term].append(posting)

    def holding(self, phrase: str) -> set[int]:
        terms = _terms(phrase)
        rarest = min((self._postings.get(term, []) for term in terms), key=len, default=[])
        wanted = f" {' '.join(terms)} "
        return {rank for rank, value in rarest if wanted in value}


class ArtistIndex:
    def __init__(self, artists: Sequence[Artist], tags: Callable[[Artist], Iterable[str]]) -> None:
        self._artists = artists
        self._rank = {artist.mbid: rank for rank, artist in enumerate(artists)}
        self._fields = {
            "artist": Field([artist.name] for artist in artists),
            "alias": Field(artist.aliases for artist in artists),
        }
        self._rare_fields: dict[str, Callable[[Artist], Iterable[str]]] = {
            "tag": tags,
            "comment": lambda artist: [artist.disambiguation],
            "type": lambda artist: [artist.type or ""],
            "country": lambda artist: [artist.country or ""],
        }

    def search(self, query: str) -> list[Artist]:
        """The artists that match, in the order in which the index was given them."""
        tokens = deque(TOKEN.findall(query))
        if sum(token in JOINS for token in tokens) >= MOST_CLAUSES:
            raise QuerySyntaxError("too many clauses")
        found = self._group(tokens, DEFAULT_FIELDS, depth=0)
        if tokens:
            raise QuerySyntaxError("unbalanced parentheses")
        return [self._artists[rank] for rank in sorted(found)]

    def _group(self, tokens: deque[str], fields: Sequence[str], depth: int) -> set[int]:
        """Clauses up to a closing parenthesis, joined from left to right; OR is the default."""
        found = self._clause(tokens, fields, depth)
        while tokens and tokens[0] != ")":
            operator = "OR"
            while tokens and tokens[0] in JOINS:
                operator = tokens.popleft()
            JOINS[operator](found, self._clause(tokens, fields, depth))
        return found

    def _clause(self, tokens: deque[str], fields: Sequence[str], depth: int) -> set[int]:
        if depth > DEEPEST_NESTING:
            raise QuerySyntaxError("nested too deeply")
        if not tokens or tokens[0] in (")", '"', "\\", *JOINS):
            raise QuerySyntaxError("a term is missing or a quote is not closed")
        token = tokens.popleft()
        if token == "(":
            found = self._group(tokens, fields, depth + 1)
            if not tokens:
                raise QuerySyntaxError("unbalanced parentheses")
            tokens.popleft()
            return found
        if re.fullmatch(r"\w+:", token):
            return self._clause(tokens, [SYNONYMS.get(token[:-1], token[:-1])], depth + 1)
        phrase = re.sub(r"\\(.)", r"\1", token[1:-1] if token.startswith('"') else token)
        return set().union(*(self._holding(field, phrase) for field in fields))

    def _holding(self, field: str, phrase: str) -> set[int]:
        if field == "arid" and (ends := re.fullmatch(r"\[(\S+) TO (\S+)\]", phrase)):
            return {rank for mbid, rank in self._rank.items() if ends[1] <= mbid <= ends[2]}
        if field == "arid":
            return {self._rank[phrase]} if phrase in self._rank else set()
        if field in self._rare_fields:
            self._fields[field] = Field(map(self._rare_fields.pop(field), self._artists))
        return self._fields[field].holding(phrase) if field in self._fields else set()
