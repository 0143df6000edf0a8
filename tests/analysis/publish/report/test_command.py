from pathlib import Path

import numpy as np
import pytest

import bandkin
from analysis.audio.evaluation import AudioEvaluation, ModelScores
from analysis.publish.report.accuracy import audio_accuracy
from analysis.publish.report.terms import linked_terms
from bandkin.sandbox import Artist, Document, Sandbox, World
from tests.support.exports import scenes
from tests.support.harvesting import configure
from tests.support.page import part_of


def test_the_command_writes_one_file(stock, cli):
    stock(**scenes(6))
    assert (
        "Wrote site/index.html" in cli("report", "-o", "site/index.html", "--title", "Mine").stderr
    )
    assert [path.name for path in Path("site").iterdir()] == ["index.html"]
    assert "<title>Mine</title>" in Path("site/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "report.pdf"}, "ends in .html"),
        ({"output": "report.d/", "url": "example.org"}, "must start with https://"),
        ({"limit": 0}, "at least 1"),
        ({"measures": ["pachett"]}, "Did you mean 'pachet'"),
    ],
)
def test_a_wrong_option_writes_nothing(stock, options, message):
    stock(**scenes(6))
    with pytest.raises(bandkin.UsageError, match=message):
        bandkin.report(**options)
    assert not list(Path().glob("report.*"))


def test_an_audio_evaluation_has_the_same_charts():
    def scores(method, by_k):
        answers = np.array([[4, 0], [3, 3]]), np.ones(10), np.arange(10) < 7
        return ModelScores.of(method, "ab", *answers, training_accuracy=1, accuracy_by_k=by_k)

    methods = [scores("linear", {}), scores("classic", {1: 0.5, 3: 0.6})]
    result = AudioEvaluation(["a", "b"], "b", 0.6, methods, 10, {}, "5 folds")
    content = audio_accuracy(result).content([], np.array([-1]))
    assert (content["figures"]["accuracy"], content["figures"]["always saying b"]) == (0.7, 0.6)
    assert content["confusion"] == [[4, 0], [3, 3]]
    assert [rates["recall"] for rates in content["rates"]] == [1, 0.5]
    assert content["curve"]["points"] == [(1, 0.5), (3, 0.6)]


@pytest.mark.parametrize(
    ("licence", "links"),
    [
        ("cc-by-sa-4.0", ["https://creativecommons.org/licenses/by-sa/4.0/"]),
        ("CC0, see https://example.org/terms.", ["publicdomain/zero/1.0/", "example.org/terms"]),
        ("javascript:alert(1) ACC0UNT", []),
    ],
)
def test_the_licences_in_a_text_get_their_addresses(licence, links):
    runs = linked_terms(licence)
    assert "".join(text for text, _ in runs) == licence
    found = [address for _, address in runs if address]
    assert all(address.endswith(end) for address, end in zip(found, links, strict=True))


def test_a_reason_quotes_no_withheld_hit_count():
    names = ["Alpha", "Beta", "Gamma"]
    documents = [Document(f"Page {n}", " and ".join(names[: 2 + n % 2])) for n in range(9)]
    with Sandbox(World([Artist(name) for name in names], documents=documents)) as sandbox:
        configure(sandbox, "mojeek", storage_rights=True)
        bandkin.counts(pairs=True, sources=["mojeek"])
    assert "9 hits" in part_of(bandkin.report(private=True), "details-0")["phrases"]
    details = part_of(bandkin.report(), "details-0")
    assert all(lists[0] for lists in details["neighbours"])
    assert not [phrase for phrase in details["phrases"] if phrase.endswith(" hits")]
