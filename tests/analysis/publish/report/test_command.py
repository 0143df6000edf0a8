from pathlib import Path

import pytest

import bandkin
from analysis.audio.scorecard import AudioEvaluation, ModelScores
from analysis.publish.report.accuracy import audio_accuracy
from tests.support.exports import scenes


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
        return ModelScores(method, 0.7, (0.4, 0.9), 1, 0.75, 0.1, by_k, [], [[4, 0], [3, 3]])

    methods = [scores("linear", {}), scores("classic", {1: 0.5, 3: 0.6})]
    content = audio_accuracy(AudioEvaluation(10, {}, "5 folds", ["a", "b"], "b", 0.6, methods))
    assert (content["figures"]["accuracy"], content["figures"]["always saying b"]) == (0.7, 0.6)
    assert content["confusion"] == [[4, 0], [3, 3]]
    assert [rates["recall"] for rates in content["rates"]] == [1, 0.5]
    assert content["curve"]["points"] == [(1, 0.5), (3, 0.6)]
