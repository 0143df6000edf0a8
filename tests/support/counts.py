"""Small corpora, and hit counts made the slow and obvious way."""

import random
import re
import unicodedata
from itertools import product

from bandkin.sandbox import Document, World

TERMS = [
    ("Ada",),
    ("Bo Dill", "Bo", "Mr Dill"),
    ("Céu",),
    ("AC/DC",),
    ('"Odd" Al',),
    ("Ada OR Bo",),
    ("-M-", "Emm"),
    ("Never Seen",),
]
LABELS = [("rock",), ("jazz", "bop", "be-bop"), ("Ada",), ("polka",)]
PROFILES = {
    "plain": {},
    "filtered": {"require": ["music"], "exclude": ["mp3", "cheap store"]},
    "one-slot": {"patterns": ["{term} plays"]},
    "two-slots": {"patterns": ["{other} like {term}"], "exclude": ["mp3"]},
    "inner-slot": {"patterns": ["music {other} like {term}"]},
}
_PHRASES = [
    *("Ada", "ADA", "Bo Dill", "Bo", "Mr. Dill", "Ceu", "céu", "AC-DC", "odd Al", "M", "Emm", "or"),
    *("Ce\u0301u", "Bø"),
    *("rock", "jazz", "bop", "be bop", "rocks", "Adam", "music", "music", "mp3", "cheap", "store"),
    *("like", "like", "music jazz like", "music Bo like", "plays", "plays"),
]


def random_documents(size=300, seed=0):
    rng = random.Random(seed)
    texts = (" ".join(rng.choices(_PHRASES, k=rng.randint(2, 14))) for _ in range(size))
    return [Document(f"Page {number}", text) for number, text in enumerate(texts)]


def world_of(*texts):
    return World(documents=[Document(f"Page {n}", text) for n, text in enumerate(texts)])


def sandbox_config(sandbox, source, *, profiles=PROFILES, **settings):
    config = sandbox.config(source) | {"profiles": profiles}
    rights = {"storage_rights": True} if source == "mojeek" else {}
    config["sources"][source] |= {"backoff": 0.002, **rights, **settings}
    return config


def _spaced(text):
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return " " + " ".join(re.findall(r"[^\W_]+", plain)) + " "


def brute_force(documents, terms, others=None, *, require=(), exclude=(), patterns=()):
    """{(term, other): the number of documents with both}."""
    pages = [_spaced(page.title) + "|" + _spaced(page.text) for page in documents]

    def count(term, other):
        groups = [term, other, *([phrase] for phrase in require)]
        for pattern in patterns:
            groups.append([pattern.format(term=a, other=b) for a, b in product(term, other)])
        found = [page for page in pages if not any(_spaced(word) in page for word in exclude)]
        for group in groups:
            phrases = list(map(_spaced, group))
            found = [page for page in found if any(phrase in page for phrase in phrases)]
        return len(found)

    cells = product(terms, others or terms)
    return {(a[0], b[0]): count(a, b) for a, b in cells if others or a != b}


def cells(table, column="count"):
    return dict(zip(zip(table["term"], table["other"], strict=True), table[column], strict=True))


def mode(others):
    return {"pairs": True} if others is None else {"against": others}
