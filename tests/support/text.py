"""A slow and obvious search of documents, to check the fast one against."""

import re
import sqlite3
import unicodedata
from contextlib import contextmanager

from analysis.evidence import open_evidence
from crawler.records import Document


def documents(*texts):
    """Each is a text, or a title and a text."""
    pairs = [("", text) if isinstance(text, str) else text for text in texts]
    return [Document(str(number), *pair) for number, pair in enumerate(pairs)]


@contextmanager
def evidence_of(stock, artists, *texts):
    with open_evidence(stock(artists, documents=documents(*texts))) as evidence:
        yield evidence


def plain_words(text):
    letters = unicodedata.normalize("NFD", text.lower())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def has_phrase(document, phrase):
    sought = f" {' '.join(plain_words(phrase))} "
    fields = (document.title, document.text)
    return any(sought in f" {' '.join(plain_words(field))} " for field in fields)


def fts5_index(rows):
    db = sqlite3.connect(":memory:")
    db.execute(
        "CREATE VIRTUAL TABLE pages USING fts5"
        "(title, text, content='', tokenize='unicode61 remove_diacritics 2')"
    )
    db.executemany("INSERT INTO pages (title, text) VALUES (?, ?)", rows)
    return db


def fts5_count(db, *phrases):
    query = " AND ".join('"' + phrase.replace('"', '""') + '"' for phrase in phrases)
    return db.execute("SELECT count(*) FROM pages WHERE pages MATCH ?", (query,)).fetchone()[0]
