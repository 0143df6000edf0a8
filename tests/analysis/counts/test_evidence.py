"""Stored counts as matrices over the collection, and the corpus as a source."""

import numpy as np
import pytest

import bandkin
from analysis.counts import has_hits, hit_pairs, hits_against, stored_tables
from analysis.evidence import open_evidence
from bandkin.sandbox import Sandbox
from crawler.records import Artist, Document
from tests.support.counts import cells, sandbox_config, world_of


def test_nothing_stored():
    with open_evidence() as evidence:
        assert not has_hits(evidence)
        assert hit_pairs(evidence) is hits_against(evidence, [("rock",)]) is None
        assert list(stored_tables(evidence)) == []


def test_counts_follow_the_collection_as_it_grows(stock):
    stock(["b", Artist("c", aliases=["see"]), "z"])
    with Sandbox(world_of("b c rock", "b see", "c jazz mp3")) as sandbox:
        config = sandbox_config(sandbox, "wikipedia")
        bandkin.counts(pairs=True, config=config)
        bandkin.counts(against=["rock", "jazz"], config=config)
        bandkin.counts(against=["rock", "jazz"], profile="no-shops", config=config)
    bandkin.add("a")
    labels = [("Bop", "Jazz"), ("polka",), ("rock",)]
    with open_evidence() as evidence:
        pairs = hit_pairs(evidence)
        plain = hits_against(evidence, labels, profile="plain")
        latest = hits_against(evidence, labels)
        assert hit_pairs(evidence, source="mojeek") is None
        assert [len(tables.scores) for tables in stored_tables(evidence)] == [6, 6, 6]
    assert pairs.counts.toarray().tolist() == [[0] * 4, [0, 0, 2, 0], [0, 2, 0, 0], [0] * 4]
    np.testing.assert_equal(pairs.of_rows, [np.nan, 2, 3, 0])
    np.testing.assert_equal(plain.of_columns, [1, np.nan, 1])
    assert plain.counts.toarray()[2].tolist() == [1, 0, 1]
    assert latest.counts.toarray()[2].tolist() == [0, 0, 1]


def test_sets_of_documents_are_sites(stock):
    stock(["Abba", "Blur"], name="blogs", documents=[Document("1", "", "Abba met Blur.")])
    stock(name="books", documents=[Document(str(n), "", "Abba and Blur") for n in range(3)])
    config = {"profiles": {"mixed": {"sites": {"*": 1, "blogs": 1}}, "typo": {"sites": "blog"}}}
    wish = {"pairs": True, "sources": ["corpus"], "config": config}
    raw = bandkin.counts(profile="mixed", **wish).raw
    assert {row.site: row.count for row in raw if row.other} == {"*": 4, "blogs": 1}
    with pytest.raises(bandkin.UsageError, match="Did you mean 'blogs'"):
        bandkin.counts(profile="typo", **wish)


def test_namesakes_keep_their_ids_and_are_no_pair_and_wordless_names_are_unknown(stock):
    ids = [f"0000000{n}-0000-4000-8000-000000000000" for n in (1, 2)]
    artists = [*(Artist("Nirvana", mbid) for mbid in ids), "Blur", "!!!"]
    stock(artists, documents=[Document("1", "", "Nirvana met Blur.")])
    found = bandkin.counts(pairs=True, sources=["corpus"], literal=True).scores
    assert ("Nirvana", "Nirvana") not in cells(found)
    assert [row.other_id for row in found if row.term == "Blur" and row.count == 1] == ids
    assert {row.count for row in found if "!!!" in row[:2]} == {None}


@pytest.mark.parametrize(
    "options",
    [
        {"pairs": True, "sources": ["corpus"], "score": "overlap", "top": 1},
        {"against": ["rock", "jazz"], "sources": ["corpus"], "method": "dm"},
        {"against": ["rock", "jazz"], "score": "conditional", "normalise": "rows"},
        {"pairs": True, "sources": ["wikipedia", "corpus"], "weights": {"corpus": 3}},
        {"pairs": True, "terms": ["rock", "jazz"], "sources": ["corpus"], "literal": True},
    ],
)
def test_the_export_is_what_the_latest_count_gave(stock, options):
    texts = ["Abba met Blur over rock.", "Abba played jazz and rock.", "Blur and Cream"]
    stock(["Abba", "Blur", "Cream"], documents=[Document(t, "", t) for t in texts])
    with Sandbox(world_of(*texts[:2])) as sandbox:
        config = sandbox_config(sandbox, "wikipedia")
        bandkin.counts(against=["rock", "jazz"], config=config)
        given = bandkin.counts(**options, config=config).scores
    assert bandkin.export("counts").to_dict() == given.to_dict()


def test_a_count_of_the_corpus_follows_the_collection_and_goes_with_the_documents(stock):
    stock(["Abba", "Blur", "Cream"], documents=[Document("1", "", "Abba met Blur and Cream.")])
    bandkin.counts(pairs=True, sources=["corpus"])
    bandkin.remove("Cream")
    assert cells(bandkin.export("counts")) == {("Abba", "Blur"): 1, ("Blur", "Abba"): 1}
    bandkin.purge("test")
    with pytest.raises(bandkin.BandkinError, match="No hit counts"):
        bandkin.export("counts")
