import bz2
import json
from pathlib import Path

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.text import corpus
from analysis.text.corpus import contents
from crawler.files import documents


def stored():
    with open_evidence() as evidence:
        return list(contents(evidence))


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_the_command_imports_a_folder_of_texts_as_a_named_set(cli):
    Path("notes").mkdir()
    Path("notes/Björk.txt").write_text("Bjo\u0308rk sings.\r\n", "utf-16", newline="")
    Path("notes/blank.txt").write_text("\n")
    Path("notes/cover.jpg").write_bytes(b"\xff\xd8")
    assert "1 document" in cli("import", "documents", "notes", "--as", "mine").stderr
    assert stored() == [("", "Björk sings.\n")]
    with open_evidence() as evidence:
        assert (corpus(evidence).sets, corpus(evidence).titles) == (["mine"], ["Björk"])


def test_a_search_dump_gives_its_articles():
    dump = json_lines(
        {"index": {"_type": "_doc", "_id": "7"}},
        {"namespace": 0, "title": "Can (band)", "text": "A band.", "category": ["Krautrock"]},
        {"index": {"_id": "8"}},
        {"namespace": 2, "title": "Somebody", "text": "A user's page."},
    )
    Path("enwiki_content-00000.json.bz2").write_bytes(bz2.compress(dump.encode()))
    (imported,) = bandkin.import_documents("enwiki_content-00000.json.bz2")
    assert imported.skipped == {"pages that are not articles": 1}
    assert stored() == [("Can (band)", "A band.")]
    assert not bandkin.import_documents("enwiki_content-00000.json.bz2")[0].changed


def test_other_field_names_and_paragraph_lists_are_read():
    Path("a.json").write_text(json.dumps([{"Headline": 1999, "Body": ["One.", "Two."]}], indent=1))
    bandkin.import_documents("a.json")
    assert stored() == [("1999", "One.\nTwo.")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", json_lines({"review": "Good."}), "line 1: no field holds the text.*'review'"),
        ("a.jsonl", json_lines({"text": "Good."}, {"text": 5}), "line 2: the text must be"),
        ("a.jsonl", json_lines({"text": "Good."}) + '{"text": "Cut', "line 2: not valid JSON"),
        ("a.jsonl", json_lines({"text": "long " * 30}), "line 1: .* longer than the limit"),
        ("a.txt", "long " * 30, "longer than the limit"),
        ("a.html", "<p>Good.</p>", "plain text"),
        ("a.txt", "", "found no documents"),
    ],
)
def test_a_bad_file_is_refused_and_the_earlier_set_stays(monkeypatch, name, content, message):
    monkeypatch.setattr(documents, "MAX_CHARACTERS", 100)
    Path("good.txt").write_text("Kept.")
    bandkin.import_documents("good.txt", name="set")
    Path(name).write_text(content)
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.import_documents(name, name="set")
    assert stored() == [("", "Kept.")]
