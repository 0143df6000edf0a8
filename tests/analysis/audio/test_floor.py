"""Accuracy on GTZAN may not fall. Each floor is a point under the measured figure."""

import bandkin


def test_accuracy_on_the_fault_filtered_split(shared):
    result = bandkin.audio_evaluate(shared / "data/gtzan/index.tsv", split=True, method="linear")
    assert result.tracks == 290
    assert result["linear"].accuracy >= 0.769
