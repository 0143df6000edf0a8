"""Writing genres into music files."""

from pathlib import Path

from analysis import retagging
from analysis.evidence import open_evidence
from analysis.retagging.proposals import DEFAULT_STYLES
from analysis.table import Table
from bandkin.api.labels import GenresLike, LabelsLike, genres_from, labels_from
from crawler.config import ConfigLike, load_config
from crawler.errors import UsageError
from crawler.files.inputs import PathLike
from crawler.progress import log


def retag(
    folder: PathLike,
    *,
    genres: GenresLike | None = None,
    train: LabelsLike | None = None,
    model: PathLike | None = None,
    styles: int = DEFAULT_STYLES,
    add_styles: bool = False,
    encoding: str | None = None,
    from_file: PathLike | None = None,
    write: bool = False,
    undo: bool = False,
    config: ConfigLike = None,
) -> Table:
    """Propose a genre and up to `styles` styles for each album. Only `write` changes files.

        bandkin.retag("~/Music").save("sheet.csv")
        bandkin.retag("~/Music", from_file="sheet.csv", write=True)

    `genres` and `train` are those of `classify`, and `model` is a sound model of your own.
    A present tag stays unless the evidence clearly beats it; `add_styles` puts styles after a
    single one that stays. `from_file` is the result, edited: it is followed in place of the
    evidence, and its edits are stored as corrections.
    `undo` restores the genres that the last writing replaced, and returns a row for each file.
    """
    path = Path(folder).expanduser()
    if undo:
        if write or from_file is not None:
            raise UsageError("--undo goes with neither --write nor --from: it acts at once.")
        return retagging.undo(load_config(config).state, path)
    if styles < 0:
        raise UsageError(f"--styles is a number from 0, not {styles}.")
    options = retagging.Options(
        genres_from(genres), labels_from(train), styles, add_styles, encoding
    )
    with open_evidence(config, audio_model=Path(model).expanduser() if model else None) as stored:
        if model and not stored.origins("tracks"):
            log.warning("--model is not used, as no track is imported. Run `bandkin import audio`.")
        return retagging.retag(stored, path, options, from_file, write=write)
