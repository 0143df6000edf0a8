"""`retag`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.audio import ModelFile
from bandkin.cli.common import Output, config_of
from bandkin.cli.files import Encoding
from bandkin.cli.genres import GenresFile, TrainingFile
from bandkin.cli.output import show
from crawler.progress import log

commands = typer.Typer()

_SHOWN = ("artist", "album", "tracks", "present_genre", "proposed_genre", "confidence", "result")


@commands.command()
def retag(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A folder of music.")],
    genres: GenresFile = None,
    train: TrainingFile = None,
    model: ModelFile = None,
    styles: Annotated[
        int, typer.Option(min=0, metavar="K", help="The most styles to write after the genre.")
    ] = 3,
    add_styles: Annotated[
        bool, typer.Option("--add-styles", help="Put styles after a present genre that is right.")
    ] = False,
    encoding: Encoding = None,
    output: Output = None,
    sheet: Annotated[
        Path | None,
        typer.Option("--from", metavar="SHEET", help="Follow an edited sheet; store its edits."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Change the files.")] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Restore the genres that the last --write replaced.")
    ] = False,
) -> None:
    """Propose genres and styles album by album, and with --write put them into the files.

    Example: bandkin retag ~/Music -o sheet.csv
    """
    table = bandkin.retag(
        folder,
        genres=genres,
        train=train,
        model=model,
        styles=styles,
        add_styles=add_styles,
        encoding=encoding,
        from_file=sheet,
        write=write,
        undo=undo,
        config=config_of(context),
    )
    if output:
        show(table, output)
        if not (write or undo):
            log.info("Edit `proposed_genre` or `change`, then give it back with --from %s.", output)
    elif not undo:
        import numpy as np

        changed = table.take(np.flatnonzero([change != "keep" for change in table["change"]]))
        if len(changed):
            show(changed.select(*(name for name in _SHOWN if name in changed.columns)))
