"""Sound and cultural evidence, apart and fused: `python -m benchmarks.audio_fusion [STATE]`.

GTZAN's artists are classified given only the ten genre names. Fold by fold, their clips are
imported and heard by a model fitted to other artists, which stands in for the built-in one.
"""

from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

import numpy as np

import bandkin
from analysis.audio.evaluation import Protocol, cross_validation
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.labelled import Labelled, examples_of, read_labelled
from analysis.audio.space import fit_space
from analysis.audio.training import fit_linear
from benchmarks.audio import INDEX, workspace
from benchmarks.evidence import build_evidence
from crawler.names import loose_key, name_key

CULTURAL = ("tags", "text", "playlists", "listens")


def write_table(path: Path, **columns: list[str]) -> Path:
    bandkin.Table("labels", columns).save(path)
    return path


def with_main_artists(tracks: list[Labelled]) -> list[Labelled]:
    """Each clip under its first artist, in one spelling."""
    spellings: dict[str, str] = {}
    names = (track.artist.split(";")[0].strip() for track in tracks)
    return [
        track._replace(artist=spellings.setdefault(loose_key(name_key(name)), name))
        for track, name in zip(tracks, names, strict=True)
    ]


def answers(config: dict, genres: tuple[str, ...], kinds: tuple[str, ...]) -> dict[str, str]:
    table = bandkin.classify(genres=genres, evidence=kinds, config=config)
    return dict(zip(table["artist"], table["genre"], strict=True))


def main() -> None:
    with workspace() as (folder, state):
        tracks = read_labelled(INDEX)
        examples = examples_of(tracks, Extractor(state).extract([t.file for t in tracks], FULL))
        tracks = with_main_artists(tracks)
        labels = defaultdict(Counter)
        for track in filter(lambda track: track.artist, tracks):
            labels[track.artist][track.genre] += 1
        everyone = write_table(folder / "all.tsv", artist=list(labels))
        config = build_evidence(folder, everyone, "research")
        if state != folder:
            (folder / "state/cache").mkdir(exist_ok=True)
            (folder / "state/cache/audio").symlink_to(state / "cache/audio")

        said = {"cultural": answers(config, examples.genres, CULTURAL), "sound": {}, "fused": {}}
        for fitted, tested in cross_validation(examples, Protocol()):
            training = examples.take(fitted)
            space = fit_space(fit_linear(training).model, training.vectors)
            clips = [tracks[row] for row in tested if tracks[row].artist]
            files, artists = [str(clip.file) for clip in clips], [clip.artist for clip in clips]
            table = write_table(folder / "fold.tsv", file=files, artist=artists)
            bandkin.import_audio(table, config=config)
            with mock.patch("analysis.audio.space.built_in_space", return_value=space):
                for name, kinds in (("sound", ("audio",)), ("fused", (*CULTURAL, "audio"))):
                    found = answers(config, examples.genres, kinds)
                    said[name].update((artist, found.get(artist)) for artist in artists)

    truth = {artist: counts.most_common(1)[0][0] for artist, counts in labels.items()}
    known = np.array([said["cultural"].get(artist) is not None for artist in truth])
    print(f"{len(truth)} artists, of whom the cultural evidence knows {known.sum()}")
    for name, found in said.items():
        right = np.array([found.get(artist) == genre for artist, genre in truth.items()])
        print(
            f"  {name:8} all {right.mean():.1%}, known {right[known].mean():.1%},"
            f" unknown {right[~known].mean():.1%}"
        )


if __name__ == "__main__":
    main()
