"""The tables of `audio classify` and `audio features`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from analysis.audio.extraction import Extractor
from analysis.audio.features import FeatureSet
from analysis.audio.models import Model, Prediction
from analysis.table import Column, Table
from crawler.files.inputs import shown


def predict_files(files: Sequence[Path], model: Model, extractor: Extractor) -> Prediction:
    """A file that cannot be analysed is refused too."""
    result = Prediction(np.zeros((len(files), len(model.genres)), np.float32), {})
    for vectors, usable, skipped in extractor.batches(files, model.features):
        result.place(usable, model.predict(vectors))
        result.refusals.update(skipped)
    return result


def genre_table(files: Sequence[Path], model: Model, extractor: Extractor, top: int) -> Table:
    """The best `top` genres of each file. One with no genre has one row, with the reason."""
    probabilities, reasons = predict_files(files, model, extractor)
    rows: list[tuple[object, ...]] = []
    for place, (file, chances) in enumerate(zip(files, probabilities, strict=True)):
        if place in reasons:
            rows.append((shown(file), None, None, None, reasons[place]))
        for rank, genre in enumerate(np.argsort(-chances, kind="stable")[:top], 1):
            if chance := float(chances[genre]):
                rows.append((shown(file), model.genres[genre], round(chance, 4), rank, None))
    names = ("file", "genre", "confidence", "rank", "skipped")
    return Table("audio genres", dict(zip(names, map(list, zip(*rows, strict=True)), strict=True)))


def feature_table(files: Sequence[Path], features: FeatureSet, extractor: Extractor) -> Table:
    vectors, usable, _ = extractor.extract(files, features)
    columns: dict[str, Column] = {"file": [shown(files[place]) for place in usable]}
    columns.update(zip(features.column_names(), vectors.rows.T, strict=True))
    return Table("audio features", columns)
