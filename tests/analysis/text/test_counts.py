import gzip
import itertools
import json
import math
import random
from contextlib import closing

import numpy as np
import pytest

from analysis.evidence import open_evidence
from analysis.text import count_documents, first_hits, scan
from crawler.errors import BandkinError
from tests.support.pool import local_cluster
from tests.support.text import documents, evidence_of, fts5_count, fts5_index, has_phrase

WORDS = ["the", "The", "who", "Björk", "BJORK", "Bjo\u0308rk", "ac", "dc", "acdc", "u2", "jazz"]
GAPS = [" ", " ", " ", "/", ", ", "\n", "_", "’", " — "]
TERMS = [("The Who", "who the"), ("the the",), ("Björk",), ("AC/DC", "ACDC"), ("U2", "u2")]
OTHERS = [("jazz",), ("who", "dc")]


def random_documents(seed, count=60):
    rng = random.Random(seed)

    def text(size):
        return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(rng.randrange(size)))

    return documents(*((text(3), text(40)) for _ in range(count)))


def brute_force(pages, term, other, required=(), excluded=(), patterns=()):
    def matches(page):
        return (
            all(any(has_phrase(page, name) for name in names) for names in (term, other) if names)
            and all(has_phrase(page, phrase) for phrase in required)
            and not any(has_phrase(page, phrase) for phrase in excluded)
            and all(
                any(
                    has_phrase(page, pattern.format(term=a, other=b))
                    for a, b in itertools.product(term or [""], other or [""])
                )
                for pattern in patterns
            )
        )

    return sum(map(matches, pages))


@pytest.mark.parametrize("others", [OTHERS, None])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"required": ["jazz", "the"], "excluded": ["dc jazz"]},
        {"patterns": ["the {term}"]},
        {"patterns": ["{other} the {term}"], "excluded": ["u2 u2"]},
        {"patterns": ["{term} the {other}", "{other} who {term}", "the {other}"]},
    ],
)
def test_literal_counts_equal_brute_force_in_each_set(stock, monkeypatch, others, options):
    monkeypatch.setattr(scan, "BATCH_CHARACTERS", 200)
    monkeypatch.setattr(scan, "SHARD_CHARACTERS", 1500)
    sets = {"first": random_documents(1), "second": random_documents(2)}
    for name, pages in sets.items():
        config = stock(name=name, documents=pages)
    with open_evidence(config) as evidence:
        counted = count_documents(evidence, TERMS, others, literal=True, **options)
    others = others or TERMS
    for name, pages in sets.items():
        counts = counted[name]
        assert counts.documents == len(pages)
        assert counts.terms.tolist() == [brute_force(pages, a, (), **options) for a in TERMS]
        assert counts.others.tolist() == [brute_force(pages, (), b, **options) for b in others]
        assert counts.pairs.toarray().tolist() == [
            [brute_force(pages, a, b, **options) for b in others] for a in TERMS
        ]


def test_words_are_cut_and_folded_as_in_fts5(stock):
    names = ["Мумий Тролль", "МУМИИ", "Sigur Ros", "Mø", "mo", "Straße", "strasse", "İbrahim"]
    names += ["坂本龍一", "坂本", "ΆΣ", "ας", "Ke$ha", "x²", "x", "Nguyễn", "ibrahim"]
    texts = ["мумий тролль", "SIGUR RÓS", "MØ", "STRASSE", "Ibrahim", "坂本龍一。", "άς", "ke ha"]
    texts += ["x² 🎸", "nguyen", "İBRAHİM", "", "?!"]
    with (
        evidence_of(stock, [], *texts) as evidence,
        closing(fts5_index(("", text) for text in texts)) as index,
    ):
        counts = count_documents(evidence, names, literal=True)["test"]
        assert counts.terms.tolist() == [fts5_count(index, name) for name in names]


def test_real_articles_give_the_counts_of_fts5(stock, shared):
    with gzip.open(shared / "data/wikipedia_musicians/part-00.jsonl.gz") as lines:
        pages = [(page["title"], page["text"]) for page in map(json.loads, lines)][:600]
    rows = (shared / "data/c224a/genres.tsv").read_text("utf-8").splitlines()[1:]
    names = [row.split("\t")[0] for row in rows]
    with evidence_of(stock, [], *pages) as evidence, closing(fts5_index(pages)) as index:
        pairs = count_documents(evidence, names, literal=True)["test"].pairs[:20].toarray()
        assert pairs.sum() > 100
        assert pairs.tolist() == [[fts5_count(index, a, b) for b in names] for a in names[:20]]


def test_a_name_without_letters_is_unknown_and_an_absent_one_is_zero(stock):
    with evidence_of(stock, [], "The band !!! toured.") as evidence:
        unknown, absent = count_documents(evidence, ["!!!", "Air"])["test"].terms
        assert math.isnan(unknown)
        assert absent == 0
        with pytest.raises(BandkinError, match="no letter or digit"):
            count_documents(evidence, ["Air"], excluded=["*"])


def test_counting_without_documents_names_the_command():
    with open_evidence() as evidence, pytest.raises(BandkinError, match="import documents"):
        count_documents(evidence, ["Air"])


def test_first_hits_show_the_sentence_and_agree_with_the_table(stock):
    texts = [
        ("Cool", "It was 1949. Then Miles Davis played jazz. Miles Davis left."),
        ("Fusion", "A jazz record by Miles Davis."),
        ("Pop", "Miles Davis covered a pop song."),
    ]
    with evidence_of(stock, ["Miles Davis"], *texts) as evidence:
        count, hits = first_hits(evidence, "Miles Davis", "Jazz", limit=1)
        assert (
            count == count_documents(evidence, ["Miles Davis"], ["Jazz"])["test"].pairs[0, 0] == 2
        )
        assert hits == [("Cool", "test", "Then Miles Davis played jazz.")]
        assert first_hits(evidence, "Miles Davis", literal=True)[0] == 3
        assert first_hits(evidence, "Miles Davis", sets=["other"]) == (0, [])
        assert first_hits(evidence, "Miles Davis", "pop", patterns=["{term} {other}"]) == (0, [])


def test_workers_and_a_cluster_count_as_one_process_does(stock, monkeypatch):
    monkeypatch.setattr(scan, "SHARD_CHARACTERS", 1500)
    config = stock(documents=random_documents(3))

    def counted(**options):
        with open_evidence(config) as evidence:
            monkeypatch.setattr(evidence.cache, "get", lambda name, key, make: make())
            return count_documents(evidence, TERMS, **options)["test"].pairs.toarray()

    alone = counted()
    assert alone.any()
    monkeypatch.setattr(scan, "SHARDS_WITHOUT_WORKERS", 1)
    assert np.array_equal(counted(), alone)
    with local_cluster() as cluster:
        assert np.array_equal(counted(cluster=cluster.scheduler_address), alone)
