"""Sound that learns the library: `python -m benchmarks.audio_library [STATE]`.

GTZAN's artists are classified from the research evidence, given only the ten genre names. Fold by
fold, a fifth are imported under names that no source knows. No label is used, and the built-in
model, which was fitted to these clips, is silenced.
"""

from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.model_selection import StratifiedKFold

import bandkin
from analysis.audio.imported import ImportedTracks
from analysis.audio.labelled import Labelled
from analysis.audio.models import Prediction
from benchmarks.audio import gtzan, workspace
from benchmarks.evidence import build_evidence
from crawler.names import loose_key, name_key

TARGET = 0.76


def with_main_artists(tracks: list[Labelled]) -> list[Labelled]:
    """Each clip that has one under its first artist, in one spelling."""
    spellings: dict[str, str] = {}
    names = (track.artist.split(";")[0].strip() for track in tracks)
    return [
        track._replace(artist=spellings.setdefault(loose_key(name_key(name)), name))
        for track, name in zip(tracks, names, strict=True)
        if name
    ]


def import_tracks(tracks: list[Labelled], names: dict[str, str], config: dict) -> None:
    columns = {
        "file": [str(track.file) for track in tracks],
        "artist": [names.get(track.artist, track.artist) for track in tracks],
    }
    bandkin.Table("tracks", columns).save(table := Path(config["state"]).parent / "tracks.tsv")
    bandkin.import_audio(table, config=config)


def answers(config: dict, genres: tuple[str, ...], truth: dict[str, str]) -> list[tuple]:
    """For each artist of `truth`: whether the answer is right, and its confidence."""
    rows = bandkin.classify(genres=genres, closed=True, threshold=0, config=config)
    said = {loose_key(name_key(row.artist)): row for row in rows}
    found = (said.get(loose_key(name_key(artist))) for artist in truth)
    return [
        (bool(row and row.genre == genre), row and row.confidence)
        for row, genre in zip(found, truth.values(), strict=True)
    ]


def report(name: str, results: list[tuple]) -> None:
    answered = np.array([pair for pair in results if pair[1]])
    print(
        f"  {name:42} {np.mean([right for right, _ in results]):.3f}; {len(answered)} answered,"
        f" {answered[:, 0].mean():.3f} right, at a confidence of {answered[:, 1].mean():.3f}",
        flush=True,
    )


def main() -> None:
    silenced = property(lambda self: Prediction(np.zeros((len(self.tracks), 10), np.float32), {}))
    with workspace() as (folder, state), mock.patch.object(ImportedTracks, "predicted", silenced):
        tracks, examples = gtzan(state)
        tracks, clips = with_main_artists(tracks), defaultdict(Counter)
        for track in tracks:
            clips[track.artist][track.genre] += 1
        truth = {artist: counts.most_common(1)[0][0] for artist, counts in clips.items()}
        config = build_evidence(folder, list(truth), "research")
        if state != folder:
            (folder / "state/cache").mkdir(exist_ok=True)
            (folder / "state/cache/audio").symlink_to(state / "cache/audio")

        print(f"Accuracy on {len(truth)} artists")
        report("the other evidence", answers(config, examples.genres, truth))
        import_tracks(tracks, {}, config)
        report("that and the sound", answers(config, examples.genres, truth))
        artists, results = list(truth), []
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(artists, [*truth.values()])
        for _, hidden in folds:
            names = {artists[row]: f"Zqx{row}" for row in hidden}
            bandkin.add(list(names.values()), config=config)
            import_tracks(tracks, names, config)
            results += answers(config, examples.genres, {names[a]: truth[a] for a in names})
        report(f"only the sound (target {TARGET})", results)


if __name__ == "__main__":
    main()
