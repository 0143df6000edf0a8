"""Literal search over the documents: whole words, without regard to case or accents."""

import html
import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from urllib.parse import quote

from bandkin.sandbox.world import Document

WORD = re.compile(r"[^\W_]+")
ACCENT = re.compile("[\u0300-\u036f]")
CLAUSE = re.compile(
    r'(?P<minus>[-!])?(?:"(?P<phrase>(?:\\.|[^"\\])*)(?:"(?:~(?P<slop>\d{0,4}))?)?'
    r'|(?P<word>[^\s"]+))'
)
SNIPPET_WORDS = 32
CACHED_PHRASES = 4096
MARK_START, MARK_END = "\x02", "\x03"


def words(text: str) -> list[str]:
    """The runs of letters and digits, without case or accents."""
    return WORD.findall(ACCENT.sub("", unicodedata.normalize("NFD", text.lower())))


def article_url(title: str) -> str:
    return "https://en.wikipedia.org/wiki/" + quote(title.replace(" ", "_"), safe="/:(),!*;@$")


@dataclass
class Query:
    """Terms as FTS5 expressions, sorted by the part they play."""

    required: list[str] = field(default_factory=list)
    alternatives: list[list[str]] = field(default_factory=list)  # each run of terms joined by OR
    excluded: list[str] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)
    excluded_sites: list[str] = field(default_factory=list)

    @property
    def optional(self) -> list[str]:
        return [term for run in self.alternatives for term in run]


def parse_query(text: str, *, operators: bool = True) -> Query:
    """Read phrases, words, `-` and `site:`; with `operators`, also AND, OR and NOT.

    As in Lucene, OR makes both its neighbours optional, and parentheses do nothing.
    """
    query = Query()
    operator = ""
    previous = None
    for clause in CLAUSE.finditer(text):
        word = clause["word"] or ""
        if operators and word in ("AND", "OR", "NOT"):
            operator = word
            continue
        negated = clause["minus"] or operator == "NOT"
        if word.lstrip("(").startswith("site:"):
            site = word.strip("()").removeprefix("site:")
            (query.excluded_sites if negated else query.sites).append(site)
            previous = None
        elif term := _expression(word or clause["phrase"], clause["slop"]):
            if operator == "OR" and previous is query.required:
                query.alternatives.append([query.required.pop()])
            elif operator == "OR" and not query.alternatives:
                query.alternatives.append([])
            wanted = query.alternatives[-1] if operator == "OR" else query.required
            previous = query.excluded if negated else wanted
            previous.append(term)
        operator = ""
    return query


def _expression(text: str, slop: str | None) -> str:
    """The index's own tokenizer splits the phrase, so that query and text agree on words."""
    parts = words(text)
    if not parts:
        return ""
    if slop and len(parts) > 1:
        quoted = " ".join(f'"{part}"' for part in parts)
        return f"NEAR({quoted}, {int(slop) + len(parts) - 2})"
    phrase = re.sub('["\0]', " ", text)
    return f'"{phrase}"' + ("*" if re.search(r"\w\*$", text) else "")


class Library:
    """The documents, by page id, and an index of their titles and texts."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.pages: dict[int, Document] = {}
        free_id = max((document.id for document in documents), default=0) + 1
        for number, document in enumerate(documents, free_id):
            url = document.url or article_url(document.title)
            page = replace(document, id=document.id or number, url=url)
            self.pages[page.id] = page
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(
            "CREATE VIRTUAL TABLE pages USING"
            " fts5(title, text, tokenize='unicode61 remove_diacritics 2')"
        )
        # In order of id, because FTS5 flushes whenever a row id falls.
        self._db.executemany(
            "INSERT INTO pages (rowid, title, text) VALUES (?, ?, ?)",
            sorted((page.id, page.title, page.text) for page in self.pages.values()),
        )
        self._holding = lru_cache(CACHED_PHRASES)(self._look_up)

    def _look_up(self, expression: str) -> frozenset[int]:
        rows = self._db.execute("SELECT rowid FROM pages WHERE pages MATCH ?", (expression,))
        return frozenset(page_id for (page_id,) in rows)

    def count(self, word: str) -> int:
        return len(self._holding(f'"{word}"'))

    def search(self, query: Query, *, true_or: bool = False) -> list[Document]:
        """The pages that match, those with a term in the title first.

        Optional terms stop filtering once a term is required, unless `true_or`.
        """
        filters = [self._holding(term) for term in query.required]
        if true_or or not filters:
            runs = query.alternatives if true_or else [query.optional]
            filters += [frozenset().union(*map(self._holding, run)) for run in runs if run]
        if not filters and (query.excluded or query.sites):
            filters.append(frozenset(self.pages))
        if not filters:
            return []
        found = frozenset.intersection(*filters).difference(*map(self._holding, query.excluded))
        titled = found & frozenset().union(
            *(self._holding(f"title: {term}") for term in query.required + query.optional)
        )
        pages = [self.pages[page_id] for page_id in sorted(titled) + sorted(found - titled)]
        if query.sites:
            pages = [page for page in pages if _on(page, query.sites)]
        if query.excluded_sites:
            pages = [page for page in pages if not _on(page, query.excluded_sites)]
        return pages

    def snippet(self, page: Document, query: Query) -> str:
        """The passage with most of the terms, each match between MARK_START and MARK_END."""
        terms = " OR ".join(query.required + query.optional) or '""'
        row = self._db.execute(
            "SELECT snippet(pages, 1, ?, ?, '', ?) FROM pages WHERE pages MATCH ? AND rowid = ?",
            (MARK_START, MARK_END, SNIPPET_WORDS, terms, page.id),
        ).fetchone()
        return " ".join(row[0].split() if row else page.text.split()[:SNIPPET_WORDS])

    def plain_snippet(self, page: Document, query: Query) -> str:
        return self.snippet(page, query).replace(MARK_START, "").replace(MARK_END, "")

    def html_snippet(self, page: Document, query: Query) -> str:
        """As CirrusSearch writes it: escaped, with a span around each matching word."""
        return re.sub(
            f"{MARK_START}(.*?){MARK_END}",
            lambda match: re.sub(r"\S+", r'<span class="searchmatch">\g<0></span>', match[1]),
            html.escape(self.snippet(page, query)),
        )


def _on(page: Document, sites: Sequence[str]) -> bool:
    address = page.url.partition("://")[2] + "/"
    return any(re.match(rf"([^/]*\.)?{re.escape(site.rstrip('/'))}/", address) for site in sites)
