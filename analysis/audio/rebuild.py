"""Rebuild the built-in model: `python -m analysis.audio.rebuild LABELS`."""

import sys

from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.labelled import examples_of, read_labelled
from analysis.audio.models import BUILT_IN, save_model
from analysis.audio.space import BUILT_IN_SPACE, fit_space, save_space
from analysis.audio.training import fit_linear
from crawler.config import load_config

SPELLINGS = {"hiphop": "hip hop"}


def rebuild(labels: str) -> None:
    tracks = [t._replace(genre=SPELLINGS.get(t.genre, t.genre)) for t in read_labelled(labels)]
    vectors = Extractor(load_config().state).vectors([track.file for track in tracks], FULL)
    model = fit_linear(examples_of(tracks, vectors)).model
    save_model(model, BUILT_IN / "genres.npz")
    save_space(fit_space(model, vectors.rows), BUILT_IN_SPACE)


if __name__ == "__main__":
    rebuild(*sys.argv[1:])
