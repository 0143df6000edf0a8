"""Accuracy on GTZAN may not fall. The first floor is a point under the measured figure."""

import numpy as np
import soxr

import bandkin
from analysis.audio.decoding import windows
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.labelled import examples_of, read_labelled
from analysis.audio.training import Settings, fit_linear
from tests.support.audio import write


def test_gtzan(shared, tmp_path):
    """One test, so that the clips are decoded once."""
    index, extractor = shared / "data/gtzan/index.tsv", Extractor(tmp_path / "state")
    result = bandkin.audio_evaluate(index, split=True, method="linear")
    assert result.tracks == 290
    assert result["linear"].accuracy >= 0.769

    tracks = [track for track in read_labelled(index) if track.split != "excluded"]
    examples = examples_of(tracks, extractor.extract([track.file for track in tracks], FULL))
    tested = np.array([track.split == "test" for track in tracks])
    answered, sure_of_strangers = [], []
    for genre in range(10):
        known = examples.labels != genre
        training = examples.take(known & ~tested)
        labels = training.labels - (training.labels > genre)
        training = training._replace(labels=labels, genres=examples.genres[:9])
        model = fit_linear(training, Settings.of()).model
        confidence = model.predict(examples.vectors).probabilities.max(1)
        answered.extend(confidence[known & tested] > 0)
        sure_of_strangers.extend(confidence[~known] >= 0.7)
    assert np.mean(answered) >= 0.85
    assert np.mean(sure_of_strangers) <= 0.05

    rows = np.flatnonzero(tested)[::2]
    files = [as_on_a_telephone(tracks[row].file, f"{row}.wav") for row in rows]
    model = fit_linear(examples.take(~tested), Settings.of()).model
    said = model.predict(extractor.extract(files, FULL).vectors).probabilities
    right, confidence = said.argmax(1) == examples.labels[rows], said.max(1)
    assert np.mean(right[confidence > 0]) >= 0.7
    assert np.mean(confidence[confidence > 0]) <= np.mean(right[confidence > 0])
    assert np.mean(confidence > 0) >= 0.75


def as_on_a_telephone(clip, name):
    """Ten seconds at 8 kHz."""
    samples = soxr.resample(windows(str(clip), 16_000)[0][:160_000], 16_000, 8_000)
    return write(name, samples / 2, rate=8_000, source_rate=8_000)
