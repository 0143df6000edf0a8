"""A small part of SPARQL 1.1: SELECT with VALUES, triples, OPTIONAL, UNION and language filters.

Anything else is refused, SERVICE and undeclared prefixes included: a query that runs here does
not lean on one engine's extensions.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

TOKEN = re.compile(
    r"""<[^<>\s]*>|"[^"]*"(?:@[\w-]+)?|'[^']*'|#[^\n]*|[?$]\w+|\w*:\w*|\w+|\|\||\S"""
)
VARIABLE = "variable"


class SparqlError(Exception):
    pass


class Term(NamedTuple):
    type: str
    value: str
    language: str = ""


Row: TypeAlias = dict[str, Term]
#: Extends one solution into none, one or several.
Step: TypeAlias = Callable[[Row], list[Row]]


class Graph:
    def __init__(self, triples: Iterable[tuple[Term, str, Term]]) -> None:
        self._pairs: defaultdict[object, list[tuple[Term, Term]]] = defaultdict(list)
        for subject, predicate, value in dict.fromkeys(triples):
            for start in (subject, None):
                for end in (value, None):
                    self._pairs[start, predicate, end].append((subject, value))

    def step(self, subject: Term, predicate: str, value: Term) -> Step:
        def extend(row: Row) -> Iterator[Row]:
            start, end = (row.get(t.value) if t.type == VARIABLE else t for t in (subject, value))
            for pair in self._pairs.get((start, predicate, end), ()):
                ends = zip((subject, value), pair, strict=True)
                yield row | {term.value: found for term, found in ends if term.type == VARIABLE}

        return lambda row: list(extend(row))


def select(query: str, graph: Graph) -> tuple[list[str], list[Row]]:
    """The selected variables and the distinct solutions."""
    try:
        variables, step = _Parser(query, graph).query()
    except RecursionError:
        raise SparqlError("the query is nested too deeply") from None
    rows = step({})
    variables = variables or list(dict.fromkeys(name for row in rows for name in row))
    selected = (tuple((name, row[name]) for name in variables if name in row) for row in rows)
    return variables, [dict(row) for row in dict.fromkeys(selected)]


class _Parser:
    def __init__(self, query: str, graph: Graph) -> None:
        self._tokens: deque[str] = deque(t for t in TOKEN.findall(query) if not t.startswith("#"))
        self._graph = graph
        self._prefixes: dict[str, str] = {}

    def _peek(self) -> str:
        return self._tokens[0].upper() if self._tokens else ""

    def _take(self) -> str:
        if not self._tokens:
            raise SparqlError("the query ends too soon")
        return self._tokens.popleft()

    def _accept(self, token: str) -> bool:
        return self._peek() == token and bool(self._take())

    def _expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self._accept(token):
                raise SparqlError(f"expected {token}, not {self._take()}")

    def query(self) -> tuple[list[str], Step]:
        while self._accept("PREFIX"):
            prefix = self._take().removesuffix(":")
            self._prefixes[prefix] = self._term().value
        self._expect("SELECT")
        self._accept("DISTINCT")
        self._accept("*")
        variables = []
        while self._peek().startswith(("?", "$")):
            variables.append(self._term().value)
        self._accept("WHERE")
        step = self._group()
        if self._tokens:
            raise SparqlError(f"{self._take()} is not supported")
        return variables, step

    def _term(self) -> Term:
        token = self._take()
        if token[0] in "?$":
            return Term(VARIABLE, token[1:])
        if token[0] == "<":
            return Term("uri", token[1:-1])
        if token[0] in "\"'":
            value, _, language = token[1:].rpartition(token[0])
            return Term("literal", value, language.removeprefix("@"))
        prefix, colon, name = token.partition(":")
        if not colon:
            raise SparqlError(f"{token} is not supported")
        if prefix not in self._prefixes:
            raise SparqlError(f"the prefix {prefix} is not declared")
        return Term("uri", self._prefixes[prefix] + name)

    def _group(self) -> Step:
        self._expect("{")
        steps: list[Step] = []
        filters: list[Step] = []
        while not self._accept("}"):
            if self._accept("VALUES"):
                steps.append(self._values())
            elif self._accept("OPTIONAL"):
                steps.append(self._optional())
            elif self._accept("FILTER"):
                filters.append(self._filter())
            elif self._peek() == "{":
                steps.append(self._union())
            elif not self._accept("."):
                steps.extend(self._triples())

        def run(row: Row) -> list[Row]:
            rows = [row]
            for step in steps + filters:
                rows = [extended for partial in rows for extended in step(partial)]
            return rows

        return run

    def _values(self) -> Step:
        name = self._term().value
        self._expect("{")
        terms = []
        while not self._accept("}"):
            terms.append(self._term())
        return lambda row: [row | {name: term} for term in terms if row.get(name, term) == term]

    def _optional(self) -> Step:
        group = self._group()
        return lambda row: group(row) or [row]

    def _union(self) -> Step:
        groups = [self._group()]
        while self._accept("UNION"):
            groups.append(self._group())
        return lambda row: [extended for group in groups for extended in group(row)]

    def _filter(self) -> Step:
        """`(LANG(?x) = "en")` or `(LANG(?x) IN ("en", "mul"))`, or several joined by `||`."""
        self._expect("(")
        allowed: list[tuple[str, str]] = []
        while not allowed or self._accept("||"):
            self._expect("LANG", "(")
            name = self._term().value
            self._expect(")")
            listed = self._accept("IN")
            self._expect("(" if listed else "=")
            allowed.append((name, self._term().value))
            while listed and not self._accept(")"):
                self._expect(",")
                allowed.append((name, self._term().value))
        self._expect(")")
        return lambda row: (
            [row] if any(n in row and row[n].language == wanted for n, wanted in allowed) else []
        )

    def _triples(self) -> Iterator[Step]:
        subject = self._term()
        yield self._graph.step(subject, self._term().value, self._term())
        while self._accept(";") and self._peek() not in (".", "}"):
            yield self._graph.step(subject, self._term().value, self._term())
