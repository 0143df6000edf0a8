import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import bandkin
from analysis.audio.evaluation import Protocol, cross_validation, evaluate
from analysis.audio.extraction import Extracted
from analysis.audio.features import FULL, Vectors
from analysis.audio.labelled import Labelled, examples_of, read_labelled
from crawler.errors import BandkinError, UsageError


def table(*rows, name="labels.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(",".join(map(str, row)) for row in rows))
    return name


def twenty_artists(seed=0):
    """Five tracks each. Artists have a sound of their own; their genres have none."""
    random = np.random.default_rng(seed)
    rows = random.normal(size=(20, FULL.width)).repeat(5, 0) + random.normal(size=(100, FULL.width))
    tracks = [Labelled(Path(f"{n}.mp3"), "ab"[n // 5 % 2], f"Band {n // 5}") for n in range(100)]
    return tracks, Extracted(Vectors.of_full_clips(np.float32(rows)), np.arange(100), {})


@pytest.mark.parametrize("seed", range(5))
def test_no_artist_or_recording_is_on_both_sides_of_a_fold(seed):
    tracks, extracted = twenty_artists()
    tracks[1] = tracks[1]._replace(artist="THE BÄND 0")
    tracks[10] = tracks[10]._replace(artist="Band 2 feat. Band 3")
    extracted.vectors.rows[99] = extracted.vectors.rows[50] + 0.05
    examples = examples_of(tracks, extracted)
    assert len(set(examples.groups)) == 18
    folds = list(cross_validation(examples, Protocol(seed=seed)))
    assert sorted(np.concatenate([tested for _, tested in folds])) == list(range(100))
    for fitted, tested in folds:
        assert not set(fitted // 5) & set(tested // 5)
        assert (10 in tested, 50 in tested) == (15 in tested, 99 in tested)


def test_knowing_artists_earns_nothing_unless_folds_are_random():
    def scored(seed, protocol):
        tracks, extracted = twenty_artists(seed)
        extractor = SimpleNamespace(extract=lambda files, features: extracted)
        return evaluate(tracks, extractor, protocol, ["harmony"]).methods[0]

    grouped = [scored(seed, Protocol()) for seed in range(8)]
    assert np.mean([scores.accuracy for scores in grouped]) == pytest.approx(0.5, abs=0.1)
    assert min(scores.training_accuracy for scores in grouped) > 0.95
    assert scored(0, Protocol(random=True)).accuracy > 0.95


def test_a_given_split_is_used_and_its_leaks_are_told(music, config):
    splits = ["train", "Train", "valid", "test", "test", "excluded"]
    rows = [(file, file.parent.name, splits[int(file.stem)]) for file in music.glob("*/*")]
    labels = table(("file", "genre", "split"), *rows, ("gone.mp3", "drums", "test"))
    result = bandkin.audio_evaluate(labels, split=True, method="timbre", config=config)
    assert (result.tracks, list(result.skipped.values())) == (6, ["no such file"])
    assert "3 test tracks share an artist" in result.protocol
    assert result["timbre"].confusion == (2 * np.eye(3)).tolist()


def test_paths_are_relative_to_the_table_and_spellings_of_a_genre_are_one(music):
    shutil.copytree(music / "drums", "set/songs")
    rows = [("songs/0.flac", "Rock"), (r"songs\1.flac", "rock"), ("songs/2.flac", "Pop")]
    tracks = read_labelled(table(("path", "genre"), *rows, rows[0], name="set/labels.csv"))
    assert [(os.fspath(t.file), t.genre, t.artist) for t in tracks] == [
        ("set/songs/0.flac", "Rock", "Drums Band 0"),
        ("set/songs/1.flac", "Rock", "Drums Band 0"),
        ("set/songs/2.flac", "Pop", "Drums Band 1"),
    ]


def test_mistakes_name_their_remedy(music, config):
    a, b, c, d = sorted(music.glob("drums/*"))[:4]
    header = ("file", "genre", "artist")
    for rows, options, message in [
        ([(a, "x", "A"), (a, "y", "A")], {}, "labelled both 'x' and 'y'"),
        ([(a, "x", "A"), (b, "x", "B")], {}, "two or more genres"),
        ([(a, "x", "A"), (b, "y", "B")], {}, "2 usable tracks each"),
        ([(a, "x", "A"), (b, "y", "B")], {"split": True}, "`split` column"),
        ([(f, g, "A") for f, g in zip((a, b, c, d), "xxyy", strict=True)], {}, "none can be held"),
    ]:
        with pytest.raises(BandkinError, match=message):
            bandkin.audio_evaluate(table(header, *rows), method="timbre", config=config, **options)
    with pytest.raises(UsageError, match="Did you mean 'rhythm'"):
        bandkin.audio_evaluate(music, method="rythm")
