"""`audio …` and `import audio`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import AsJson, ImportName, Output, config_of, import_commands
from bandkin.cli.files import CreditLine, Encoding, Licence, Private
from bandkin.cli.genres import GenresFile, TrainingFile
from bandkin.cli.output import show, show_json, show_sections
from crawler.progress import log

commands = typer.Typer()
audio = typer.Typer(help="Genres from the sound of music files.", no_args_is_help=True)
commands.add_typer(audio, name="audio")

Paths = Annotated[list[Path], typer.Argument(help="Audio files, or folders of them.")]
Labels = Annotated[
    Path, typer.Argument(help="A table of file, genre and artist, or a folder of genre folders.")
]
ModelFile = Annotated[
    Path | None,
    typer.Option("--model", help="From `audio train`.", show_default="built in", metavar="FILE"),
]
Method = Annotated[
    str, typer.Option(help="linear, or classic: the 37-feature kNN recipe.", metavar="NAME")
]
Workers = Annotated[
    int | None, typer.Option(help="Processes to use.", show_default="one per core", metavar="N")
]
Cluster = Annotated[
    str | None,
    typer.Option(help="A Dask scheduler whose workers see the same files.", metavar="ADDRESS"),
]


@audio.command()
def classify(
    context: typer.Context,
    paths: Paths,
    model: ModelFile = None,
    top: Annotated[int, typer.Option(help="Genres for each file, best first.", metavar="K")] = 1,
    workers: Workers = None,
    cluster: Cluster = None,
    output: Output = None,
) -> None:
    """Give each file a genre from its sound, with a confidence.

    Example: bandkin audio classify ~/Music --top 3 -o genres.tsv
    """
    table = bandkin.audio_classify(
        *paths, model=model, top=top, workers=workers, cluster=cluster, config=config_of(context)
    )
    show(table, output)


@audio.command()
def train(
    context: typer.Context,
    labels: Labels,
    model: Annotated[Path, typer.Option(help="The file to write.", metavar="FILE")],
    method: Method = "linear",
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Learn your own genres from labelled files.

    Example: bandkin audio train ~/Music/by-genre --model mine.npz
    """
    trained = bandkin.audio_train(
        labels,
        model=model,
        method=method,
        workers=workers,
        cluster=cluster,
        config=config_of(context),
    )
    log.info("%s\nWrote %s.", trained.headline(), model)


@audio.command()
def features(
    context: typer.Context,
    paths: Paths,
    output: Output,
    method: Method = "linear",
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Write the timbre, rhythm and harmony features of each file.

    Example: bandkin audio features ~/Music -o features.tsv
    """
    table = bandkin.audio_features(
        *paths, method=method, workers=workers, cluster=cluster, config=config_of(context)
    )
    show(table, output)


@audio.command()
def evaluate(
    context: typer.Context,
    labels: Labels,
    method: Annotated[
        list[str] | None,
        typer.Option(
            help="linear, timbre, rhythm, harmony or classic; may be repeated.",
            show_default="all",
            metavar="NAME",
        ),
    ] = None,
    folds: Annotated[int, typer.Option(help="For cross-validation.", metavar="N")] = 5,
    random_folds: Annotated[
        bool, typer.Option("--random-folds", help="Ignore artists, as most papers do.")
    ] = False,
    split: Annotated[
        bool, typer.Option("--split", help="Use the table's `split` column instead of folds.")
    ] = False,
    seed: Annotated[int, typer.Option(help="For drawing the folds.", min=0, metavar="N")] = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Measure how well genres can be learned from labelled files, on artists held out.

    Example: bandkin audio evaluate labels.tsv
    """
    result = bandkin.audio_evaluate(
        labels,
        method=method,
        folds=folds,
        random_folds=random_folds,
        split=split,
        seed=seed,
        workers=workers,
        cluster=cluster,
        config=config_of(context),
    )
    if as_json:
        show_json(result.to_dict())
    else:
        show_sections(result.headline(), result.sections())


@audio.command()
def propose(
    context: typer.Context,
    genres: GenresFile = None,
    train: TrainingFile = None,
    model: ModelFile = None,
    output: Output = None,
) -> None:
    """Propose a genre for each imported track, beside its present one. No file is changed.

    Example: bandkin audio propose --genres my-genres.txt -o proposals.csv
    """
    table = bandkin.audio_propose(
        genres=genres, train=train, model=model, config=config_of(context)
    )
    show(table, output)


@import_commands.command("audio")
def import_audio(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(help="Tagged files, folders, or tables of file and artist.")
    ],
    name: ImportName = None,
    licence: Licence = "",
    credit: CreditLine = "",
    private: Private = None,
    encoding: Encoding = None,
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Import music files, so that their sound is evidence about their artists.

    Example: bandkin import audio ~/Music
    """
    bandkin.import_audio(
        *paths,
        name=name,
        licence=licence,
        credit=credit,
        private=private,
        encoding=encoding,
        workers=workers,
        cluster=cluster,
        config=config_of(context),
    )
