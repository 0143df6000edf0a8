"""Every question gets an answer or a clear error, on any small mix of evidence."""

import random
from contextlib import suppress

import numpy as np
import pytest

import bandkin
from analysis.audio import evidence as audio
from analysis.features import KINDS
from analysis.linalg import unit
from crawler.records import Document, Listens, Playlist, Similar, Tags

NAMES = [f"Band Number{n}" for n in range(7)]


def evidence(draw):
    def some():
        return draw.sample(NAMES, draw.randint(1, 3))

    def each():
        return enumerate(some() for _ in range(draw.randint(1, 4)))

    return {
        "tags": [
            Tags(name, [draw.choice(["jazz", "bebop", "x1", "seen live"])]) for name in some()
        ],
        "playlists": [Playlist(str(n), names) for n, names in each()],
        "listens": [Listens(str(n), names, [2] * len(names)) for n, names in each()],
        "documents": [Document(str(n), "", " met ".join(names)) for n, names in each()],
        "similar": [Similar(NAMES[n], names, [1] * len(names)) for n, names in each()],
    }


def ask_everything(collection):
    first, last = (collection or NAMES)[0], NAMES[-1]
    questions = (
        lambda: bandkin.recommend(),
        lambda: bandkin.recommend(first, novelty=1, top=50, tracks=True),
        lambda: bandkin.recommend(first, measure="cosine", among="outsiders"),
        lambda: bandkin.recommend(last, all_listeners=True),
        lambda: bandkin.recommend(first, genre="jazz"),
        lambda: bandkin.similar(among="all"),
        lambda: bandkin.similar(last, among="outsiders", measure="pachet"),
        lambda: bandkin.similar(first, country="GB"),
        lambda: bandkin.path(first, last),
        lambda: bandkin.export("vectors"),
    )
    answered = 0
    for question in questions:
        with suppress(bandkin.BandkinError):
            table = question()
            answered += 1
            if table.kind in ("recommendations", "similar"):
                assert all(0 < score <= 1.0001 for score in table["score"])
            if table.kind == "recommendations":
                assert all(table["because"])
    return answered


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(16))
def test_small_stores(stock, seed):
    draw = random.Random(seed)
    made, collection = evidence(draw), NAMES[: draw.choice([0, 1, 2, 5])]
    stock(collection, **{kind: made[kind] for kind in draw.sample([*made], draw.choice([1, 2, 5]))})
    assert ask_everything(collection) >= 1


def test_sound_alone(stock, monkeypatch):
    vectors = unit(np.array([[1, 0.1], [1, 0.2], [-1, 0.3]], np.float32))
    sound = audio.Sound(np.array([0, 1, 6]), np.array([2, 1, 1]), vectors)
    monkeypatch.setattr(audio, "artist_sound", lambda _: sound)
    monkeypatch.setattr(KINDS["audio"], "is_stored", bool)
    stock(NAMES)
    assert ask_everything(NAMES) >= 5
    assert [(r.artist, r.why) for r in bandkin.recommend(NAMES[0])] == [
        (NAMES[1], "alike in sound")
    ]
