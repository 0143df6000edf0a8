"""Genres from sound, models of your own genres, and music files as evidence about artists.

`workers` is the number of processes (by default one per core), and `cluster` the address of a Dask
scheduler whose workers see the same files. Features are saved file by file, so an interrupted call
resumes. Each function imports what it alone needs, so that labelling one file stays quick.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from analysis.audio import results
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.audio.models import METHODS, Linear, Model, built_in_model, load_model, save_model
from analysis.audio.tracks import on_disk, read_tracks, stored_tracks
from analysis.table import Table
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike, load_config
from crawler.errors import BandkinError, UsageError, choose
from crawler.files.finding import find_inputs
from crawler.files.inputs import Options, PathLike
from crawler.files.music import AUDIO_SUFFIXES
from crawler.outputs import refuse_replacing_inputs
from crawler.progress import log
from crawler.wording import counted

if TYPE_CHECKING:
    from analysis.audio.evaluation import AudioEvaluation
    from analysis.audio.labelled import Trained
    from bandkin.api.labels import GenresLike, LabelsLike
    from crawler.files.sets import Imported


def audio_classify(
    *paths: PathLike,
    model: PathLike | None = None,
    top: int = 1,
    workers: int | None = None,
    cluster: str | None = None,
    config: ConfigLike = None,
) -> Table:
    """The `top` likeliest genres of each file, and of each audio file under a folder.

    `model` is a file from `audio_train`; the built-in one knows ten broad genres. A file that
    cannot be analysed, is not music, or is unlike all the model's genres has a row with no genre,
    and the reason under `skipped`.

        bandkin.audio_classify("Music", top=3).save("genres.tsv")
    """
    if top < 1:
        raise UsageError(f"--top must be at least 1, not {top}.")
    extractor = _extractor(config, workers, cluster)
    return results.genre_table(_files(paths), _model(model), extractor, top)


def audio_features(
    *paths: PathLike,
    method: str = "linear",
    workers: int | None = None,
    cluster: str | None = None,
    config: ConfigLike = None,
) -> Table:
    """A row for each usable file, with the features that `method` ("linear" or "classic") reads."""
    features = choose("method", method, METHODS).features
    return results.feature_table(_files(paths), features, _extractor(config, workers, cluster))


def audio_train(
    labels: PathLike,
    *,
    model: PathLike,
    method: str = "linear",
    workers: int | None = None,
    cluster: str | None = None,
    config: ConfigLike = None,
) -> "Trained":
    """Learn your own genres and write the file `model`.

    `labels` is a folder with one folder for each genre, or a table of file, genre and optionally
    artist. `method` is "linear", or "classic" for the 37-feature nearest-neighbour recipe.
    """
    from analysis.audio.labelled import read_labelled, train

    kind = choose("method", method, METHODS)
    path = Path(model).expanduser()
    refuse_replacing_inputs([path], [labels])
    if path.exists():
        try:
            load_model(path)
        except (BandkinError, IsADirectoryError):
            raise BandkinError(f"{path} exists and is not a model. Give another name.") from None
    fitted, summary = train(read_labelled(labels), kind, _extractor(config, workers, cluster))
    save_model(fitted, path)
    return summary


def audio_evaluate(
    labels: PathLike,
    *,
    method: Names = None,
    folds: int = 5,
    random_folds: bool = False,
    split: bool = False,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    config: ConfigLike = None,
) -> "AudioEvaluation":
    """Cross-validate on `labels`, as for `audio_train`, with no artist or recording on both sides.

    `method` is any of "linear", its groups "timbre", "rhythm" and "harmony", and "classic"; by
    default all are compared. With `split`, the table's `split` column says what is `train`,
    `valid` (fitted to as well) and `test`. `random_folds` ignores artists, as most papers do.
    """
    from analysis.audio.evaluation import Protocol, evaluate
    from analysis.audio.labelled import read_labelled

    protocol = Protocol(folds, random_folds, split, seed)
    extractor = _extractor(config, workers, cluster)
    return evaluate(read_labelled(labels), extractor, protocol, names_from(method))


def import_audio(
    *paths: PathLike,
    name: str | None = None,
    licence: str = "",
    credit: str = "",
    private: bool | None = None,
    encoding: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    config: ConfigLike = None,
) -> "list[Imported]":
    """Make the sound of music files evidence for `similar` and `classify`.

    A path is a file or folder, whose tags name the artists, or a table of file and artist. Each
    becomes a set, or all become the one set `name`. Import again after files have changed.
    """
    from analysis.evidence import open_evidence
    from crawler.files.overlaps import Terms
    from crawler.files.sets import import_sets

    extractor = _extractor(config, workers, cluster)
    terms, options = Terms(licence, credit, private), Options(encoding=encoding)
    sets = import_sets(
        extractor.state,
        "audio",
        paths,
        read_tracks,
        AUDIO_SUFFIXES,
        name=name,
        terms=terms,
        options=options,
    )
    names = {imported.name for imported in sets}
    with open_evidence(config) as stored:
        origins = [origin for origin in stored.origins("tracks") if origin.name in names]
        files = [track.file for track in stored_tracks(stored.db, origins)]
    usable = sum(len(batch.usable) for batch in extractor.batches(files, FULL))
    log.info("Analysed the sound of %s of %s.", f"{usable:,}", counted(len(files), "file"))
    return sets


def audio_propose(
    *,
    genres: "GenresLike | None" = None,
    train: "LabelsLike | None" = None,
    model: PathLike | None = None,
    config: ConfigLike = None,
) -> Table:
    """For each imported track: its present genre, a proposed one, a confidence and the reason.

    These are the proposals of `retag`, track by track. `genres` and `train` are those of
    `classify`, and `model` takes the place of the sound model. No file is changed.
    """
    from analysis import retagging
    from analysis.evidence import open_evidence
    from bandkin.api.labels import genres_from, labels_from

    listed, given = genres_from(genres), labels_from(train)
    fitted = _model(model)
    if model and not listed and not given:
        listed = [(genre,) for genre in fitted.genres]
    with open_evidence(config, audio_model=Path(model).expanduser() if model else None) as stored:
        return retagging.propose_for_tracks(stored, retagging.Options(listed, given))


def _extractor(config: ConfigLike, workers: int | None, cluster: str | None) -> Extractor:
    return Extractor(load_config(config).state, workers, cluster)


def _model(path: PathLike | None) -> Model:
    model = built_in_model() if path is None else load_model(Path(path).expanduser())
    if type(model) is Linear:
        log.info("%s gives any sound a genre. Train it again, and it will know its limits.", path)
    return model


def _files(paths: tuple[PathLike, ...]) -> list[Path]:
    if not paths:
        raise UsageError("Give at least one audio file or folder.")
    return list(
        dict.fromkeys(on_disk(s) for path in paths for s in find_inputs(path, AUDIO_SUFFIXES))
    )
